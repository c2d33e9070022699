"""The columns that the user chose."""

import difflib
from collections import Counter
from dataclasses import replace

import numpy as np

from nedag.arrays import Floats
from nedag.dataset import WHY_NO_VARIABLE
from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.reading import Reading
from nedag.tables.remarks import info, question, refusal, warning
from nedag.tables.variables.study import Study


def settle_names(
    reading: Reading, names: list[str], forget_unknown: bool
) -> tuple[Reading, list[Notice]]:
    """Refuse, or forget, the overrides of columns that the table does not have."""
    # A subject or a batch may also be the unit that a survey sampled.
    roles = Counter(name for name, role in reading.roles() if role not in ("strata", "clusters"))
    roles.update([reading.follow_up.time] if reading.follow_up else [])
    if twice := [name for name, count in roles.items() if count > 1]:
        message = f"{twice[0]} has two roles in the study's design. Choose one."
        raise refusal("invalid_reading", message)
    known = set(names)
    unknown = [name for name in reading.named_columns() if name not in known]
    if forget_unknown:
        reading = reading.without(unknown)
        message = f"The table has no column {listed(unknown)}, so your choices for it were dropped."
        return reading, [warning("unknown_columns", message)] if unknown else []
    if unknown:
        lowered = {name.lower(): name for name in names}
        shown = []
        for name in unknown[:8]:
            near = difflib.get_close_matches(name.lower()[:100], lowered, n=1)
            shown.append(f'"{name}"' + (f' (did you mean "{lowered[near[0]]}"?)' if near else ""))
        error = refusal(
            "unknown_column",
            f"The table has no column {listed(shown + unknown[8:])}. "
            f"Its columns are {listed(names)}.",
        )
        error.details["columns"] = unknown
        raise error
    if reading.all_targets() and reading.condition is None:
        message = "Targets need the column that names each row's condition. Give that column."
        raise refusal("invalid_reading", message)
    if (reading.average_subjects or reading.within_subjects) and reading.subject is None:
        message = "That needs the column that names each row's subject. Give that column."
        raise refusal("invalid_reading", message)
    if reading.average_subjects and (reading.within_subjects or reading.time):
        message = "Averaging leaves nothing to compare within a subject. Choose one of the two."
        raise refusal("invalid_reading", message, {"Keep every row": {"average_subjects": None}})
    return reading, []


def choose_columns(study: Study) -> Study:
    """The step for `columns`, `use` and the roles."""
    reading = study.reading
    picked = None if reading.columns is None else set(reading.columns)
    chosen, level_of = [], {m: name for name, group in reading.one_hot.items() for m in group}
    if picked is not None:
        picked |= {name for member, name in level_of.items() if member in picked}
    roles = dict(sorted(reading.roles(), key=lambda pair: pair[1] not in ("strata", "clusters")))
    for field in study.fields:
        if role := roles.get(field.name):
            field = replace(field, role=role, reason=WHY_NO_VARIABLE[role])
        elif field.name in level_of:
            field = replace(field, reason=f"It is a level of {level_of[field.name]}.")
        elif field.used and not reading.use.get(field.name, picked is None or field.name in picked):
            field = replace(field, reason="You left it out.")
        chosen.append(field)
    return study.changed(fields=chosen)


def variance(values: Floats) -> float:
    """Of the values that are there; infinite if it overflows."""
    present = values[~np.isnan(values)]
    return (
        float(np.nan_to_num(present.var(ddof=1), nan=np.inf, posinf=np.inf))
        if len(present) > 1
        else 0.0
    )


def keep_top_variance(study: Study) -> Study:
    """Rank the numeric columns, after any transform. Those that the user asked for stay too."""
    count = study.reading.top_variance
    rivals = [f for f in study.used if f.measured and not study.reading.use.get(f.name)]
    if count is None or len(rivals) <= count:
        return study
    rivals.sort(key=lambda field: (-variance(field.transformed()), field.name))
    dropped = {field.name for field in rivals[count:]}
    reason = f"It is not among the {count} with the highest variance."
    notice = info(
        "top_variance",
        f"Using the {count} of {len(rivals):,} numeric columns with the highest variance. "
        "Variance depends on units, so this suits columns on one scale.",
        fixes={"Use all columns": {"top_variance": None}},
        public=True,
    )
    fields = [replace(f, reason=reason) if f.name in dropped else f for f in study.fields]
    return study.changed(notice, fields=fields)


def note_obstacles(study: Study) -> Study:
    """Say if there are too many variables to learn from, or too few, or no measurements at all."""
    if _is_symmetric(
        [c.numbers for c in study.source.columns if c.distinct_numbers or not c.words]
    ):
        message = (
            "This is a correlation, covariance or distance matrix: its rows are its columns again. "
            "A graph needs the measurements themselves, with a row for each sample."
        )
        return study.changed(question("matrix_of_pairs", message))
    if (count := len(study.used) + len(study.lagged)) > limits.MAX_VARIABLES:
        message = (
            f"The table is too wide to learn from whole: it has {count:,} variables, and the limit "
            f"is {limits.MAX_VARIABLES}. Choose columns by name, or keep those that vary most."
        )
        fixes = {f"Keep the {n} with the highest variance": {"top_variance": n} for n in (20, 50)}
        return study.changed(question("too_many_variables", message, fixes=fixes))
    message = (
        f"A graph needs at least two variables, and this table has {count}. "
        "Check the separator, the header row and the columns that are left out."
    )
    return study.changed(question("too_few_variables", message)) if count < 2 else study


def _is_symmetric(columns: list[Floats]) -> bool:
    """Whether the last columns mirror the rows, or hold one triangle of correlations."""
    rows = len(columns[0]) if columns else 0
    if rows < 3 or not rows <= len(columns) <= rows + 3:
        return False
    square = np.column_stack(columns[-rows:])
    both = ~np.isnan(square + square.T) & ~np.eye(rows, dtype=bool)
    if both.any():
        return np.allclose(square[both], square.T[both], rtol=1e-3)
    return bool(np.nanmax(np.abs(square), initial=0) <= 1 and np.isfinite(square).sum() >= rows)
