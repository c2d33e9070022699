"""What a worker and its computing child tell each other, as JSON over a pipe."""

from typing import Any, Self

from pydantic import BaseModel

from nedag.errors import NedagError
from nedag.knowledge import Knowledge
from nedag.progress import Progress
from nedag.result import Result
from nedag.settings import Settings


class JobInputs(BaseModel):
    """The data file's bytes follow it, or those of a `Read` if it is `already_read`."""

    file_name: str
    reading: dict[str, Any]
    knowledge: Knowledge
    settings: Settings
    draw: int | None
    threads: int
    already_read: bool


class Read(BaseModel):
    """The pickled dataset follows it, so that the run's draws need not read the file again."""

    read: bool


class Learned(BaseModel):
    """The fitted model's bytes follow it."""

    result: Result


class Drawn(BaseModel):
    draw: dict[str, Any]


class Failed(BaseModel):
    code: str
    message: str
    details: dict[str, Any] = {}

    @classmethod
    def of(cls, error: NedagError) -> Self:
        return cls(code=error.code, message=error.message, details=error.details)


class Crashed(BaseModel):
    trace: str


Message = Progress | Read | Learned | Drawn | Failed | Crashed


class Envelope(BaseModel):
    message: Message


def out_of_memory(megabytes: float | None = None) -> NedagError:
    most = "the worker has" if megabytes is None else f"the limit of {megabytes:,.0f} MB"
    return NedagError(
        "memory_limit",
        f"The run needed more memory than {most}. Use fewer variables or rows and the fast "
        "likelihood, or ask whoever runs this server to raise NEDAG_MAX_RUN_MEMORY_MB.",
    )


def out_of_time(seconds: float) -> NedagError:
    return NedagError(
        "time_limit",
        f"The run, with any stability draws, took longer than the limit of {seconds:,g} seconds. "
        "Use fewer variables or draws and the fast likelihood, or ask whoever runs this server to "
        "raise NEDAG_MAX_RUN_SECONDS.",
    )


def our_fault(run_id: str) -> NedagError:
    return NedagError(
        "internal_error",
        "The run failed through a fault in NEDAG. Your data and knowledge are safe. Please report "
        f"it with the lines about run {run_id} in the worker's log.",
    )
