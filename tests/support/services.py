"""Redis and PostgreSQL servers of a test's own, on free loopback ports."""

import itertools
import os
import shutil
import signal
import subprocess
import tempfile
import uuid
from pathlib import Path

import psycopg

from tests.support.processes import Process, free_port, program


class Redis(Process):
    """It keeps nothing on disk, so it comes back from a restart empty."""

    def __init__(self, folder):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        options = ["--bind", "127.0.0.1", "--port", self.port, "--save", "", "--dir", folder]
        options += ["--databases", 1000]
        self._numbers = itertools.count(1)
        super().__init__([program("redis-server"), *options], Path(folder) / "redis.log")

    def new_database(self):
        """The URL of an empty database."""
        return f"redis://127.0.0.1:{self.port}/{next(self._numbers)}"

    def is_ready(self):
        return "Ready to accept connections" in self.log_since_launch()


class Postgres(Process):
    def __init__(self, folder):
        self.port = free_port()
        postgres = self.program("postgres")
        # PostgreSQL refuses to run as root, and nobody else can enter pytest's folders.
        self._cluster = tempfile.mkdtemp(prefix="nedag-postgres-")
        account = {"cwd": self._cluster} | ({"user": "nobody"} if os.geteuid() == 0 else {})
        if "user" in account:
            shutil.chown(self._cluster, "nobody")
        options = ["-U", "nedag", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"]
        initdb = [self.program("initdb"), "-D", self._cluster, *options]
        subprocess.run(initdb, check=True, capture_output=True, **account)
        options = ["-h", "127.0.0.1", "-p", self.port, "-k", "", "-F"]
        super().__init__(
            [postgres, "-D", self._cluster, *options], Path(folder) / "postgres.log", **account
        )

    @staticmethod
    def program(name):
        """Debian keeps the server's programs off the PATH."""
        return program(name, *sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))

    def is_ready(self):
        return "ready to accept connections" in self.log_since_launch()

    def crash(self):
        """Stop with no checkpoint, as it does when its disk is full. It recovers at the start."""
        self._signal(signal.SIGQUIT)

    def new_database(self):
        """The URL of an empty database."""
        name = f"nedag_{uuid.uuid4().hex}"
        server = f"postgresql://nedag@127.0.0.1:{self.port}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self._cluster)
