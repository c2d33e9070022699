"""What an expert knows before learning."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Pair = tuple[str, str]


class Knowledge(BaseModel):
    """Pairs are (source, target). Variables in no tier are free; `initial` may hold cycles."""

    model_config = ConfigDict(extra="forbid")

    format_version: Literal[1] = 1
    required: list[Pair] = []
    forbidden: list[Pair] = []
    initial: list[Pair] = []
    tiers: list[list[str]] = []
    tier_names: list[str] = []
    no_edges_within_tiers: list[int] = []

    def tier_of(self) -> dict[str, int]:
        return {name: index for index, tier in enumerate(self.tiers) for name in tier}
