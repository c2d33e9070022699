import numpy as np
import pytest

from benchmarks.simulate import simulate
from tests.support.learning import chain, codes, edges, fit, gaussian_chain


def outcome(learner):
    found = learner.result_.to_dict()
    del found["graph"]["seconds"]
    return found


def test_a_seed_gives_the_same_result_on_any_number_of_cores():
    frame = simulate("mlp", 5, 7, 300, seed=200).frame
    one, several = (fit(frame, seed=3, stability=2, threads=threads) for threads in (1, 3))
    assert one.result_.edges
    assert outcome(one) == outcome(several)


@pytest.mark.parametrize("method", [{}, {"method": "paper", "edges": 3}], ids=["auto", "paper"])
@pytest.mark.parametrize("frame", [chain(), gaussian_chain("abcd")], ids=["curves", "ties"])
def test_units_and_column_order_do_not_change_the_graph(frame, method):
    units = {"a": 1e-6, "b": 2500.0, "c": 1.0, "d": 3.0}
    changed = (frame.add(40) * units)[["c", "a", "d", "b"]]
    before, after = edges(fit(frame, **method)), edges(fit(changed, **method))
    assert before
    assert set(before) == set(after)
    for (source, target), edge in before.items():
        assert after[source, target].strength == pytest.approx(edge.strength, rel=1e-3)
        raw = edge.strength_raw * units[target] / units[source]
        assert after[source, target].strength_raw == pytest.approx(raw, rel=1e-3)


@pytest.mark.parametrize("column", ["a", "b", "c"])
def test_one_wild_cell_is_named_and_changes_little(column):
    frame = chain()
    before = edges(fit(frame))
    frame.loc[17, column] = 500
    learner = fit(frame)
    assert set(edges(learner)) == set(before)
    for pair, edge in edges(learner).items():
        assert edge.strength == pytest.approx(before[pair].strength, rel=0.3)
    wild = next(n for n in learner.result_.graph.notices if n.code == "wild_cells")
    assert wild.columns == [column]
    assert "500 in row" in wild.message


def test_a_long_tail_is_not_wild():
    frame = chain().assign(d=lambda f: np.exp(1.2 * f.d))
    assert "wild_cells" not in codes(fit(frame))


def test_the_exact_likelihood_gives_the_fast_ones_result():
    frame = chain(80)[["a", "b", "c"]]
    fast, exact = edges(fit(frame)), edges(fit(frame, likelihood="exact"))
    assert set(fast) == set(exact) == {("a", "b"), ("b", "c")}
    for pair, edge in fast.items():
        assert exact[pair].strength == pytest.approx(edge.strength, rel=0.05)
