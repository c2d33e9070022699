"""What a running computation reports."""

from collections.abc import Callable

from pydantic import BaseModel

COMPILING = "Compiling the learner, this once, for a minute or two"


class Progress(BaseModel):
    """`fraction` covers the whole run; `edges` is the best graph so far, where there is one."""

    stage: str
    fraction: float
    edges: list[tuple[str, str]] | None = None


OnProgress = Callable[[Progress], None]
