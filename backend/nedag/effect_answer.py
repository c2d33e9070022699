"""A question about an effect, and its answer. A result keeps those that were asked."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from nedag.knowledge.model import Pair
from nedag.notices import Notice

Value = float | str
Among = Literal["all", "exposed", "overlap"]
Place = Literal["before", "after", "unplaced"]
_OF_0_2 = "Edges of the learned graph. Only answers stored by release 0.2 have any."


class EffectQuestion(BaseModel):
    """What does moving `exposure` from one value or level to another do to `outcome`?"""

    model_config = ConfigDict(
        extra="forbid", validate_by_name=True, serialize_by_alias=True, allow_inf_nan=False
    )

    exposure: str
    outcome: str
    from_: Value | None = Field(
        None, alias="from", description="Default: the control level, or the first quartile."
    )
    to: Value | None = Field(None, description="Default: the next level, or the third quartile.")
    by: str | None = Field(None, description="An earlier variable, to answer for each level of.")
    level: str | None = Field(None, description="The outcome's level at risk. Default: its last.")
    before: list[str] = Field([], description="Variables that came before the exposure.")
    after: list[str] = Field([], description="Variables that the exposure may affect.")
    among: Among | None = Field(None, description="Whose effect. Default: all, if the rows allow.")
    through: list[str] = Field([], description="Mediators, to split the effect by.")
    instrument: str | None = Field(None, description="The variable to use as an instrument.")
    horizon: float | None = Field(None, gt=0, description="Compare a follow-up up to this time.")


class Interval(BaseModel):
    """An estimate and its 95% interval. All are null where the data cannot give one."""

    estimate: float | None = None
    low: float | None = None
    high: float | None = None


class Band(BaseModel):
    """A curve and its pointwise 95% interval."""

    mean: list[float]
    low: list[float]
    high: list[float]


class DoseResponse(Band):
    """The mean outcome, or the risk, if every row had each value of the exposure."""

    values: list[Value]


class SurvivalCurve(Band):
    """If every row had this `value` of the exposure."""

    value: Value


class Survival(BaseModel):
    """The share still without the event; with a `competing` event, the share that has had it."""

    times: list[float]
    curves: list[SurvivalCurve]
    competing: bool = False


class Role(BaseModel):
    """Where a variable stands to the exposure."""

    name: str
    place: Place
    why: str = Field(description='A clause, such as "it is in an earlier tier".')
    adjusted: bool = False
    suggested: Literal["before", "after"] | None = Field(
        None, description="For an unplaced one, where the learned graph has it, if there is one."
    )


class Balance(BaseModel):
    """The standardised difference between the rows at `to` and at `from`, around weighting."""

    variable: str
    before: float
    after: float


class Basis(BaseModel):
    """Digests of what an answer was made from. The data's covers the file and its reading."""

    data: str
    knowledge: str


class Subgroup(Interval):
    """The effect within one level of an earlier variable, or of one level of the exposure."""

    level: str
    rows: int


class Alternative(Interval):
    """The answer if these unplaced variables came `before` the exposure, and the rest `after`."""

    before: list[str] = []
    after: list[str] = []
    suggested: bool = Field(False, description="Whether the learned graph places them so.")
    adjusted_for: list[str] = []
    sentence: str = ""
    assumes: list[Pair] = Field([], description=_OF_0_2)
    without: list[Pair] = Field([], description=_OF_0_2)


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
    hidden: list[Pair] = Field([], description="Drawn hidden causes of either end.")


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
    """The total effect, in the outcome's units.

    For an outcome with levels it is a risk difference, and for a follow-up the difference in mean
    time without the event, up to `horizon`.
    """

    model_config = ConfigDict(validate_by_name=True, serialize_by_alias=True)

    id: str = Field(description="The same for the same question.")
    question: EffectQuestion | None = Field(None, description="As it was asked.")
    basis: Basis | None = None
    outdated: list[Literal["data", "knowledge"]] = Field([], description="What has changed since.")
    exposure: str
    outcome: str
    titles: dict[str, str] = Field({}, description="The label of each variable that has one.")
    units: dict[str, str] = Field({}, description="The unit of each variable that has one.")
    from_: Value = Field(alias="from")
    to: Value
    level: str | None = Field(None, description="The outcome's level whose risk is given.")
    by: str | None = None
    sentence: str = ""
    method: str = Field("", description="How it was estimated, for a methods section.")
    rows_used: int = 0
    among: Among | None = Field(None, description="Whose effect it is.")
    roles: list[Role] = Field([], description="Of every other variable of the graph.")
    unplaced: list[str] = Field(
        [], description="Those to place before there is an estimate. The first moves it most."
    )
    balance: list[Balance] = []
    at_from: Interval | None = Field(None, description="The mean, or the risk, at `from`.")
    at_to: Interval | None = None
    risk_ratio: Interval | None = None
    odds_ratio: Interval | None = None
    fold_change: Interval | None = Field(None, description="Of a logged outcome's geometric mean.")
    dose_response: DoseResponse | None = None
    subgroups: list[Subgroup] = []
    levels: list[Subgroup] = Field(
        [], description="Each other level against `from`, if the exposure has three or more."
    )
    direct: Interval | None = Field(None, description="The part that is not `through` mediators.")
    indirect: Interval | None = None
    instruments: list[str] = Field([], description="Those that the knowledge allows.")
    instrument_strength: float | None = Field(None, description="The first stage's F statistic.")
    horizon: float | None = None
    hazard_ratio: Interval | None = None
    risk_difference: Interval | None = Field(None, description="For a follow-up, at `horizon`.")
    survival: Survival | None = None
    adjustment_sets: list[list[str]] = Field([], description="The minimal ones, smallest first.")
    adjusted_for: list[str] = []
    diagram: Diagram = Diagram()
    assumes: list[Pair] = Field([], description=_OF_0_2)
    alternatives: list[Alternative] = []
    settle: Pair | None = Field(None, description="The edge whose direction matters most.")
    sensitivity: Sensitivity | None = None
    notices: list[Notice] = []
