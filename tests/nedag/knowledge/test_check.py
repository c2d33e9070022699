from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nedag.dataset import Dataset, Variable
from nedag.effects.roles import roles_of
from nedag.errors import NedagError
from nedag.knowledge import check_knowledge, ensure_consistent, parse_knowledge

VARIABLES = [
    *(Variable(name) for name in ("PKC", "Raf", "Mek", "Erk", "IL-6")),
    Variable("tissue", "categorical", ("gut", "liver", "lung")),
]


def check(left_out=None, **knowledge):
    return check_knowledge(parse_knowledge(knowledge), VARIABLES, left_out)


@pytest.mark.parametrize(
    ("knowledge", "code", "variables"),
    [
        (
            {"required": [["PKC", "Raf"], ["Raf", "Mek"], ["Mek", "Erk"], ["Erk", "Raf"]]},
            "required_cycle",
            ["Raf", "Mek", "Erk"],
        ),
        (
            {"required": [["Mek", "Raf"]], "tiers": [["Raf"], ["Mek"]]},
            "required_against_tiers",
            ["Mek", "Raf"],
        ),
        (
            {"required": [["Raf", "Mek"]], "forbidden": [["Raf", "Mek"]]},
            "required_and_forbidden",
            ["Raf", "Mek"],
        ),
        (
            {"required": [["Raf", "Mek"]], "tiers": [["Mek"]], "no_edges_into_tiers": [0]},
            "required_against_tiers",
            ["Raf", "Mek"],
        ),
        (
            {"required": [["Raf", "Mek"]], "tiers": [["Raf", "Mek"]], "no_edges_within_tiers": [0]},
            "required_in_closed_tier",
            ["Raf", "Mek"],
        ),
        (
            {
                "required": [["Erk", "Mek"], ["Mek", "Raf"], ["Raf", "PKC"]],
                "tiers": [["PKC"], ["Erk"]],
            },
            "required_path_against_tiers",
            ["Erk", "Mek", "Raf", "PKC"],
        ),
        ({"tiers": [["Raf"], ["Mek", "Raf"]]}, "two_tiers", ["Raf"]),
        ({"required": [["Raf", "Raf"]]}, "self_loop", ["Raf"]),
        ({"initial": [["Raf", "Raf"]]}, "self_loop", ["Raf"]),
        ({"hidden": [["Raf", "Raf"]]}, "self_loop", ["Raf"]),
        ({"hidden": [["Raf", "Mekk"]]}, "unknown_name", ["Mekk"]),
        (
            {"confidence": [["Raf", "Mek", 0.6], ["Raf", "Mek", 0.9]]},
            "two_confidences",
            ["Raf", "Mek"],
        ),
        ({"forbidden": [["Raf", "Mekk"]]}, "unknown_name", ["Mekk"]),
        ({"tiers": [["Raf"]], "no_edges_within_tiers": [1]}, "unknown_tier", []),
        ({"tiers": [["Raf"]], "no_edges_within_tiers": [-1]}, "unknown_tier", []),
    ],
)
def test_a_conflict_names_its_variables(knowledge, code, variables):
    [conflict] = check(**knowledge).conflicts
    assert (conflict.code, conflict.variables) == (code, variables)
    assert all(name in conflict.message for name in variables)


@pytest.mark.parametrize(("typed", "meant"), [("il_6", "IL-6"), ("RAF", "Raf"), ("Mek1", "Mek")])
def test_an_unknown_name_comes_with_the_nearest_real_one(typed, meant):
    [conflict] = check(tiers=[[typed]]).conflicts
    assert conflict.suggestions[0] == meant
    assert f'Did you mean "{meant}"' in conflict.message


def test_a_column_that_was_left_out_is_not_called_unknown():
    [conflict] = check({"donor": "It is an identifier."}, tiers=[["donor"]]).conflicts
    assert conflict.code == "column_left_out"
    assert "left out of the analysis (It is an identifier)" in conflict.message


def test_a_guess_may_hold_a_cycle_and_a_banned_guess_is_a_notice():
    found = check(initial=[["Raf", "Mek"], ["Mek", "Raf"]], tiers=[["Raf"], ["Mek"]])
    assert found.conflicts == []
    assert [notice.columns for notice in found.notices] == [["Mek", "Raf"]]


def test_a_guess_has_its_confidence_or_the_usual_one():
    knowledge = {
        "initial": [["Raf", "Mek"], ["Mek", "Erk"], ["PKC", "Raf"]],
        "confidence": [["Raf", "Mek", 0.6], ["PKC", "Raf", 1], ["Erk", "Mek", 0.9]],
    }
    assert list(parse_knowledge(knowledge).guesses().values()) == [0.6, 0.8, 0.999]
    assert [notice.columns for notice in check(**knowledge).notices] == [["Erk", "Mek"]]
    with pytest.raises(NedagError, match="confidence"):
        parse_knowledge({"confidence": [["Raf", "Mek", 80]]})


def test_an_undirected_guess_counts_both_ways():
    knowledge = parse_knowledge({"undirected": [["a", "b"]], "confidence": [["b", "a", 0.6]]})
    assert knowledge.guesses() == {("a", "b"): 0.6, ("b", "a"): 0.6}


def test_a_hidden_pair_counts_once():
    both_ways = parse_knowledge({"hidden": [["a", "b"], ["b", "a"]]})
    assert both_ways.model_dump()["hidden"] == [("b", "a")]


def test_the_error_carries_every_conflict():
    knowledge = parse_knowledge({"required": [["Raf", "Raf"], ["Rafa", "Mek"]]})
    with pytest.raises(NedagError, match=r"Rafa.*own cause") as caught:
        ensure_consistent(knowledge, VARIABLES)
    assert caught.value.code == "knowledge_conflict"
    assert len(caught.value.details["conflicts"]) == 2


@pytest.mark.parametrize(
    "knowledge", [{"requird": []}, {"required": [["a"]]}, {"tiers": ["a"]}, {"format_version": 2}]
)
def test_malformed_knowledge_names_the_key(knowledge):
    with pytest.raises(NedagError, match=next(iter(knowledge))):
        parse_knowledge(knowledge)


def test_repeats_are_stated_once():
    parsed = parse_knowledge({"required": [["a", "b"], ["a", "b"]], "tiers": [["a", "a"]]})
    assert (parsed.required, parsed.tiers) == ([("a", "b")], [["a"]])


NAMES = ["PKC", "Raf", "Mek", "Erk", "IL-6"]


@settings(max_examples=300)
@given(
    st.lists(st.sampled_from(list(permutations(NAMES, 2))), max_size=5),
    st.dictionaries(st.sampled_from(NAMES), st.integers(0, 2)),
)
def test_there_is_no_conflict_exactly_when_some_order_obeys(required, tier):
    def obeys(order):
        ranks = [tier[name] for name in order if name in tier]
        return ranks == sorted(ranks) and set(required) <= set(combinations(order, 2))

    tiers = [[name for name in tier if tier[name] == index] for index in range(3)]
    consistent = not check(required=required, tiers=tiers).conflicts
    assert consistent == any(map(obeys, permutations(NAMES)))


def test_what_nothing_causes_comes_before_variables_in_no_tier():
    names = ("age", "arm", "marker")
    dataset = Dataset(tuple(map(Variable, names)), np.zeros((1, 3)), np.zeros(1, int))
    given = parse_knowledge({"tiers": [["age"]], "no_edges_into_tiers": [0]})
    assert [role.place for role in roles_of(dataset, given, "arm")] == ["before", "unplaced"]
    assert [role.place for role in roles_of(dataset, given, "age")] == ["after", "after"]
