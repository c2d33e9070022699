import pytest
from sqlalchemy import event

from tests.support.site import chain_csv, refusal


@pytest.fixture(scope="module")
def dataset_id(api):
    return api.upload()["id"]


@pytest.mark.parametrize(
    ("knowledge", "named"),
    [
        (
            {"required": [["dose", "level"], ["level", "effect"], ["effect", "dose"]]},
            ["dose", "level", "effect"],
        ),
        ({"required": [["level", "dose"]], "tiers": [["dose"], ["level"]]}, ["level", "dose"]),
        ({"required": [["dose", "level"]], "forbidden": [["dose", "level"]]}, ["dose", "level"]),
        ({"tiers": [["noise"], ["noise"]]}, ["noise"]),
        ({"initial": [["dose", "efect"]]}, ["efect", "effect"]),
    ],
)
def test_a_conflict_is_named_and_nothing_is_queued(local, api, dataset_id, knowledge, named):
    before = local.rows()
    response = api.post("/runs", json={"dataset_id": dataset_id, "knowledge": knowledge})
    assert refusal(response) == (422, "knowledge_conflict")
    error = response.json()["error"]
    assert all(name in error["message"] for name in named)
    assert local.rows() == before
    for body in (knowledge, {"knowledge": knowledge}):
        checked = api.call("POST", f"/datasets/{dataset_id}/knowledge/check", json=body)
        assert checked["conflicts"] == error["details"]["conflicts"]


@pytest.mark.parametrize(
    ("body", "word"),
    [
        ({"settings": {"method": "paper"}}, "number"),
        ({"settings": {"method": "paper", "edges": 99}}, "99"),
        ({"settings": {"log": ["dose"]}}, "dose"),
        ({"settings": {"log": ["lvel"]}}, "lvel"),
        ({"settings": {"sed": 1}}, "sed"),
        ({"knowledge": {"requird": []}}, "requird"),
        ({"reading": {"columns": ["dose"]}}, "variable"),
        ({"reading": {"last_row": 4}}, "rows"),
        ({"reading": {"use": {"noise": False}}, "knowledge": {"tiers": [["noise"]]}}, "left out"),
    ],
)
def test_what_cannot_be_learned_is_not_queued(local, api, dataset_id, body, word):
    before = local.rows()
    response = api.post("/runs", json={"dataset_id": dataset_id, **body})
    assert refusal(response)[0] == 422
    assert word in response.json()["error"]["message"]
    assert local.rows() == before


def test_a_run_waits_in_line_and_can_be_cancelled(api, dataset_id):
    response = api.post("/runs", json={"dataset_id": dataset_id, "knowledge": {}, "settings": {}})
    assert response.status_code == 202
    first, second = response.json(), api.start_run(dataset_id)
    assert second["progress"]["queue_place"] == first["progress"]["queue_place"] + 1
    assert refusal(api.get(f"/runs/{first['id']}/export")) == (409, "run_not_finished")
    assert api.call("POST", f"/runs/{first['id']}/cancel")["status"] == "cancelled"
    api.call("DELETE", f"/runs/{second['id']}")
    assert refusal(api.get(f"/runs/{second['id']}")) == (404, "not_found")


def test_a_run_keeps_its_own_copy_of_the_projects_knowledge_and_reading(local, api):
    project = api.new_project(content=chain_csv())
    path, dataset_id = f"/projects/{project['id']}/knowledge", project["dataset"]["id"]
    api.call("PUT", path, json={"revision": 0, "knowledge": {"required": [["dose", "level"]]}})
    api.call("PATCH", f"/datasets/{dataset_id}/reading", json={"use": {"noise": False}})
    saved, given = api.start_run(dataset_id), api.start_run(dataset_id, knowledge={}, reading={})
    api.call("PUT", path, json={"revision": 1, "knowledge": {}})
    api.call("PUT", f"/datasets/{dataset_id}/reading", json={})

    assert local.queue.inputs(saved["id"]).knowledge.required == [("dose", "level")]
    assert local.queue.inputs(saved["id"]).reading["use"] == {"noise": False}
    assert local.queue.inputs(given["id"]).knowledge.required == []
    assert "use" not in local.queue.inputs(given["id"]).reading
    history = api.call("GET", "/runs", params={"project_id": project["id"]})
    assert [(run["id"], run["number"]) for run in history] == [(given["id"], 2), (saved["id"], 1)]


def test_polling_reads_no_file_result_or_model(local, api):
    project = api.new_project()
    run, statements = api.start_run(project["dataset"]["id"]), []

    def note(_connection, _cursor, statement, *_):
        statements.append(statement)

    event.listen(local.database.engine, "before_cursor_execute", note)
    for path in (f"/runs/{run['id']}", f"/runs?project_id={project['id']}", "/projects"):
        api.call("GET", path)
    event.remove(local.database.engine, "before_cursor_execute", note)
    asked = " ".join(statements)
    assert "runs.status" in asked
    for heavy in ("dataset_parts", "runs.result", "runs.model", "jobs.output", "IMMEDIATE"):
        assert heavy not in asked
