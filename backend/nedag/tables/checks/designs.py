"""Signs that the rows come from subjects or experiments."""

from collections.abc import Iterator

from nedag.notices import Notice
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import USABLE
from nedag.tables.variables.subjects import subject_numbers


def likely_roles(study: Study) -> Iterator[Notice]:
    """Columns whose names say that they could be the subject or the condition."""
    for field in study.fields:
        if field.role or field.kind not in (*USABLE, "identifier"):
            continue
        name, repeats = field.name, field.distinct < field.present.sum()
        if study.reading.subject is None and repeats and naming.names_a_subject(name):
            message = (
                f"{name} repeats its values. If it names the donor or animal of each row, "
                "the rows are not independent: mark it as the subject."
            )
            yield info("likely_subject", message, [name], {"It is the subject": {"subject": name}})
        elif study.reading.condition is None and field.levels and naming.names_a_condition(name):
            message = (
                f"If {name} names experiments that set some of the variables, mark it as the "
                "condition and say what each one set."
            )
            fixes = {"It is the condition": {"condition": name}}
            yield info("likely_condition", message, [name], fixes)


def repeated_subjects(study: Study) -> Iterator[Notice]:
    """Several rows of one subject are not independent."""
    if (subject := study.role("subject")) is None:
        return
    rows, count = len(subject.numbers), int(subject_numbers(subject).max()) + 1
    unnamed = rows - int(subject.present.sum())
    average = {"Average each subject's rows": {"average_subjects": True}}
    if count < rows:
        yield warning(
            "repeated_subjects",
            f"The {rows:,} rows come from {count:,} subjects ({subject.name}), so they are "
            "not independent. Evidence for edges is overstated, and differences between subjects "
            "can look like edges."
            + (f" The {unnamed:,} rows that name no subject count as one each." if unnamed else ""),
            [subject.name],
            None if study.reading.average_subjects else average,
        )
