"""The one error that bad input raises."""

from collections.abc import Callable, Iterator
from functools import wraps
from inspect import Parameter, formatannotation, signature
from itertools import product
from typing import Any, TypeVar, cast

from pydantic import BaseModel, TypeAdapter, ValidationError
from pydantic._internal._model_construction import ModelMetaclass

Function = TypeVar("Function", bound=Callable[..., Any])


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


def checked(function: Function) -> Function:
    """For the library's public functions: an argument of the wrong type raises a `NedagError`.

    Types are looked at only once the call has failed, so whatever works in their place is taken.
    """

    @wraps(function)
    def call(*arguments: Any, **named: Any) -> Any:
        try:
            return function(*arguments, **named)
        except NedagError:
            raise
        except (TypeError, AttributeError, ValueError) as error:
            declared = signature(function)
            given = declared.bind(*arguments, **named).arguments
            for strict, (name, value) in product((False, True), given.items()):
                if not _is_a(value, wanted := declared.parameters[name].annotation, strict):
                    message = (
                        f"{function.__name__} cannot use this {type(value).__name__} as `{name}`. "
                        f"Give {formatannotation(wanted)}."
                    )
                    raise NedagError("invalid_argument", message) from error
            raise

    return cast(Function, call)


def _is_a(value: Any, wanted: Any, strict: bool) -> bool:
    if wanted is Parameter.empty or isinstance(wanted, str):
        return True
    adapter = TypeAdapter(tuple[wanted], config={"arbitrary_types_allowed": True})
    try:
        (found,) = adapter.validate_python((value,), strict=strict)
        if isinstance(found, Iterator):  # Its items are checked only as they are taken.
            list(found)
    except ValidationError:
        return False
    return not (strict and isinstance(found, BaseModel) and found is not value)


class CheckedModel(ModelMetaclass):
    """The metaclass of a model that programs make: a bad field raises a `NedagError`."""

    def __call__(cls, **fields: Any) -> Any:
        try:
            return super().__call__(**fields)
        except ValidationError as error:
            raise invalid(cls.__name__.lower(), error) from None
