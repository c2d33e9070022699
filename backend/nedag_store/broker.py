"""The broker only wakes workers. A lost message delays a run, and a repeated one does nothing."""

import logging
import os
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

from celery import Celery
from kombu import Connection
from kombu.exceptions import KombuError
from kombu.transport import sqlalchemy as sqlalchemy_transport
from redis import RedisError
from sqlalchemy.exc import SQLAlchemyError

from nedag.errors import NedagError
from nedag_store.config import Config

TASK = "nedag.compute"
QUEUE = "nedag"
# The sweeper sends more once these are used up.
MOST_MESSAGES_AT_ONCE = 100

_OUTAGES = (KombuError, RedisError, SQLAlchemyError, sqlite3.Error, OSError)
log = logging.getLogger(__name__)


class _SqliteChannel(sqlalchemy_transport.Channel):
    def close(self) -> None:
        """Kombu's own leaves its database connection to the garbage collector."""
        super().close()
        self.session.close()


class SqliteTransport(sqlalchemy_transport.Transport):
    Channel = _SqliteChannel
    # Kombu looks once a second, which a user would wait for at every run.
    polling_interval = 0.1


class Broker:
    """A Celery app on Redis, or on an SQLite file in the data folder."""

    def __init__(self, config: Config) -> None:
        self._file = None if config.broker_url else config.data_dir / "broker.sqlite"
        # Celery lets another program's variables override what it is told.
        for name in [name for name in os.environ if name.startswith("CELERY_")]:
            del os.environ[name]
        if self._file:
            _discard_if_damaged(self._file)
        self.celery = Celery("nedag", set_as_current=False, fixups=[])
        self.celery.conf.update(
            task_default_queue=QUEUE,
            task_ignore_result=True,
            task_serializer="json",
            accept_content=["json"],
            **(_on_sqlite(self._file) if self._file else _on_redis(config.broker_url or "")),
        )

    def wake(self, run_id: str, jobs: int = 1) -> bool:
        """Send a message for each of a run's waiting jobs. False if the broker is down."""
        try:
            with self._connect() as connection:
                for _ in range(min(jobs, MOST_MESSAGES_AT_ONCE)):
                    self.celery.send_task(
                        TASK, [run_id], connection=connection, retry=False, ignore_result=True
                    )
        except _OUTAGES as error:
            log.warning("run %s: the broker is down (%s)", run_id, type(error).__name__)
            return False
        return True

    def backlog(self) -> int | None:
        """How many messages no worker has taken, or None if the broker is down."""
        try:
            return self._count()
        except _OUTAGES:
            return None

    def reachable(self) -> bool:
        return self.backlog() is not None

    def ensure_reachable(self) -> None:
        try:
            self._count()
        except _OUTAGES as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
            if self._file:
                place, remedy = str(self._file), "Delete that file: it holds none of your work"
            else:
                place = self.celery.connection_for_write().as_uri()
                remedy = "Start Redis, or correct NEDAG_BROKER_URL"
                if "certificate" in cause:
                    remedy = "For a certificate of your own, end the address in ?ssl_ca_certs=FILE"
            raise NedagError(
                "broker_unavailable", f"Cannot reach the broker at {place} ({cause}). {remedy}."
            ) from None

    def prune(self) -> None:
        """Kombu keeps delivered messages in SQLite for ever."""
        if self._file and self.reachable():
            with closing(_open_sqlite(self._file)) as connection, connection:
                connection.execute("DELETE FROM kombu_message WHERE NOT visible")

    def close(self) -> None:
        self.celery.close()

    def _connect(self) -> Connection:
        return self.celery.connection_for_write(transport_options={"max_retries": 0})

    def _count(self) -> int:
        with self._connect() as connection:
            return int(connection.default_channel.queue_declare(QUEUE).message_count)


def _on_redis(url: str) -> dict[str, Any]:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0
        usable = usable and (parts.path.strip("/") or "0").isdigit()
    except ValueError:
        usable = False
    if not usable:
        raise NedagError("invalid_config", "Cannot use NEDAG_BROKER_URL. Give redis://HOST:PORT/0.")
    if parts.scheme == "rediss":
        checks = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
        url = parts._replace(query=urlencode(checks | dict(parse_qsl(parts.query)))).geturl()
    return {
        "broker_url": url,
        "broker_transport_options": {"socket_connect_timeout": 2, "socket_timeout": 5},
        # A busy worker leaves a message to an idle one.
        "worker_disable_prefetch": True,
    }


def _on_sqlite(file: Path) -> dict[str, Any]:
    # Kombu gives a meaning to some characters of a URL, so the URL only names the file.
    return {
        "broker_url": f"sqlite:///{quote(str(file))}",
        "broker_transport": f"{__name__}:SqliteTransport",
        "broker_transport_options": {"creator": partial(_open_sqlite, file), "max_overflow": -1},
    }


def _discard_if_damaged(file: Path) -> None:
    """It holds nothing of value: the sweeper sends lost messages again."""
    try:
        with closing(sqlite3.connect(file, timeout=10)) as connection:
            sound = connection.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError as error:
        sound = isinstance(error, sqlite3.OperationalError)  # out of reach, which is no damage
    if not sound:
        log.warning("%s was damaged, and is made again", file.name)
        for ending in ("", "-wal", "-shm"):
            Path(f"{file}{ending}").unlink(missing_ok=True)


def _open_sqlite(file: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(file, timeout=10, check_same_thread=False)
    connection.execute("PRAGMA journal_mode = WAL")
    connection.execute("PRAGMA synchronous = NORMAL")
    return connection
