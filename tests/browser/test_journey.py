"""From a file on the user's disk to a downloaded graph that obeys what they drew."""

import io
import json
from importlib.resources import files

import networkx as nx
import pytest

from tests.support.browser import KnowledgeCanvas
from tests.support.result_page import ResultPage


def test_the_bundled_example(page):
    required, guess = [("BMI", "Glucose"), ("Smoker", "eGFR")], ("Blood pressure", "eGFR")
    tiers = [["Age"], ["Exercise", "Smoker"], ["BMI", "CRP"]]
    page.goto("/")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(files("nedag.examples") / "simulated.csv")
    page.get_by_role("navigation", name="Steps").get_by_role("link", name="Knowledge").click()

    canvas = KnowledgeCanvas(page)
    for pair in required:
        canvas.draw(*pair, "Required")
    canvas.draw(*guess, "Initial guess")
    canvas.add_tiers(len(tiers))
    for index, names in enumerate(tiers):
        for name in names:
            canvas.put_in_tier(name, index)

    results = ResultPage(page)
    results.press("Run")  # at once, while the last drag may still be on its way to the server
    results.wait(1)
    from_json = nx.node_link_graph(json.loads(results.download("Full result")[1]), edges="edges")
    from_graphml = nx.read_graphml(io.BytesIO(results.download("GraphML")[1]))

    knowledge = from_json.graph["knowledge"]
    assert sorted(map(tuple, knowledge["required"])) == sorted(required)
    assert knowledge["initial"] == [list(guess)]
    assert list(map(sorted, knowledge["tiers"])) == list(map(sorted, tiers))
    assert from_json.graph["settings"]["likelihood"] == "fast"

    tier = {name: index for index, names in enumerate(tiers) for name in names}
    for graph in (from_json, from_graphml):
        assert nx.is_directed_acyclic_graph(graph)
        assert sorted(graph.edges) == results.edges()
        assert set(required) < set(graph.edges)
        assert [graph.edges[pair]["origin"] for pair in required] == ["required"] * 2
        assert [(a, b) for a, b in graph.edges if {a, b} <= set(tier) and tier[a] > tier[b]] == []
    strengths = [nx.get_edge_attributes(graph, "strength") for graph in (from_json, from_graphml)]
    assert strengths[0] == pytest.approx(strengths[1])
