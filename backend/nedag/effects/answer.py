"""Answer a question: place the variables, try the unplaced ones both ways, and estimate."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from nedag.dataset import COMPETING, Dataset
from nedag.effect_answer import (
    Alternative,
    DoseResponse,
    EffectAnswer,
    EffectQuestion,
    Interval,
    Subgroup,
    Survival,
    SurvivalCurve,
)
from nedag.effects import diagnostics
from nedag.effects.analysis import Analysis, Findings
from nedag.effects.diagram import diagram
from nedag.effects.gaps import imputations
from nedag.effects.question import MOST_LEVELS, Asked, Scale, refusal
from nedag.effects.regression import Inestimable
from nedag.effects.roles import Roles
from nedag.effects.rows import AMOUNT, rows_for
from nedag.effects.wording import Words
from nedag.knowledge import Knowledge
from nedag.result import Result

_MOST_TRIED = 40  # unplaced variables
_MATTERS = 0.25  # of the wider interval's width
_CHANCE = 2.3  # standard errors of the difference between two estimates
_SLIGHT = 0.5  # standard errors that the unplaced variables not named may move the estimate


def answer(
    dataset: Dataset, knowledge: Knowledge, question: EffectQuestion, result: Result | None = None
) -> EffectAnswer:
    """`result` hints at the unplaced variables, if they matter. No number depends on it."""
    return _Answer(dataset, knowledge, question, result).answer


class _Answer:
    def __init__(
        self,
        dataset: Dataset,
        knowledge: Knowledge,
        question: EffectQuestion,
        result: Result | None,
    ) -> None:
        self.dataset, self.question, self.result = dataset, question, result
        self.asked = asked = Asked.of(dataset, question)
        self.roles = roles = Roles(dataset, knowledge, question)
        self.by = None if question.by is None else self._splitter(question.by)
        start, end = map(asked.exposure.shown, asked.contrast)
        level = None if asked.level is None else asked.outcome.text(asked.level)
        given = {"from_": start, "to": end}
        given = {key: own for key, own in given.items() if getattr(question, key) is not None}
        key = repr(((question.exposure, question.outcome), start, end, level, question.by))
        more = (question.among, question.through, question.instrument, question.horizon)
        self.answer = answer = EffectAnswer(
            id=hashlib.sha256((key + repr(more) * any(more)).encode()).hexdigest()[:16],
            question=question.model_copy(update=given),
            exposure=question.exposure,
            outcome=question.outcome,
            titles={v.name: v.label for v in dataset.variables if v.label},
            units={v.name: v.unit for v in dataset.variables if v.unit},
            from_=start,
            to=end,
            level=level,
            by=question.by,
            horizon=asked.horizon,
            instruments=roles.instruments,
            adjustment_sets=[] if roles.is_backwards else roles.adjustment.minimal_sets,
            diagram=diagram(roles.adjustment, roles.adjusted, knowledge.hidden),
            roles=roles.listed(()),
        )
        self.words = Words(answer, dataset, asked, roles)
        if roles.needed is None:
            self.words.unidentified()
            return
        try:
            self._estimate()
        except Inestimable as error:
            self.words.no_number("inestimable", str(error))
        answer.notices.sort(key=lambda notice: notice.level != "warning")

    def _splitter(self, name: str) -> Scale:
        scale = Scale.of(self.dataset, name)
        if not scale.variable.context and name not in self.roles.adjusted:
            if name in self.roles.open:
                raise refusal(
                    f"Nothing says that {name} came before {self.question.exposure}, and groups by "
                    "a later variable are biased. If it did, place it before."
                )
            if self.roles.needed is not None:
                raise refusal(
                    f"{name} may be affected by {self.question.exposure}, or opens a path to the "
                    "outcome, so groups by it would be biased. Choose an earlier variable."
                )
        if scale.levelled and len(scale.common) > MOST_LEVELS:
            raise refusal(f"{name} has more than {MOST_LEVELS} levels. Choose another variable.")
        return scale

    def _estimate(self) -> None:
        answer, asked, roles, question = self.answer, self.asked, self.roles, self.question
        rows, notices = rows_for(self.dataset, asked, roles.adjustment.mediators)
        answer.notices += notices
        moves = diagnostics.moves(rows, asked, roles.adjusted, roles.open) if roles.open else []
        through = list(dict.fromkeys(question.through))
        if confounded := roles.confounded_mediators():
            self.words.no_split(confounded=confounded)
            through = []
        between = roles.between if through else []
        names = [question.exposure, question.outcome, *roles.adjusted, *rows.context, *through]
        names += [name for name in (question.instrument, AMOUNT) if name in rows.values]
        tried = [move.name for move in moves[:_MOST_TRIED]]
        others = [v.name for v in self.dataset.drawn if v.name not in {*names, *between, *tried}]
        tables = imputations(rows, asked, [*names, *between, *tried], others)
        analysis = Analysis(tables, asked, roles.adjusted, roles.drawn, True, through, between)
        found = analysis.run()
        effect = found.effect
        if moves:
            effect = self._tried_both_ways(analysis, found, moves)
            if answer.unplaced:
                return
        if asked.instrument:
            first = found.summaries["first"]
            answer.instrument_strength = float(f"{first.value**2 / (first.variance or 1e-300):.4g}")
            if effect.estimate is None:
                self.words.weak_instrument()
                return
        answer.estimate, answer.low, answer.high = effect.estimate, effect.low, effect.high
        self._add_details(found)
        brief = replace(
            analysis, details=False, through=(), asked=replace(asked, among=answer.among)
        )
        if self.by is not None:
            answer.subgroups = list(_subgroups(brief, self.by))
        if asked.exposure.levelled and len(np.unique(asked.exposure.seen)) > 2:
            answer.levels = list(_levels(brief, effect))
        self.words.estimated(found, rows, [*names, *between], len(tables))

    def _tried_both_ways(
        self, analysis: Analysis, found: Findings, moves: list[diagnostics.Move]
    ) -> Interval:
        """The effect with no unplaced variable adjusted for, in an interval that holds either way.

        They are tried all together. As their biases may cancel, those that clearly raise the
        estimate are tried apart too, and those that lower it.
        """
        answer, roles = self.answer, self.roles
        tried = moves[:_MOST_TRIED]
        placings: dict[frozenset[str], Findings | None] = {frozenset(): found}

        def run(before: Sequence[str]) -> Findings | None:
            if (key := frozenset(before)) not in placings:
                more = [move.name for move in tried if move.name in key]
                wider = roles.adjustment.widened(roles.adjusted, more, self.asked.instrument)
                try:
                    placings[key] = replace(analysis, covariates=wider, details=False).run()
                except Inestimable:
                    placings[key] = None
            return placings[key]

        every = run(roles.open)
        for sign in (1, -1):
            run([move.name for move in tried if move.tied and sign * move.size > 0])
        effects = [other.effect if other else Interval() for other in placings.values()]
        if not any(_differ(found.effect, effect) for effect in effects):
            if every and _differ(*(f.interval("indirect") or Interval() for f in (found, every))):
                self.words.no_split(unplaced=roles.open)
                del found.summaries["direct"], found.summaries["indirect"]
            self.words.either_way()
            if found.effect.estimate is None:
                return found.effect
            lows, highs = zip(*((e.low or 0, e.high or 0) for e in effects), strict=True)
            return Interval(estimate=found.effect.estimate, low=min(lows), high=max(highs))

        rest = np.cumsum([abs(move.size) for move in moves[::-1]])[::-1]
        answer.unplaced = [move.name for move in moves[: max(int(np.sum(rest > _SLIGHT)), 1)]]
        answer.roles = roles.listed((), self.result)
        hints = {role.name: role.suggested for role in answer.roles}
        first = answer.unplaced[0]
        ends = (first, answer.exposure)
        answer.settle = ends[::-1] if hints[first] == "after" else ends
        order = [frozenset(), frozenset(roles.open), *placings]
        if suggested := any(hints.values()):
            order.insert(0, frozenset(name for name in roles.open if hints[name] == "before"))
        for at, before in enumerate(dict.fromkeys(order)):
            other = run(list(before))
            effect = other.effect if other else Interval()
            plain = len(before) in (0, len(roles.open))
            if plain or all(_differ(effect, listed) for listed in answer.alternatives):
                alternative = Alternative(
                    before=[name for name in roles.open if name in before],
                    after=[name for name in roles.open if name not in before],
                    suggested=suggested and not at,
                    adjusted_for=self._adjusted_for(other) if other else [],
                    **dict(effect),
                )
                alternative.sentence = self.words.alternative(alternative, other)
                answer.alternatives.append(alternative)
        self.words.unplaced()
        return Interval()

    def _adjusted_for(self, found: Findings) -> list[str]:
        rows, used = found.estimator.rows, set[str]().union(*found.estimator.design.owners)
        if rows.groups is not None:
            used.add(rows.grouped)
        return [name for name in self.dataset.names if name in used]

    def _add_details(self, found: Findings) -> None:
        answer, asked, estimator = self.answer, self.asked, found.estimator
        rows = estimator.rows
        answer.rows_used, answer.adjusted_for = int(estimator.used.sum()), self._adjusted_for(found)
        answer.roles = self.roles.listed(answer.adjusted_for)
        if asked.instrument:
            return
        answer.among = estimator.among
        for key in EffectAnswer.model_fields.keys() & found.summaries.keys():
            setattr(answer, str(key), found.interval(key))
        names = [name for name in answer.adjusted_for if name in estimator.problem.covariates]
        answer.balance = list(diagnostics.balance(estimator, names))
        if doses := found.series("dose"):
            values = [asked.exposure.shown(dose) for dose in doses]
            answer.dose_response = DoseResponse(values=values, **_band(list(doses.values())))
        if rows.status is not None and asked.horizon is not None:
            answer.survival = _survival(found, answer, bool((rows.status == COMPETING).any()))
        elif (answer.low or 0) * (answer.high or 0) > 0:
            y = asked.measured(rows.values[answer.outcome])
            answer.sensitivity = diagnostics.sensitivity(estimator, y, answer.risk_ratio)


def _differ(one: Interval, other: Interval) -> bool:
    """By enough to matter, and by more than a gain in precision explains (Hausman, 1978)."""
    if one.estimate is None or other.estimate is None:
        return one.estimate != other.estimate
    first, second = ((own.high or 0) - (own.low or 0) for own in (one, other))
    chance = _CHANCE * np.sqrt(max(first**2 - second**2, 0)) / (2 * 1.96)
    return abs(one.estimate - other.estimate) > max(_MATTERS * max(first, second), chance)


def _band(intervals: list[Interval]) -> dict[str, list[float]]:
    mean, low, high = ([getattr(own, key) for own in intervals] for key in Interval.model_fields)
    return {"mean": mean, "low": low, "high": high}


def _survival(found: Findings, answer: EffectAnswer, competing: bool) -> Survival:
    curves = []
    for key, value in (("at_from", answer.from_), ("at_to", answer.to)):
        band = _band([Interval(estimate=0, low=0, high=0), *found.series(key).values()])
        if not competing:
            mean, high, low = ([1 - risk for risk in risks] for risks in band.values())
            band = {"mean": mean, "low": low, "high": high}
        curves.append(SurvivalCurve(value=value, **band))
    return Survival(times=[0, *found.series("at_to")], curves=curves, competing=competing)


def _effect_of(analysis: Analysis) -> Interval:
    try:
        return analysis.run().effect
    except Inestimable:
        return Interval()


def _levels(analysis: Analysis, main: Interval) -> Iterator[Subgroup]:
    """The commonest levels, each against the first of the question."""
    asked = analysis.asked
    (control, end), x = asked.contrast, analysis.tables[0].values[asked.exposure.name]
    named = np.isin(x, [*asked.exposure.common, end]) & (x != control)
    values, counts = np.unique(x[named], return_counts=True)
    for at in sorted(np.argsort(-counts, kind="stable")[:MOST_LEVELS]):
        other = replace(analysis, asked=replace(asked, contrast=(control, values[at])))
        effect = main if values[at] == end else _effect_of(other)
        yield Subgroup(level=asked.exposure.text(values[at]), rows=counts[at], **dict(effect))


def _subgroups(analysis: Analysis, by: Scale) -> Iterator[Subgroup]:
    """By its levels, or by thirds of a measurement."""
    if by.levelled or len(np.unique(by.seen)) <= MOST_LEVELS:
        bounds = {by.text(value): (np.nextafter(value, -np.inf), value) for value in by.common}
    else:
        low, high = np.quantile(by.seen, [1 / 3, 2 / 3], method="nearest")
        below, above = by.texts(low, high)
        bounds = {
            f"up to {below}": (-np.inf, low),
            f"above {below} up to {above}": (low, high),
            f"above {above}": (high, np.inf),
        }
    each = [rows.values[by.name] for rows in analysis.tables]
    for level, (low, high) in bounds.items():
        some = analysis.where([(low < x) & (x <= high) for x in each])
        if count := len(some.tables[0]):
            yield Subgroup(level=level, rows=count, **dict(_effect_of(some)))
