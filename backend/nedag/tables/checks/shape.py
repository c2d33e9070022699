"""Tables that do not have a sample in each row and a variable in each column."""

import re
from collections.abc import Iterator

from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.cells.transposed import NAME_OF_VARIABLES
from nedag.tables.remarks import warning
from nedag.tables.variables import Study

_SAMPLE = re.compile(
    r"(?i)(?:sample|patient|subject|donor|mouse|animal|cell|rep|case|obs|gsm|srr|s|p)[ _.-]?\d+.*"
)
_NAME_OF_SAMPLES = re.compile(r"(?i)sample|patient|subject|donor|mouse|animal|participant")


def variables_in_rows(study: Study) -> Iterator[Notice]:
    """Suggest transposing a block of numbers whose rows are named as variables are."""
    if study.reading.transpose or study.source.guesses.format == "frame":
        return
    first, *rest = study.source.columns
    rows = len(first.numbers)
    if len(rest) < 3 or not 2 <= rows <= limits.MAX_COLUMNS or len(first.text_counts) < 0.9 * rows:
        return
    numeric = sum(column.is_number.mean() >= 0.5 for column in rest)
    samples_down = _share_of_samples(list(first.words)) > 0.5 or _NAME_OF_SAMPLES.match(first.name)
    samples_across = _share_of_samples([column.name for column in rest]) > 0.5
    if numeric < max(3, len(rest) - 3) or (samples_down and not samples_across):
        return
    named_so = samples_across and not samples_down and first.name.lower() != "id"
    if len(rest) > rows or named_so or NAME_OF_VARIABLES.match(first.name):
        yield warning(
            "variables_in_rows",
            f"The rows ({listed(first.words[:rows], 3)}) look like variables and the columns "
            f"({listed([column.name for column in rest], 3)}) like samples. "
            "If so, transpose the table.",
            fixes={"Variables are in rows": {"transpose": True}},
        )


def _share_of_samples(names: list[str]) -> float:
    return sum(bool(_SAMPLE.fullmatch(name)) for name in names) / len(names)
