"""Cells that are not what they seem: summaries, respellings and numbered groups."""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from nedag.notices import listed
from nedag.tables.cells.footer import SUMMARY
from nedag.tables.doubts.doubt import Doubt, as_is, assume
from nedag.tables.remarks import question
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import Field, is_whole

# Aa and aa are two genotypes, and A and a two alleles. F, M, N and Y are answers.
_CASE_MATTERS = re.compile(r"(?:([a-z])/?\1)+|[^fmny]")
_MOST_GROUPS = 50


def total_rows(study: Study) -> Doubt | None:
    """Rows that are labelled as summaries, or a last row that sums the others."""
    reading, last = study.reading, int(study.row_numbers[-1])
    for field in study.fields:
        named = field.kind in ("identifier", "date") or field.measured
        words = [word for word in field.column.text_counts if word[-1].isalpha()] if named else []
        if labels := [word for word in words if SUMMARY.fullmatch(word)]:
            rows = field.column.has_word(labels)
            others = [f for f in study.fields if f.levels]
            if rows.sum() == 1 and others and all(f.present[rows].all() for f in others):
                continue  # It is described like the rest, as a firm called Total is.
            before = reading.filters[field.name].drop if field.name in reading.filters else []
            return assume(
                "total_rows",
                f"Rows where {field.name} says {listed(labels)} look like summaries of other rows, "
                "and are left out.",
                [field.name],
                {"filters": {field.name: {"drop": [*before, *labels]}}},
                "They are data",
                step="" if reading.filters else "filtered",
                rows=study.row_numbers[rows],
                warns=True,
                public=f"Rows of totals or means were left out: {rows.sum():,}.",
            )
    numeric = [field for field in study.fields if field.kind == "numeric" and field.measured]
    enough = len(study.row_numbers) >= 5 and len(numeric) >= 2 and not reading.transpose
    if enough and all(map(_ends_in_its_sum, numeric[-20:])):
        message = f"Row {last} holds the sums of the rows above it. Is it data?"
        answers = {"Leave it out": {"last_row": last - 1}, "It is data": as_is("total_rows")}
        return Doubt(question("total_rows", message, [], answers, [last]))
    return None


def _ends_in_its_sum(field: Field) -> bool:
    total = np.nansum(field.values[:-1])
    return bool(total and abs(field.values[-1] - total) < 1e-3 * abs(total))


def similar_levels(study: Study) -> Doubt | None:
    """Levels that differ only in how they are typed become the commonest spelling."""
    open_fields = (f for f in study.used if f.levels and f.name not in study.reading.replace)
    merges = {f.name: found for f in open_fields if not f.ordered and (found := _respellings(f))}
    if not merges:
        return None
    pairs = [f'"{old}" as "{new}"' for found in merges.values() for old, new in found.items()]
    said = f"Levels of {listed(list(merges))} that differ only in how they are typed are merged"
    message = f"{said}, reading {listed(pairs, 4)}."
    patch, other = {"replace": merges}, "They are different levels"
    return assume(
        "similar_levels", message, merges, patch, other, step="replaced", public=f"{said}."
    )


def _respellings(field: Field) -> dict[str, str]:
    groups = defaultdict(list)
    for level in sorted(field.levels, key=lambda level: -field.column.text_counts.get(level, 0)):
        plain = " ".join(unicodedata.normalize("NFKC", level).casefold().split()).rstrip(".")
        groups[plain].append(level)
    if any(len(group) > 1 and _CASE_MATTERS.fullmatch(plain) for plain, group in groups.items()):
        return {}
    return {level: group[0] for group in groups.values() for level in group[1:]}


def coded_groups(study: Study) -> Doubt | None:
    """A few whole numbers under a name such as "region". As groups they lose only their order."""
    reading = study.reading
    said = {*reading.kinds, *reading.transforms, *reading.composition}
    names = [
        field.name
        for field in study.used
        if field.kind == "numeric" and field.measured and field.name not in said
        if naming.names_codes(field.name) and is_whole(field.values)
        if field.distinct <= min(_MOST_GROUPS, field.present.sum() / 3)
    ]
    if not names:
        return None
    message = f"The numbers in {listed(names)} look like codes, and count as groups in no order."
    singly = {f"{name} is an amount": {"kinds": {name: "numeric"}} for name in names[:3]}
    patch = {"kinds": dict.fromkeys(names, "categorical")}
    more = singly if len(names) > 1 else None
    return assume("coded_groups", message, names, patch, "They are amounts", more, public=True)
