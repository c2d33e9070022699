"""The one way in which a function is compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that loops use vector instructions. NaN and infinity keep their meaning.
_ARITHMETIC = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. The compiled code releases the GIL."""
    options = {"cache": True, "nogil": True, "fastmath": _ARITHMETIC, "error_model": "numpy"}
    return cast(Function, njit(**options)(function))
