"""The answer to "what does changing this do to that?". A result keeps those that were asked."""

from pydantic import BaseModel, ConfigDict, Field

from nedag.knowledge.model import Pair
from nedag.notices import Notice

Value = float | str


class Interval(BaseModel):
    """An estimate and its 95% interval. All are null where the data cannot give one."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None


class DoseResponse(BaseModel):
    """The mean outcome, or the risk, if every row had each value of the exposure."""

    values: list[Value]
    mean: list[float]
    low: list[float]
    high: list[float]


class Subgroup(Interval):
    """The effect in the rows at one level of an earlier variable."""

    level: str
    rows: int


class Alternative(Interval):
    """The answer if the graph differs in a way that the data cannot rule out."""

    assumes: list[Pair] = Field([], description="Directions taken for undetermined edges.")
    without: list[Pair] = Field([], description="Edges put down to an unmeasured cause.")
    adjusted_for: list[str] = []
    sentence: str = ""


class Route(BaseModel):
    """A path from the exposure to the outcome. A null among the `nodes` is an unmeasured cause."""

    nodes: list[str | None]
    text: str


class Diagram(BaseModel):
    """What to show on the graph. Only the shortest paths are listed."""

    causal_paths: list[Route] = []
    backdoor_paths: list[Route] = Field([], description="Open unless something is adjusted for.")
    causal_edges: list[Pair] = []
    backdoor_edges: list[Pair] = []
    mediators: list[str] = []
    colliders: list[str] = Field([], description="Adjusting for one would bias the estimate.")


class Sensitivity(BaseModel):
    """Shares are partial R², of what the rest of the adjustment set leaves unexplained."""

    robustness_value: float = Field(description="The share of both ends that explains it away.")
    robustness_value_interval: float = Field(
        description="The share that brings 0 into the interval."
    )
    e_value: float | None = None
    e_value_interval: float | None = None
    strongest: str | None = Field(None, description="The strongest measured common cause.")
    strongest_exposure: float | None = None
    strongest_outcome: float | None = None


class EffectAnswer(Interval):
    """The total effect, in the outcome's units; for an outcome with levels, a risk difference."""

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str = Field(description="The same for the same question.")
    exposure: str
    outcome: str
    from_: Value = Field(alias="from")
    to: Value
    level: str | None = Field(None, description="The outcome's level whose risk is given.")
    by: str | None = None
    sentence: str = ""
    method: str = Field("", description="How it was estimated, for a methods section.")
    rows_used: int = 0
    at_from: Interval | None = Field(None, description="The mean, or the risk, at `from`.")
    at_to: Interval | None = None
    risk_ratio: Interval | None = None
    odds_ratio: Interval | None = None
    fold_change: Interval | None = Field(None, description="For a logged outcome.")
    dose_response: DoseResponse | None = None
    subgroups: list[Subgroup] = []
    adjustment_sets: list[list[str]] = Field([], description="The minimal ones, smallest first.")
    adjusted_for: list[str] = []
    diagram: Diagram = Diagram()
    assumes: list[Pair] = Field([], description="Directions taken for undetermined edges.")
    alternatives: list[Alternative] = []
    settle: Pair | None = Field(None, description="The edge whose direction matters most.")
    sensitivity: Sensitivity | None = None
    notices: list[Notice] = []
