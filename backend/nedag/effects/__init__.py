"""The total effect of one variable on another. The graph chooses what to adjust for."""

from nedag.effects.answer import estimate_effect
from nedag.effects.question import EffectQuestion

__all__ = ["EffectQuestion", "estimate_effect"]
