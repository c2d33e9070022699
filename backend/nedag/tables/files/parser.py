"""Parse a binary file. This runs as a program, in a process of its own.

A damaged file, or a sheet with two far-apart cells, can make a compiled parser abort. Standard
input holds a function's name and arguments, pickled, and standard output gets its answer.
"""

import contextlib
import io
import pickle
import sys
from collections.abc import Iterator
from datetime import time
from itertools import islice
from typing import Any, NamedTuple

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

_LIBRARIES = 300 * 2**20


class Room(NamedTuple):
    """What a file may unpack to. A reader raises MemoryError past that."""

    size: int
    rows: int

    def check(self, rows: int, cells: int, text: int = 0) -> None:
        """A cell counts as the eight bytes of a number, and its text comes on top."""
        if rows > self.rows or 8 * cells + text > self.size:
            raise MemoryError


def read_sheet(content: bytes, room: Room, name: str | None) -> tuple[Any, ...]:
    """The sheets' names, the one that was read (None if absent), its rows and its merged ranges."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    if not names or name not in (None, *names):
        return names, None, [], []
    sheet = _first_table(book, (visible or names) if name is None else [name])
    room.check(0, sheet.total_height * sheet.total_width)
    rows = sheet.to_python(skip_empty_area=False)
    room.check(0, 0, sum(len(cell) for row in rows for cell in row if type(cell) is str))
    return names, sheet.name, rows, sheet.merged_cell_ranges or []


def read_parquet(content: bytes, room: Room) -> Any:
    """A DataFrame without the columns of lists or records, which its `attrs` name.

    An index that pandas stored becomes the first columns, unless it only numbers the rows.
    """
    import pyarrow as pa
    from pyarrow import parquet

    file = parquet.ParquetFile(pa.BufferReader(content))
    about = file.metadata
    groups = [about.row_group(place) for place in range(about.num_row_groups)]
    leaves = [[group.column(k) for group in groups] for k in range(about.num_columns)]
    rows = sum(group.num_rows for group in groups)
    cells = max(rows * len(leaves), sum(chunk.num_values for leaf in leaves for chunk in leaf))
    room.check(rows, cells)
    room.check(0, 0, sum(chunk.total_uncompressed_size for leaf in leaves for chunk in leaf))
    nested = [field.name for field in file.schema_arrow if pa.types.is_nested(field.type)]
    flat = [name for name in file.schema_arrow.names if name not in nested]
    text = 0
    for column, chunks in zip(file.schema, leaves, strict=True):
        text += rows * column.length * (column.physical_type == "FIXED_LEN_BYTE_ARRAY")
        if column.physical_type == "BYTE_ARRAY" and column.path in flat:
            for size in _text_sizes(content, about, column.path, chunks, room):
                text += size
                room.check(rows, cells, text)
    room.check(rows, cells, text)
    frame = file.read(flat, use_threads=False).to_pandas(use_threads=False)
    if any(name is not None for name in frame.index.names) or frame.index.dtype.kind not in "iu":
        for place, name in reversed(list(enumerate(frame.index.names))):
            if name not in frame.columns:
                label = "" if name is None else name
                frame.insert(
                    0, label, frame.index.get_level_values(place).array, allow_duplicates=True
                )
    frame = frame.reset_index(drop=True)
    frame.attrs = {"nested": nested}
    return frame


def _text_sizes(
    content: bytes, about: Any, name: str, chunks: list[Any], room: Room
) -> Iterator[int]:
    """The bytes of a column of text, piece by piece. The file may hold a repeated word once."""
    import pyarrow as pa
    from pyarrow import compute, parquet

    if any("DELTA" in encoding for chunk in chunks for encoding in chunk.encodings):
        # No word is longer than its chunk.
        step = 1 + room.size // (1 + max(chunk.total_uncompressed_size for chunk in chunks))
        file = parquet.ParquetFile(pa.BufferReader(content), metadata=about)
        yield from (part.nbytes for part in file.iter_batches(step, None, [name], False))
        return
    file = parquet.ParquetFile(pa.BufferReader(content), metadata=about, read_dictionary=[name])
    for part in file.read([name], use_threads=False).column(0).chunks:
        if pa.types.is_dictionary(part.type):
            lengths = compute.binary_length(part.dictionary).take(part.indices)
            yield compute.sum(lengths).as_py() or 0


def read_statistical(content: bytes, room: Room, reader: str, encoding: str | None) -> Any:
    """A DataFrame of the file's codes, with what the file says about them in its `attrs`."""
    import pandas as pd
    import pyreadstat

    def read(**options: Any) -> Any:
        options |= {} if reader == "read_por" else {"encoding": encoding}
        return getattr(pyreadstat, reader)(io.BytesIO(content), **options)

    about = read(metadataonly=True, **({"user_missing": True} if reader == "read_sav" else {}))[1]
    rows, width = max(about.number_rows or 0, 0), about.number_columns
    room.check(rows, rows * width)
    # Some files do not say how many rows they have.
    frame = read(row_limit=1 + min(room.rows, room.size // (8 * width)))[0]
    texts = [name for name, kind in about.readstat_variable_types.items() if kind == "string"]
    room.check(len(frame), frame.size, sum(int(frame[name].str.len().sum()) for name in texts))
    # pyreadstat makes a time of day of every duration, so that 30 hours become 06:00.
    clocks = [
        name
        for name, cells in frame.items()
        if cells.dtype == object and any(isinstance(cell, time) for cell in cells.dropna()[:1])
    ]
    if clocks and reader != "read_dta":
        for name, seconds in read(usecols=clocks, disable_datetime_conversion=True)[0].items():
            frame[name] = pd.to_timedelta(seconds, unit="s")
    frame.attrs = {
        "labels": about.column_names_to_labels,
        "levels": about.variable_value_labels,
        "measures": about.variable_measure,
        "missing": about.missing_ranges,
    }
    return frame


def _holds_a_table(sheet: Any) -> bool:
    rows = islice(sheet.iter_rows() if sheet.height else (), 500)
    return sum(sum(isinstance(cell, int | float) for cell in row) >= 2 for row in rows) >= 3


def _first_table(book: Any, names: list[str]) -> Any:
    """The first sheet with rows of numbers, as notes often come first. Else the largest."""
    largest = None
    for name in names:
        sheet = book.get_sheet_by_name(name)
        if _holds_a_table(sheet):
            return sheet
        if largest is None or sheet.height * sheet.width > largest.height * largest.width:
            largest = sheet
    return largest


if __name__ == "__main__":
    function, content, sizes, *arguments = pickle.load(sys.stdin.buffer)
    with contextlib.suppress(ImportError, ValueError, OSError):
        import resource

        # For what cannot be measured before it is read, and for a file that lies about its size.
        memory = _LIBRARIES + 2 * len(content) + 4 * sizes[0]
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
    pickle.dump(globals()[function](content, Room(*sizes), *arguments), sys.stdout.buffer)
