"""What an expert knows before learning."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from nedag.errors import CheckedModel

Pair = tuple[str, str]
Probability = Annotated[float, Field(ge=0, le=1)]

TIER_BANS = {"closed": "no_edges_within_tiers", "uncaused": "no_edges_into_tiers"}
USUAL_CONFIDENCE = 0.8
# A guess stays a guess: enough evidence overrules even a confidence of 0 or 1.
_LEAST_DOUBT = 0.001


class Selection(BaseModel):
    """A selection node: the table holds only rows that it let in. It need not be a column."""

    model_config = ConfigDict(extra="forbid")

    name: str = "being in the table"
    causes: list[str] = Field([], description="The variables that act on it.")
    hidden: list[str] = Field([], description="Those that share an unmeasured cause with it.")


class Knowledge(BaseModel, metaclass=CheckedModel):
    """Pairs are (source, target). Variables in no tier are free; `initial` may hold cycles."""

    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1] = 1
    required: list[Pair] = []
    forbidden: list[Pair] = []
    initial: list[Pair] = []
    tiers: list[list[str]] = []
    tier_names: list[str] = []
    no_edges_within_tiers: list[int] = []
    no_edges_into_tiers: list[int] = Field(
        [], description="Tiers whose variables have no causes, not even among those in no tier."
    )
    confidence: list[tuple[str, str, Probability]] = Field(
        [], description="The expert's probability for an initial edge."
    )
    hidden: list[Pair] = Field(
        [], description="Pairs that share an unmeasured cause, in either order."
    )
    undirected: list[Pair] = Field([], description="Guesses of an edge that may run either way.")
    signs: list[tuple[str, str, Literal[1, -1]]] = Field(
        [], description="Whether an edge's effect is expected to rise or fall."
    )
    selected: list[Selection] = Field([], description="What decided which rows are in the table.")

    def guesses(self) -> dict[Pair, float]:
        """Each guessed edge with its probability, which lies strictly between 0 and 1.

        An undirected guess is there both ways.
        """
        given = {(source, target): p for source, target, p in self.confidence}
        either_way = {
            edge: given.get(pair, given.get(pair[::-1], USUAL_CONFIDENCE))
            for pair in self.undirected
            for edge in (pair, pair[::-1])
        }
        guesses = either_way | {edge: given.get(edge, USUAL_CONFIDENCE) for edge in self.initial}
        return {edge: min(max(p, _LEAST_DOUBT), 1 - _LEAST_DOUBT) for edge, p in guesses.items()}

    def tier_of(self) -> dict[str, int]:
        """The index of the tier of each variable that is in one."""
        return {name: index for index, tier in enumerate(self.tiers) for name in tier}

    def uncaused(self) -> list[str]:
        """The variables that no other can cause, which therefore come before all others."""
        sealed = set(self.no_edges_into_tiers)
        return [name for name, index in self.tier_of().items() if index in sealed]

    def tier_label(self, index: int) -> str:
        """What a sentence calls a tier: `tier 2`, or `tier 2 (Kinases)`."""
        name = self.tier_names[index] if index < len(self.tier_names) else ""
        label = f"tier {index + 1}"
        return f"{label} ({name})" if name and name.lower() != label else label

    def names(self) -> list[str]:
        """Every variable that it mentions, once."""
        pairs = [*self.required, *self.forbidden, *self.initial, *self.undirected, *self.hidden]
        groups = [*pairs, *self.tiers, *(each.causes + each.hidden for each in self.selected)]
        return list(dict.fromkeys(name for group in groups for name in group))
