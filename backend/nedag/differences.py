"""The answer to "what differs between two groups?"."""

from pydantic import BaseModel, Field

from nedag.fitted.answers import Curve
from nedag.notices import Notice

LEVEL = 0.05


class Group(BaseModel):
    level: str
    rows: int


class Link(BaseModel):
    source: str
    target: str
    p: float = Field(description="That the link is the same in both groups.")
    adjusted_p: float = Field(description="For the false discovery rate, over all pairs.")
    differs: bool = Field(description=f"True if `adjusted_p` is at most {LEVEL}.")
    evidence: float = Field(description="Nats that the link gains, with a curve in each group.")
    pooled: bool = Field(description="False if only one group's own graph has the link.")
    curves: list[Curve] = Field([], description="For a link that differs, each group's effect.")


class Differences(BaseModel):
    group: str
    groups: list[Group]
    sentence: str
    links: list[Link] = Field(description="Clearest first.")
    method: str
    notices: list[Notice] = []
