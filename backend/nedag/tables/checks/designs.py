"""Signs that the rows come from subjects, batches or experiments."""

from collections.abc import Iterator

from nedag.notices import Notice
from nedag.tables.checks.courses import labels_groups, time_courses
from nedag.tables.remarks import info, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import USABLE
from nedag.tables.variables.subjects import subject_numbers


def likely_roles(study: Study) -> Iterator[Notice]:
    """Columns that could be the subject, a batch or the condition, and leave enough for a graph."""
    followed = {course.get("subject") for course in time_courses(study)}
    variables = len(study.used)
    for field in study.fields:
        if field.role or field.kind not in (*USABLE, "identifier") or variables - field.used < 2:
            continue
        name, repeats = field.name, field.distinct < field.present.sum()
        if repeats and naming.names_a_batch(name):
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
        elif study.reading.subject is None and (
            name in followed
            or (repeats and naming.names_a_subject(name))
            or (naming.names_an_identifier(name) and labels_groups(field))
        ):
            message = (
                f"{name} repeats its values. If it names the person, animal or place of each "
                "row, the rows are not independent: mark it as the subject."
            )
            fixes = {"It is the subject": {"subject": name}}
            within = {"Compare within each subject": {"subject": name, "within_subjects": True}}
            yield info("likely_subject", message, [name], within | fixes)


def likely_panel(study: Study) -> Iterator[Notice]:
    """Subjects that were measured at several times."""
    for course in time_courses(study) if study.role("subject") else ():
        message = f"If {course['time']} orders each subject's rows, earlier values can be causes."
        yield info("likely_time", message, [course["time"]], {"It is the time": course})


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
