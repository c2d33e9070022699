import json
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import unquote

import pytest

from tests.support.site import Site, refusal


@pytest.fixture
def project(api):
    return api.new_project()


@pytest.fixture
def path(project):
    return f"/projects/{project['id']}"


def set_edge(source, target, kind):
    return {"op": "set_edge", "source": source, "target": target, "kind": kind}


def test_projects_are_listed_last_changed_first(api):
    first, second = api.new_project("First"), api.new_project("Second")
    api.start_run(first["dataset"]["id"])
    assert api.call("GET", "/projects")[0]["id"] == second["id"]
    api.call("PATCH", f"/projects/{first['id']}", json={"name": "Renamed"})
    top = api.call("GET", "/projects")[0]
    assert (top["name"], top["run_count"], top["dataset"]["name"]) == ("Renamed", 1, "table.csv")


def test_deleting_a_project_leaves_no_row_of_it(local, api):
    before = local.rows()
    project = api.new_project()
    api.start_run(project["dataset"]["id"])
    api.call("DELETE", f"/projects/{project['id']}")
    assert local.rows() == before


def test_a_name_stays_text(api, path):
    name = '<b>TNFα</b> "a/b"\r\nX-Other: 1\0'
    assert api.call("PATCH", path, json={"name": name})["name"] == '<b>TNFα</b> "a/b" X-Other: 1'
    headers = api.get(f"{path}/knowledge/export").headers
    assert "x-other" not in headers
    assert unquote(headers["content-disposition"]) == (
        'attachment; filename="_b_TNF___b_ _a_b_ X-Other_ 1 knowledge.json"; '
        "filename*=UTF-8''_b_TNFα__b_ _a_b_ X-Other_ 1 knowledge.json"
    )
    assert refusal(api.patch(path, json={"name": " \n"})) == (422, "invalid_request")


def test_the_example_opens_with_knowledge_that_fits(api):
    project = api.call("POST", "/projects", json={"example": "simulated"})
    assert "simulated" in project["name"]
    saved = api.call("GET", f"/projects/{project['id']}/knowledge")
    assert saved["knowledge"]["tiers"]
    assert saved["conflicts"] == []


def test_an_example_that_cannot_be_downloaded_makes_no_project(local, api):
    before = local.rows()
    assert refusal(api.post("/projects", json={"example": "sachs"})) == (424, "download_failed")
    assert local.rows() == before


def test_knowledge_is_saved_as_given_with_its_conflicts_and_outlasts_a_restart(local, api, path):
    knowledge = {"required": [["dose", "level"], ["level", "dose"]], "tiers": [[], ["noise"]]}
    body = {"revision": 0, "knowledge": knowledge, "positions": {"dose": [1.5, 2]}}
    saved = api.call("PUT", f"{path}/knowledge", json=body)
    assert [conflict["code"] for conflict in saved["conflicts"]] == ["required_cycle"]
    assert saved["revision"] == 1
    assert saved["knowledge"].items() >= knowledge.items()
    with Site(**local.config.model_dump()) as restarted:
        assert restarted.client().call("GET", f"{path}/knowledge") == saved


def test_of_two_tabs_that_save_at_once_one_is_told_the_present_state(api, path):
    def save(target):
        body = {"revision": 0, "knowledge": {"required": [["dose", target]]}}
        return api.put(f"{path}/knowledge", json=body)

    with ThreadPoolExecutor(2) as pool:
        won, lost = sorted(pool.map(save, ["level", "noise"]), key=lambda got: got.status_code)
    assert refusal(lost) == (409, "stale_revision")
    assert lost.json()["error"]["details"]["knowledge"] == won.json()["knowledge"]


def test_twenty_simultaneous_edits_and_moves_lose_none(api, path):
    def change(number):
        edits = [set_edge("dose", f"v{number}", "initial")]
        api.call("POST", f"{path}/knowledge/edits", json={"edits": edits})
        api.call("PATCH", path, json={"positions": {f"v{number}": [number, 0]}})

    with ThreadPoolExecutor(10) as pool:
        list(pool.map(change, range(20)))
    project = api.call("GET", path)
    assert project["revision"] == len(project["knowledge"]["initial"]) == 20
    assert project["positions"] == {f"v{number}": [number, 0] for number in range(20)}


def test_edits_retype_reverse_and_remove(api, path):
    def edit(*edits):
        knowledge = api.call("POST", f"{path}/knowledge/edits", json={"edits": edits})["knowledge"]
        return [knowledge[kind] for kind in ("required", "initial", "forbidden")]

    there, back = ["dose", "level"], ["level", "dose"]
    assert edit(set_edge(*there, "initial"), set_edge(*there, "required")) == [[there], [], []]
    assert edit(set_edge(*back, "required")) == [[back], [], []]
    assert edit(set_edge(*there, "forbidden")) == [[back], [], [there]]
    guesses = {"op": "set_initial", "edges": [there, back, ["level", "effect"]]}
    assert edit(guesses) == [[back], [["level", "effect"]], [there]]
    assert edit(set_edge(*there, None), set_edge(*back, None)) == [[], [["level", "effect"]], []]


def test_view_and_positions_change_key_by_key(api, path):
    api.call("PATCH", path, json={"view": {"a": 1, "b": [2]}, "positions": {"dose": [1, 2]}})
    project = api.call("PATCH", path, json={"view": {"a": None}, "positions": {"level": [3, 4]}})
    assert project["view"] == {"b": [2]}
    assert project["positions"] == {"dose": [1, 2], "level": [3, 4]}
    assert refusal(api.patch(path, json={"view": {"a": "x" * 3_000_000}})) == (413, "too_large")
    assert refusal(api.patch(path, json={"positions": {"dose": ["inf", 0]}}))[0] == 422


@pytest.mark.parametrize("format", ["json", "tetrad"])
def test_exported_knowledge_imports_again(api, project, path, format):
    knowledge = {"required": [["dose", "level"]], "tiers": [["dose"], ["level", "effect"]]}
    api.call("PUT", f"{path}/knowledge", json={"revision": 0, "knowledge": knowledge})
    exported = api.get(f"{path}/knowledge/export", params={"format": format}).content
    imported = api.call(
        "POST",
        f"/datasets/{project['dataset']['id']}/knowledge/import",
        files={"file": ("knowledge.txt", exported)},
    )
    assert imported["knowledge"].items() >= knowledge.items()


@pytest.mark.parametrize(("keep", "kept"), [("false", []), ("true", [["level", "efect"]])])
def test_a_pasted_list_names_what_does_not_match(api, project, keep, kept):
    imported = api.call(
        "POST",
        f"/datasets/{project['dataset']['id']}/knowledge/import",
        files={"file": ("pasted.txt", b"from,to\ndose,level\nlevel,efect\n")},
        data={"edges_as": "forbidden", "keep_unmatched": keep},
    )
    assert imported["knowledge"]["forbidden"] == [["dose", "level"], *kept]
    (unmatched,) = imported["unmatched"]
    assert (unmatched["name"], unmatched["suggestions"][0]) == ("efect", "effect")


def test_an_export_tells_of_renamed_variables(api):
    project = api.new_project(content=b"blood pressure,b\n1,2\n2,1\n4,7\n")
    path = f"/projects/{project['id']}/knowledge"
    api.call("POST", f"{path}/edits", json={"edits": [set_edge("blood pressure", "b", "required")]})
    response = api.get(f"{path}/export", params={"format": "tetrad"})
    assert "blood pressure" in json.loads(unquote(response.headers["nedag-notices"]))[0]


def test_the_layout_respects_tiers(api):
    graph = {"names": ["a", "b", "c"], "edges": [["a", "b"]], "tiers": [["c"], ["a"]]}
    positions = api.call("POST", "/layout", json=graph)["positions"]
    assert positions["c"][1] < positions["a"][1] < positions["b"][1]
