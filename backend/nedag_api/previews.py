"""The graph that a table suggests, computed in the pool so that it waits behind no run."""

from typing import Any

from pydantic import BaseModel, Field

from nedag.errors import NedagError
from nedag.knowledge import Knowledge, ensure_consistent
from nedag.progress import COMPILING
from nedag.run.feasible import ensure_learnable
from nedag.settings import Settings
from nedag.tables import Reading
from nedag_api.cache import Cache
from nedag_api.tables import File, Tables
from nedag_api.work import inside
from nedag_store.models import Upload

_COMPILING_SECONDS = 1800
MOST_VARIABLES = 150
MOST_CELLS = 2_000_000


class SuggestedEdge(BaseModel):
    source: str
    target: str
    evidence: float = Field(description="Nats lost without the edge, by the quick score.")


class Preview(BaseModel):
    edges: list[SuggestedEdge]
    off: str | None = Field(None, description="Why this table has no preview, if it has none.")
    compiling: bool = Field(False, description="It was not asked to wait for the compiler.")


class Previews:
    def __init__(self, tables: Tables, cache: Cache, most_seconds: float) -> None:
        self._seconds, self._compiled = most_seconds, False
        self._tables = tables
        self._cache = cache

    def of(self, upload: Upload, knowledge: Knowledge, wait: bool = True) -> Preview:
        """Raises a `NedagError` where the knowledge conflicts with itself or with the table."""
        outline = self._tables.saved(upload)
        knowledge = ensure_consistent(knowledge, outline.variables, outline.left_out)
        rows, variables = outline.summary.rows, len(outline.variables)
        if variables > MOST_VARIABLES or rows * variables > MOST_CELLS:
            why = (
                f"The preview is off: it takes up to {MOST_VARIABLES} variables and {MOST_CELLS:,} "
                f"cells, and this table has {variables:,} variables and {rows * variables:,} "
                "cells. A run is not affected."
            )
            return Preview(edges=[], off=why)

        source, reading = self._tables.source(upload), outline.reading
        if not self._compiled:
            if not self._tables.on_file(source, _compile, wait, seconds=_COMPILING_SECONDS):
                return Preview(edges=[], off=COMPILING, compiling=True)
            self._compiled = True

        def suggest(known: Knowledge | None) -> Preview:
            try:
                return self._tables.on_file(source, _suggest, reading, known, seconds=self._seconds)
            except NedagError as error:
                return Preview(edges=[], off=f"The preview is off. {error.message}")

        # A table that is too much for the preview is tried once, and not again at each edit.
        key = ("preview", upload.id, reading.model_dump_json())
        start = self._cache.get(key, lambda: (suggest(None), 1000))
        return start if start.off else suggest(knowledge)


def _compile(_file: File, wait: bool) -> bool:
    from nedag.run.warm import ensure_compiled, is_compiled  # The web process never loads Numba.

    if wait:
        ensure_compiled()
    return wait or is_compiled()


def _suggest(file: File, reading: Reading, knowledge: Knowledge | None) -> Preview:
    """With no knowledge, it only prepares."""

    def start() -> Any:
        from nedag.run.preview import Previewer

        dataset = file.table(reading).dataset(checks=False)
        ensure_learnable(dataset, Knowledge(), Settings())
        return Previewer(dataset)

    previewer = inside.kept("preview", file.checksum, reading.model_dump_json(), start)
    found = [] if knowledge is None else previewer.edges(knowledge)
    return Preview(edges=[SuggestedEdge(source=k, target=j, evidence=e) for k, j, e in found])
