import numpy as np
import pandas as pd

from nedag import NedagGP
from nedag.result import Edge
from nedag.trust.next_steps import NextSteps

NAMES = "abcde"
# Every way to root the chain a - b - c - d - e, none of which has a collider.
ORDERS = [np.argsort(np.abs(np.arange(5) - root), kind="stable") for root in range(5)]


def chain(trust, chances=(0.5,) * 4, evidence=100):
    edges = [
        Edge.model_construct(
            source=NAMES[k],
            target=NAMES[k + 1],
            direction="undetermined",
            direction_chance=chance,
            link_chance=0.99,
            evidence=evidence,
        )
        for k, chance in enumerate(chances)
    ]
    return NextSteps(edges, NAMES, trust)


def test_the_middle_of_a_chain_is_the_best_to_set():
    best, *_, worst = chain(1).experiments(NAMES, ORDERS, 1000)
    assert (best.variable, len(best.edges)) == ("c", 4)
    assert (worst.variable in "ae", len(worst.edges)) == (True, 1)


def test_nothing_follows_from_an_answer_where_the_model_does_not_hold():
    steps = chain(0.1, (0.9, 0.8, 0.5, 0.6))
    questions = steps.questions()
    assert [q.source for q in questions] == ["c", "d", "b", "a"]
    assert {(q.orients_if_kept, q.orients_if_reversed) for q in questions} == {(0, 0)}
    best = steps.experiments(NAMES, ORDERS, 1000)[0]
    assert (best.variable, best.edges) == ("d", [("c", "d"), ("d", "e")])


def test_an_answer_settles_what_lies_beyond_it():
    counts = {q.source: (q.orients_if_kept, q.orients_if_reversed) for q in chain(1).questions()}
    assert counts == {"a": (3, 0), "b": (2, 1), "c": (1, 2), "d": (0, 3)}


def test_a_fainter_edge_takes_more_rows():
    clear, faint = (chain(1, evidence=e).experiments(["c"], ORDERS, 1000) for e in (200, 20))
    assert faint[0].rows == 10 * clear[0].rows


def test_a_run_suggests_the_hub_of_its_undetermined_edges():
    hub, *noise = np.random.default_rng(0).normal(size=(4, 400))
    frame = pd.DataFrame({"hub": hub} | {f"leaf {i}": hub + each for i, each in enumerate(noise)})
    best = NedagGP().fit(frame).result_.graph.next_experiments[0]
    assert (best.variable, len(best.edges)) == ("hub", 3)
