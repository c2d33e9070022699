"""What users stored with a release opens whole, and gives the same answers."""

import json
import shutil

import pytest

from nedag import Reading, Result, read_table
from nedag.fitted import FittedModel
from nedag.formats import export_result, import_knowledge
from nedag.formats.exporting import RESULT_FORMATS
from tests.release import study
from tests.support.site import PASSWORD, PUBLIC_URL, Site


def assert_holds(now, then, place=""):
    """`now` has all that `then` had. It may have more keys."""
    if isinstance(then, dict):
        for key in then:
            assert key in now, f"{place}/{key}"
            assert_holds(now[key], then[key], f"{place}/{key}")
    elif isinstance(then, list):
        assert len(now) == len(then), place
        for index, pair in enumerate(zip(now, then, strict=True)):
            assert_holds(*pair, f"{place}/{index}")
    else:
        assert now == (pytest.approx(then, abs=1e-6) if type(then) is float else then), place


@pytest.fixture(scope="module")
def result(frozen):
    return Result.model_validate(frozen("result"))


@pytest.fixture(scope="module")
def model(release):
    return FittedModel.from_bytes((release / "model.npz").read_bytes())


def test_the_study_has_every_kind_of_equation(result):
    nodes = {node.id: node for node in result.nodes}
    assert nodes["growth"].parents_interact
    assert (nodes["relapse"].kind, nodes["titre"].transform) == ("binary", "log")
    pairs = {(edge.source, edge.target) for edge in result.edges}
    assert pairs >= {("tissue", "marker"), ("marker", "relapse"), ("dose", "titre")}


def test_a_fitted_model_gives_the_same_answers_even_once_stored_again(model, result, frozen):
    then = {
        question: {key: answer[key] for key in study.FINDINGS & set(answer)}
        for question, answer in frozen("answers").items()
    }
    for each in (model, FittedModel.from_bytes(model.to_bytes())):
        assert_holds(study.answers(each, result), then)


def test_a_result_opens_whole_and_goes_into_every_format(result, model, frozen):
    assert_holds(result.to_dict(), frozen("result"))
    for format in RESULT_FORMATS:
        assert export_result(result, format, model=model).content


def test_a_reading_and_a_knowledge_file_mean_what_they_meant(release, result, frozen):
    dataset = read_table(release / "table.csv", Reading.parse(frozen("reading"))).dataset()
    assert len(dataset.values) == result.graph.rows_used
    assert [(each.name, each.kind, each.transform) for each in dataset.drawn] == [
        (node.id, node.kind, node.transform) for node in result.nodes
    ]
    content = (release / "knowledge.json").read_bytes()
    imported = import_knowledge(content, "knowledge.json", dataset.names)
    assert_holds(imported.knowledge.model_dump(mode="json"), json.loads(content))


def assert_project_is_whole(api, project_id, release, frozen):
    project, then = api.call("GET", f"/projects/{project_id}"), frozen("project")
    assert_holds(project, {key: then[key] for key in ("name", "knowledge", "positions")})
    dataset = f"/datasets/{project['dataset']['id']}"
    assert api.get(f"{dataset}/file").content == (release / "table.csv").read_bytes()
    assert_holds(api.call("GET", dataset)["reading"], frozen("reading"))
    (run,) = api.call("GET", "/runs", params={"project_id": project_id})
    assert_holds(api.call("GET", f"/runs/{run['id']}/result"), frozen("result"))
    asked = frozen("result")["graph"].get("effects", [])
    kept = api.call("GET", f"/runs/{run['id']}/effects")
    assert_holds(kept, [{key: each[key] for key in ("id", "estimate", "low")} for each in asked])
    pair = {"source": "tissue", "target": "marker"}
    curve = api.call("GET", f"/runs/{run['id']}/curve", params=pair)
    assert_holds(curve["mean"], frozen("answers")["curve tissue marker"]["mean"])


def test_a_database_opens_whole(release, frozen, tmp_path):
    shutil.copy(release / "nedag.sqlite", tmp_path)
    with Site(tmp_path, public_url=PUBLIC_URL) as site:
        guest, then = site.client(), frozen("project")
        guest.call("POST", "/session", json={"name": then["guest"], "password": PASSWORD})
        assert_project_is_whole(guest, then["id"], release, frozen)
        (run,) = guest.call("GET", "/runs", params={"project_id": then["id"]})
        assert site.queue.inputs(run["id"]).reading["as_is"] == {"all": True}
        if (release / "history.json").exists():
            assert_history_goes_on(guest, then, frozen("history")["changes"])


def assert_history_goes_on(guest, project, changes):
    """The guest's last change was taken back, and the one before forbade an edge."""
    path = f"/projects/{project['id']}/knowledge"
    assert_holds(guest.call("GET", path)["history"], changes)
    redone = guest.call("POST", f"{path}/history/{changes[0]['id']}/redo")["knowledge"]
    assert sorted(redone["required"]) == [["growth", "relapse"], ["tissue", "marker"]]
    undone = guest.call("POST", f"{path}/history/{changes[1]['id']}/undo")["knowledge"]
    assert (redone["forbidden"], undone["forbidden"]) == ([["age", "titre"]], [])
    assert undone["tiers"] == project["knowledge"]["tiers"]


def test_an_archive_imports_whole(release, frozen, tmp_path):
    with Site(tmp_path) as site:
        api, archive = site.client(), (release / "project.nedag.zip").read_bytes()
        project = api.call("POST", "/projects/import", files={"file": ("project.zip", archive)})
        assert_project_is_whole(api, project["id"], release, frozen)
