"""The files that `nedag learn` writes. They are checked first, so that no run is wasted."""

import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from nedag.errors import NedagError
from nedag.formats.exporting import RESULT_FORMATS, export_result
from nedag.notices import listed
from nedag.result import Result
from nedag_cli.inputs import tell

if TYPE_CHECKING:
    from nedag.fitted import FittedModel


def check_outputs(paths: Sequence[Path], inputs: Sequence[Path | None]) -> dict[Path, str]:
    """Each path's format."""
    formats = {f".{format.extension}": name for name, format in RESULT_FORMATS.items()}
    for path in paths:
        if not path.name.lower().endswith(tuple(formats)):
            raise _refusal(path, f"Its extension must be one of {listed(list(formats), 20)}")
        try:
            _check_place(path, [given for given in inputs if given and os.access(given, os.F_OK)])
        except OSError as error:
            raise _refusal(path, f"{error.strerror}. Choose another place") from None
    return {
        path: formats[max(filter(path.name.lower().endswith, formats), key=len)] for path in paths
    }


def _check_place(path: Path, inputs: Sequence[Path]) -> None:
    if not path.parent.is_dir():
        raise _refusal(path, f"The folder {path.parent} does not exist. Make it first")
    if not path.exists():
        path.touch(exist_ok=False)
        path.unlink()
    elif any(map(path.samefile, inputs)):
        raise _refusal(path, "It is one of the inputs. Choose another name")
    else:
        path.open("ab").close()


def write_outputs(
    result: Result, model: "FittedModel", outputs: Mapping[Path, str], columns: int = 2
) -> None:
    if not outputs:
        _print(result)
    for path, format in outputs.items():
        download = export_result(result, format, model=model, columns=columns)
        tell(download.notices)
        try:
            path.write_bytes(download.content)
        except OSError as error:
            with suppress(OSError):
                _print(result)
            raise _refusal(path, f"{error.strerror}. The result was printed instead") from None
        print(f"Wrote {path}.", file=sys.stderr)


def _print(result: Result) -> None:
    sys.stdout.buffer.write(export_result(result, "json").content)


def _refusal(path: Path, reason: str) -> NedagError:
    return NedagError("invalid_output", f"Cannot write {path}. {reason}.")
