import numpy as np
import pandas as pd
import pytest

from benchmarks.simulate import simulate
from tests.support.learning import chain, edges, fit, gaussian_chain


def pairs_of(listed):
    return [frozenset((each.source, each.target)) for each in listed]


@pytest.fixture(scope="module")
def few_rows():
    truth = simulate("gp", 15, 30, 80, seed=200)
    return truth, fit(truth.frame)


def test_a_clear_link_can_have_a_direction_that_is_a_toss_up():
    (edge,) = fit(gaussian_chain("ab")).result_.edges
    assert edge.link_chance > 0.95
    assert edge.direction_chance == pytest.approx(0.5, abs=0.1)
    assert not edge.leaning


def test_no_arrow_of_a_long_straight_chain_is_sure():
    found = fit(gaussian_chain("abcdefghij")).result_.edges
    assert max(edge.direction_chance for edge in found) < 0.9


def test_the_marks_follow_from_the_chance(few_rows):
    marks = {(e.direction, e.leaning, e.direction_chance) for e in few_rows[1].result_.edges}
    assert {direction for direction, _, _ in marks} == {"data", "undetermined"}
    for direction, leaning, chance in marks:
        assert (direction == "data", leaning) == (chance >= 0.95, 0.7 <= chance < 0.95)


def test_candidates_are_absent_pairs_and_the_likeliest_are_more_often_true(few_rows):
    truth, result = set(map(frozenset, few_rows[0].edges)), few_rows[1].result_
    candidates, drawn = pairs_of(result.graph.candidates), set(pairs_of(result.edges))
    chances = [each.link_chance for each in result.graph.candidates]
    assert chances == sorted(chances, reverse=True)
    assert len(set(candidates) - drawn) == len(candidates) > 10
    by_luck = len(truth - drawn) / (15 * 14 / 2 - len(drawn))
    assert np.mean([pair in truth for pair in candidates[:8]]) > 2 * by_luck


def test_main_keeps_the_likeliest_links_and_lists_the_others_first(few_rows):
    balanced, main = few_rows[1].result_, fit(few_rows[0].frame, detail="main").result_
    likely = [edge for edge in balanced.edges if edge.link_chance >= 0.8]
    assert 0 < len(likely) < len(balanced.edges)
    assert set(pairs_of(main.edges)) == set(pairs_of(likely))
    assert set(pairs_of(balanced.edges)) <= {*pairs_of(likely), *pairs_of(main.graph.candidates)}


def test_knowledge_is_certain_and_a_ruled_out_pair_is_no_candidate():
    ruled_out = [["a", "b"], ["b", "a"]]
    learner = fit(chain(), {"required": [["d", "c"]], "forbidden": ruled_out})
    assert (edges(learner)["d", "c"].link_chance, edges(learner)["d", "c"].direction_chance) == (
        1,
        1,
    )
    assert frozenset("ab") not in pairs_of(learner.result_.graph.candidates)


def test_a_guess_against_a_leaning_keeps_its_direction_at_a_lower_chance():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 1500))
    frame = pd.DataFrame({"a": a, "b": b, "c": np.exp(0.7 * (a + b + noise))})
    drawn = next(edge for edge in fit(frame).result_.edges if edge.leaning)
    turned = edges(fit(frame, {"initial": [[drawn.target, drawn.source]]}))[
        drawn.target, drawn.source
    ]
    assert turned.direction_chance < 0.7 <= drawn.direction_chance


def test_heavy_tails_alone_make_no_likely_link():
    for seed in range(200, 203):
        result = fit(simulate("linear", 12, 0, 300, seed, noise="lognormal").frame).result_
        assert all(each.link_chance < 0.8 for each in [*result.edges, *result.graph.candidates])
