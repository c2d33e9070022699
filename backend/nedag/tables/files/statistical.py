"""Files that name and type their own columns: SPSS, Stata, SAS and Parquet."""

import re
from collections.abc import Iterator
from typing import Any

from nedag.errors import NedagError
from nedag.notices import Notice, listed
from nedag.tables import limits
from nedag.tables.files.grid import Grid
from nedag.tables.files.isolated import parse_isolated
from nedag.tables.numbers import number_text
from nedag.tables.reading import Reading
from nedag.tables.remarks import info, warning
from nedag.tables.summary import Guesses

# How a file starts: the program that wrote it, and pyreadstat's reader.
_FORMATS = {
    rb"\$FL[23]@": ("SPSS", "read_sav"),
    rb"(?s).{0,200}SPSS PORT FILE|.{456,470}SPSSPORT": ("SPSS", "read_por"),
    rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01": ("Stata", "read_dta"),
    rb"HEADER RECORD\*{7}LIB": ("SAS", "read_xport"),
    rb"\x00{12}\xc2\xea\x81\x60": ("SAS", "read_sas7bdat"),
    rb"PAR1\x15": ("Parquet", None),
}


def statistical_grid(content: bytes, reading: Reading) -> Grid | None:
    """The file's frame, or None if it has another format."""
    if not (found := [kind for start, kind in _FORMATS.items() if re.match(start, content)]):
        return None
    program, reader = found[0]
    call = ("read_statistical", content, reader, reading.encoding)
    message = (
        f"This {program} file cannot be read: it is damaged, or its text is in another encoding. "
        "Save it again, set the encoding, or export the data as CSV."
    )
    frame = parse_isolated(
        call if reader else ("read_parquet", content),
        NedagError("unreadable_file", message),
        limits.too_large(f"The {program} file has over {limits.MAX_ROWS:,} rows, or unpacked is"),
    )
    about, frame.attrs = frame.attrs, {}
    notices = [*_declared_missing(about.get("missing", {})), *_name_levels(frame, about)]
    if nested := about.get("nested"):
        message = f"Left out, as each of their cells holds a list or a record: {listed(nested)}."
        notices.append(warning("nested_columns", message, nested, public=True))
    guesses = Guesses(format="frame", program=program)
    labels = {name: label for name, label in about.get("labels", {}).items() if label}
    nominal = {name for name, measure in about.get("measures", {}).items() if measure == "nominal"}
    return Grid(iter(()), guesses, frame=frame, labels=labels, nominal=nominal, notices=notices)


def _declared_missing(missing: dict[str, list[dict[str, Any]]]) -> Iterator[Notice]:
    def span(ends: dict[str, Any]) -> str:
        return " to ".join(dict.fromkeys(map(_code, (ends["lo"], ends["hi"]))))

    if shown := [f"{name} ({', '.join(map(span, spans))})" for name, spans in missing.items()]:
        message = f"Read as missing, as the file declares: {listed(shown)}."
        yield info("declared_missing", message, missing)


def _code(value: Any) -> str:
    return value if isinstance(value, str) else number_text(value)


def _name_levels(frame: Any, about: dict[str, Any]) -> Iterator[Notice]:
    """Put labels in the place of codes, where every code has one and they are not a scale."""
    import pandas as pd

    named, kept = [], {}
    for name, labels in about.get("levels", {}).items():
        codes = sorted(set(frame[name].dropna()) - {""})
        words = [labels[code] for code in codes if labels.get(code)]
        scale = len(codes) > 2 and about["measures"].get(name) in ("ordinal", "scale")
        if len(set(words)) == len(codes) and not scale:
            cells = frame[name].map(dict(zip(codes, words, strict=True)))
            frame[name] = pd.Categorical(cells, words, ordered=True)
            named.append(name)
        elif words:
            pairs = [f"{_code(code)} = {labels[code]}" for code in codes if labels.get(code)]
            kept[name] = f"{name} ({listed(pairs, 5)})"
    if named:
        message = f"The file's value labels name the levels of {listed(named)}."
        yield info("value_labels", message, named, public=True)
    if kept:
        message = f"Labelled values count as their numbers in {listed(list(kept.values()), 4)}."
        yield info("labelled_numbers", f"{message} Mark any that mean missing.", kept)
