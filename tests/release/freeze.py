"""Keep what this release offers and stores, for every later one to be tested against.

python -m tests.release.freeze

What programs are promised goes into promised/, in place of the last release's, which it includes.
"""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import nedag
from nedag import Result
from nedag.fitted import FittedModel
from tests.release import study, surface
from tests.support.site import PUBLIC_URL, Site


def stored_files(site):
    owner, guest = site.user(), site.user()
    project = owner.new_project("Relapse study", study.table())
    path, dataset = f"/projects/{project['id']}", f"/datasets/{project['dataset']['id']}"
    owner.call("PATCH", f"{dataset}/reading", json=study.READING)
    drawing = {"revision": 0, "knowledge": study.KNOWLEDGE, "positions": {"dose": [10, 20]}}
    owner.call("PUT", f"{path}/knowledge", json=drawing)
    owner.call("POST", f"{path}/shares", json={"user": guest.name})
    for edit in study.EDITS:
        made = guest.call("POST", f"{path}/knowledge/edits", json={"edits": [edit]})["change"]
    guest.call("POST", f"{path}/knowledge/history/{made['id']}/undo")
    run = site.finished_run(owner, project["dataset"]["id"], settings={"stability": 2})
    owner.call("POST", f"/runs/{run['id']}/effect", json=study.QUESTION)
    result = owner.get(f"/runs/{run['id']}/export").content
    model = site.queue.model(run["id"])
    return {
        "table.csv": study.table(),
        "reading.json": owner.call("GET", dataset)["reading"],
        "knowledge.json": owner.get(f"{path}/knowledge/export").content,
        "result.json": result,
        "model.npz": model,
        "answers.json": study.answers(
            FittedModel.from_bytes(model), Result.model_validate_json(result)
        ),
        "project.nedag.zip": owner.get(f"{path}/archive").content,
        "project.json": {"guest": guest.name} | guest.call("GET", path),
        "history.json": {"changes": guest.call("GET", f"{path}/knowledge")["history"]},
    }


def promised_files(site):
    documented = surface.documented(Path(nedag.__file__).parents[2] / "docs")
    return {
        "documented.json": documented,
        "signatures.json": surface.signatures(**documented),
        "commands.json": surface.commands(),
        "openapi.json": site.api.openapi(),
    }


def as_json(value):
    """One line for each key."""
    lines = [f" {json.dumps(key)}: {json.dumps(each)}" for key, each in value.items()]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).write_bytes(content if type(content) is bytes else as_json(content))


def main():
    folder = Path(__file__).with_name(nedag.__version__)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as data_dir:
        with Site(data_dir, public_url=PUBLIC_URL) as site:
            write(folder, stored_files(site))
            write(folder.with_name("promised"), promised_files(site))
        with closing(sqlite3.connect(Path(data_dir) / "nedag.sqlite")) as database:
            database.execute("PRAGMA journal_mode = DELETE")
            database.execute("PRAGMA page_size = 1024")
            database.execute("VACUUM INTO ?", [str(folder / "nedag.sqlite")])


if __name__ == "__main__":
    main()
