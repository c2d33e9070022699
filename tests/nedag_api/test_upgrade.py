"""A database of schema 0002 with a waiting run goes on, on either backend. See also release/."""

import json
import shutil
from pathlib import Path

import pytest
from alembic import command
from alembic.config import Config as AlembicConfig
from sqlalchemy import MetaData, create_engine

from nedag_store.config import Config
from nedag_store.database import MIGRATIONS
from tests.support.site import PASSWORD, PUBLIC_URL, Site

VERSIONS = sorted(file.parent for file in Path(__file__).parent.glob("stored/*/nedag.sqlite"))
each_version = pytest.mark.parametrize("stored", VERSIONS, ids=lambda folder: folder.name)


def copy_to_postgres(file, revision, url):
    """Build the tables as that version had them, and put its rows in."""
    old, new = create_engine(f"sqlite:///{file}"), create_engine(url)
    with old.connect() as source, new.begin() as target:
        alembic = AlembicConfig(attributes={"connection": target})
        alembic.set_main_option("script_location", str(MIGRATIONS))
        command.upgrade(alembic, revision)
        tables = MetaData()
        tables.reflect(target, only=lambda name, _: name != "alembic_version")
        for table in tables.sorted_tables:
            for row in source.execute(table.select()).mappings():
                given = {name: value for name, value in row.items() if value is not None}
                target.execute(table.insert().values(given))
    old.dispose()
    new.dispose()


def assert_it_answers_as_it_did(client, project, expected):
    assert project["knowledge"].items() >= expected["project"]["knowledge"].items()
    for key in ("name", "positions"):
        assert project[key] == expected["project"][key]
    dataset = client.call("GET", f"/datasets/{project['dataset']['id']}")
    assert (dataset["rows"], dataset["reading"]["missing"]) == (80, ["-999"])

    run = f"/runs/{client.call('GET', '/runs', params={'project_id': project['id']})[-1]['id']}"
    edges = client.call("GET", f"{run}/result")["edges"]
    assert all(
        new.items() >= old.items() for new, old in zip(edges, expected["edges"], strict=True)
    )
    effects = client.call("POST", f"{run}/what-if", json={"variable": "dose", "value": 1})[
        "effects"
    ]
    then = {effect["variable"]: effect["after"] for effect in expected["what_if"]["effects"]}
    assert {each["variable"]: each["after"] for each in effects} == pytest.approx(then, abs=0.05)
    assert "<svg" in client.get(f"{run}/export", params={"format": "html"}).text


@each_version
def test_a_stored_database_opens_and_its_waiting_run_finishes(backend, tmp_path, stored):
    expected = json.loads((stored / "expected.json").read_text())
    file, settings = shutil.copy(stored / "nedag.sqlite", tmp_path), backend()
    if settings:
        copy_to_postgres(file, stored.name, Config(**settings).database)
    with Site(tmp_path, public_url=PUBLIC_URL, **settings) as site:
        guest = site.client()
        guest.call("POST", "/session", json={"name": expected["guest"], "password": PASSWORD})
        project = guest.call("GET", f"/projects/{expected['project']['id']}")
        assert_it_answers_as_it_did(guest, project, expected)
        site.work()
        runs = guest.call("GET", "/runs", params={"project_id": project["id"]})
        assert [run["status"] for run in runs] == ["succeeded", "succeeded"]


@each_version
def test_a_stored_archive_imports(tmp_path, stored):
    with Site(tmp_path) as site:
        api, archive = site.client(), (stored / "project.nedag.zip").read_bytes()
        project = api.call("POST", "/projects/import", files={"file": ("project.zip", archive)})
        assert_it_answers_as_it_did(
            api, project, json.loads((stored / "expected.json").read_text())
        )
