from itertools import combinations, permutations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nedag import NedagError
from nedag.figures import layered_positions
from nedag.look import box_size, wrapped

NAMES = ["a", "b", "c", "d", "e", "a rather long name for a variable (mg/dL)", "W" * 50]
EDGES = st.lists(st.sampled_from(list(permutations(NAMES, 2))), max_size=12)


@settings(max_examples=12, deadline=None)
@given(EDGES, st.dictionaries(st.sampled_from(NAMES), st.integers(0, 3)))
def test_tiers_stay_in_order_and_nodes_apart_whatever_the_edges(edges, tier):
    tiers = [[name for name in tier if tier[name] == index] for index in range(4)]
    where = layered_positions(NAMES, edges, tiers)
    assert list(where) == NAMES
    for one, other in permutations(tier, 2):
        assert tier[one] >= tier[other] or where[one][1] < where[other][1]
    for one, other in combinations(NAMES, 2):
        gaps = [
            abs(where[one][axis] - where[other][axis])
            - (box_size(wrapped(one))[axis] + box_size(wrapped(other))[axis]) / 2
            for axis in (0, 1)
        ]
        assert max(gaps) > 20


@settings(max_examples=12, deadline=None)
@given(EDGES.filter(lambda edges: nx.is_directed_acyclic_graph(nx.DiGraph(edges))))
def test_causes_stand_above_their_effects(edges):
    where = layered_positions(NAMES, edges)
    assert all(where[source][1] < where[target][1] for source, target in edges)


def test_edges_that_need_not_cross_do_not():
    edges = [("a", "z"), ("b", "y"), ("c", "x")]
    where = layered_positions(list("abcxyz"), edges)
    assert sorted(edges, key=lambda e: where[e[0]]) == sorted(edges, key=lambda e: where[e[1]])


def test_unconnected_variables_form_a_block_and_strangers_are_ignored():
    where = layered_positions([f"v{at}" for at in range(100)], [("v0", "zz")], [["zz"]])
    assert 5 < len({y for _, y in where.values()}) < 12
    assert layered_positions([], []) == {}


@given(st.text())
def test_wrapping_loses_no_letter(name):
    assert "".join("".join(wrapped(name)).split()) == "".join(name.split())


def test_a_graphviz_that_cannot_load_names_what_to_install(tmp_path, monkeypatch):
    (tmp_path / "pygraphviz.py").write_text("raise ImportError('libglib-2.0.so.0')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    with pytest.raises(NedagError, match="install the packages"):
        layered_positions(["a", "b"], [("a", "b")])
