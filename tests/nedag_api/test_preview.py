import pytest

from nedag_api import previews
from tests.support.site import Site, chain_csv, refusal


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("preview")) as site:
        yield site


@pytest.fixture(scope="module")
def client(site):
    return site.client()


def arrows(client, dataset, **body):
    answer = client.call("POST", f"/datasets/{dataset}/preview", json=body)
    assert answer["off"] is None
    return {(edge["source"], edge["target"]) for edge in answer["edges"]}


def test_it_follows_each_kind_of_knowledge_while_a_run_waits(client):
    dataset = client.upload()["id"]
    run = client.call("POST", "/runs", json={"dataset_id": dataset})
    chain = {("dose", "level"), ("level", "effect")}
    assert arrows(client, dataset) == chain
    tiered = arrows(client, dataset, knowledge={"tiers": [["effect"], ["level"]]})
    assert ("effect", "level") in tiered
    assert ("dose", "level") not in arrows(
        client, dataset, knowledge={"forbidden": [["dose", "level"]]}
    )
    assert ("noise", "dose") in arrows(client, dataset, knowledge={"required": [["noise", "dose"]]})
    assert arrows(client, dataset, knowledge={}) == chain
    assert client.call("GET", f"/runs/{run['id']}")["status"] == "queued"


def test_it_follows_the_saved_knowledge_and_reading(client):
    project = client.new_project()
    dataset, saved = project["dataset"]["id"], {"required": [["noise", "dose"]]}
    body = {"revision": 0, "knowledge": saved}
    client.call("PUT", f"/projects/{project['id']}/knowledge", json=body)
    assert ("noise", "dose") in arrows(client, dataset)
    client.call("PATCH", f"/datasets/{dataset}/reading", json={"use": {"effect": False}})
    assert arrows(client, dataset, knowledge={}) == {("dose", "level")}


@pytest.mark.parametrize("required", [[["dose", "level"], ["level", "dose"]], [["dose", "typo"]]])
def test_a_conflict_is_refused(client, required):
    body = {"knowledge": {"required": required}}
    answer = client.post(f"/datasets/{client.upload()['id']}/preview", json=body)
    assert refusal(answer) == (422, "knowledge_conflict")


@pytest.mark.parametrize(
    ("rows", "most", "why"), [(150, 3, "this table has 4 variables"), (8, 4, "at least 10 rows")]
)
def test_it_says_why_it_is_off(client, monkeypatch, rows, most, why):
    monkeypatch.setattr(previews, "MOST_VARIABLES", most)
    dataset = client.upload(chain_csv(rows=rows))["id"]
    answer = client.call("POST", f"/datasets/{dataset}/preview", json={})
    assert answer["edges"] == []
    assert why in answer["off"]
