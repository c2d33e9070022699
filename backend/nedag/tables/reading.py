"""The user's overrides for one table. Whatever is left out is guessed."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

import json_merge_patch
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    FiniteFloat,
    ValidationError,
    field_validator,
)

from nedag.errors import CheckedModel, NedagError, checked, invalid
from nedag.text import decode

Kind = Literal[
    "numeric", "binary", "categorical", "identifier", "date", "constant", "empty", "text"
]
DeclaredKind = Literal["numeric", "binary", "categorical", "identifier", "date", "text"]
Role = Literal["subject", "condition", "time", "batch", "event", "weights", "strata", "clusters"]
Activity = Literal["inhibited", "activated"]

_SEPARATOR_NAMES = {"comma": ",", "semicolon": ";", "tab": "\t", "\\t": "\t", "space": " "}
_LAYOUT = {
    "sheet",
    "encoding",
    "separator",
    "decimal",
    "header_row",
    "first_row",
    "last_row",
    "transpose",
    "skip_hidden_rows",
}
BY_COLUMN = (
    *("missing_in", "replace", "kinds", "levels", "use", "filters", "transforms"),
    *("keep_wild", "labels", "units", "computed"),
)
# On a column of a long table, these apply before its pivot.
BEFORE_PIVOT = ("replace", "missing_in", "filters")
LISTS_OF_COLUMNS = ("columns", "composition", "batch")
# A key that names one column, and the keys that mean nothing without it.
ROLES = {
    "subject": ("average_subjects", "within_subjects"),
    "condition": ("targets", "activity"),
    "time": ("lags", "trend", "even_steps", "day_first"),
    "weights": (),
    "strata": (),
    "clusters": (),
}


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


Cell = Annotated[str, BeforeValidator(_as_text), AfterValidator(str.strip)]
Label = Annotated[str, Field(max_length=200)]


class Filter(BaseModel):
    """A row stays if its cell passes every test given. A missing cell passes only `drop`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    keep: list[Cell] | None = None
    drop: list[Cell] = []
    min: FiniteFloat | None = None
    max: FiniteFloat | None = None


class Pivot(BaseModel):
    """A long table: each value of `names` becomes a column, filled from `values`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    names: str
    values: str
    keys: list[str] | None = Field(None, description="The columns that tell the samples apart.")


class FollowUp(BaseModel):
    """A time to an event, and the column that says how it ended. Other values compete."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    time: str
    event: str
    event_value: Cell | None = Field(None, description="1 or yes, unless given.")
    censored_value: Cell | None = Field(None, description="Among three or more: 0 or no.")


class Reading(BaseModel, metaclass=CheckedModel):
    """Rows are numbered from 1, as a spreadsheet shows the file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    format_version: Literal[1] = 1

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = Field(None, description="One character; a space means any blanks.")
    decimal: Literal[".", ","] | None = None
    header_row: int | None = Field(None, ge=0, description="0 means that there is no header.")
    first_row: int | None = Field(None, ge=1, description="The first row of data.")
    last_row: int | None = Field(None, ge=1, description="The last row of data.")
    transpose: bool = Field(False, description="Each row of the file is a variable.")
    skip_hidden_rows: bool | None = Field(
        None, description="Those that a workbook hides or filters."
    )
    pivot: Pivot | None = None

    missing: list[Cell] = Field([], description="More codes that mean missing, in any column.")
    missing_in: dict[str, list[Cell]] = Field({}, description="The same, for one column.")
    not_missing: list[Cell] = Field([], description="Usual marks, such as NA, that are values.")
    replace: dict[str, dict[Cell, Cell]] = Field({}, description="Column, old text, new text.")
    at_limit: Literal["limit", "half", "missing"] | None = Field(
        None, description='What "<0.01" stands for.'
    )
    one_hot: dict[str, list[str]] = Field({}, description="A new category, and its 0/1 columns.")
    labels: dict[str, Label] = Field({}, description="What results call a column.")
    units: dict[str, Label] = {}

    kinds: dict[str, DeclaredKind] = {}
    levels: dict[str, list[Cell]] = Field({}, description="Ordered levels, lowest first.")
    columns: list[str] | None = Field(None, description="Use only these columns.")
    use: dict[str, bool] = Field({}, description="Overrules `columns` and the check for copies.")
    top_variance: int | None = Field(None, ge=1, description="Keep so many numeric columns.")

    filters: dict[str, Filter] = {}
    complete_rows: bool = False
    repeated_rows: Literal["once", "all"] | None = Field(None, description="How equal rows count.")
    transforms: dict[str, Literal["log", "log1p", "none"]] = {}
    log_skewed: bool = False
    log_all: bool = Field(False, description="Of every numeric column with no negative value.")
    composition: list[str] = Field([], description="Columns that are parts of one whole.")
    computed: dict[str, list[str]] = Field({}, description="A column's inputs; [] if measured.")
    keep_wild: dict[str, bool] = Field({}, description="Columns whose outliers may decide edges.")

    subject: str | None = Field(None, description="The column that names the donor or animal.")
    average_subjects: bool = False
    within_subjects: bool | None = Field(None, description="Give each subject its own offsets.")
    batch: list[str] = Field([], description="Columns to adjust every variable for.")
    time: str | None = Field(None, description="The column that orders rows, within any subject.")
    lags: int = Field(1, ge=1, le=10, description="How many steps back to look.")
    trend: bool | None = Field(None, description="Adjust for a shared trend and season.")
    even_steps: bool = Field(False, description="Count steps of any length alike.")
    day_first: bool | None = Field(None, description="Whether 3/4/2024 is in April.")
    hidden_factors: int = Field(0, ge=0, le=10, description="How many to estimate and adjust for.")
    condition: str | None = Field(None, description="The column that names the experiment.")
    targets: dict[Cell, list[str]] = Field({}, description="The variables each condition set.")
    activity: dict[Cell, dict[str, Activity]] = Field(
        {}, description="Condition, target, and what was done to it in place of setting its level."
    )
    follow_up: FollowUp | None = None
    weights: str | None = Field(None, description="The column of a survey's sampling weights.")
    strata: str | None = Field(None, description="The column of its strata.")
    clusters: str | None = Field(None, description="The column of its sampling units.")

    as_is: dict[str, bool] = Field(
        {}, description='By the code of its notice, or "all": what is neither assumed nor asked.'
    )
    set_aside: list[dict[str, Any]] = Field(
        [], description="Choices made for another sheet or file, which do not apply to this one."
    )

    @field_validator("separator")
    @classmethod
    def _one_character(cls, value: str | None) -> str | None:
        if value is None:
            return None
        value = _SEPARATOR_NAMES.get(value.lower(), value)
        if value != "  " and (len(value) != 1 or value in '"\r\n\0' or value.isalnum()):
            raise ValueError('Give one sign, such as ";", or "tab" or "space"')
        return value

    @classmethod
    def parse(cls, given: "Reading | Mapping[str, Any] | None") -> "Reading":
        """Check a reading that is given as a dictionary. None is the empty one."""
        try:
            return cls.model_validate({} if given is None else given)
        except ValidationError as error:
            raise invalid("reading", error) from None

    def to_dict(self) -> dict[str, Any]:
        """Only the overrides that were made, and the format's version."""
        return {"format_version": 1, **self.model_dump(mode="json", exclude_defaults=True)}

    def patched(self, patch: Mapping[str, Any]) -> "Reading":
        """Apply a JSON merge patch (RFC 7386): objects merge, and null removes a key."""
        return self.parse(json_merge_patch.merge(self.to_dict(), dict(patch)))

    def with_log(self, log: Iterable[str]) -> "Reading":
        """Add the logarithm of the named columns; "skewed" stands for all skewed ones."""
        names = list(log)
        transforms = {name: "log" for name in names if name != "skewed"}
        skewed = self.log_skewed or "skewed" in names
        return self.patched({"transforms": transforms, "log_skewed": skewed})

    def layout(self) -> dict[str, Any]:
        """The overrides that decide how the file is cut into columns."""
        return self.model_dump(include=_LAYOUT)

    def all_targets(self) -> dict[str, list[str]]:
        """The variables that each condition set, inhibited or activated."""
        return {
            key: list(dict.fromkeys([*self.targets.get(key, []), *self.activity.get(key, {})]))
            for key in {**self.targets, **self.activity}
        }

    def doubts(self, code: str) -> bool:
        """Whether the table may be read otherwise than it stands, as the notice `code` would."""
        return not self.as_is.get(code, self.as_is.get("all"))

    def roles(self) -> list[tuple[str, Role]]:
        """The columns that describe the study's design, and are no variables."""
        found: list[tuple[str, Any]] = [(getattr(self, role), role) for role in ROLES]
        found += [(name, "batch") for name in dict.fromkeys(self.batch)]
        found += [(self.follow_up.event, "event")] if self.follow_up else []
        return [(name, role) for name, role in found if name is not None]

    def named_columns(self) -> list[str]:
        """Every column of the file that an override mentions."""
        groups = [getattr(self, key) or [] for key in (*BY_COLUMN, *LISTS_OF_COLUMNS)]
        groups.append([name for name, _ in self.roles()])
        groups += [[self.follow_up.time]] if self.follow_up else []
        groups += [*self.all_targets().values(), *self.computed.values()]
        names = [name for group in groups for name in group if name not in self.one_hot]
        return list(dict.fromkeys(names + [n for group in self.one_hot.values() for n in group]))

    def without(self, names: Iterable[str]) -> Self:
        """Forget every override that mentions one of these columns, or needs one that is unset."""
        gone = set(names)
        gone |= {name for name, members in self.one_hot.items() if gone.intersection(members)}

        def rest(group: Any) -> Any:
            kept = [name for name in group if name not in gone]
            return {name: group[name] for name in kept} if isinstance(group, dict) else kept

        update = {key: rest(getattr(self, key) or []) for key in LISTS_OF_COLUMNS}
        update |= {key: rest(getattr(self, key)) for key in (*BY_COLUMN, "one_hot")}
        update["columns"] = update["columns"] or (None if self.columns else self.columns)
        for key in ("targets", "activity", "computed"):
            update[key] = {k: rest(v) for k, v in update.get(key, getattr(self, key)).items()}
        for role, needing in ROLES.items():
            if getattr(self, role) in (None, *gone):
                update |= {key: getattr(Reading(), key) for key in (role, *needing)}
        if self.follow_up and gone & {self.follow_up.time, self.follow_up.event}:
            update["follow_up"] = None
        return self.model_copy(update=update)


def parse_json(content: bytes, what: str) -> Any:
    """The value in a JSON file, which an error calls the `what` file."""
    try:
        return json.loads(decode(content).text)
    except (ValueError, RecursionError) as error:
        message = f"The {what} file is not valid JSON ({error}). Correct it."
        raise NedagError(f"invalid_{what}", message) from None


@checked
def load_reading(content: bytes) -> Reading:
    """Read a reading file, which is a JSON object."""
    given = parse_json(content, "reading")
    if not isinstance(given, dict):
        raise NedagError(
            "invalid_reading", 'The reading file must hold one object, as in {"transpose": true}.'
        )
    return Reading.parse(given)
