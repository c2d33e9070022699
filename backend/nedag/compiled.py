"""The one way in which a function is compiled, and where the compiled code is kept.

Numba's own cache refuses a folder that it cannot write to, even a filled one, and notices a change
only in a function's own file. So the folder and the names in it are chosen here.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import CompileResultCacheImpl, FunctionCache, InTreeCacheLocator
from numba.core.registry import cpu_target
from numba.extending import is_jitted
from numba.misc.appdirs import user_cache_dir

Function = TypeVar("Function", bound=Callable[..., Any])

_PACKAGE = Path(__file__).parent
# Sums may be reordered, so that loops use vector instructions. NaN and infinity keep their meaning.
_ARITHMETIC = {"reassoc", "contract", "arcp", "nsz"}


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk. The compiled code releases the GIL.

    Its name in the cache stands for its file, and for the kernels, numbers and named tuples that
    the file imports, since they are compiled into it.
    """
    parts = [Path(function.__code__.co_filename).read_text("utf-8")]
    for other in function.__globals__.values():
        if is_jitted(other) and other.__module__ != function.__module__:
            parts.append(other.py_func.__qualname__)
        elif isinstance(other, int | float):
            parts.append(repr(other))
        elif isinstance(other, type) and issubclass(other, tuple):
            parts.append(repr(getattr(other, "_fields", ())))
    function.__qualname__ += f"_{_digest(*parts)[:8]}"
    options = {"nogil": True, "fastmath": _ARITHMETIC, "error_model": "numpy"}
    compiled = cast(Any, numba.njit)(no_cfunc_wrapper=True, **options)(function)
    compiled._cache = _Cache(function)
    return cast(Function, compiled)


@cache
def stamp() -> Path:
    """The file that says that all is compiled: for this source, Python, Numba and processor.

    It is in the first folder that has it, or else the first that can be written to. With no
    such folder nothing is kept, and each process compiles for itself.
    """
    sources = (file.read_text("utf-8") for file in sorted(_PACKAGE.rglob("*.py")))
    processor = cpu_target.target_context.codegen().magic_tuple()
    elsewhere = os.environ.get("NUMBA_CACHE_LOCATOR_CLASSES")  # which overrides the folder
    key = sys.implementation.cache_tag, numba.__version__, processor, elsewhere
    name = f"compiled-{_digest(repr(key), *sources)[:16]}"
    usual = [_PACKAGE / "__pycache__" / "compiled", Path(user_cache_dir("nedag", False))]
    named = [
        Path(folder, "compiled") if (folder := os.environ.get(variable)) else None
        for variable in ("NUMBA_CACHE_DIR", "NEDAG_DATA_DIR")
    ]
    folders = [folder for folder in (named[0], *usual, named[1]) if folder is not None]
    filled = [folder for folder in folders if os.path.exists(folder / name)]  # noqa: PTH110
    return (filled[0] if filled else next(filter(_is_writable, folders), usual[0])) / name


def _is_writable(folder: Path) -> bool:
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        return True
    return False


def _digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


class _Locator(InTreeCacheLocator):
    @classmethod
    def from_function(cls, function: Any, file: str) -> "_Locator":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(stamp().parent)

    def get_source_stamp(self) -> str:
        """The name holds the source's digest. A file's time would not survive a copy."""
        return ""


class _CacheImpl(CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class _Cache(FunctionCache):
    _impl_class = _CacheImpl

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(OSError):
            return super().load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # The folder is read-only, or the disk is full.
            super().save_overload(sig, data)
