"""Adjustment sets on random graphs, against gadjid's verdicts and against regression itself."""

from itertools import combinations, permutations

import gadjid
import networkx as nx
import numpy as np
import pytest

from nedag.effects.adjustment import Adjustment

NAMES = "abcdefg"
D = len(NAMES)


def random_dag(seed):
    rng = np.random.default_rng(seed)
    return np.triu(rng.random((D, D)) < 0.4, 1), rng


def adjustment(edges, hidden, x, y):
    graph = nx.empty_graph(NAMES, nx.DiGraph)
    graph.add_edges_from((NAMES[a], NAMES[b]) for a, b in np.argwhere(edges))
    graph.add_edges_from((pair, NAMES[end]) for pair in hidden for end in pair)
    return Adjustment(graph, NAMES[x], NAMES[y])


@pytest.mark.parametrize("seed", range(8))
def test_gadjid_finds_as_many_parent_sets_invalid(seed):
    """Its distance counts the pairs for which a guessed graph's parents are the wrong set."""
    truth, rng = random_dag(seed)
    order = rng.permutation(D)
    guess = random_dag(100 + seed)[0][np.ix_(order, order)]
    wrong = 0
    for x, y in permutations(range(D), 2):
        found, parents = (
            adjustment(truth, [], x, y),
            {NAMES[k] for k in np.flatnonzero(guess[:, x])},
        )
        affected = {found.outcome} & nx.descendants(found.graph, found.exposure)
        on_paths = found.mediators | affected
        forbidden = on_paths.union(*(nx.descendants(found.graph, each) for each in on_paths))
        if found.outcome in parents:
            wrong += bool(affected)
        else:
            wrong += bool(parents & forbidden) or not found.is_valid(parents)
    matrices = truth.astype(np.int8), guess.astype(np.int8)
    assert gadjid.parent_aid(*matrices, edge_direction="from row to column")[1] == wrong


@pytest.mark.parametrize("seed", range(30))
def test_the_minimal_sets_are_those_that_give_the_true_slope(seed):
    edges, rng = random_dag(seed)
    hidden = [tuple(rng.choice(D, 2, replace=False).tolist()) for _ in range(seed % 3)]
    total = np.linalg.inv(np.eye(D) - edges * rng.uniform(0.5, 1.5, (D, D)))
    noise = np.eye(D)
    for pair in hidden:
        noise[np.ix_(pair, pair)] += rng.uniform(0.5, 1)
    covariance, (x, y) = total.T @ noise @ total, (3, 6)
    found = adjustment(edges, hidden, x, y)

    def works(names):
        own = [x, *map(NAMES.index, names)]
        slope = np.linalg.solve(covariance[np.ix_(own, own)], covariance[own, y])[0]
        return np.isclose(slope, total[x, y], atol=1e-9)

    valid = [set(s) for k in range(D) for s in combinations(sorted(found.allowed), k) if works(s)]
    minimal = [sorted(s) for s in valid if not any(other < s for other in valid)]
    assert sorted(found.minimal_sets) == sorted(minimal)
    if minimal:
        assert works(found.widened(minimal[0], found.allowed))
