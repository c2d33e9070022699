"""Uploads as tables. Their cells stay in the pool's processes; only outlines come back."""

import hashlib
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from nedag.dataset import Variable
from nedag.errors import NedagError
from nedag.tables import Reading, Table, TableSummary, read_table
from nedag.tables.choices import carried_over
from nedag_api.cache import Cache
from nedag_api.work import inside
from nedag_api.work.pool import Pool
from nedag_store import datasets
from nedag_store.database import Database
from nedag_store.models import Upload

T = TypeVar("T")


@dataclass(frozen=True)
class Outline:
    """What the page needs of a table. It is small, so the web process keeps it."""

    reading: Reading
    summary: TableSummary
    variables: tuple[Variable, ...]
    left_out: dict[str, str]


@dataclass(frozen=True)
class File:
    """A file as a process of the pool knows it. It fetches the bytes only if it lacks the cells."""

    name: str
    checksum: str

    def table(self, reading: Reading) -> Table:
        cut = Reading.parse(reading.layout())
        plain = inside.kept(
            "table",
            self.checksum,
            (self.name, cut.model_dump_json()),
            lambda: read_table(inside.fetch(self.checksum), cut, self.name),
        )
        return plain if reading == cut else plain.reread(reading)


@dataclass(frozen=True)
class Source:
    """A file as the web process knows it."""

    file: File
    fetch: Callable[[], bytes]
    is_deleted: Callable[[], bool] = lambda: False

    @classmethod
    def of(cls, name: str, content: bytes) -> "Source":
        return cls(File(name, hashlib.sha256(content).hexdigest()), lambda: content)


class Tables:
    def __init__(self, database: Database, cache: Cache, pool: Pool) -> None:
        self._database = database
        self._cache = cache
        self._pool = pool

    def source(self, upload: Upload) -> Source:
        def fetch() -> bytes:
            with self._database.read() as session:
                return datasets.content(session, upload.id)

        def is_deleted() -> bool:
            with self._database.single_query() as session:
                return session.get(Upload, upload.id) is None

        return Source(File(upload.name, upload.checksum), fetch, is_deleted)

    def saved(self, upload: Upload) -> Outline:
        return self.outline(self.source(upload), Reading.parse(upload.reading))

    def outline(self, source: Source, reading: Reading) -> Outline:
        def compute() -> tuple[Outline, int]:
            outline = self.on_file(source, _outline, reading)
            # As objects, a summary takes about eight times its size as text.
            return outline, 8 * len(outline.summary.model_dump_json())

        return self._cache.get(("outline", source.file, reading.model_dump_json()), compute)

    def carried_over(
        self, old: Upload, source: Source, reading: Reading, fixed: Collection[str] = ()
    ) -> Reading:
        """What applies to `source` of a reading that was made for `old`. The rest is set aside."""
        before, cut = self.source(old), Reading.parse(Reading.parse(old.reading).layout())
        arguments = reading, list(fixed), before.file, cut
        return self.on_file(source, _carried_over, *arguments, besides=before)

    def on_table(
        self, upload: Upload, reading: Reading, function: Callable[..., T], *arguments: Any
    ) -> T:
        """`function(table, *arguments)`, in the pool."""
        order = reading, function, arguments
        return self.on_file(self.source(upload), _on_table, *order, task=function.__name__)

    def on_dataset(
        self, upload: Upload, reading: Reading, function: Callable[..., T], *arguments: Any
    ) -> T:
        """`function(table.dataset(checks=False), *arguments)`, in the pool."""
        order = reading, function, arguments
        return self.on_file(self.source(upload), _on_dataset, *order, task=function.__name__)

    def on_file(
        self,
        source: Source,
        function: Callable[..., T],
        *arguments: Any,
        besides: Source | None = None,
        **options: Any,
    ) -> T:
        """`function(source.file, *arguments)`, in the pool. It may read the file `besides` too."""
        return self._pool.run(
            function,
            source.file,
            *arguments,
            subject=source.file.checksum,
            files={each.file.checksum: each.fetch for each in (besides, source) if each},
            is_deleted=source.is_deleted,
            **options,
        )


def _outline(file: File, reading: Reading) -> Outline:
    table = file.table(reading)
    return Outline(table.reading, table.summary(), table.variables(), table.left_out())


def _carried_over(
    file: File, reading: Reading, fixed: Collection[str], old: File, old_cut: Reading
) -> Reading:
    before = None
    with suppress(NedagError):
        before = old.table(old_cut)
    return carried_over(reading, file.table, before, fixed)


def _on_table(file: File, reading: Reading, function: Callable[..., T], arguments: Any) -> T:
    return function(file.table(reading), *arguments)


def _on_dataset(file: File, reading: Reading, function: Callable[..., T], arguments: Any) -> T:
    return function(file.table(reading).dataset(checks=False), *arguments)
