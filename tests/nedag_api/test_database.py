"""Opening and migrating the database, on both backends."""

import sqlite3
import subprocess
import sys
from contextlib import closing

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

from nedag.errors import NedagError
from nedag_store.config import Config
from nedag_store.database import open_database
from nedag_store.models import Base
from tests.support.processes import free_port
from tests.support.server import environment
from tests.support.site import Site


def test_the_migrations_build_the_tables_that_the_models_describe(local):
    with local.database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_processes_that_start_together_migrate_once(backend, tmp_path):
    script = (
        "from nedag_store.database import *; print(flush=True); input(); "
        "open_database(Config.from_env())"
    )
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    env = environment(data_dir=tmp_path, **backend())
    starts = [
        subprocess.Popen([sys.executable, "-c", script], env=env, **options) for _ in range(3)
    ]
    for process in starts:
        process.stdout.readline()
    for process in starts:
        process.stdin.write(b"\n")
        process.stdin.flush()
    assert [process.communicate()[1] for process in starts] == [b""] * 3


def test_a_newer_database_is_refused_and_its_rows_stay(backend, tmp_path):
    with Site(tmp_path, **backend()) as site:
        site.client().new_project()
        with site.database.write() as session:
            session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
        before = site.rows()
        with pytest.raises(NedagError, match="newer NEDAG"):
            open_database(site.config)
        assert site.rows() == before


def test_a_newer_sqlite_file_keeps_every_byte(tmp_path):
    file = tmp_path / "nedag.sqlite"
    with closing(sqlite3.connect(file)) as connection:
        connection.executescript("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    before = file.read_bytes()
    with pytest.raises(NedagError, match="newer NEDAG"):
        open_database(Config(data_dir=tmp_path))
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == {file: before}


def test_what_cannot_be_opened_gets_one_line_and_no_password(tmp_path):
    (tmp_path / "nedag.sqlite").write_text("This is not a database. " * 50)
    for settings, words in [
        ({}, "not a database"),
        ({"data_dir": tmp_path / "nedag.sqlite" / "inside"}, "data folder"),
        ({"database_url": "mysql://u:hidden@127.0.0.1/d"}, "NEDAG_DATABASE_URL"),
        ({"database_url": "hidden"}, "NEDAG_DATABASE_URL"),
        ({"database_url": "postgresql://u:a@hidden@127.0.0.1:1/d"}, "%40"),
        ({"database_url": f"postgresql://u:hidden@127.0.0.1:{free_port()}/d"}, "refused"),
    ]:
        with pytest.raises(NedagError, match=words) as caught:
            open_database(Config(**{"data_dir": tmp_path} | settings))
        assert "\n" not in caught.value.message
        assert "hidden" not in caught.value.message


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_cannot_hold_every_letter_is_refused(encoding, lab_services, tmp_path):
    url = lab_services[0].new_database()
    name = url.rpartition("/")[2]
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}_2 ENCODING {encoding} TEMPLATE template0")
    with pytest.raises(NedagError, match=f"{encoding}.*createdb"):
        open_database(Config(data_dir=tmp_path, database_url=f"{url}_2"))


def test_an_old_sqlite_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr("nedag_store.database._OLDEST_SQLITE", (99, 0))
    with pytest.raises(NedagError, match="SQLite"):
        open_database(Config(data_dir=tmp_path))
