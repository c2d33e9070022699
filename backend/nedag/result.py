"""A learned graph. Its JSON form is NetworkX's node-link format."""

from typing import Any, Literal

import networkx as nx
from pydantic import BaseModel, Field

from nedag.dataset import Transform, VariableKind
from nedag.effect_answer import EffectAnswer
from nedag.knowledge import Knowledge
from nedag.knowledge.diagram import DiagramTest
from nedag.notices import Notice
from nedag.settings import Settings

Shape = Literal["rising", "falling", "non-monotone", "categorical"]
Origin = Literal["learned", "initial", "required"]
Direction = Literal["data", "knowledge", "undetermined"]


class Response(BaseModel):
    """How an edge's target moved in an experiment on its source."""

    condition: str
    rows: int
    shift: float = Field(description="From its usual level, in standard deviations of its noise.")
    z: float = Field(description="The same in standard errors.")


class Edge(BaseModel):
    source: str
    target: str
    strength: float = Field(
        description="σ/ℓ on standardised data, with any joint strength; drawn as thickness. Into "
        "a variable with levels, the root-mean-square slope of their probabilities, standardised."
    )
    amplitude: float | None = Field(None, description="σ; only for a curve between two numbers.")
    lengthscale: float | None = Field(None, description="ℓ; only for a curve between two numbers.")
    joint_strength: float | None = Field(
        None, description="σ/ℓ of the kernel that it shares with other causes. The squares add up."
    )
    strength_raw: float = Field(description="σ/ℓ in target units per source unit.")
    slope_rms: float = Field(description="Posterior RMS slope over the rows, in the same units.")
    shape: Shape
    evidence: float = Field(description="Nats lost without the edge.")
    origin: Origin
    link_chance: float | None = Field(
        None, description="That the two are directly linked. Absent before release 0.3.0."
    )
    direction_chance: float | None = Field(
        None, description="That it points this way, if they are. Absent before release 0.3.0."
    )
    direction: Direction = Field(description="What fixes the edge's direction.")
    direction_evidence: float | None = Field(
        None, description="Nats by which the data alone favour it over its reverse."
    )
    leaning: bool = Field(
        False, description="True on an undetermined edge whose direction_chance is 0.7 or more."
    )
    responses: list[Response] | None = Field(None, description="Those that support it, if any.")
    lag: int | None = Field(None, description="Its delay in steps; absent but in a time course.")
    stability: float | None = Field(None, description="Share of draws with this edge, this way.")
    presence: float | None = Field(None, description="Share of draws with this edge, either way.")
    strength_low: float | None = Field(None, description="5th percentile over the draws.")
    strength_high: float | None = Field(None, description="95th percentile over the draws.")


class Node(BaseModel):
    id: str
    kind: VariableKind = "numeric"
    transform: Transform | None = None
    label: str | None = Field(None, description="What to call it in place of its id.")
    unit: str | None = Field(None, description="That of the table's numbers, before any transform.")
    lag: int | None = Field(None, description="It is the variable `of`, so many steps earlier.")
    of: str | None = None
    tier: int | None = None
    r2: float = Field(
        0.0, description="Share of its variance that its parents and any context explain."
    )
    r2_held_out: float = Field(0.0, description="The same, on rows left out of the fit.")
    parents_interact: bool = False
    warnings: list[str] = Field([], description="Its misfits that matter most.")

    @property
    def title(self) -> str:
        """What a reader is shown."""
        return self.label or self.id


class Disagreement(BaseModel):
    """A place where the data and the expert's knowledge differ."""

    kind: Literal[
        "required_unsupported", "guess_dropped", "guess_reversed", "kept_out", "opposite_sign"
    ]
    source: str
    target: str
    evidence: float
    message: str


class Question(BaseModel):
    """An undetermined edge, and how many others its direction would orient."""

    source: str
    target: str
    orients_if_kept: int
    orients_if_reversed: int


class Candidate(BaseModel):
    """A pair with no edge that may be linked all the same, written the likelier way round."""

    source: str
    target: str
    link_chance: float = Field(description="That the two are directly linked.")


class Experiment(BaseModel):
    """A variable to set at random over its usual range, and what that would settle."""

    variable: str
    edges: list[tuple[str, str]] = Field(description="The undetermined ones that it would orient.")
    doubt_removed: float = Field(description="Expected, in bits. A toss-up holds one.")
    rows: int = Field(description="Roughly how many it takes.")


class NearMiss(BaseModel):
    """An edge that is not in the graph but came up in many draws."""

    source: str
    target: str
    stability: float
    presence: float


class Stability(BaseModel):
    draws: int
    near_misses: list[NearMiss] = []


class Shift(BaseModel):
    """A clear effect of a context variable, such as the condition, on a variable of the graph."""

    variable: str
    context: str
    level: str | None = Field(None, description="Absent where the context is a number.")
    baseline: str | None = Field(None, description="The middle level, which it is compared with.")
    size: float = Field(description="In standard deviations of the variable, or in probability.")
    outcome: str | None = Field(None, description="The variable's level whose probability moves.")
    message: str


class Misfit(BaseModel):
    """A model check that a variable fails."""

    variable: str
    others: list[str] = Field(description="What its residuals depend on, most strongly first.")
    kind: Literal["spread", "curve", "link", "shared_spread"]
    size: float = Field(
        description="The share of the residuals' level or spread that is explained."
    )
    grade: Literal["slight", "marked", "serious"]
    message: str
    remedy: str


class RunRecord(BaseModel):
    """How the graph came about, and what holds for it as a whole."""

    format_version: Literal[1] = 1
    nedag_version: str
    settings: Settings
    seed: int
    knowledge: Knowledge
    reading: dict[str, Any] = {}
    design: dict[str, str] = Field(
        {}, description="How the study's design was allowed for, by key of the reading."
    )
    data_file: str = ""
    data_checksum: str
    rows_used: int
    rows_in_table: int | None = Field(None, description="Before any were left out or merged.")
    threshold: float | None = Field(None, description="The nats that an edge needed, at the least.")
    seconds: float
    notices: list[Notice] = []
    disagreements: list[Disagreement] = []
    questions: list[Question] = Field([], description="Most useful first.")
    next_experiments: list[Experiment] = Field([], description="Best first.")
    candidates: list[Candidate] = Field([], description="Likeliest first.")
    shifts: list[Shift] = Field([], description="Largest first.")
    misfits: list[Misfit] = Field([], description="Worst first.")
    stability: Stability | None = None
    effects: list[EffectAnswer] = Field([], description="Questions, oldest first.")
    diagram_test: DiagramTest | None = Field(None, description="If the drawing was tested.")
    filter: str | None = Field(None, description="Says how edges were left out of this copy.")


class Result(BaseModel):
    """The nodes and edges, and in `graph` how they came about."""

    directed: Literal[True] = True
    multigraph: Literal[False] = False
    graph: RunRecord
    nodes: list[Node]
    edges: list[Edge]

    def to_dict(self) -> dict[str, Any]:
        """What the JSON file holds."""
        return self.model_dump(mode="json", exclude_none=True)

    def to_networkx(self) -> nx.DiGraph:
        """With every field of the nodes and edges."""
        return nx.node_link_graph(self.to_dict(), edges="edges")

    def with_effect(self, answer: EffectAnswer) -> "Result":
        """A copy that keeps this answer, in place of any to the same question."""
        kept = self.without_effect(answer.id)
        kept.graph.effects.append(answer)
        return kept

    def without_effect(self, effect_id: str) -> "Result":
        """A copy that lacks the answer with this id."""
        effects = [answer for answer in self.graph.effects if answer.id != effect_id]
        return self.model_copy(update={"graph": self.graph.model_copy(update={"effects": effects})})
