"""The graph that a table suggests, computed in the web process so that it waits behind no run."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from pydantic import BaseModel, Field

from nedag.errors import NedagError
from nedag.knowledge import Knowledge, ensure_consistent
from nedag.run.feasible import ensure_learnable
from nedag.settings import Settings
from nedag.tables import Reading
from nedag_api.cache import Cache
from nedag_api.tables import Tables
from nedag_store.models import Upload

MOST_VARIABLES = 150
MOST_CELLS = 2_000_000


class SuggestedEdge(BaseModel):
    source: str
    target: str
    evidence: float = Field(description="Nats lost without the edge, by the quick score.")


class Preview(BaseModel):
    edges: list[SuggestedEdge]
    off: str | None = Field(None, description="Why this table has no preview, if it has none.")


class Previews:
    def __init__(self, tables: Tables, cache: Cache) -> None:
        self._tables = tables
        self._cache = cache
        # A preview that waits its turn holds none of the threads that answer other requests.
        self._threads = ThreadPoolExecutor(max(1, (os.cpu_count() or 1) // 2), "preview")

    async def of(self, upload: Upload, knowledge: Knowledge) -> Preview:
        """Raises a `NedagError` where the knowledge conflicts with itself or with the table."""
        return await asyncio.wrap_future(self._threads.submit(self._compute, upload, knowledge))

    def _compute(self, upload: Upload, knowledge: Knowledge) -> Preview:
        outline = self._tables.saved(upload)
        ensure_consistent(knowledge, outline.variables, outline.left_out)
        rows, variables = outline.summary.rows, len(outline.variables)
        if variables > MOST_VARIABLES or rows * variables > MOST_CELLS:
            why = (
                f"The preview is off: it takes up to {MOST_VARIABLES} variables and {MOST_CELLS:,} "
                f"cells, and this table has {variables:,} variables and {rows * variables:,} "
                "cells. A run is not affected."
            )
            return Preview(edges=[], off=why)

        key = ("preview", upload.id, outline.reading.model_dump_json())
        try:
            previewer, turn = self._cache.get(key, lambda: self._start(upload, outline.reading))
        except NedagError as error:
            return Preview(edges=[], off=f"The preview is off. {error.message}")
        with turn:
            found = previewer.edges(knowledge)
            self._cache.resize(key, previewer.nbytes)
        return Preview(edges=[SuggestedEdge(source=k, target=j, evidence=e) for k, j, e in found])

    def _start(self, upload: Upload, reading: Reading) -> tuple[tuple[Any, threading.Lock], int]:
        from nedag.run.warm import ensure_compiled
        from nedag.search.preview import Previewer  # Numba is slow to import.

        dataset = self._tables.table(self._tables.source(upload), reading).dataset(checks=False)
        ensure_learnable(dataset, Knowledge(), Settings())
        ensure_compiled()
        previewer = Previewer(dataset)
        return (previewer, threading.Lock()), previewer.nbytes
