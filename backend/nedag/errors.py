"""The one error that bad input raises."""

from typing import Any

from pydantic import ValidationError


class NedagError(ValueError):
    """Input that NEDAG cannot use. The message names the cause and the remedy."""

    def __init__(self, code: str, message: str, details: dict[str, Any] | None = None) -> None:
        super().__init__(code, message, details)
        self.code = code
        self.message = message
        self.details = details or {}

    def __str__(self) -> str:
        return self.message


def invalid(what: str, error: ValidationError) -> NedagError:
    """Restate a failed validation of `what` (say "settings") as our own error."""
    problems = []
    for item in error.errors()[:5]:
        place = ".".join(str(part) for part in item["loc"])
        text = item["msg"].removeprefix("Value error, ").rstrip(".")
        problems.append(f"{place}: {text}" if place else text)
    return NedagError(
        f"invalid_{what}", f"Cannot use the {what}. {'; '.join(problems)}.", {"problems": problems}
    )
