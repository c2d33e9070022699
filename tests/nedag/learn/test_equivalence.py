import itertools

import networkx as nx
from hypothesis import given
from hypothesis import strategies as st

from nedag.search.equivalence import Pattern, colliders

PAIRS = list(itertools.combinations(range(5), 2))


def v_structures(edges):
    return set(nx.dag.v_structures(nx.DiGraph(sorted((a, b) for a, b in edges))))


def unordered(structures):
    return {(frozenset((a, c)), b) for a, b, c in structures}


@given(edges=st.lists(st.sampled_from(PAIRS), min_size=1, unique=True), known=st.integers(0, 2))
def test_a_line_is_an_edge_that_some_equivalent_graph_reverses(edges, known):
    orders = itertools.permutations(range(5))
    graphs = {frozenset(e if o[e[0]] < o[e[1]] else e[::-1] for e in edges) for o in orders}
    same = unordered(v_structures(edges))
    equivalent = [g for g in graphs if unordered(v_structures(g)) == same and g >= {*edges[:known]}]
    fixed = [*colliders(edges), *edges[:known]]
    lines = set(Pattern(edges, fixed).lines)
    assert lines == {edge for edge in edges if any(edge not in graph for graph in equivalent)}
    for a, b in lines:
        assert Pattern(edges, [*fixed, (b, a)]).extension() in equivalent
