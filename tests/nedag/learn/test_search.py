from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from benchmarks.simulate import simulate
from nedag.constraints import Constraints
from nedag.knowledge import Knowledge
from nedag.model.data import prepare
from nedag.model.family import evidence
from nedag.run.preview import Previewer
from nedag.search.moves import empty_memo
from nedag.search.orders import TEMPERATURE, Search, annealed
from nedag.search.prices import plain_prices
from nedag.search.rows import GRAM, JOINT, ROWS, score_family
from nedag.search.scores import Scores
from nedag.tables import table_from_frame
from tests.support.learning import chain, edges, fit, gaussian_chain
from tests.support.plain_score import additive_score


def search_of(frame):
    data = prepare(table_from_frame(frame).dataset(), 0)
    free = Constraints.of(Knowledge(), data)
    return data, Search(Scores.of(data, data.values), free, plain_prices(data))


@pytest.mark.parametrize("seed", range(3))
def test_the_compiled_score_is_the_plain_one(seed):
    frame = simulate("gp", 6, 9, 300, seed).frame
    frame["site"] = pd.qcut(frame["x1"] + frame["x2"], 4, labels=list("pqrs")).astype(str)
    data, search = search_of(frame)
    scores, start, rng = search.scores, search.scores.moments.start, np.random.default_rng(seed)
    features = scores.sample.features.T.astype(float)
    for target in range(7):
        parents = tuple(rng.permutation([k for k in range(7) if k != target])[:3].tolist())
        used, first = scores.fitted(target, parents)[0], start[target]
        blocks = [features[:, used[(start[k] <= used) & (used < start[k + 1])]] for k in parents]
        curved = [
            data.names[k] != "site" and b.shape[1] > 1 for k, b in zip(parents, blocks, strict=True)
        ]
        outputs = features[:, first : first + scores.moments.outputs[target]]
        compiled = scores.family(target, parents, GRAM)[0]
        assert compiled == pytest.approx(additive_score(outputs, blocks, sum(curved)), abs=0.01)


def test_a_parents_gain_is_that_of_its_best_number_of_features():
    data, search = search_of(chain())
    a, b = data.names.index("a"), data.names.index("b")
    features, start = search.scores.sample.features.T.astype(float), search.scores.moments.start
    plain = [
        additive_score(features[:, [start[b]]], [features[:, start[a] : end]], end > start[a] + 1)
        for end in range(start[a] + 1, start[a + 1] + 1)
    ]
    assert search.scores.gains(b, ())[a] == pytest.approx(max(plain), abs=0.01)


def families():
    rng = np.random.default_rng(0)
    a, b, noise = rng.normal(size=(3, 800))
    odds = np.outer(a, [-1.5, 0, 1.5]) + np.outer(b, [0, 1.5, 0]) + rng.gumbel(size=(800, 3))
    site, sex = rng.integers(3, size=800), rng.integers(2, size=800)
    ill = rng.random(800) < np.array([[0.1, 0.6], [0.7, 0.3], [0.4, 0.9]])[site, sex]
    letters = np.array(list("pqr"))
    return {
        "lines": (a, b, 0.5 * a - 0.3 * b + noise),
        "curves": (a, b, np.sin(2 * a) + 0.4 * b**2 + noise),
        "a product": (a, b, a * b + noise),
        "yes or no": (a, b, np.where(2 * a - b + rng.logistic(size=800) > 0, "yes", "no")),
        "steep odds": (a, b, np.where(3 * a + b + rng.logistic(size=800) > 3, "yes", "no")),
        "a category": (a, b, letters[odds.argmax(axis=1)]),
        "a table of counts": (letters[site], sex, ill),
    }


@pytest.mark.parametrize("name", families())
def test_the_compiled_score_approximates_the_models_evidence(name):
    data, search = search_of(pd.DataFrame(dict(zip("aby", families()[name], strict=True))))
    a, b, y = map(data.names.index, "aby")
    both, *without = (search.scores.family(y, own, JOINT)[0] for own in ((a, b), (b,), (a,)))
    assert both - np.array(without) == pytest.approx(evidence(data, y, (a, b)), rel=0.15, abs=4)


@pytest.mark.parametrize(("mechanism", "seed"), [("linear", 0), ("linear", 1), ("gp", 2)])
def test_the_search_finds_the_best_of_all_orders(mechanism, seed):
    _, search = search_of(simulate(mechanism, 6, 8, 300, seed).frame)
    best = max(search.at(np.array(order)).score for order in permutations(range(6)))
    assert annealed(search, np.arange(6), 0, 1, 3).score == pytest.approx(best, abs=0.5)


def test_a_sweep_keeps_the_score_and_graph_of_its_order():
    _, search = search_of(simulate("mlp", 12, 20, 300, 0).frame)
    rng, order = np.random.default_rng(0), np.arange(12)
    for _ in range(10):
        moved = search.sweep(order, rng, 20.0, 100.0)
        afresh, order = search.at(moved.order), moved.order
        assert (moved.score, moved.edges.tolist()) == (afresh.score, afresh.edges.tolist())


def test_orders_are_drawn_in_proportion_to_their_tempered_scores():
    _, search = search_of(simulate("linear", 4, 4, 60, 1).frame)
    orders = list(permutations(range(4)))
    wanted = softmax([search.at(np.array(order)).score / TEMPERATURE for order in orders])
    rng, order, counts = np.random.default_rng(0), np.arange(4), np.zeros(len(orders))
    for _ in range(3000):
        order = search.sweep(order, rng, TEMPERATURE, np.inf).order
        counts[orders.index(tuple(order))] += 1
    assert wanted.max() > 3 * wanted.min()
    assert counts / 3000 == pytest.approx(wanted, abs=0.025)


def test_neither_a_full_memory_nor_threads_change_the_order():
    _, search = search_of(simulate("gp", 12, 20, 200, 0).frame)
    roomy = annealed(search, np.arange(12), 0, 1, 1)
    search.scores.memo = empty_memo(7)
    assert annealed(replace(search), np.arange(12), 0, 2, 1).order.tolist() == roomy.order.tolist()


def test_a_logit_never_gains_more_than_all_there_is_to_know():
    x = np.random.default_rng(0).normal(size=1000)
    level = np.digitize(x, [-0.5, 0.5])
    data, search = search_of(pd.DataFrame({"x": x, "y": np.array(list("pqr"))[level]}))
    counts, (x, y) = np.bincount(level), map(data.names.index, "xy")
    everything = -counts @ np.log(counts / 1000)
    assert 0.7 * everything < search.scores.family(y, (x,), ROWS)[0] <= everything


def test_the_preview_gives_the_runs_evidence_for_causes_that_act_together():
    frame = pd.DataFrame(dict(zip("aby", families()["a product"], strict=True)))
    shown = {
        (a, b): nats
        for a, b, nats in Previewer(table_from_frame(frame).dataset()).edges(Knowledge())
    }
    run = {pair: edge.evidence for pair, edge in edges(fit(frame)).items()}
    assert shown == pytest.approx(run, rel=1e-4)  # joint kernels are compared in single precision
    assert shown["b", "y"] > 100


def test_the_preview_is_the_runs_graph_and_follows_each_change():
    frame = gaussian_chain()
    previewer = Previewer(table_from_frame(frame).dataset())

    def shown(**knowledge):
        return {edge[:2] for edge in previewer.edges(Knowledge(**knowledge))}

    assert shown(tiers=[["a"], ["b", "c"]]) == {("a", "b"), ("b", "c")}
    assert shown(tiers=[["c"], ["a", "b"]]) == {("c", "b"), ("b", "a")}
    assert ("a", "c") in shown(required=[("a", "c")])
    assert not {("a", "b"), ("b", "a")} & shown(forbidden=[("a", "b"), ("b", "a")])
    assert shown() == set(edges(fit(frame)))


def test_a_parent_without_features_adds_nothing_to_a_variable_with_levels():
    rng, patient = np.random.default_rng(0), np.arange(200) // 5
    columns = {
        "patient": patient,
        "age": rng.normal(size=40)[patient],
        "ill": rng.random(200) < 0.4,
    }
    table = table_from_frame(pd.DataFrame(columns), {"subject": "patient", "within_subjects": True})
    data = prepare(table.dataset(), 0)
    scores, (age, ill) = Scores.of(data, data.values), map(data.names.index, ("age", "ill"))
    # Not compiled, the kernel checks its indices.
    arguments = ill, np.array([age]), np.zeros(1), ROWS, np.zeros(1)
    assert sum(score_family.py_func(scores.moments, scores.sample, *arguments)) < 1
