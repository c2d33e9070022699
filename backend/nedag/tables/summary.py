"""What the page, the API and `nedag inspect` show of a table. No field holds NaN."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from nedag.dataset import Transform
from nedag.notices import Notice
from nedag.tables.reading import Kind, Role


class Histogram(BaseModel):
    """`counts[i]` values lie between `edges[i]` and `edges[i + 1]`."""

    edges: list[float]
    counts: list[int]


class Level(BaseModel):
    """A value of a column, and how many rows hold it."""

    label: str
    count: int


class ColumnSummary(BaseModel):
    """One column, used or not."""

    name: str
    kind: Kind
    used: bool
    missing: int
    mean: float | None = Field(None, description="Before any transform, as are min and max.")
    min: float | None = None
    max: float | None = None
    variance: float | None = Field(None, description="After any transform.")
    histogram: Histogram | None = Field(None, description="After any transform.")
    distinct: int = 0
    levels: list[Level] = Field([], description="Where there are at most 100.")
    ordered: bool = Field(False, description="Its levels count as the numbers 0, 1, 2...")
    transform: Transform | None = None
    skewed: bool = Field(False, description="Strongly right-skewed before any transform.")
    role: Role | None = None
    reason: str | None = Field(None, description="Why it is not used.")
    label: str = ""
    unit: str = ""
    wild: int = Field(0, description="Far outliers, which the search pulls in.")
    filterable: list[str] = Field([], description="Its values before the filters, up to 100.")


class Guesses(BaseModel):
    """How the file was cut up, whether by guess or by override."""

    format: Literal["text", "workbook", "frame"]
    program: str | None = Field(None, description="For a frame from a file: SPSS, Stata...")
    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal[".", ","] = "."
    header_row: int = Field(0, description="0 means that there is no header.")
    first_row: int = 1
    last_row: int = 0
    transpose: bool = False


class Preview(BaseModel):
    """The first rows as they were understood; None is a missing cell."""

    row_numbers: list[int]
    rows: list[list[str | None]]


class TableSummary(BaseModel):
    """How a table was read, what its columns hold, and what the checks found."""

    rows: int = Field(description="After filters and averaging.")
    columns: list[ColumnSummary]
    long_columns: list[ColumnSummary] = Field([], description="Those before a pivot, to filter by.")
    notices: list[Notice]
    rows_read: int
    complete_rows: int = Field(description="Rows with a value in every column that is used.")
    variables: int = Field(description="Columns that are used.")
    in_force: dict[str, Any] = Field({}, description="The reading, with all that is assumed.")
    file_name: str = ""
    sheets: list[str] = []
    guesses: Guesses
    preview: Preview
    top_lines: list[str] = Field([], description="The start of the file, to choose a header from.")
