"""Every route in the OpenAPI schema, as the wrong user and as nobody."""

import pytest

from tests.support.site import PASSWORD, chain_csv, refusal

OPEN = {"health", "get_session", "log_in", "log_out"}
# These name nothing that belongs to anyone.
ANYONES = {
    *("examples", "layout", "change_password", "list_tokens", "create_token"),
    *("list_projects", "create_project", "import_project"),
}
QUESTION = {"exposure": "dose", "outcome": "level"}


def requests(ids):
    """What each route needs beyond its path, for the owner to succeed."""
    edges = {"files": {"file": ("edges.csv", b"from,to\ndose,level\n")}}
    return {
        "upload_dataset": {
            "files": {"file": ("t.csv", chain_csv())},
            "data": {"project_id": ids["project_id"]},
        },
        "change_project": {"json": {"name": "Taken"}},
        "share_project": {"json": {"user": ids["user_name"]}},
        "replace_reading": {"json": {"complete_rows": True}},
        "patch_reading": {"json": {"complete_rows": False}},
        "import_targets": {"files": {"file": ("t.json", b'{"drug": ["dose"]}')}},
        "replace_knowledge": {"json": {"revision": 1, "knowledge": {}}},
        "preview_graph": {"json": {}},
        "edit_knowledge": {"json": {"edits": []}},
        "check_dataset_knowledge": {"json": {}},
        "check_drawn_diagram": {"json": {"knowledge": {"initial": [["dose", "level"]]}}},
        "read_knowledge": edges,
        "start_run": {"json": {"dataset_id": ids["dataset_id"]}},
        "list_runs": {"params": {"project_id": ids["project_id"]}},
        "measure_stability": {"json": {"draws": 2}},
        "get_curve": {"params": {"source": "dose", "target": "level"}},
        "get_residuals": {"params": {"variable": "level"}},
        "what_if": {"json": {"variable": "dose", "value": 1}},
        "ask_in_project": {"json": QUESTION},
        "ask_about_effect": {"json": QUESTION},
        "ask_of_dataset": {"json": QUESTION},
        "compare_two_groups": {"json": {"group": "diet"}},
        "why_absent": {"params": {"source": "dose", "target": "noise"}},
        "compare_with_run": {"params": {"other": ids["run_id"]}},
        "compare_with_file": edges,
        "export_run_as_placed": {"json": {}},
    }


@pytest.fixture(scope="module")
def owner(lab):
    return lab.user()


@pytest.fixture(scope="module")
def ids(lab, owner):
    project, lines = owner.new_project(), chain_csv().splitlines()
    grouped = b"\n".join(
        map(b",".join, zip(lines, [b"diet", *[b"fat", b"lean"] * 75], strict=True))
    )
    project["dataset"] = owner.upload(grouped, project_id=project["id"])
    edits = {"edits": [{"op": "add_tier"}]}
    edited = owner.call("POST", f"/projects/{project['id']}/knowledge/edits", json=edits)
    run_id = lab.finished_run(owner, project["dataset"]["id"])["id"]
    return {
        "effect_id": owner.call("POST", f"/runs/{run_id}/effect", json=QUESTION)["id"],
        "change_id": edited["change"]["id"],
        "project_id": project["id"],
        "dataset_id": project["dataset"]["id"],
        "run_id": run_id,
        "token_id": owner.call("POST", "/tokens", json={"name": "spare"})["id"],
        "user_name": lab.user().name,
    }


def walk(site, client, ids, skip):
    """Deletions come last, and what holds other things goes after them."""
    operations = [
        (method, path, operation["operationId"])
        for path, methods in site.api.openapi()["paths"].items()
        for method, operation in methods.items()
    ]
    assert len(operations) > 40
    deletions = [each for each in reversed(operations) if each[0] == "delete"]
    return {
        name: client.request(method, path.format(**ids), **requests(ids).get(name, {}))
        for method, path, name in [each for each in operations if each[0] != "delete"] + deletions
        if name not in skip
    }


@pytest.mark.parametrize(
    "headers", [{}, {"Authorization": "Bearer x"}, {"Cookie": "nedag_session="}]
)
def test_nobody_gets_401_everywhere(lab, ids, headers):
    before = lab.rows()
    for name, response in walk(lab, lab.client(headers=headers), ids, OPEN).items():
        assert refusal(response) == (401, "login_required"), name
    assert lab.rows() == before


def test_the_wrong_user_gets_what_a_missing_thing_gets(lab, ids):
    wrong = lab.user()
    before = lab.rows()
    absent = walk(lab, wrong, dict.fromkeys(ids, "0" * 32), OPEN | ANYONES)
    for name, response in walk(lab, wrong, ids, OPEN | ANYONES).items():
        assert refusal(response) == (404, "not_found"), name
        assert response.json() == absent[name].json(), name
    assert lab.rows() == before
    assert wrong.call("GET", "/projects") == []
    assert ids["token_id"] not in wrong.get("/tokens").text


def test_own_work_is_no_way_to_anothers(lab, owner, ids):
    wrong, loose = lab.user(), owner.upload()
    own = lab.finished_run(wrong, wrong.upload()["id"])
    for response in (
        wrong.get(f"/runs/{own['id']}/compare", params={"other": ids["run_id"]}),
        wrong.get(f"/datasets/{loose['id']}"),
        owner.get(f"/runs/{own['id']}"),
        wrong.get("/runs/%00"),
    ):
        assert refusal(response) == (404, "not_found")
    login = {"name": owner.name, "password": f"{PASSWORD}?"}
    assert refusal(wrong.post("/session", json=login)) == (401, "wrong_login")


def test_the_owner_succeeds_with_the_same_requests(lab, owner, ids):
    for name, response in walk(lab, owner, ids, OPEN | ANYONES).items():
        assert response.is_success, f"{name}: {response.text}"
