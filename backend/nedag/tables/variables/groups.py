"""Batches, subjects and hidden factors: what every variable is adjusted for."""

from dataclasses import replace

from nedag.arrays import Ints
from nedag.notices import listed
from nedag.tables.cells import Column
from nedag.tables.remarks import refusal
from nedag.tables.variables.encode import as_context
from nedag.tables.variables.field import Field, is_whole
from nedag.tables.variables.study import Study
from nedag.tables.variables.subjects import means_by, subject_numbers

MOST_GROUPS = 300
_COLUMNS_A_FACTOR = 4


def adjust_for_batches(study: Study) -> Study:
    """The step for `batch`. A measurement, such as a library's size, counts as a line."""
    batches = [field for field in study.fields if field.role == "batch"]
    undo, context = {"Adjust for no batch": {"batch": None}}, []
    for field in batches:
        groups = as_context(field.column, "batch")
        codes = is_whole(field.values) and 3 * len(groups.levels) <= len(field.values)
        if field.measured and not (codes and len(groups.levels) <= MOST_GROUPS):
            context.append(field)
        elif len(groups.levels) > min(MOST_GROUPS, len(field.values) / 2):
            message = (
                f"{field.name} has {len(groups.levels):,} groups, too many to adjust for. That "
                f"takes at most {MOST_GROUPS}, with two rows or more in most. Merge some."
            )
            raise refusal("invalid_reading", message, undo)
        elif len(groups.levels) > 1:
            context.append(groups)
    if not batches:
        return study
    names = [field.name for field in batches]
    said = f"Every variable was adjusted for {listed(names)}, which the graph does not show."
    return study.designed("batch", said, names, context=(*study.context, *context))


def adjust_for_subjects(study: Study) -> Study:
    """The step for `within_subjects`.

    Up to MOST_GROUPS subjects get an offset each. Beyond that, each variable is adjusted for the
    subject's means, which comes to the same for straight lines.
    """
    if not study.reading.within_subjects or (column := study.role("subject")) is None:
        return study
    groups, rows = subject_numbers(column), len(study.row_numbers)
    if rows - (count := int(groups.max()) + 1) < 10:
        message = f"{column.name} leaves too few repeated rows to compare within subjects."
        raise refusal("invalid_reading", message, {"Compare all rows": {"within_subjects": None}})
    fields = [
        replace(f, steady=True) if f.used and is_steady(f, groups) else f for f in study.fields
    ]
    said = (
        f"Each of {count:,} subjects ({column.name}) had its own offsets, so edges rest on "
        "changes within subjects."
    )
    levels, absorbed = tuple(map(str, range(count))), 0
    context = [Field(column, "categorical", groups.astype(float), levels, role="subject")]
    if count > MOST_GROUPS:
        varying = [f for f in fields if f.used and not f.steady and f.kind != "categorical"]
        means = {
            f"(subject's mean of {f.name})": means_by(f.transformed(), groups)[groups]
            for f in varying
        }
        context, absorbed = (
            [Field(Column(name, x), "numeric", x, role="subject") for name, x in means.items()],
            count,
        )
        said += " With so many subjects, the offsets were taken from their means."
    if steady := [field.name for field in fields if field.steady]:
        said += f" Constant within subjects, and so judged on their number: {listed(steady)}."
    changes = {"fields": fields, "context": (*study.context, *context), "absorbed": absorbed}
    return study.designed("within_subjects", said, [column.name], **changes)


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
