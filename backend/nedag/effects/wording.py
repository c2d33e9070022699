"""An answer in sentences: the answer itself, a methods paragraph, and its notices."""

from collections.abc import Collection, Iterable, Iterator, Sequence

import numpy as np

from nedag.dataset import EVENT, Dataset
from nedag.effect_answer import Alternative, EffectAnswer, Interval, Sensitivity
from nedag.effects.analysis import Findings
from nedag.effects.estimator import FEW_UNMATCHED, Estimator
from nedag.effects.question import MOST_LEVELS, Asked, Scale
from nedag.effects.roles import Roles
from nedag.effects.rows import AMOUNT, Rows
from nedag.look import apart, counted, interval, number
from nedag.notices import Notice, listed

_MOST_NAMES = 30
_WEAK_INSTRUMENT = 10
_UNBALANCED = 0.25
_FEW_ROWS = 10


class Words:
    """Writes the `sentence`, `method` and `notices` of one answer."""

    def __init__(self, answer: EffectAnswer, dataset: Dataset, asked: Asked, roles: Roles) -> None:
        self.answer, self.dataset, self.asked, self.roles = answer, dataset, asked, roles
        self.x, self.y = asked.exposure.variable.title, asked.outcome.variable.title
        self.unit = "levels" if asked.outcome.variable.levels else asked.outcome.variable.unit
        self.mediators = self._names(roles.question.through)
        self.instrument = self._names(filter(None, [asked.instrument]))
        self.start, self.end = asked.exposure.texts(*asked.contrast)

    def no_number(self, code: str, why: str, columns: Sequence[str] = ()) -> None:
        """`why` is in whole sentences."""
        self.answer.sentence = f"The effect of {self.x} on {self.y} cannot be estimated. {why}"
        self._note(code, why, warns=True, columns=columns)

    def unidentified(self) -> None:
        """The knowledge leaves no way to a number."""
        adjustment, instrument = self.roles.adjustment, self.asked.instrument
        selected = listed([str(node[1]) for node in adjustment.selected])  # type: ignore[index]
        if self.roles.is_backwards:
            why = f"Your knowledge has {self.y} come before {self.x}: {self.roles.outcome.why}."
            self.no_number("outcome_comes_first", f"{why} Swap the two, or change the knowledge.")
        elif adjustment.selects_on_effect:
            self.no_number(
                "selection",
                f"The rows were selected on {selected}, which {self.y} or a mediator affects. No "
                "adjustment undoes that: it takes rows that were not so selected.",
            )
        else:
            given = "the hidden causes" + f" and the selection on {selected}" * bool(selected)
            why = f"No set of measured variables closes every back-door path, given {given} drawn."
            if instrument:
                why = (
                    f"The drawing gives {self.instrument} a path to {self.y} besides the "
                    f"one through {self.x}, so it is no instrument."
                )
            if allowed := self.answer.instruments:
                why += f" The drawing allows {self._names(allowed)} as an instrument: ask with one."
            self.no_number("invalid_instrument" if instrument else "no_adjustment_set", why)

    def unplaced(self) -> None:
        """The unplaced variables change the answer."""
        names, one = self._names(self.answer.unplaced), len(self.answer.unplaced) == 1
        why = f"It depends on whether {names} came before {self.x}. Place {'it' if one else 'each'}"
        self.no_number("unplaced", f"{why} before or after.", self.answer.unplaced)
        self.answer.sentence = self.answer.sentence.replace("be estimated.", "be estimated yet.", 1)

    def alternative(self, placing: Alternative, found: Findings | None) -> str:
        """What one placing supposes, and what it gives."""
        before, after = self._names(placing.before), self._names(placing.after)
        supposed = f"If {before} came before {self.x}" + ", and the rest after" * bool(after)
        if not before:
            supposed = f"If {after} came after {self.x}"
        supposed += ", as the graph suggests" * placing.suggested
        if found is None or placing.estimate is None:
            return f"{supposed}, the effect cannot be estimated."
        return f"{supposed}, the effect{self._among(found.estimator)} is {self._size(placing)}."

    def either_way(self) -> None:
        """The unplaced variables do not change the answer."""
        message = (
            f"Nothing says whether {self._names(self.roles.open)} came before {self.x}. The answer "
            "is much the same either way, and its interval holds for both. Placing may narrow it."
        )
        self._note("either_way", message, columns=self.roles.open)

    def weak_instrument(self) -> None:
        """No bounded interval holds."""
        why = (
            f"The instrument is too weak (F = {number(self.answer.instrument_strength)}): no size "
            "of effect, however large, can be ruled out. It takes more rows or a stronger one."
        )
        self.no_number("weak_instrument", why)

    def no_split(self, confounded: Sequence[str] = (), unplaced: Sequence[str] = ()) -> None:
        """The total effect stands, without its parts."""
        why = f"the drawing has a hidden cause of {self._names(confounded)} and {self.y}"
        if unplaced:
            why = f"its parts depend on where {self._names(unplaced)} is placed"
        self._note("no_split", f"The effect cannot be split: {why}.", warns=True)

    def estimated(self, found: Findings, rows: Rows, used: Collection[str], tables: int) -> None:
        """`rows` still have their gaps, in the `used` variables, and were imputed in `tables`."""
        self.answer.sentence = " ".join(self._sentences(found.estimator))
        filled = {
            name: count
            for name in used
            if name != AMOUNT and (count := int(np.isnan(rows.values[name]).sum()))
        }
        gaps = listed([f"{self._names([n])} ({count:,})" for n, count in filled.items()])
        censored = self._names([name for name in used if name in rows.limits])
        imputed = [
            f"Gaps in {gaps} were imputed {tables} times from the other variables, later ones too, "
            "which assumes that those explain them."
        ] * bool(gaps)
        imputed += [
            f"Values of {censored} beyond a limit were drawn {tables} times from a Tobit model."
        ] * bool(censored)
        self.answer.method = " ".join([*self._method(found.estimator, used), *imputed])
        if imputed:
            self._note("gaps_imputed", " ".join(imputed), columns=list(filled))
        self._cautions(found)

    def _sentences(self, estimator: Estimator) -> Iterator[str]:
        answer, asked = self.answer, self.asked
        what = f"the risk that {self.y} is {answer.level}" if answer.level else f"mean {self.y}"
        if asked.horizon is not None:
            until = f"{self.y} = {apart(asked.horizon, 0)[0]} {self.unit}".strip()
            what = f"the mean time without the event, up to {until},"
        moving = f"{self.x} from {self.start} to {self.end} {asked.exposure.variable.unit}".strip()
        who = self._among(estimator).replace(" among", "Among", 1)
        lead = f"{who}, moving" if who else "Moving"
        yield f"{lead} {moving} changes {what} by {self._size(answer)}."
        if answer.among in ("exposed", "overlap") and (traits := self._traits(estimator)):
            yield f"Those rows have {traits}."
        if answer.risk_difference:
            points = _shown(answer.risk_difference, "percentage points", 100)
            yield f"The risk of the event by then changes by {points}."
        if answer.hazard_ratio:
            yield f"The hazard ratio is {_shown(answer.hazard_ratio)}."
        if answer.fold_change:
            of = "amount" if answer.outcome in self.dataset.shares else "geometric mean"
            yield f"The fold change of its {of} is {_shown(answer.fold_change)}."
        if answer.direct and answer.indirect:
            yield (
                f"Of that, {self._size(answer.indirect)} goes through "
                f"{self.mediators}, and {self._size(answer.direct)} does not."
            )
        others = [own for own in answer.levels if own.level != self.end]
        if sizes := [f"{own.level} by {self._size(own)}" for own in others if own.low is not None]:
            yield f"Against {self.start} too: {'; '.join(sizes)}."
        if asked.exposure.levelled:
            compared = {self.start, self.end, *(o.level for o in others if o.low is not None)}
            rest = [t for t in map(asked.exposure.text, asked.exposure.common) if t not in compared]
            if rare := len(np.unique(asked.exposure.seen)) - len(compared) - len(rest):
                rest.append(counted(rare, "rare level"))
            if rest:
                yield f"Not compared: {listed(rest)}."

    def _among(self, estimator: Estimator) -> str:
        if self.asked.instrument:
            return f" among those whose {self.x} is moved by {self.instrument}"
        about = "" if estimator.levelled else "about "
        return {
            "all": "",
            "exposed": f" among those with {self.x} at {about}{self.end}",
            "overlap": " among those who could have had either value",
        }[estimator.among]

    def _traits(self, estimator: Estimator) -> str:
        """The two ways in which those whom the effect is for differ most from all the rows."""
        rows, traits = estimator.rows, []
        for name in set(self.answer.adjusted_for).intersection(self.roles.adjusted):
            scale, x = Scale.of(self.dataset, name), rows.values[name]
            title = scale.variable.title
            features = {f"a mean {title} of": scale.variable.untransformed(x)}
            if shares := scale.levelled:
                levels = scale.common[:MOST_LEVELS] if name in rows.categories else [x.max()]
                features = {f"{title} at {scale.text(v)} in": 1.0 * (x == v) for v in levels}
            for text, own in features.items():
                theirs, whole = estimator.target @ own, np.average(own, weights=rows.weights)
                if np.count_nonzero(own) >= _FEW_ROWS and name not in self.dataset.shares:
                    a, b = (f"{v:.0%}" if shares else number(float(v)) for v in (theirs, whole))
                    size = abs(theirs - whole) / (own.std() or 1)
                    traits.append((size, f"{text} {a} (all rows: {b})"))
        return listed([text for size, text in sorted(traits)[::-1][:2] if size > _UNBALANCED])

    def _method(self, estimator: Estimator, used: Collection[str]) -> Iterator[str]:
        answer, asked, rows = self.answer, self.asked, estimator.rows
        adjusted = "with no adjustment, as prior knowledge puts nothing before the exposure"
        if answer.adjusted_for:
            adjusted = f"adjusted for {self._names(answer.adjusted_for, _MOST_NAMES)}"
        yield (
            f"The total effect of {self.x} on {self.y}{self._among(estimator)} was estimated on "
            f"{counted(answer.rows_used, 'row')}, {adjusted}."
        )
        if answer.adjusted_for:
            yield (
                "Covariates were those that prior knowledge or the design puts before the "
                "exposure, and their splines and interactions entered by double selection."
            )
        transformed = [v for v in self.dataset.drawn if v.transform and v.name in used]
        if logged := [v.name for v in transformed if v.name != answer.outcome]:
            yield f"The logarithm was taken of {self._names(logged, _MOST_NAMES)}."
        if asked.instrument:
            yield (
                f"Two-stage least squares used {self.instrument} as the instrument "
                f"(first-stage F = {number(answer.instrument_strength)}), with an Anderson-Rubin "
                "interval."
            )
        else:
            yield from self._estimator(estimator)
        if rows.groups is not None:
            yield f"Rows were compared within each {rows.grouped}."
        clustered = f", clustered by {rows.clustered}" * (rows.clusters is not None)
        yield f"The 95% intervals use influence functions corrected for leverage{clustered}."
        if survey := self._survey():
            yield survey

    def _estimator(self, estimator: Estimator) -> Iterator[str]:
        answer, asked = self.answer, self.asked
        model = "linear" if answer.level is None else "logistic"
        if asked.horizon is not None:
            model = "pooled logistic"
        elif asked.outcome.variable.transform:
            model = "log-link"
        weighted = ", weighted by a propensity model so that it is doubly robust,"
        weighted *= estimator.levelled and bool(answer.adjusted_for)
        yield f"A {model} regression of {self.y}{weighted} was standardised over the rows."
        if answer.survival:
            events = int(np.sum((estimator.rows.status == EVENT) & estimator.used))
            value = self.dataset.reading.get("follow_up", {}).get("event_value")
            marked = asked.outcome.variable.event + f" = {value}" * (value is not None)
            yield f"{counted(events, 'row')} had the event ({marked})."
            yield (
                "The exposure's effect could vary with time, and censoring could depend on the "
                "exposure and covariates."
            )
            if answer.survival.competing:
                yield "With a competing event, risks are cumulative incidences."
        if answer.hazard_ratio:
            yield (
                "The hazard ratio is from a proportional-hazards model of the whole follow-up, "
                "with a piecewise-constant baseline and the same covariates."
            )
        if answer.indirect:
            yield (
                f"Natural direct and indirect effects through {self.mediators} came from iterated "
                "regressions, with curves and exposure-mediator interactions."
            )

    def _survey(self) -> str:
        keys = [
            key
            for key in ("weights", "strata", "clusters")
            if getattr(self.dataset, key) is not None
        ]
        return f"The estimate and interval use the survey's {listed(keys)}." if keys else ""

    def _cautions(self, found: Findings) -> None:
        answer, estimator, roles = self.answer, found.estimator, self.roles
        if not roles.is_ordered:
            message = (
                f"This takes it that {self.y} does not cause {self.x}, which nothing you drew says."
            )
            self._note("order_assumed", message, warns=True)
        if self.asked.instrument:
            strength = answer.instrument_strength or 0
            message = (
                f"{self.instrument} must reach {self.y} only through {self.x}, "
                f"and share no unmeasured cause with it. Its strength is F = {number(strength)}"
            )
            weak = strength < _WEAK_INSTRUMENT
            ending = ", which is weak: trust the interval, and not the estimate." if weak else "."
            self._note("instrument", message + ending, warns=weak)
        elif estimator.all_unmatched > FEW_UNMATCHED:
            message = (
                f"For {estimator.all_unmatched:.0%} of the rows, like rows hardly ever have one of "
                f"the two values of {self.x}."
            )
            if extrapolates := estimator.unmatched > FEW_UNMATCHED:
                message += " There the estimate rests on extrapolation."
            else:
                message += " So the answer is not for everyone."
            self._note("overlap", message, extrapolates or not self.asked.among)
        varying = [name for name in roles.adjusted if np.ptp(estimator.rows.values[name])]
        if dropped := [name for name in varying if name not in answer.adjusted_for]:
            message = (
                f"There are too few rows to adjust for all that came before. Left out, as tied to "
                f"neither end: {self._names(dropped)}."
            )
            self._note("not_adjusted", message, warns=True, columns=dropped)
        if any(v.lag and v.name in answer.adjusted_for for v in self.dataset.drawn):
            message = "Earlier values are held fixed, so this is the effect of one step's change."
            self._note("one_step", message)
        if (drift := found.interval("drift")) and (drift.low or 0) * (drift.high or 0) > 0:
            message = "The hazard ratio changes with time. Go by the curves, and not by one ratio."
            self._note("hazards_not_proportional", message, warns=True)
        if answer.indirect:
            message = (
                f"The split takes it that every common cause of {self.mediators} and {self.y} was "
                f"adjusted for. Randomising {self.x} does not ensure that."
            )
            self._note("mediation", message)
        if survey := self._survey():
            self._note("survey", survey)
        if answer.sensitivity:
            self._note("sensitivity", self._sensitivity(answer.sensitivity))

    def _sensitivity(self, found: Sensitivity) -> str:
        text = (
            "To explain this away, an unmeasured common cause would have to explain "
            f"{found.robustness_value:.1%} of what is left of both variables (the robustness value)"
        )
        if found.e_value is not None:
            text += f", or go with both by a risk ratio of {number(found.e_value)} (the E-value)"
        if found.strongest is None:
            return f"{text}."
        return (
            f"{text}. The strongest measured one, {self._names([found.strongest])}, explains "
            f"{found.strongest_exposure:.1%} of the exposure and "
            f"{found.strongest_outcome:.1%} of the outcome."
        )

    def _size(self, effect: Interval) -> str:
        risk = self.asked.level is not None
        return _shown(effect, "percentage points", 100) if risk else _shown(effect, self.unit)

    def _names(self, names: Iterable[str], most: int = 8) -> str:
        return listed([self.answer.titles.get(name, name) for name in names], most)

    def _note(
        self, code: str, message: str, warns: bool = False, columns: Sequence[str] = ()
    ) -> None:
        level = "warning" if warns else "info"
        self.answer.notices.append(
            Notice(code=code, message=message, level=level, columns=list(columns), public=True)
        )


def _shown(found: Interval, unit: str = "", scale: float = 1) -> str:
    mid, low, high = (scale * (own or 0) for own in (found.estimate, found.low, found.high))
    return interval(mid, low, high, unit)
