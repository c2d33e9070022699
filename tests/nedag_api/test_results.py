from io import BytesIO

import networkx as nx
import pytest

from nedag.formats.exporting import RESULT_FORMATS
from tests.support.site import chain_csv, refusal

DOSE, LEVEL, EFFECT, NOISE = NAMES = ("TNFα/IL-6", "R&D?", 'a "b"', "<i>=1+1</i>")
CHAIN = [[DOSE, LEVEL], [LEVEL, EFFECT]]


@pytest.fixture(scope="module")
def project(api):
    return api.new_project(content=chain_csv(NAMES))


@pytest.fixture(scope="module")
def run(local, api, project):
    return f"/runs/{local.finished_run(api, project['dataset']['id'])['id']}"


def pairs(result):
    return sorted([edge["source"], edge["target"]] for edge in result["edges"])


def test_networkx_reads_both_downloads(api, run):
    exported = api.call("GET", f"{run}/export", params={"format": "json"})
    assert exported["edges"] == api.call("GET", f"{run}/result")["edges"]
    graphml = api.get(f"{run}/export", params={"format": "graphml"}).content
    for graph in (nx.node_link_graph(exported, edges="edges"), nx.read_graphml(BytesIO(graphml))):
        assert set(graph.edges) == set(map(tuple, CHAIN))
        assert graph.edges[DOSE, LEVEL]["strength"] > 0


def test_every_format_is_a_download(api, run):
    for format in RESULT_FORMATS:
        response = api.get(f"{run}/export", params={"format": format})
        assert response.status_code == 200, response.text
        assert response.headers["content-disposition"].startswith('attachment; filename="table-run')
        assert NOISE not in response.text or format not in ("svg", "html", "graphml")
    unknown = api.get(f"{run}/export", params={"format": "pptx"})
    assert refusal(unknown)[0] == 422
    assert "graphml" in unknown.json()["error"]["message"]


def test_a_filtered_download_says_so(api, run):
    whole, strongest = api.get(f"{run}/export"), api.get(f"{run}/export", params={"top": 1})
    assert len(strongest.json()["edges"]) == 1
    assert strongest.json()["graph"]["filter"]
    assert "-filtered.json" in strongest.headers["content-disposition"]
    assert "filtered" not in whole.headers["content-disposition"]


def test_a_download_takes_the_positions_on_screen_or_the_saved_ones(api, project, run):
    positions = {name: [300.0 * index, 7.0] for index, name in enumerate(NAMES)}
    api.call("PATCH", f"/projects/{project['id']}", json={"positions": positions})
    placed = api.call("POST", f"{run}/export", json={"format": "cyjs", "positions": positions})
    nodes = placed["elements"]["nodes"]
    assert {node["data"]["name"]: list(node["position"].values()) for node in nodes} == positions
    assert api.call("GET", f"{run}/export?format=cyjs&layout=saved") == placed
    assert api.call("GET", f"{run}/export?format=cyjs") != placed


def test_a_stored_run_answers_questions(api, run):
    curve = api.call("GET", f"{run}/curve", params={"source": LEVEL, "target": EFFECT})
    assert curve["mean"][0] < curve["mean"][len(curve["mean"]) // 2]
    assert len(api.call("GET", f"{run}/residuals", params={"variable": EFFECT})["fitted"]) == 150
    assert {each["variable"] for each in api.call("GET", f"{run}/ranges")} == set(NAMES)
    absence = api.call("GET", f"{run}/why-absent", params={"source": LEVEL, "target": DOSE})
    assert absence["reason"] == "reversed"
    effects = api.call("POST", f"{run}/what-if", json={"variable": DOSE, "value": 1.5})["effects"]
    after = {effect["variable"]: effect["after"] for effect in effects}
    assert after.keys() == {LEVEL, EFFECT}
    assert after[LEVEL] == pytest.approx(1.5**2, abs=0.3)


def test_a_question_that_does_not_fit_the_run_is_refused(api, run):
    for response in (
        api.get(f"{run}/curve", params={"source": NOISE, "target": DOSE}),
        api.get(f"{run}/residuals", params={"variable": "typo"}),
        api.get(f"{run}/why-absent", params={"source": DOSE, "target": LEVEL}),
        api.get(f"{run}/why-absent", params={"source": DOSE, "target": DOSE}),
        api.post(f"{run}/what-if", json={"variable": DOSE, "value": "high"}),
        api.post(f"{run}/what-if", json={"variable": DOSE, "value": "nan"}),
    ):
        assert refusal(response)[0] == 422


def test_runs_are_compared_with_each_other_and_with_a_file(local, api, project, run):
    knowledge = {"required": [[NOISE, EFFECT]]}
    other = local.finished_run(api, project["dataset"]["id"], knowledge=knowledge)
    compared = api.call("GET", f"{run}/compare", params={"other": other["id"]})
    assert (compared["lost"], compared["added"], compared["shd"]) == ([[NOISE, EFFECT]], [], 1)
    assert compared["notices"] == []
    fewer = local.finished_run(api, project["dataset"]["id"], reading={"use": {NOISE: False}})
    (notice,) = api.call("GET", f"{run}/compare", params={"other": fewer["id"]})["notices"]
    assert notice["columns"] == [NOISE]

    reference = f"from,to\n{LEVEL},{DOSE}\n{DOSE},other\n".encode()
    compared = api.call("POST", f"{run}/compare", files={"file": ("truth.csv", reference)})
    assert (compared["reversed"], compared["added"]) == ([[DOSE, LEVEL]], [[LEVEL, EFFECT]])
    assert [each["name"] for each in compared["unmatched"]] == ["other"]
    assert [notice["code"] for notice in compared["notices"]] == ["unmatched_names"]


def test_stability_is_added_to_a_finished_run(local, api, project):
    run = f"/runs/{local.finished_run(api, project['dataset']['id'])['id']}"
    asked = api.post(f"{run}/stability", json={"draws": 2})
    assert (asked.status_code, asked.json()["stability"]["done"]) == (202, 0)
    assert refusal(api.post(f"{run}/stability", json={})) == (409, "stability_in_progress")
    assert pairs(api.call("GET", f"{run}/result")) == sorted(CHAIN)
    local.work()
    assert [edge["presence"] for edge in api.call("GET", f"{run}/result")["edges"]] == [1, 1]
