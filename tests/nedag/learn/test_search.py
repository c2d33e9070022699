from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from benchmarks.simulate import simulate
from nedag.constraints import Constraints
from nedag.knowledge import Knowledge
from nedag.model.data import prepare
from nedag.search.family import judge
from nedag.search.iterated import improve
from nedag.search.levels import logit_gain
from nedag.search.memo import empty_memo
from nedag.search.orders import Search
from nedag.search.plain import additive_score
from nedag.search.preview import Previewer
from nedag.search.prices import plain_prices
from nedag.search.scores import Scores
from nedag.tables import table_from_frame
from tests.support.learning import chain, edges, fit, gaussian_chain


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
        compiled = scores.additive(target, parents)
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


@pytest.mark.parametrize(("mechanism", "seed"), [("linear", 0), ("linear", 1), ("gp", 2)])
def test_the_search_finds_the_best_of_all_orders(mechanism, seed):
    _, search = search_of(simulate(mechanism, 6, 8, 300, seed).frame)
    best = max(search.move(np.array(order)) for order in permutations(range(6)))
    assert search.move(improve(search, [np.arange(6).copy], 8, 0)) == pytest.approx(best, abs=0.01)


def test_neither_a_full_memory_nor_threads_change_the_order():
    _, search = search_of(simulate("gp", 12, 20, 200, 0).frame)
    roomy = improve(search, [np.arange(12).copy], 2, 0)
    search.scores.memo = empty_memo(7)
    assert improve(search, [np.arange(12).copy], 2, 0, threads=2).tolist() == roomy.tolist()


def test_a_logit_never_gains_more_than_all_there_is_to_know():
    x = np.random.default_rng(0).normal(size=(1, 1000))
    level = np.digitize(x[0], [-0.5, 0.5])
    counts = np.bincount(level)
    everything = -counts @ np.log(counts / 1000)
    gain = logit_gain(x - x.mean(), level, np.array([[-1.0], [0.0], [1.0]]))
    assert 0.7 * everything < gain <= everything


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
    arguments = ill, np.array([age]), np.zeros(1), False, np.zeros(1)
    assert judge.py_func(scores.moments, scores.sample, *arguments)[0] < 1
