"""The user's overrides for one table. Whatever is left out is guessed."""

import json
from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal, Self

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

from nedag.errors import NedagError, invalid
from nedag.text import decode

Kind = Literal[
    "numeric", "binary", "categorical", "identifier", "date", "constant", "empty", "text"
]
DeclaredKind = Literal["numeric", "binary", "categorical", "identifier", "date", "text"]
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
}
_BY_COLUMN = ("missing_in", "replace", "kinds", "levels", "use", "filters", "transforms")


def _as_text(value: Any) -> Any:
    return str(value) if isinstance(value, int | float) else value


Cell = Annotated[str, BeforeValidator(_as_text), AfterValidator(str.strip)]


class Filter(BaseModel):
    """A row stays if its cell passes every test given. A missing cell passes only `drop`."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    keep: list[Cell] | None = None
    drop: list[Cell] = []
    min: FiniteFloat | None = None
    max: FiniteFloat | None = None


class Reading(BaseModel):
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

    missing: list[Cell] = Field([], description="More codes that mean missing, in any column.")
    missing_in: dict[str, list[Cell]] = Field({}, description="The same, for one column.")
    not_missing: list[Cell] = Field([], description="Usual marks, such as NA, that are values.")
    replace: dict[str, dict[Cell, Cell]] = Field({}, description="Column, old text, new text.")

    kinds: dict[str, DeclaredKind] = {}
    levels: dict[str, list[Cell]] = Field({}, description="Ordered levels, lowest first.")
    columns: list[str] | None = Field(None, description="Use only these columns.")
    use: dict[str, bool] = Field({}, description="Overrules `columns` and the check for copies.")
    top_variance: int | None = Field(None, ge=1, description="Keep so many numeric columns.")

    filters: dict[str, Filter] = {}
    complete_rows: bool = False
    transforms: dict[str, Literal["log", "log1p", "none"]] = {}
    log_skewed: bool = False

    subject: str | None = Field(None, description="The column that names the donor or animal.")
    average_subjects: bool = False
    condition: str | None = Field(None, description="The column that names the experiment.")
    targets: dict[Cell, list[str]] = Field({}, description="The variables each condition set.")
    activity: dict[Cell, dict[str, Activity]] = Field(
        {}, description="Condition, target, and what was done to it in place of setting its level."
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
        return self.parse(_merged(self.to_dict(), patch))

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

    def named_columns(self) -> list[str]:
        """Every column that an override mentions."""
        names = [name for key in _BY_COLUMN for name in getattr(self, key)]
        names += self.columns or []
        names += [name for name in (self.subject, self.condition) if name is not None]
        names += [name for targets in self.all_targets().values() for name in targets]
        return list(dict.fromkeys(names))

    def without(self, names: Iterable[str]) -> Self:
        """Forget every override that mentions one of these columns, or needs one that is unset."""
        gone = set(names)
        update: dict[str, Any] = {
            key: {name: value for name, value in getattr(self, key).items() if name not in gone}
            for key in _BY_COLUMN
        }
        update["targets"] = {
            condition: [name for name in targets if name not in gone]
            for condition, targets in self.targets.items()
        }
        update["activity"] = {
            condition: {name: how for name, how in targets.items() if name not in gone}
            for condition, targets in self.activity.items()
        }
        if self.columns:
            update["columns"] = [name for name in self.columns if name not in gone] or None
        if self.subject is None or self.subject in gone:
            update |= {"subject": None, "average_subjects": False}
        if self.condition is None or self.condition in gone:
            update |= {"condition": None, "targets": {}, "activity": {}}
        return self.model_copy(update=update)


def _merged(target: Any, patch: Any) -> Any:
    if not isinstance(patch, Mapping):
        return patch
    result = dict(target) if isinstance(target, Mapping) else {}
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        else:
            result[key] = _merged(result.get(key), value)
    return result


def parse_json(content: bytes, what: str) -> Any:
    """The value in a JSON file, which an error calls the `what` file."""
    try:
        return json.loads(decode(content).text)
    except (ValueError, RecursionError) as error:
        message = f"The {what} file is not valid JSON ({error}). Correct it."
        raise NedagError(f"invalid_{what}", message) from None


def load_reading(content: bytes) -> Reading:
    """Read a reading file, which is a JSON object."""
    given = parse_json(content, "reading")
    if not isinstance(given, dict):
        raise NedagError(
            "invalid_reading", 'The reading file must hold one object, as in {"transpose": true}.'
        )
    return Reading.parse(given)
