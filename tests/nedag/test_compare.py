from nedag.compare import compare_graphs


def test_each_difference_counts_once():
    found = compare_graphs(["ab", "bc", "cd", "ab"], ["ab", "cb", "ad"])
    assert found.model_dump() == {
        "same": [("a", "b")],
        "added": [("c", "d")],
        "lost": [("a", "d")],
        "reversed": [("b", "c")],
        "shd": 3,
    }


def test_a_reference_with_both_directions_loses_one_and_reverses_none():
    found = compare_graphs(["ab"], ["ab", "ba"])
    assert (found.same, found.lost, found.reversed) == ([("a", "b")], [("b", "a")], [])
