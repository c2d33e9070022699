import gadjid
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nedag.errors import NedagError
from nedag.metrics import score


def graph(d, *edges):
    matrix = np.zeros((d, d))
    for edge in edges:
        matrix[edge] = 1
    return matrix


CHAIN = graph(5, (0, 1), (1, 2), (2, 3), (3, 4))


def random_dag(rng, d):
    order = rng.permutation(d)
    return np.triu(rng.random((d, d)) < rng.random(), 1)[order][:, order].astype(np.int8)


@given(st.integers(2, 12), st.integers(0, 10_000))
def test_shd_agrees_with_gadjid(d, seed):
    rng = np.random.default_rng(seed)
    estimate, truth = (np.ascontiguousarray(random_dag(rng, d)) for _ in range(2))
    scores = score(estimate, truth)
    assert scores.shd == gadjid.shd(truth, estimate)[1]
    assert -1 <= scores.bsf <= 1


def test_a_worked_example():
    scores = score(graph(5, (0, 1), (1, 2), (3, 2), (0, 4), (0, 2)), CHAIN)
    assert (scores.correct, scores.reversed, scores.extra, scores.missing) == (2, 1, 2, 1)
    assert (scores.shd, scores.fdr, scores.tpr, scores.fpr) == (4, 3 / 5, 2 / 4, 3 / 6)
    assert scores.bsf == pytest.approx((2.5 / 4 + 4 / 6 - 2 / 6 - 1.5 / 4) / 2)


def test_bsf_runs_from_the_complement_through_the_empty_graph_to_the_truth():
    complement = np.triu(np.ones((5, 5)), 1) - CHAIN
    assert [score(g, CHAIN).bsf for g in (complement, graph(5), CHAIN)] == [-1, 0, 1]


def test_an_empty_truth_is_matched_by_an_empty_estimate():
    scores = score(graph(3), graph(3))
    assert (scores.shd, scores.fdr, scores.fpr, scores.bsf) == (0, 0, 0, 1)


def test_negative_and_tiny_weights_are_edges():
    assert score(CHAIN * -1e-12, CHAIN).shd == 0


def test_an_undirected_edge_is_one_edge_and_counts_as_told():
    estimate = graph(5, (0, 1), (1, 0), (0, 4), (4, 0))
    assert score(estimate, CHAIN).shd == 5
    assert score(estimate, CHAIN, undirected="correct").shd == 4


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((graph(4), CHAIN), "4 variables"),
        ((np.zeros((5, 4)), CHAIN), "shape"),
        (([("a", "b")], CHAIN), "not a matrix"),
        ((np.eye(5), CHAIN), "self-loop"),
        ((np.where(CHAIN, np.nan, 0), CHAIN), "NaN"),
        ((CHAIN, CHAIN + CHAIN.T), "both directions"),
        ((CHAIN, CHAIN, "half"), "half"),
    ],
)
def test_bad_input_is_named(arguments, said):
    with pytest.raises(NedagError, match=said):
        score(*arguments)
