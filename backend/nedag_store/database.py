"""Connections, transactions and migrations, alike on SQLite and PostgreSQL."""

import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config as AlembicConfig
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError
from sqlalchemy.orm import Session

from nedag.errors import NedagError
from nedag_store.config import MB, Config
from nedag_store.disk import Disk

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = 0x6E65646167
_INCREMENTAL = 2  # of auto_vacuum: free pages can be given back to the disk
_PAGES_AT_ONCE = 256
_OLDEST_SQLITE = (3, 35)  # the first with RETURNING


class Database:
    """Rows stay readable after their session ends. Make one `Database` in each process."""

    def __init__(self, url: str) -> None:
        self.engine = _engine(url)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        self.disk = Disk(Path(self.engine.url.database or "")) if self.is_sqlite else None
        self._writer = self.engine.execution_options(writes=True)
        snapshot: dict[str, Any] = {} if self.is_sqlite else {"isolation_level": "REPEATABLE READ"}
        self._reader = self.engine.execution_options(**snapshot)
        bare: dict[str, Any] = {} if self.is_sqlite else {"isolation_level": "AUTOCOMMIT"}
        self._untransacted = self.engine.execution_options(transaction=False, **bare)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """All its queries see the database as of one moment."""
        with Session(self._reader, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def single_query(self) -> Iterator[Session]:
        """For one query, which then costs no round trips to open and close a transaction."""
        with Session(self._untransacted, expire_on_commit=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction. On SQLite it holds the only write lock, so keep it short."""
        with Session(self._writer, expire_on_commit=False) as session, session.begin():
            session.info["disk"] = self.disk
            yield session

    @contextmanager
    def deleting(self) -> Iterator[Session]:
        """A `write` that works on a full disk, and leaves no trace of what it deletes."""
        if self.disk is None:
            with self.write() as session:
                yield session
            return
        self.disk.release()
        try:
            with self.write() as session:
                # Blanking free pages takes as much room as they have. Giving them back does not.
                sqlite: Any = session.connection().connection.driver_connection
                if sqlite.execute("PRAGMA auto_vacuum").fetchone() == (_INCREMENTAL,):
                    sqlite.execute("PRAGMA secure_delete = FAST")
                try:
                    yield session
                    session.flush()
                finally:
                    sqlite.execute("PRAGMA secure_delete = ON")
            self._shrink()
        finally:
            self.disk.reserve()

    def migrate(self) -> None:
        """Bring the tables up to date. Processes that start together take turns."""
        alembic = AlembicConfig()
        alembic.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        with self._writer.begin() as connection:
            if not self.is_sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
            _refuse_unfit(connection)
            _refuse_newer(connection, ScriptDirectory.from_config(alembic))
            alembic.attributes["connection"] = connection
            command.upgrade(alembic, "head")
        if self.is_sqlite:
            # These change the file's header, so they wait until the file is known to be ours.
            if self._on_sqlite("PRAGMA auto_vacuum") != _INCREMENTAL:
                with suppress(sqlite3.OperationalError):  # With no room, at a later start.
                    self._on_sqlite(f"PRAGMA auto_vacuum = {_INCREMENTAL}; VACUUM;")
            self._on_sqlite("PRAGMA journal_mode = WAL")

    def _shrink(self) -> None:
        """In steps, so that the log stays short. It holds the old pages until it is emptied."""
        with suppress(sqlite3.OperationalError):  # The next deletion takes up what is left.
            for _ in range(0, self._on_sqlite("PRAGMA freelist_count"), _PAGES_AT_ONCE):
                self._on_sqlite(
                    f"PRAGMA wal_checkpoint; PRAGMA incremental_vacuum({_PAGES_AT_ONCE});"
                )
            self._on_sqlite("PRAGMA wal_checkpoint(TRUNCATE)")

    def _on_sqlite(self, statements: str) -> Any:
        """The value that one statement gives, or nothing for several that end in a semicolon."""
        with closing(self.engine.raw_connection()) as connection:
            cursor: Any = connection.cursor()
            run = cursor.executescript if statements.endswith(";") else cursor.execute
            return (run(statements).fetchall() or [[None]])[0][0]

    def close(self) -> None:
        self.engine.dispose()


def open_database(config: Config) -> Database:
    """Make the data folder, connect and migrate, or raise a one-line `NedagError`."""
    _ensure_writable(config.data_dir)
    database = Database(config.database)
    try:
        if database.disk and database.disk.free() < MB:
            database.disk.release()  # Opening the database takes a little room.
        database.migrate()
    except (DBAPIError, sqlite3.Error) as error:
        database.close()
        place = database.engine.url.render_as_string(hide_password=True)
        cause = str(getattr(error, "orig", error)).strip().splitlines()[0].rstrip(".")
        raise NedagError(
            "database_unavailable", f"Cannot open the database at {place}: {cause}."
        ) from None
    except NedagError:
        database.close()
        raise
    if database.disk:
        database.disk.reserve()
    return database


def _ensure_writable(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise NedagError(
            "data_dir_unwritable",
            f"Cannot write to the data folder {folder} ({error.strerror}). "
            "Choose another with --data-dir.",
        ) from None


def _refuse_unfit(connection: Connection) -> None:
    if connection.dialect.name == "postgresql":
        encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
        if encoding != "UTF8":
            raise NedagError(
                "database_unfit",
                f"The database is in {encoding}, which cannot hold every letter. Make one with: "
                "createdb --encoding UTF8 --template template0 NAME",
            )
    elif sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise NedagError(
            "database_unfit",
            f"This Python has SQLite {sqlite3.sqlite_version}, and NEDAG needs 3.35 or newer. "
            "Use a Python from python.org or conda-forge, or set NEDAG_DATABASE_URL to PostgreSQL.",
        )


def _refuse_newer(connection: Connection, scripts: ScriptDirectory) -> None:
    known = {script.revision for script in scripts.walk_revisions()}
    unknown = set(MigrationContext.configure(connection).get_current_heads()) - known
    if unknown:
        raise NedagError(
            "database_too_new",
            f"The database was written by a newer NEDAG (format {max(unknown)}; this one reads up "
            f"to {max(known)}). It was left untouched. Upgrade NEDAG to open it.",
        )


def _engine(address: str) -> Engine:
    try:
        url = make_url(address)
        backend = url.get_backend_name()
        # Statements' values are users' data, which must stay out of errors and logs.
        shared = {"hide_parameters": True, "pool_size": 10, "max_overflow": 30, "pool_timeout": 20}
        if backend == "postgresql" and "@" not in (url.host or ""):
            options = {"connect_timeout": 5, "client_encoding": "utf8"}
            return create_engine(url, pool_pre_ping=True, connect_args=options, **shared)
        if backend == "sqlite" and url.database not in (None, "", ":memory:"):
            engine = create_engine(url, connect_args={"timeout": 30}, **shared)
            event.listen(engine, "connect", _prepare_sqlite)
            event.listen(engine, "begin", _begin_sqlite)
            return engine
    except (ArgumentError, ImportError, ValueError):
        pass
    raise NedagError(
        "invalid_config",
        "Cannot use NEDAG_DATABASE_URL. Give postgresql://USER:PASSWORD@HOST/NAME or "
        "sqlite:///FILE. In a password, write @ as %40 and / as %2F.",
    )


def _prepare_sqlite(connection: Any, _record: Any) -> None:
    connection.isolation_level = None
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    connection.execute("PRAGMA journal_size_limit = 16777216")


def _begin_sqlite(connection: Connection) -> None:
    """A writer locks at once: SQLite fails, and does not wait, when a reader turns writer."""
    options = connection.get_execution_options()
    if options.get("transaction", True):
        connection.exec_driver_sql("BEGIN IMMEDIATE" if options.get("writes") else "BEGIN")
