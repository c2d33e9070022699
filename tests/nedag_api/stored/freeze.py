"""Keep what this version stores, for every later one to read. Run it when a format changes.

python -m tests.nedag_api.stored.freeze
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from tests.support.site import PUBLIC_URL, Site, chain_csv


def fill(site):
    owner, guest = site.user(), site.user()
    project = owner.new_project("Simulated chain", chain_csv(rows=80))
    path, dataset_id = f"/projects/{project['id']}", project["dataset"]["id"]
    knowledge = {"required": [["dose", "level"]], "tiers": [["dose"], ["level", "effect"]]}
    drawing = {"revision": 0, "knowledge": knowledge, "positions": {"dose": [10, 20]}}
    owner.call("PUT", f"{path}/knowledge", json=drawing)
    owner.call("PATCH", f"/datasets/{dataset_id}/reading", json={"missing": ["-999"]})
    owner.call("POST", f"{path}/shares", json={"user": guest.name})
    run = site.finished_run(owner, dataset_id, settings={"stability": 2})
    owner.start_run(dataset_id)
    question = {"variable": "dose", "value": 1}
    return owner.get(f"{path}/archive").content, {
        "guest": guest.name,
        "project": owner.call("GET", path),
        "edges": owner.call("GET", f"/runs/{run['id']}/result")["edges"],
        "what_if": owner.call("POST", f"/runs/{run['id']}/what-if", json=question),
    }


def main():
    with tempfile.TemporaryDirectory() as data_dir:
        with Site(data_dir, public_url=PUBLIC_URL) as site:
            archive, expected = fill(site)
        with closing(sqlite3.connect(Path(data_dir) / "nedag.sqlite")) as database:
            (revision,) = database.execute("SELECT version_num FROM alembic_version").fetchone()
            folder = Path(__file__).with_name(revision)
            folder.mkdir()
            database.execute("PRAGMA journal_mode = DELETE")
            database.execute("PRAGMA page_size = 1024")
            database.execute("VACUUM INTO ?", [str(folder / "nedag.sqlite")])
    (folder / "project.nedag.zip").write_bytes(archive)
    (folder / "expected.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    main()
