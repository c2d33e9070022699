"""Tables that do not have a sample in each row and a variable in each column."""

import re

import numpy as np

from nedag.notices import listed
from nedag.tables import limits
from nedag.tables.cells import Column
from nedag.tables.cells.transposed import NAME_OF_VARIABLES
from nedag.tables.doubts.doubt import Doubt, as_is
from nedag.tables.remarks import question, warning
from nedag.tables.variables import Study, naming
from nedag.tables.variables.field import is_whole
from nedag.tables.variables.pivot import sample_keys

_SAMPLE = re.compile(
    r"(?i)(?:.*[ _.-])?(?:sample|patient|subject|donor|mouse|animal|cell|rep|case|obs|gsm|[sed]rr|s"
    r"|ctrl|control|tube|well)[ _.-]?\d+.*|p[ _.-]?\d+.*|.*\.(?:fcs|bam|cel|raw|mzml)"
    r"|(?:lfq )?intensity .+|tcga-.*"
)
_NAME_OF_SAMPLES = re.compile(r"(?i)sample|patient|subject|donor|mouse|animal|participant|tube")
_OF_NAMES = re.compile(
    r"(?i)(?:.*[ _.])?(?:analyte|variable|param\w*|measure\w*|\w*test|\w*marker|gene|protein"
    r"|metabolite|assay|feature|item|name|key|target|cytokine|compound|indicator)s?(?:[ _.]?name)?"
)
_OF_VALUES = re.compile(
    r"(?i)(?:.*[ _.])?(?:values?|result|conc\w*|level|amount|expression|intensity|measurement"
    r"|reading|aval|\w*stresn|c[tq])(?: ?[(\[].*)?"
)


def variables_in_rows(study: Study) -> Doubt | None:
    """Suggest transposing a block of numbers whose rows are named, and vary, as variables do."""
    reading, columns = study.reading, study.source.columns
    if reading.transpose or reading.pivot or study.source.guesses.format == "frame":
        return None
    rows, first = len(columns[0].numbers), columns[0]
    block = [column for column in columns[1:] if column.is_number.mean() >= 0.5]
    labels = [column for column in columns[:5] if len(column.text_counts) >= 0.9 * rows]
    across = _share_of_samples([column.name for column in block]) > 0.5
    numbered = first.distinct_numbers == rows and is_whole(first.numbers)
    named = any(NAME_OF_VARIABLES.match(column.name) for column in labels) or bool(
        numbered
        and re.search(r"(?i)id|ref|probe", first.name)
        and NAME_OF_VARIABLES.match(first.name)
    )
    if len(block) < 3 or rows < 2 or not (named or len(first.text_counts) >= 0.9 * rows):
        return None
    down = _share_of_samples(list(first.words[:200])) > 0.5 or _NAME_OF_SAMPLES.match(first.name)
    if down and not across:
        return None
    across = across and not down and first.name.lower() != "id"
    plain = len(block) >= len(columns) - 4
    if not (named or (plain and (across or _rows_differ_most(block)))):
        return None
    shown = [first.label(row) for row in range(min(rows, 3))]
    message = (
        f"The rows ({', '.join(map(str, shown))}…) look like variables and the columns "
        f"({listed([column.name for column in block], 3)}) like samples. If so, "
    )
    fixes = {"Variables are in columns": as_is("variables_in_rows")}
    if rows > limits.MAX_COLUMNS:
        message += (
            f"save the rows that you need, up to {limits.MAX_COLUMNS:,}, and transpose those."
        )
    else:
        message += "transpose the table."
        fixes = {"Variables are in rows": {"transpose": True}, **fixes}
    # Only two signs together are worth stopping a run for.
    return Doubt(
        (question if named and across else warning)("variables_in_rows", message, [], fixes)
    )


def _share_of_samples(names: list[str]) -> float:
    return sum(bool(_SAMPLE.fullmatch(name[:100])) for name in names) / max(len(names), 1)


def _rows_differ_most(block: list[Column]) -> bool:
    """Variables have levels of their own, and samples share them."""
    values = np.column_stack([column.numbers[:500] for column in block[:500]])
    values = np.nan_to_num(np.sign(values) * np.log1p(np.abs(values)))
    down, across = values.mean(axis=1).var(), values.mean(axis=0).var()
    if len(block) > len(block[0].numbers):
        return bool(down > across)
    return bool(down > 0.8 * values.var() and down > 20 * across)


def long_format(study: Study) -> Doubt | None:
    """One column that holds many measurements, beside another that says which each is."""
    if study.reading.pivot or len(study.fields) > 40:
        return None
    fine = [f for f in study.used if f.measured and f.distinct > 2]
    values = next((f for f in fine if _OF_VALUES.fullmatch(f.name[:100])), None)
    alone = [f for f in fine if f.distinct > len(f.values) / 4]
    hinted, values = values is not None, values or (alone[0] if len(alone) == 1 else None)
    for names in study.fields if values else []:
        named = bool(_OF_NAMES.fullmatch(names.name[:100]))
        words = 2 <= len(names.column.text_counts) <= len(names.values) / 3
        if not (values and words) or names.role or not (named or (hinted and len(alone) < 2)):
            continue
        hints = (naming.names_codes, naming.names_groups, naming.names_an_arm)
        if not named and any(hint(names.name) for hint in hints):
            continue
        others = [f.column for f in study.fields if f is not names and f is not values]
        if sample_keys(names.column, others)[1] > (0.1 if named and hinted else 0.7):
            notice = (question if named and hinted else warning)(
                "long_format",
                f"The table looks long: {names.name} says what each {values.name} measures "
                f"({listed(list(names.column.text_counts), 4)}). As it stands they are one "
                "variable, and no edge between them can be found.",
                [names.name, values.name],
                {
                    f"Give each {names.name} a column": {
                        "pivot": {"names": names.name, "values": values.name}
                    },
                    "It is one variable": as_is("long_format"),
                },
            )
            return Doubt(notice)
    return None
