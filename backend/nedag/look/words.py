"""Plain words for what a result holds."""

from collections.abc import Sequence

from nedag.look.numbers import nats

SHAPES = {
    "rising": "Rising",
    "falling": "Falling",
    "non-monotone": "Non-monotone",
    "categorical": "By category",
}
DIRECTIONS = {
    "data": "Fixed by the data",
    "knowledge": "Fixed by knowledge",
    "leaning": "Leans this way",
    "undetermined": "Undetermined",
}
ORIGINS = {"learned": "Discovered", "initial": "Guessed", "required": "Required"}
DETAILS = {"main": "Main links only", "balanced": "Balanced", "all": "Every detectable link"}

DATA_MARK = (
    "“Fixed by the data” means that the reverse fits clearly worse, and that other evidence "
    "agrees. On measured tables with a known answer, 32 of 33 such marks were right. Those tables "
    "helped to set the rule, so expect somewhat fewer on yours."
)
LEVELS_STRENGTH = (
    "Into a yes/no or categorical variable, strength is the typical change in its probabilities "
    "per standard deviation of the cause, in standard deviations of the variable's own indicators."
)

_EVIDENCE = [(50, "Very strong"), (15, "Strong"), (5, "Moderate"), (1.5, "Weak")]


def arrow(source: str, target: str) -> str:
    """An edge's name."""
    return f"{source} → {target}"


def evidence(amount: float) -> str:
    """A grade, with the nats behind it."""
    word = next((word for least, word in _EVIDENCE if amount >= least), "None to speak of")
    return f"{word} ({nats(amount)})"


def found_in(presence: float, stability: float, draws: int) -> str:
    """How many subsamples had an edge either way, and how many this way."""
    return f"Found in {round(presence * draws)} of {draws}, this way in {round(stability * draws)}"


def tier_name(names: Sequence[str], index: int) -> str:
    """The user's name for a tier, or else its number."""
    return "".join(names[index : index + 1]).strip() or f"Tier {index + 1}"
