"""Guess what a column holds."""

import numpy as np

from nedag.arrays import Floats
from nedag.tables.cells.column import Column
from nedag.tables.reading import Kind
from nedag.tables.shapes import is_date, is_no_reading
from nedag.tables.variables import naming
from nedag.tables.variables.field import is_whole

_MOST_GUESSED_LEVELS = 50
_WORDS_SAMPLED = 500


def guess_kind(column: Column) -> tuple[Kind, str | None]:
    """The kind, and for a kind that cannot be used, the reason."""
    numbers = column.numbers[column.is_number]
    words = column.text_counts
    distinct = column.distinct_numbers
    if not distinct and not words:
        return "empty", "It has no values."
    if distinct + len(words) == 1:
        return "constant", f'Its only value is "{column.label(int(column.present.argmax()))}".'
    if not column.factor and holds_numbers(column):
        return _kind_of_numbers(column, numbers, distinct)
    return _kind_of_words(column, distinct)


def holds_numbers(column: Column) -> bool:
    """Whether its words are strays among numbers, and not levels as in 0, 1, 2, 3+."""
    words, distinct = column.text_counts, column.distinct_numbers
    numbers = int(column.is_number.sum())
    if not words or distinct < 2:
        return not words
    if len(words) > max(_WORDS_SAMPLED, numbers):
        return False
    other = [count for word, count in words.items() if not is_no_reading(word)]
    share = sum(other) / (numbers + sum(other))
    if distinct <= 10 and numbers > 2 * distinct:
        return share <= 0.05 or (sum(other) == 1 and share <= 0.1)
    return share <= 0.25 or (share <= 0.6 and distinct >= 2 * len(other))


def _kind_of_numbers(column: Column, numbers: Floats, distinct: int) -> tuple[Kind, str | None]:
    if distinct == 2:
        return "binary", None
    if column.unit:
        return "numeric", None
    whole = is_whole(numbers)
    if _are_dates(numbers, whole, naming.names_a_date(column.name)):
        return "date", "Its numbers are dates."
    if whole and numbers.min() >= 0 and (reason := _why_identifier(column, numbers, distinct)):
        return "identifier", reason
    return "numeric", None


def _are_dates(numbers: Floats, whole: bool, named_so: bool) -> bool:
    """Dates as 20240131, as a spreadsheet's day numbers, or as seconds since 1970."""
    low, high = numbers.min(), numbers.max()
    if whole and low >= 19000101 and high <= 21001231 and (named_so or len(numbers) >= 8):
        months, days = numbers // 100 % 100, numbers % 100
        return bool(((months >= 1) & (months <= 12) & (days >= 1) & (days <= 31)).all())
    return named_so and bool((low > 3000 and 20_000 < high < 60_000) or low > 1e8)


def _why_identifier(column: Column, numbers: Floats, distinct: int) -> str | None:
    unique = distinct == len(numbers)
    counts_up = float(np.mean(np.diff(numbers) == 1))
    if column.row_names and (unique or counts_up > 0.5):
        return "It holds the row names."
    if naming.names_an_identifier(column.name) and (unique or distinct > 20):
        return "Its name and values are those of an identifier."
    if column.words and unique and any(word.startswith("0") for word in column.words):
        return "It holds a different code, such as 007, for each row."
    digits = len(f"{numbers.min():.0f}")
    arbitrary = unique and len(numbers) >= 20 and (numbers % 10 == 0).mean() < 0.5
    if digits >= 10 and numbers.max() < 10.0**digits and arbitrary and _has_a_prefix(numbers):
        return f"It holds a different {digits}-digit number for each row, as phone numbers do."
    if counts_up == 1 and len(numbers) >= 8 and not naming.names_a_quantity(column.name):
        return "It only counts the rows."
    return None


def _has_a_prefix(numbers: Floats) -> bool:
    """Whether most share their first two digits, as a measurement of that size would not."""
    starts = (numbers / 10 ** (np.floor(np.log10(numbers)) - 1)).astype(int)
    return bool(np.sort(np.bincount(starts))[-3:].sum() > 0.7 * len(numbers))


def _kind_of_words(column: Column, distinct_numbers: int) -> tuple[Kind, str | None]:
    words = column.text_counts
    filled = int(column.present.sum())
    levels = len(words) + distinct_numbers
    sample = list(words)[:_WORDS_SAMPLED]
    mostly_words = 2 * sum(words.values()) > filled
    if mostly_words and sum(map(is_date, sample)) >= 0.8 * len(sample):
        return "date", "It holds dates or times."
    sparse = 2 * filled < len(column.numbers)
    few = levels <= _MOST_GUESSED_LEVELS and levels <= max(filled / 2, min(5, filled - 1))
    wordy = 2 * sum(word.count(" ") >= 2 for word in sample) > len(sample)
    notes = naming.names_notes(column.name) and (sparse or wordy or levels > 2)
    if notes or (wordy and levels > 2 and (sparse or not few)):
        return "text", "It holds free text."
    if levels == 2 and filled > 2:
        return "binary", None
    if few or (column.factor and levels <= _MOST_GUESSED_LEVELS and levels < filled):
        return "categorical", None
    labels = column.row_names or naming.names_an_identifier(column.name)
    if distinct_numbers > levels / 5 and not labels:
        return "text", f'It mixes numbers with text such as "{sample[0]}".'
    if sample and sum(word[0].isdigit() and " " in word for word in sample) > len(sample) / 2:
        return "text", f'Its numbers carry different or unknown units, as in "{sample[0]}".'
    if levels == filled:
        return "identifier", "It holds a different label for each row."
    return "identifier", f"It holds {levels:,} different labels, too many for categories."
