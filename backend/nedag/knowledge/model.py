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

    def tier_label(self, index: int) -> str:
        """What a sentence calls a tier: `tier 2`, or `tier 2 (Kinases)`."""
        name = self.tier_names[index] if index < len(self.tier_names) else ""
        label = f"tier {index + 1}"
        return f"{label} ({name})" if name and name.lower() != label else label

    def names(self) -> list[str]:
        """Every variable that it mentions, once."""
        groups = [*self.required, *self.forbidden, *self.initial, *self.tiers]
        return list(dict.fromkeys(name for group in groups for name in group))
