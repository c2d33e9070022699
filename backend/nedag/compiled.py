"""The one way in which a function is compiled."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from numba import njit
from numba.extending import is_jitted

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered, so that loops use vector instructions. NaN and infinity keep their meaning.
_ARITHMETIC = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. The compiled code releases the GIL.

    Numba notices a change only in a function's own file, though the functions that it calls are
    compiled into it. So its name in the cache also stands for the kernels that its file imports.
    """
    digest = hashlib.sha256(Path(function.__code__.co_filename).read_text("utf-8").encode())
    for other in function.__globals__.values():
        if is_jitted(other) and other.__module__ != function.__module__:
            digest.update(other.py_func.__qualname__.encode())
    function.__qualname__ += f"_{digest.hexdigest()[:8]}"
    options = {"cache": True, "nogil": True, "fastmath": _ARITHMETIC, "error_model": "numpy"}
    return cast(Function, cast(Any, njit)(no_cfunc_wrapper=True, **options)(function))
