"""Batches, subjects and hidden factors: what every variable is adjusted for."""

from dataclasses import replace

import numpy as np
from scipy.stats import chi2

from nedag.arrays import Floats, Ints
from nedag.notices import listed
from nedag.tables.cells import Column
from nedag.tables.remarks import refusal
from nedag.tables.variables import naming
from nedag.tables.variables.encode import as_context
from nedag.tables.variables.field import Field, as_numbers, is_whole, residuals
from nedag.tables.variables.panel import subject_levels
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import means_by, subject_numbers

MOST_GROUPS = 300
FEWEST_REPEATS = 10
_COLUMNS_A_FACTOR = 4
# Offsets bias a lag by about √(subjects / steps) standard errors.
_SHORT = 2.0
_CLEAR = 0.01


def adjust_for_batches(study: Study) -> Study:
    """The step for `batch`. A batch is groups, but a measurement counts as it is."""
    batches = [field for field in study.fields if field.role == "batch"]
    undo, context, measured = {"Adjust for no batch": {"batch": None}}, [], []
    for field in batches:
        groups = as_context(field.column, "batch")
        if _is_measurement(field, study.reading.kinds.get(field.name)):
            context.append(field)
            measured.append(field.name)
        elif len(groups.levels) > min(MOST_GROUPS, len(field.values) - FEWEST_REPEATS):
            message = (
                f"{field.name} has {len(groups.levels):,} groups, too many to adjust for. That "
                f"takes at most {MOST_GROUPS}, with two rows or more in many. Merge some, or make "
                "it the subject."
            )
            rest = [name for name in study.reading.batch if name != field.name]
            subject = {"It is the subject": {"batch": rest, "subject": field.name}}
            raise refusal("invalid_reading", message, subject | undo)
        elif len(groups.levels) > 1:
            context.append(groups)
    if not batches:
        return study
    names = [field.name for field in batches]
    said = f"Every variable was adjusted for {listed(names)}, which the graph does not show."
    if measured:
        said += f" {listed(measured)} counted as a measurement, and not as groups."
    return study.designed("batch", said, names, context=(*study.context, *context))


def _is_measurement(field: Field, declared: str | None) -> bool:
    """As a library's size is: few rows share a value, and the values do not number anything."""
    if not field.measured or declared:
        return declared == "numeric" and field.measured
    values = np.unique(field.values[field.present])
    numbered = is_whole(values) and np.ptp(values) < 1.5 * len(values)
    coded = numbered or naming.names_a_batch(field.name)
    rows = int(field.present.sum())
    if len(values) > rows - FEWEST_REPEATS or (len(values) > MOST_GROUPS and not coded):
        return True
    return not coded and 2 * len(values) > rows


def adjust_for_subjects(study: Study) -> Study:
    """The step for `within_subjects`.

    Up to MOST_GROUPS subjects get an offset each. Beyond that, each variable is adjusted for the
    subject's means, which comes to the same for straight lines. A short panel takes neither.
    """
    if not study.reading.within_subjects or (column := study.role("subject")) is None:
        return study
    groups, rows = subject_numbers(column), len(study.row_numbers)
    if rows - (count := int(groups.max()) + 1) < FEWEST_REPEATS:
        message = f"{column.name} leaves too few repeated rows to compare within subjects."
        raise refusal("invalid_reading", message, {"Compare all rows": {"within_subjects": False}})
    changing = {field.of for field in study.lagged}
    fields = [
        replace(f, steady=True) if f.used and f.name not in changing and is_steady(f, groups) else f
        for f in study.fields
    ]
    said = (
        f"Each of {count:,} subjects ({column.name}) had its own offsets, so edges rest on "
        "changes within subjects."
    )
    varying = [f for f in fields if f.used and not f.steady and f.kind != "categorical"]
    levels, absorbed = tuple(map(str, range(count))), 0
    context = [Field(column, "categorical", groups.astype(float), levels, role="subject")]
    if study.lagged and (count > MOST_GROUPS or count > _SHORT * rows / count):
        context = _of_subjects("level", _levels(study, fields, groups), groups, fields)
        absorbed = count
        said += " As the panel is short, they were drawn as random effects, with a fixed seed."
    elif count > MOST_GROUPS:
        means = {field.name: means_by(field.transformed(), groups) for field in varying}
        context, absorbed = _of_subjects("mean", means, groups, fields), count
        said += " With so many subjects, the offsets were taken from their means."
    if steady := [field.name for field in fields if field.steady]:
        said += f" Constant within subjects, and so judged on their number: {listed(steady)}."
    changes = {"fields": fields, "context": (*study.context, *context), "absorbed": absorbed}
    return study.designed("within_subjects", said, [column.name], **changes)


def _of_subjects(
    what: str, values: dict[str, Floats], groups: Ints, fields: list[Field]
) -> list[Field]:
    """The subjects' values as context.

    What a steady variable clearly explains of them is split off into context `of` that variable,
    which makes way where it is a cause. Otherwise its effect would be adjusted away.
    """

    def context(name: str, x: Floats, of: str = "") -> Field:
        column = Column(f"(subject's {name})", x[groups])
        return Field(column, "numeric", column.numbers, role="subject", of=of)

    if not values:
        return []
    first = np.unique(groups, return_index=True)[1]
    left = np.column_stack(list(values.values()))
    left = np.nan_to_num(left - np.nanmean(left, axis=0))
    split_off, known = [], np.ones((len(first), 1))
    for field in sorted((f for f in fields if f.steady), key=lambda field: field.name):
        x = as_numbers([field])[first]
        x = np.hstack([x, x**2, x**3]) if field.kind == "numeric" and field.distinct > 6 else x
        unexplained = np.square(residuals(left - left.mean(axis=0), x - x.mean(axis=0))).sum(axis=0)
        gain = -len(x) * np.nanmin(np.log(unexplained / np.square(left).sum(axis=0)), initial=0)
        if chi2.sf(gain, x.shape[1]) < _CLEAR:
            split_off += [
                context(f"{field.name}, {k + 1}", z, field.name) for k, z in enumerate(x.T)
            ]
            known = np.hstack([known, x])
    rest = residuals(left, known).T
    return [
        context(f"{what} of {name}", x) for name, x in zip(values, rest, strict=True)
    ] + split_off


def _levels(study: Study, fields: list[Field], groups: Ints) -> dict[str, Floats]:
    """A category has one for each of its levels but the first."""
    lagged = sorted(study.lagged, key=lambda field: (field.lag, field.of))
    named = {field.name: field for field in fields}
    now = [named[field.of] for field in lagged if field.lag == 1]
    levels = {field.name: field.levels for field in now if field.kind == "categorical"}
    names = [
        f"{f.name}{f' = {level}' * bool(level)}"
        for f in now
        for level in levels.get(f.name, ("", ""))[1:]
    ]
    order = np.argsort(study.course.position, kind="stable") if study.course else slice(None)
    others = np.column_stack([np.ones(len(groups)), as_numbers(study.context, len(groups))])
    x, earlier = (
        residuals(
            np.hstack([as_numbers([f], levels=levels.get(f.of or f.name)) for f in g]), others
        )
        for g in (now, lagged)
    )
    steady = as_numbers([field for field in fields if field.steady], len(groups))
    found = subject_levels(x[order], earlier[order], groups[order], steady[order])
    return dict(zip(names, found.T, strict=True))


def is_steady(field: Field, groups: Ints) -> bool:
    """Whether it is constant within every group."""
    return bool((means_by(field.values, groups)[groups] == field.values)[field.present].all())


def note_hidden_factors(study: Study) -> Study:
    """The step for `hidden_factors`. The learner estimates them."""
    if not (count := study.reading.hidden_factors):
        return study
    if sum(f.kind == "numeric" and not f.steady for f in study.used) < _COLUMNS_A_FACTOR * count:
        message = f"Each hidden factor takes {_COLUMNS_A_FACTOR} numeric columns. Ask for fewer."
        raise refusal("invalid_reading", message, {"Adjust for none": {"hidden_factors": None}})
    factors = "one hidden factor" if count == 1 else f"{count} hidden factors"
    said = f"Every variable was adjusted for {factors}, estimated from all numeric columns."
    return study.designed("hidden_factors", said, [])
