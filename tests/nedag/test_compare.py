import pytest

from nedag.compare import compare_graphs
from nedag.formats import compare_with_graph_file
from tests.support.results import made_up_result


def test_each_difference_counts_once():
    found = compare_graphs(["ab", "bc", "cd", "ab"], ["ab", "cb", "ad"])
    assert found.model_dump() == {
        "same": [("a", "b")],
        "added": [("c", "d")],
        "lost": [("a", "d")],
        "reversed": [("b", "c")],
        "shd": 3,
        "undirected": [],
    }


def test_a_reference_with_both_directions_loses_one_and_reverses_none():
    found = compare_graphs(["ab"], ["ab", "ba"])
    assert (found.same, found.lost, found.reversed) == ([("a", "b")], [("b", "a")], [])


def test_an_undirected_link_matches_an_edge_either_way():
    found = compare_graphs(["ab", "cb"], ["ab"], undirected=["bc", "cb", "cd", "ba"])
    assert (found.same, found.lost, found.shd) == ([("a", "b"), ("c", "b")], [("c", "d")], 1)
    assert found.undirected == [("c", "b"), ("c", "d")]


@pytest.mark.parametrize(
    ("reference", "shd", "codes"),
    [
        ("Graph Edges:\n1. b --- a\n2. c o-o b", 0, ["undirected_reference"]),
        ("from,to\na,b\nb,a\nb,c", 0, ["undirected_reference"]),
        ("dag { a -> b <-> c }", 1, ["hidden_reference"]),
        ("a -> b\nb -> C", 1, ["unmatched_names"]),
        ("Tier 1: a\nTier 2: b, c", 2, ["empty_reference"]),
        ("x -> y", 2, ["empty_reference", "unmatched_names"]),
    ],
)
def test_a_file_is_compared_for_what_it_means(reference, shd, codes):
    result = made_up_result(["a", "b", "c"], ["ab", "bc"])
    found = compare_with_graph_file(result, reference.encode(), "reference.txt")
    assert (found.shd, [notice.code for notice in found.notices]) == (shd, codes)
