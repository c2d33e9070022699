"""Read uploads as tables, and remember what was read."""

import hashlib
import threading
from collections.abc import Callable, Collection
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from nedag.dataset import Variable
from nedag.errors import NedagError
from nedag.tables import Reading, Table, TableSummary, read_table
from nedag.tables.choices import carried_over
from nedag_api.cache import Cache
from nedag_store import datasets
from nedag_store.config import MB
from nedag_store.database import Database
from nedag_store.models import Upload

_LARGE = 5 * MB
_PACKED = (b"\x1f\x8b", b"PK", b"PAR1", b"$FL3")  # gzip, workbooks, Parquet and SPSS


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

    def outline(self, source: Source, reading: Reading) -> Outline:
        def compute() -> tuple[Outline, int]:
            table = self.table(source, reading)
            outline = Outline(table.reading, table.summary(), table.variables(), table.left_out())
            # As objects, a summary takes about eight times its size as text.
            return outline, 8 * len(outline.summary.model_dump_json())

        key = ("outline", source.checksum, source.name, reading.model_dump_json())
        return self._cache.get(key, compute)

    def carried_over(
        self, old: Upload, source: Source, reading: Reading, fixed: Collection[str] = ()
    ) -> Reading:
        """What applies to `source` of a reading that was made for `old`. The rest is set aside."""
        before = None
        with suppress(NedagError):
            before = self.table(
                self.source(old), Reading.parse(Reading.parse(old.reading).layout())
            )
        return carried_over(reading, lambda tried: self.table(source, tried), before, fixed)

    def table(self, source: Source, reading: Reading) -> Table:
        """The cells are kept for each way of cutting the file; other overrides are quick."""
        cut = Reading.parse(reading.layout())

        def compute() -> tuple[Table, int]:
            large = source.size > _LARGE
            with self._turns if large else nullcontext():
                content = source.fetch()
                # A packed file may be small until it is read.
                with self._turns if content.startswith(_PACKED) and not large else nullcontext():
                    table = read_table(content, cut, source.name)
            return table, table.nbytes

        key = ("table", source.checksum, source.name, cut.model_dump_json())
        plain = self._cache.get(key, compute)
        if reading == cut:
            return plain
        with self._turns if plain.nbytes > 4 * _LARGE else nullcontext():
            return plain.reread(reading)
