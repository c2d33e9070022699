"""Signs that the rows come from subjects, batches or experiments."""

from collections.abc import Iterator

from nedag.notices import Notice
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import USABLE
from nedag.tables.variables.subjects import split, subject_numbers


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
            fixes = {"It is the subject": {"subject": name}}
            within = {"Compare within each subject": {"subject": name, "within_subjects": True}}
            yield info("likely_subject", message, [name], within | fixes)
        elif repeats and naming.names_a_batch(name):
            message = f"If {name} names batches, which may shift any variable, adjust for it."
            batches = {"Adjust for it": {"batch": [*study.reading.batch, name]}}
            yield info("likely_batch", message, [name], batches)
        elif study.reading.condition is None and field.levels and naming.names_a_condition(name):
            message = (
                f"If {name} names experiments that set some of the variables, mark it as the "
                "condition and say what each one set."
            )
            fixes = {"It is the condition": {"condition": name}}
            yield info("likely_condition", message, [name], fixes)


def likely_panel(study: Study) -> Iterator[Notice]:
    """Subjects that were measured at several times."""
    if (subject := study.role("subject")) is None or study.reading.time:
        return
    groups = subject_numbers(subject)
    if groups.max() + 1 == len(groups):
        return
    for field in (f for f in study.fields if not f.role and naming.names_a_time(f.name)):
        if split(groups, field.column).max() + 1 == len(groups):
            message = f"If {field.name} orders each subject's rows, earlier values can be causes."
            remedy = {"It is the time": {"time": field.name}}
            yield info("likely_time", message, [field.name], remedy)


def repeated_subjects(study: Study) -> Iterator[Notice]:
    """Several rows of one subject are not independent."""
    reading = study.reading
    if (subject := study.role("subject")) is None or reading.within_subjects:
        return
    rows, count = len(subject.numbers), int(subject_numbers(subject).max()) + 1
    unnamed = rows - int(subject.present.sum())
    within = {"Compare within each subject": {"within_subjects": True}}
    average = {"Average each subject's rows": {"average_subjects": True}}
    if count < rows:
        yield warning(
            "repeated_subjects",
            f"The {rows:,} rows come from {count:,} subjects ({subject.name}), so they are "
            "not independent. Evidence for edges is overstated, and differences between subjects "
            "can look like edges."
            + (f" The {unnamed:,} rows that name no subject count as one each." if unnamed else ""),
            [subject.name],
            None if reading.average_subjects else within if reading.time else within | average,
        )
