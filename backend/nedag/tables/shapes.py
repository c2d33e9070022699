"""What the text of one cell looks like."""

import re
import unicodedata
from enum import Enum

from nedag.tables.numbers import spelled_number

_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff]"
)
_BLANKS = re.compile(r"\s+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SPREADSHEET_ERROR = re.compile(r"#(?:N/?[AVD]|[A-ZÀ-Ý/0_]{3,12}[!?]|#{2,})|Err:\d{3}")
_MISSING = frozenset(
    {"", "NA", "na", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NAN", "NaT", "<NA>", "NULL"}
    | {"null", "\\N", ".", "?", "-", "--", "---", "–", "—"}
)
# Among words, these may be levels: sodium, no treatment.
_MISSING_AMONG_NUMBERS = frozenset(mark.lower() for mark in _MISSING) | frozenset(
    {"none", "nil", "missing", "unknown", "n.a", "-nan", "..", "...", "…", "*", "/", "−"}
)
_NO_READING = re.compile(
    r"(?i)[<>≤≥].{1,20}|[-+−]?(?:inf|infinity|∞)|bdl|bql|blq|bld|[lu]?lo[dq]|n[./]?d\.?"
    r"|undet(?:ermined|ected|ectable)?\.?|not detected|trace|ovrflw|overflow|oor ?[<>]?"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?"
_DATE = re.compile(
    rf"(?i)(?:\d{{4}}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d|\d{{4}})"
    rf"|(?:19|20)\d\d-(?:0\d|1[012])|\d\d?[-./ ]*{_MONTH}[-/, ]*\d{{2,4}}"
    rf"|{_MONTH} \d\d?,? \d{{4}}|{_MONTH}[- ]\d{{4}})(?:[T, ]+{_TIME})?|{_TIME}"
)


class Shape(Enum):
    """What a cell holds, judged without its column."""

    EMPTY = "empty"
    MARK = "a mark that stands where a number would"
    NUMBER = "number"
    QUANTITY = "a number with a unit"
    DATE = "date"
    TEXT = "text"


def clean(text: str) -> str:
    """Drop what the eye cannot see, so that cells that look equal are equal."""
    if not (text.isascii() and text.isprintable()):
        text = _SURROGATE.sub("\ufffd", _INVISIBLE.sub("", text))
        text = _BLANKS.sub(_plain_blanks, unicodedata.normalize("NFC", text))
    text = text.strip()
    if len(text) > 3 and text.startswith('="') and text.endswith('"'):
        return text[2:-1].strip()
    return text


def _plain_blanks(run: re.Match[str]) -> str:
    """A line break, a tab or a no-break space becomes one space."""
    return " " if run[0].strip(" ") else run[0]


def is_missing(word: str, among_numbers: bool = False) -> bool:
    """Whether the word is a usual mark for a missing value."""
    if word in _MISSING or (among_numbers and word.lower() in _MISSING_AMONG_NUMBERS):
        return True
    return word[0] in "#E" and bool(_SPREADSHEET_ERROR.fullmatch(word))


def is_no_reading(word: str) -> bool:
    """Whether an instrument writes this in place of a number, as with "<0.01" or "bdl"."""
    return bool(_NO_READING.fullmatch(word))


def is_date(word: str) -> bool:
    """Whether the word is a date, a time of day or both."""
    return bool(_DATE.fullmatch(word))


def shape(cell: str) -> Shape:
    """What the cell's text looks like."""
    if cell.lstrip("-").replace(".", "", 1).isdecimal():
        return Shape.NUMBER
    word = clean(cell)
    if not word:
        return Shape.EMPTY
    if is_missing(word, among_numbers=True) or is_no_reading(word):
        return Shape.MARK
    if number := spelled_number(word):
        return Shape.QUANTITY if number.unit else Shape.NUMBER
    return Shape.DATE if is_date(word) else Shape.TEXT
