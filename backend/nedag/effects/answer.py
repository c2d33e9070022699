"""Answer a question with the graph as drawn, and with the others that the data allow."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from nedag.dataset import Dataset
from nedag.effect_answer import Alternative, DoseResponse, EffectAnswer, Interval, Subgroup
from nedag.effects import wording
from nedag.effects.diagnostics import sensitivity, share_without_overlap
from nedag.effects.diagram import diagram
from nedag.effects.estimate import Estimate, Inestimable
from nedag.effects.orientations import orientations
from nedag.effects.question import Asked, EffectQuestion, Scale, refusal
from nedag.effects.scenario import Scenario, put_down_to_hidden_causes
from nedag.result import Result
from nedag.search.factors import with_factors

_MOST_ALTERNATIVES = 8
_MOST_GROUPS = 12
_DOSES = 25
_MATTERS = 0.25  # of the interval's width


def estimate_effect(dataset: Dataset, result: Result, question: EffectQuestion) -> EffectAnswer:
    """`result` must have been learned from `dataset`."""
    asked, dataset = Asked.of(dataset, question), with_factors(dataset)
    drawn, *turned = islice(orientations(result, question.exposure), 1 + _MOST_ALTERNATIVES)
    main = Scenario(dataset, result, asked, drawn, put_down_to_hidden_causes(result, asked.names))
    others = [Scenario(dataset, result, asked, own, main.without) for own in turned]
    others += [Scenario(dataset, result, asked, drawn, [])] if main.without else []
    start, end = map(asked.exposure.shown, asked.contrast)
    level = None if asked.level is None else asked.outcome.text(asked.level)
    key = repr((asked.names, start, end, level, question.by))
    with threadpool_limits(1):
        answer = EffectAnswer(
            id=hashlib.sha256(key.encode()).hexdigest()[:16],
            exposure=question.exposure,
            outcome=question.outcome,
            from_=start,
            to=end,
            level=level,
            by=question.by,
            adjustment_sets=main.adjustment.minimal_sets[0] if main.sets else [],
            adjusted_for=main.adjusted_for,
            diagram=diagram(main.adjustment, main.adjusted_for),
            assumes=drawn.assumes,
            alternatives=list(_alternatives(main, others)),
            **dict(main.effect),
        )
        overlap = 0.0
        if main.estimate is not None:
            _add_details(answer, asked, main.estimate)
            overlap = share_without_overlap(main.estimate)
            if question.by is not None:
                answer.subgroups = list(_subgroups(main, main.estimate, question.by))
    turnings = [set(drawn.assumes) - set(other.assumes) for other in answer.alternatives]
    if turnings := [edges for edges in turnings if edges]:
        answer.settle = max(drawn.assumes, key=lambda e: sum((e in t) / len(t) for t in turnings))
    answer.sentence, answer.method = wording.sentence(answer, main), wording.method(answer, main)
    answer.notices = [*wording.caveats(answer, main, overlap), *main.notices]
    return answer


def _add_details(answer: EffectAnswer, asked: Asked, estimate: Estimate) -> None:
    rows = estimate.rows
    answer.rows_used, answer.sensitivity = len(rows.x), sensitivity(estimate)
    answer.at_from, answer.at_to = estimate.at(asked.contrast)
    if rows.binary:
        answer.risk_ratio, answer.odds_ratio = estimate.risk_ratio(), estimate.odds_ratio()
    elif asked.outcome.variable.transform == "log":
        answer.fold_change = estimate.fold_change()
    if not rows.levelled:
        doses = np.unique(rows.x)
        if len(doses) > _DOSES:
            ends = [*np.quantile(rows.x, [0.025, 0.975]), *asked.contrast]
            doses = np.linspace(min(ends), max(ends), _DOSES)
        means = [dict(own) for own in estimate.at(doses.tolist())]
        mean, low, high = ([own[key] for own in means] for key in Interval.model_fields)
        values = [asked.exposure.shown(dose) for dose in doses]
        answer.dose_response = DoseResponse(values=values, mean=mean, low=low, high=high)


def _alternatives(main: Scenario, others: list[Scenario]) -> Iterator[Alternative]:
    """Those whose answer differs from the main one and from each other."""
    seen = [main.effect]
    for other in others:
        if all(_differ(effect := other.effect, earlier) for earlier in seen):
            seen.append(effect)
            yield Alternative(
                assumes=other.orientation.assumes,
                without=other.without,
                adjusted_for=other.adjusted_for,
                sentence=wording.alternative(main, other),
                **dict(effect),
            )


def _differ(one: Interval, other: Interval) -> bool:
    if one.estimate is None or other.estimate is None:
        return one.estimate != other.estimate
    width = max((own.high or 0) - (own.low or 0) for own in (one, other))
    return abs(one.estimate - other.estimate) > _MATTERS * width


def _subgroups(main: Scenario, estimate: Estimate, name: str) -> Iterator[Subgroup]:
    """By its levels, or by thirds of a measurement."""
    scale, adjustment = Scale.of(main.dataset, name), main.adjustment
    used = {name, *main.adjusted_for}.intersection(adjustment.names)
    if not scale.variable.context and not (
        name in adjustment.allowed and adjustment.is_valid(used)
    ):
        raise refusal(
            f"{name} is not known to come before {adjustment.exposure}, so groups by it would be "
            "biased. Choose an earlier variable, or put it in an earlier tier and run again."
        )
    x = scale.values[estimate.rows.positions]
    values = np.unique(x[~np.isnan(x)])
    if len(values) <= _MOST_GROUPS:
        groups = {scale.text(value): x == value for value in values}
    elif scale.levelled:
        raise refusal(f"{name} has more than {_MOST_GROUPS} levels. Choose another variable.")
    else:
        low, high = np.nanquantile(x, [1 / 3, 2 / 3], method="nearest")
        below, above = scale.text(low), scale.text(high)
        groups = {
            f"up to {below}": x <= low,
            f"above {below} up to {above}": (low < x) & (x <= high),
        }
        groups[f"above {above}"] = x > high
    for level, kept in groups.items():
        rows = estimate.rows.where(kept)
        rows = replace(
            rows, covariates=[c for c in rows.covariates if kept.any() and np.ptp(c.values)]
        )
        try:
            effect = Estimate(rows, estimate.contrast, main.asked.outcome.variable.transform)
            yield Subgroup(level=level, rows=len(rows.x), **dict(effect.difference()))
        except Inestimable:
            yield Subgroup(level=level, rows=len(rows.x))
