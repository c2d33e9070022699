"""A survey's weights, strata and clusters, told by their names and values."""

import re
from typing import Any

import numpy as np

from nedag.notices import listed
from nedag.tables.doubts.doubt import Doubt, as_is, assume, can_spare, unclaimed
from nedag.tables.remarks import Fixes, question
from nedag.tables.variables import Study
from nedag.tables.variables.field import Field
from nedag.tables.variables.naming import words

_WEIGHT = r"(?:weights?|wei?ght|wgt|wt)"
# In the order of preference: an examination's weight suits its subsample, an interview's does not.
_WEIGHTS = [
    re.compile(pattern)
    for pattern in (
        rf"wtmec\w+|an ?{_WEIGHT}|analysis {_WEIGHT}",
        rf"(?:sampling|samp|survey|svy|design|probability|person|per|fnl?|llcp|psp|p|post ?strat\w*"
        rf"|raked|expansion) ?{_WEIGHT}|{_WEIGHT} ?(?:svy|survey|sampling)|finalw(?:gt|t)|wtint\w+"
        r"|wtss\w*|wtfa\w*|v005",
    )
]
# These may be what was weighed.
_MAYBE_WEIGHTS = re.compile(rf"(?:(?:sample|final|household|hh|d|s) ?)?{_WEIGHT}|pw|w")
_STRATA = re.compile(
    r"(?:\w+ )?\w{0,4}(?:strata|stratum|strat)(?: ?(?:id|no))?|sdmvstra|ststr|v022"
)
_UNITS = re.compile(r"(?:\w+ )?\w{0,4}psu(?: ?(?:id|no))?|primary sampling unit|v021")
_CLUSTERS = re.compile(r"(?:survey |sampling )?clusters?(?: ?(?:id|no|number))?")
# Bodies vary less than this, as a share of their mean.
_WIDE = 0.45


def survey(study: Study) -> Doubt | None:
    """As variables, these columns would become causes, and be adjusted for."""
    reading = study.reading
    free = {words(f.name): f for f in unclaimed(study) if f.distinct > 1}

    def named(pattern: re.Pattern[str]) -> list[Field]:
        return [field for name, field in free.items() if pattern.fullmatch(name)]

    def grouping(*patterns: re.Pattern[str]) -> list[Field]:
        found = [field for pattern in patterns for field in named(pattern)]
        return [f for f in found if not (f.column.numbers % 1 > 0).any()][:1]

    strata, clusters = grouping(_STRATA), grouping(_UNITS, _CLUSTERS)
    sampled = bool(grouping(_UNITS) or (strata and clusters) or reading.strata or reading.clusters)
    sure = [field for pattern in _WEIGHTS for field in named(pattern) if _may_weigh(field)]
    maybe = [field for field in named(_MAYBE_WEIGHTS) if _may_weigh(field)]
    weights = sure or [f for f in maybe if _weighs(f, bool(sampled or strata or clusters))][:1]
    if not (weights or reading.weights or sampled):
        return None
    roles = {"weights": weights, "strata": strata, "clusters": clusters}
    found = {key: group[0] for key, group in roles.items() if group and not getattr(reading, key)}
    patch: dict[str, Any] = {key: field.name for key, field in found.items()}
    if maybe and not (weights or reading.weights):
        name = maybe[0].name
        message = f"This looks like a survey. Does {name} hold its sampling weights?"
        answers: Fixes = {
            "They are the weights": {"weights": name},
            "It is a measurement": {"use": {name: True}},
            "It is no survey": as_is("likely_survey"),
        }
        return Doubt(question("likely_survey", message, [name], answers))
    spare = [field for field in sure if field is not found.get("weights")]
    if not (found or spare) or not can_spare(study, *found.values(), *spare):
        return None
    names, others = list(patch.values()), [field.name for field in spare]
    message = f"The table looks like a survey, by {listed(names or others)}."
    message += f" Its other weights are left out: {listed(others)}." if others else ""
    more = {f"Weight by {name}": {"weights": name} for name in others[:3]}
    patch["use"] = dict.fromkeys(others, False)
    other = "It is no survey"
    return assume(
        "likely_survey", message, names + others, patch, other, more, "design_survey", public=True
    )


def _may_weigh(field: Field) -> bool:
    return field.measured and field.kind == "numeric" and bool(np.nanmin(field.values) >= 0)


def _weighs(field: Field, designed: bool) -> bool:
    """Weights are often scaled to a mean of 1, and else vary more than bodies do."""
    mean, deviation = np.nanmean(field.values), np.nanstd(field.values)
    if designed:
        return bool(abs(mean - 1) < 0.1 or deviation > _WIDE * mean)
    return bool(abs(mean - 1) < 1e-3 and field.name.lower() != "w")
