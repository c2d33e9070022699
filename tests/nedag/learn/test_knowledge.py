import itertools
from dataclasses import replace

import networkx as nx
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulate import simulate
from nedag import NedagGP
from nedag.search import paper
from tests.support import studies
from tests.support.learning import chain, codes, edges, fit, gaussian_chain, notice

FRAME = simulate("gp", 5, 7, 120, seed=200).frame


@st.composite
def consistent_knowledge(draw):
    """It fits some order, which has nothing to do with the true graph."""
    order = draw(st.permutations(list(FRAME)))
    tier = dict(zip(order, sorted(draw(st.integers(0, 2)) for _ in order), strict=True))
    placed = draw(st.sets(st.sampled_from(order)))
    closed = draw(st.sets(st.integers(0, 2)))
    forwards = [
        (a, b)
        for a, b in itertools.combinations(order, 2)
        if not ({a, b} <= placed and tier[a] == tier[b] and tier[a] in closed)
    ]
    required = draw(st.sets(st.sampled_from(forwards), max_size=4)) if forwards else set()
    pairs = st.sets(st.sampled_from(list(itertools.permutations(order, 2))), max_size=6)
    return {
        "required": sorted(required),
        "forbidden": sorted(draw(pairs) - required),
        "initial": sorted(draw(pairs)),
        "tiers": [[v for v in order if v in placed and tier[v] == t] for t in range(3)],
        "no_edges_within_tiers": sorted(closed),
    }


@pytest.mark.parametrize("method", [{}, {"method": "paper", "edges": 5}], ids=["auto", "paper"])
@settings(max_examples=12)
@given(knowledge=consistent_knowledge())
def test_every_result_is_a_dag_that_obeys_the_knowledge(method, knowledge):
    graph = fit(FRAME, knowledge, **method).graph_
    tier = {name: t for t, names in enumerate(knowledge["tiers"]) for name in names}
    assert nx.is_directed_acyclic_graph(graph)
    assert set(knowledge["required"]) <= set(graph.edges)
    assert not set(knowledge["forbidden"]) & set(graph.edges)
    for a, b in itertools.permutations(tier, 2):
        assert tier[a] <= tier[b] or not nx.has_path(graph, a, b)
        closed = tier[a] == tier[b] and tier[a] in knowledge["no_edges_within_tiers"]
        assert not (closed and graph.has_edge(a, b))


def test_a_required_edge_keeps_its_fitted_strength_but_not_in_the_papers_method():
    knowledge = {"required": [["d", "c"]]}
    edge = edges(fit(chain(), knowledge))["d", "c"]
    assert (edge.origin, edge.direction) == ("required", "knowledge")
    assert edge.strength < 0.05
    published = fit(chain(), knowledge, method="paper", edges=3)
    assert set(edges(published)) == {("a", "b"), ("b", "c"), ("d", "c")}
    assert edges(published)["d", "c"].strength == pytest.approx(1)
    assert "strength_bound" in codes(published)


@pytest.mark.parametrize("guess", [("a", "b"), ("b", "a")])
def test_a_guess_settles_a_tie_but_does_not_count_as_knowing(guess):
    edge = edges(fit(gaussian_chain("ab"), {"initial": [guess]}))[guess]
    assert (edge.origin, edge.direction) == ("initial", "undetermined")


def test_an_optimiser_that_stops_early_says_so(monkeypatch):
    assert "stopped_early" not in codes(fit(chain(), method="paper", edges=2))
    monkeypatch.setattr(paper, "SCHEDULE", replace(paper.SCHEDULE, largest_rho=1.0))
    learner = fit(chain(), method="paper", edges=2)
    assert "had not removed every cycle" in notice(learner, "stopped_early").message
    assert nx.is_directed_acyclic_graph(learner.graph_)


def test_the_papers_method_keeps_the_number_asked_for_and_owns_up_to_empty_edges():
    learner = fit(chain(), method="paper", edges=6)
    assert len(edges(learner)) == 6
    empty = sum(edge.strength == 0 for edge in learner.result_.edges)
    assert f"gave {empty} of these edges" in notice(learner, "edges_without_strength").message


def test_a_guess_with_no_support_does_not_cost_the_strong_link_that_runs_the_other_way():
    """The funnel makes the table doubtful, so that the data alone do not fix the U's direction."""
    result = NedagGP().fit(pd.DataFrame(studies.mixed()), studies.MIXED_KNOWLEDGE).result_
    into_response = [edge for edge in result.edges if edge.target == "response"]
    assert [(edge.source, edge.direction) for edge in into_response] == [("dose", "undetermined")]
