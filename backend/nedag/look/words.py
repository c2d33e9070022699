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

CHANCES = (
    "The chances are calibrated on tables whose true graph is known. “Fixed by the data” takes a "
    "chance of 95%, which few arrows reach on measured tables."
)
LEVELS_STRENGTH = (
    "Into a yes/no or categorical variable, strength is the typical change in its probabilities "
    "per standard deviation of the cause, in standard deviations of the variable's own indicators."
)

_EVIDENCE = [(50, "Very strong"), (15, "Strong"), (5, "Moderate"), (1.5, "Weak")]
_CHANCES = [
    (0.95, "very likely"),
    (0.7, "likely"),
    (0.6, "more likely than not"),
    (0.4, "a toss-up"),
    (0.1, "unlikely"),
]


def evidence(amount: float) -> str:
    """A grade, with the nats behind it."""
    word = next((word for least, word in _EVIDENCE if amount >= least), "None to speak of")
    return f"{word} ({nats(amount)})"


def odds(chance: float | None) -> str:
    """A chance as a percentage that never rounds to certainty. Older results have none."""
    if chance is None:
        return "–"
    return ">99%" if 0.995 <= chance < 1 else "<1%" if chance < 0.005 else f"{chance:.0%}"


def likelihood(chance: float) -> str:
    """A chance in words, with its figure. Only knowledge gives certainty."""
    if chance == 1:
        return "taken as known"
    word = next((word for least, word in _CHANCES if chance >= least), "very unlikely")
    return f"{word} ({odds(chance)})"


def found_in(presence: float, stability: float, draws: int) -> str:
    """How many subsamples had an edge either way, and how many this way."""
    return f"Found in {round(presence * draws)} of {draws}, this way in {round(stability * draws)}"


def tier_name(names: Sequence[str], index: int) -> str:
    """The user's name for a tier, or else its number."""
    return "".join(names[index : index + 1]).strip() or f"Tier {index + 1}"
