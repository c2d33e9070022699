import json
import pickle
import random
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.support.site import Site, chain_csv, refusal

OWN = ("id", "project_id", "dataset_id", "attempts", "stability")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """An SQLite installation's project with two data files and runs in three states."""
    with Site(tmp_path_factory.mktemp("source")) as site:
        api = site.client()
        project = api.new_project("Étude <1>")
        path = f"/projects/{project['id']}"
        site.finished_run(api, project["dataset"]["id"], settings={"stability": 2})
        reading = '{"use": {"noise": false}}'
        dataset = api.upload(
            chain_csv(seed=1), "new.csv", project_id=project["id"], reading=reading
        )
        drawing = {"knowledge": {"required": [["dose", "level"]]}, "positions": {"dose": [1, 2]}}
        api.call("PUT", f"{path}/knowledge", json={"revision": 0, **drawing})
        api.call("PATCH", path, json={"view": {"top": 3}})
        api.call("POST", f"/runs/{api.start_run(dataset['id'])['id']}/cancel")
        api.start_run(dataset["id"])
        yield api, api.call("GET", path), api.get(f"{path}/archive")


def send(client, content):
    return client.post("/projects/import", files={"file": ("p.nedag.zip", content)})


def repacked(content, changes):
    """`changes` maps a member's name to new bytes, to None, or to changes of its JSON."""
    out = BytesIO()
    with ZipFile(BytesIO(content)) as old, ZipFile(out, "w", ZIP_DEFLATED) as new:
        for name, member in ({name: old.read(name) for name in old.namelist()} | changes).items():
            if isinstance(member, dict):
                member = json.dumps(json.loads(old.read(name)) | member)
            if member is not None:
                new.writestr(name, member)
    return out.getvalue()


def without_ids(thing):
    return {key: value for key, value in thing.items() if key not in OWN}


def test_a_project_moves_whole_to_another_installation(source, lab):
    old_api, old, archive = source
    assert "leaves out 1 run" in archive.headers["nedag-notices"]
    user = lab.user()
    new = send(user, archive.content).json()
    assert (new["owner"], new["run_count"]) == (user.name, 2)
    for key in ("name", "knowledge", "positions", "view"):
        assert new[key] == old[key]

    def contents(api, project):
        dataset = f"/datasets/{project['dataset']['id']}"
        *_, cancelled, succeeded = api.call("GET", f"/runs?project_id={project['id']}")
        run = f"/runs/{succeeded['id']}"
        return [
            api.get(f"{dataset}/file").content,
            *map(without_ids, [api.call("GET", dataset), cancelled, succeeded]),
            api.call("GET", f"{run}/result"),
            api.call("POST", f"{run}/what-if", json={"variable": "dose", "value": 1}),
        ]

    assert contents(user, new) == contents(old_api, old)
    assert lab.finished_run(user, new["dataset"]["id"])["number"] == 3

    imported = f"/runs/{user.call('GET', '/runs', params={'project_id': new['id']})[-1]['id']}"
    user.call("POST", f"{imported}/stability", json={"draws": 3})
    lab.work()
    assert user.call("GET", f"{imported}/result")["graph"]["stability"]["draws"] == 3


@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ({"project.json": None}, "project.json"),
        ({"project.json": b"[" * 100_000}, "JSON"),
        ({"project.json": {"format_version": 2}}, "newer"),
        ({"project.json": {"current_dataset": 5}}, "current dataset"),
        ({"project.json": {"positions": {"dose": [float("nan"), 0]}}}, "positions"),
        ({"runs/1/result.json": {"nodes": [{"id": "dose", "r2": "NaN"}], "edges": []}}, "finite"),
        ({"datasets/1": b"a,b\n1,2\n"}, "altered"),
        ({"runs/1/result.json": {"nodes": []}}, "unknown variable"),
        ({"runs/1/model.npz": pickle.dumps({})}, "model"),
        ({"runs/1/model.npz": None}, "model.npz"),
    ],
)
def test_a_damaged_archive_imports_nothing(source, local, api, changes, word):
    before = local.rows()
    response = send(api, repacked(source[2].content, changes))
    assert refusal(response)[0] == 422
    assert word in response.json()["error"]["message"]
    assert local.rows() == before


def test_cut_or_garbled_bytes_never_crash(source, tmp_path):
    content, generator = source[2].content, random.Random(0)
    with Site(tmp_path) as site:
        api = site.client()
        for length in (0, 10, len(content) // 2, len(content) - 5):
            assert refusal(send(api, content[:length])) == (422, "invalid_archive")
        for _ in range(150):
            garbled = bytearray(content)
            # The zip file's directory is at its end.
            garbled[-generator.randrange(1, 400)] = generator.randrange(256)
            assert send(api, bytes(garbled)).status_code in (201, 413, 422)


def test_an_archive_that_unpacks_beyond_the_limit_is_refused(source, tmp_path):
    swollen = repacked(source[2].content, {"datasets/0": bytes(3_000_000)})
    assert len(swollen) < 500_000
    with Site(tmp_path, max_archive_mb=2) as site:
        assert refusal(send(site.client(), swollen)) == (413, "too_large")


def test_an_archive_that_was_unpacked_and_packed_again_opens(source, api):
    out = BytesIO()
    with ZipFile(BytesIO(source[2].content)) as old, ZipFile(out, "w") as new:
        for name in old.namelist():
            new.writestr(f"Étude/{name}", old.read(name))
    assert send(api, out.getvalue()).json()["knowledge"] == source[1]["knowledge"]
