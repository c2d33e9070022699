"""Signs that the rows come from subjects or experiments."""

from collections.abc import Iterator

from nedag.notices import Notice
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.subjects import subject_numbers


def likely_condition(study: Study) -> Iterator[Notice]:
    """As a variable it does no harm, but its targets would orient edges."""
    offered = study.reading.condition or any(n.code == "likely_targets" for n in study.notices)
    for field in study.used if not offered and len(study.used) > 2 else ():
        if field.levels and naming.names_a_condition(name := field.name):
            message = (
                f"If {name} names experiments that set some of the variables, mark it as the "
                "condition and say what each one set."
            )
            fixes = {"It is the condition": {"condition": name}}
            yield info("likely_condition", message, [name], fixes, public=True)


def repeated_subjects(study: Study) -> Iterator[Notice]:
    """Several rows of one subject are not independent."""
    reading = study.reading
    if (subject := study.role("subject")) is None or reading.within_subjects:
        return
    rows, count = len(subject.numbers), int(subject_numbers(subject).max()) + 1
    unnamed = rows - int(subject.present.sum())
    marked = {"subject": subject.name}
    within = {"Compare within each subject": marked | {"within_subjects": True}}
    average = {"Average each subject's rows": marked | {"average_subjects": True}}
    if count < rows:
        yield warning(
            "repeated_subjects",
            f"The {rows:,} rows come from {count:,} subjects ({subject.name}), so they are "
            "not independent. Evidence for edges is overstated, and differences between subjects "
            "can look like edges."
            + (f" The {unnamed:,} rows that name no subject count as one each." if unnamed else ""),
            [subject.name],
            None if reading.average_subjects else within if reading.time else average | within,
            public=True,
        )
