import json
from pathlib import Path

import networkx as nx
import pytest
import torch

from nedag import NedagError, NedagGP, Result
from tests.support.learning import chain


def test_fit_gives_a_result_that_networkx_reads_and_reports_progress():
    seen, frame, threads = [], chain(), torch.get_num_threads()
    learner = NedagGP(seed=4, on_progress=seen.append)
    assert learner.fit(frame) is learner
    stored = json.loads(json.dumps(learner.result_.to_dict()))
    graph = nx.node_link_graph(stored, edges="edges")
    assert set(graph.edges) == set(learner.graph_.edges) == {("a", "b"), ("b", "c")}
    assert (list(graph), graph.graph["seed"], graph.graph["rows_used"]) == (list("abcd"), 4, 400)
    assert Result.model_validate(stored) == learner.result_
    fractions = [progress.fraction for progress in seen]
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1], set(seen[-1].edges)) == (0, 1, set(graph.edges))
    assert frame.equals(chain())
    assert torch.get_num_threads() == threads


def test_parameters_follow_scikit_learn():
    learner = NedagGP().set_params(method="paper", edges=2)
    assert NedagGP(**learner.get_params()).edges == 2
    with pytest.raises(NedagError, match='no setting "edge"'):
        learner.set_params(edge=2)


@pytest.mark.parametrize(
    ("settings", "frame", "knowledge", "message"),
    [
        ({"method": "paper"}, chain(), None, "Give that number"),
        ({"edges": 3}, chain(), None, "finds the number of edges itself"),
        ({"method": "paper", "edges": 7}, chain(), None, "from 0 to 6"),
        ({"threads": 0}, chain(), None, "from 1 up"),
        ({"noise": "pink"}, chain(), None, "flexible"),
        ({"likelihood": "exact"}, chain(2001), None, "Use the fast likelihood"),
        ({}, chain(9), None, "rows"),
        ({}, chain(), {"required": [["A", "b"]]}, 'Did you mean "a"'),
        ({}, chain().assign(d=1), {"required": [["d", "b"]]}, "left out"),
    ],
)
def test_bad_input_names_its_cause(settings, frame, knowledge, message):
    with pytest.raises(NedagError, match=message):
        NedagGP(**settings).fit(frame, knowledge)


def test_the_manuals_example_runs(capsys):
    page = (Path(__file__).parents[2] / "docs" / "library.md").read_text(encoding="utf-8")
    exec(page.split("```python")[1].split("```")[0], {})
    assert "level → response" in capsys.readouterr().out
