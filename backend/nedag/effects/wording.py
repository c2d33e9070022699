"""An answer in sentences."""

from collections.abc import Iterator

from nedag.effect_answer import EffectAnswer, Interval, Sensitivity
from nedag.effects.question import Asked
from nedag.effects.scenario import Scenario
from nedag.look import arrow, counted, interval, number
from nedag.notices import Notice, listed

_POOR_OVERLAP = 0.1
_MOST_NAMES = 30


def sentence(answer: EffectAnswer, main: Scenario) -> str:
    """The answer itself."""
    asked = main.asked
    exposure, outcome = asked.exposure.variable, asked.outcome.variable
    start, end = map(asked.exposure.text, asked.contrast)
    moving = f"Moving {exposure.title} from {start} to {f'{end} {exposure.unit}'.strip()}"
    if main.is_ruled_out:
        return f"{moving} changes nothing, if {outcome.title} causes it, as this graph has it."
    if answer.estimate is None:
        return (
            f"The effect of {exposure.title} on {outcome.title} cannot be estimated. {main.problem}"
        )
    what = (
        f"the risk that {outcome.title} is {answer.level}"
        if answer.level
        else f"mean {outcome.title}"
    )
    return f"{moving} changes {what} by {_size(answer, asked)}."


def alternative(main: Scenario, other: Scenario) -> str:
    """What another graph supposes, and what it gives."""
    turned = [edge for edge in other.orientation.assumes if edge not in main.orientation.assumes]
    supposed = f"If {listed([arrow(*edge) for edge in turned])} instead"
    if not turned:
        supposed = (
            f"If {listed([arrow(*edge) for edge in main.without])} held beside the hidden cause"
        )
    if other.is_ruled_out:
        return f"{supposed}, there is no effect."
    if other.effect.estimate is None:
        return f"{supposed}, the effect cannot be estimated."
    return f"{supposed}, the effect is {_size(other.effect, main.asked)}."


def _size(effect: Interval, asked: Asked) -> str:
    risk = asked.level is not None
    mid, low, high = (
        (100 if risk else 1) * (own or 0) for own in (effect.estimate, effect.low, effect.high)
    )
    return interval(mid, low, high, "percentage points" if risk else asked.outcome.variable.unit)


def method(answer: EffectAnswer, main: Scenario) -> str:
    """For a methods section."""
    if main.estimate is None:
        return ""
    rows = main.estimate.rows
    adjusted = (
        f"adjusted for {listed(answer.adjusted_for, _MOST_NAMES)}, which the graph and prior "
        "knowledge chose by the back-door criterion"
        if answer.adjusted_for
        else "with no adjustment, since the graph has no open back-door path"
    )
    return (
        f"The total effect of {answer.exposure} on {answer.outcome} was estimated on "
        f"{counted(answer.rows_used, 'row')} by {'logistic' if rows.binary else 'least-squares'} "
        f"regression, {adjusted}. Splines and interactions entered by double selection, and "
        "predictions were averaged over the rows. The 95% interval uses sandwich errors"
        f"{'' if rows.subjects is None else ', clustered by subject'}."
    )


def caveats(answer: EffectAnswer, main: Scenario, without_overlap: float) -> Iterator[Notice]:
    """Warnings first."""

    def warning(code: str, message: str) -> Notice:
        return Notice(code=code, message=message, level="warning")

    exposure, outcome = answer.exposure, answer.outcome
    if main.is_ruled_out:
        message = f"This zero is no estimate: the graph has {outcome} before {exposure}."
        yield warning("outcome_comes_first", message)
    elif answer.estimate is None:
        yield warning("no_adjustment_set" if main.sets is None else "inestimable", main.problem)
    if answer.settle:
        yield warning(
            "undetermined_directions",
            "The answer depends on directions that the data leave open. "
            f"Settle {arrow(*answer.settle)} first.",
        )
    if without_overlap > _POOR_OVERLAP:
        yield warning(
            "overlap",
            f"For {without_overlap:.0%} of the rows, like rows hardly ever have one of the two "
            f"values of {exposure}. There the estimate rests on extrapolation.",
        )
    if main.without:
        edges = listed([arrow(*edge) for edge in main.without])
        message = f"{edges} was put down to your hidden cause. Require the edge if it is real."
        yield Notice(code="hidden_cause", message=message)
    if main.estimate is not None and not answer.diagram.causal_paths:
        message = (
            f"The graph has no path from {exposure} to {outcome}. That is not proof of no effect: "
            "the interval says how large one could be."
        )
        yield Notice(code="no_path", message=message)
    if answer.sensitivity:
        yield Notice(code="sensitivity", message=_sensitivity(answer.sensitivity))


def _sensitivity(found: Sensitivity) -> str:
    text = (
        "To explain this away, an unmeasured common cause would have to explain "
        f"{found.robustness_value:.1%} of what is left of both variables (the robustness value)"
    )
    if found.e_value is not None:
        text += f", or go with both by a risk ratio of {number(found.e_value)} (the E-value)"
    if found.strongest is None:
        return f"{text}."
    return (
        f"{text}. The strongest measured one, {found.strongest}, explains "
        f"{found.strongest_exposure:.1%} of the exposure and "
        f"{found.strongest_outcome:.1%} of the outcome."
    )
