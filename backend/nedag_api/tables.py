"""Read uploads as tables, and remember what was read."""

import hashlib
import threading
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass

from nedag.dataset import Variable
from nedag.tables import Reading, Table, TableSummary, read_table
from nedag_api.cache import Cache
from nedag_store import datasets
from nedag_store.config import MB
from nedag_store.database import Database
from nedag_store.models import Upload


@dataclass(frozen=True)
class Outline:
    """What the page needs of a table. It is small, so it is kept longer than the cells."""

    reading: Reading
    summary: TableSummary
    variables: tuple[Variable, ...]
    left_out: dict[str, str]


@dataclass(frozen=True)
class Source:
    """A file, which is fetched only if its cells are not in memory."""

    name: str
    checksum: str
    size: int
    fetch: Callable[[], bytes]

    @classmethod
    def of(cls, name: str, content: bytes) -> "Source":
        return cls(name, hashlib.sha256(content).hexdigest(), len(content), lambda: content)


class Tables:
    def __init__(self, database: Database, cache: Cache) -> None:
        self._database = database
        self._cache = cache
        # Reading takes several times a file's size in memory, so large files take turns.
        self._turns = threading.BoundedSemaphore(2)

    def source(self, upload: Upload) -> Source:
        def fetch() -> bytes:
            with self._database.read() as session:
                return datasets.content(session, upload.id)

        return Source(upload.name, upload.checksum, upload.size, fetch)

    def saved(self, upload: Upload) -> Outline:
        return self.outline(self.source(upload), Reading.parse(upload.reading))

    def outline(self, source: Source, reading: Reading, forget_unknown: bool = False) -> Outline:
        def compute() -> tuple[Outline, int]:
            table = self.table(source, reading, forget_unknown)
            outline = Outline(table.reading, table.summary(), table.variables(), table.left_out())
            # As objects, a summary takes about eight times its size as text.
            return outline, 8 * len(outline.summary.model_dump_json())

        key = ("outline", source.checksum, source.name, reading.model_dump_json(), forget_unknown)
        return self._cache.get(key, compute)

    def table(self, source: Source, reading: Reading, forget_unknown: bool = False) -> Table:
        """The cells are kept for each way of cutting the file; other overrides are quick."""
        cut = Reading.parse(reading.layout())
        turn = self._turns if source.size > 5 * MB else nullcontext()

        def compute() -> tuple[Table, int]:
            with turn:
                table = read_table(source.fetch(), cut, source.name)
            return table, table.nbytes

        key = ("table", source.checksum, source.name, cut.model_dump_json())
        plain = self._cache.get(key, compute)
        if reading == cut:
            return plain
        with turn:
            return plain.reread(reading, forget_unknown)
