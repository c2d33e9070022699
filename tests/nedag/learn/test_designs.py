"""Each design is noticed, its remedy gives the right graph, and the result names it."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest

from benchmarks import flaws
from benchmarks.simulate import simulate
from nedag import NedagError, NedagGP, read_table
from nedag.compare import compare_graphs
from nedag.formats import export_result
from nedag.tables import table_from_frame
from tests.support.learning import edges, fit


def remedied(frame, code, reading=None):
    """A run under the first remedy that this notice offers."""
    table = table_from_frame(frame, reading)
    [notice] = [notice for notice in table.notices if notice.code == code]
    return NedagGP().fit(table.reread(table.reading.patched(notice.fixes[0].reading)))


def links(learner):
    return {" ".join(sorted(pair)) for pair in edges(learner)}


def grouped(name, groups, rows=600):
    """a → b. The groups shift b and c together, which looks like an edge."""
    rng, group = np.random.default_rng(0), np.arange(rows) % groups
    offset, noise = 2 * rng.normal(size=groups)[group], rng.normal(size=(3, rows))
    columns = {"a": noise[0], "b": noise[0] ** 2 + offset + noise[1], "c": offset + noise[2]}
    return pd.DataFrame(columns | {name: [f"g{each}" for each in group]})


@pytest.mark.parametrize(
    ("name", "groups", "key"),
    [
        ("patient", 400, "within_subjects"),
        ("hospital", 60, "batch"),
    ],
)
def test_groups_are_adjusted_for_and_not_drawn(name, groups, key):
    frame = grouped(name, groups, max(600, 3 * groups))
    assert "b c" in links(fit(frame.drop(columns=name)))
    learner = fit(frame)
    assert set(edges(learner)) == {("a", "b")}
    assert sorted(learner.graph_) == ["a", "b", "c"]
    report = export_result(learner.result_, "html", model=learner.model_).content.decode()
    assert learner.result_.graph.design[key] in report


def test_a_column_that_is_constant_within_subjects_is_judged_on_their_number():
    rng, frame = np.random.default_rng(1), grouped("patient", 40, 2000)
    of_patient = frame.patient.str[1:].astype(int)
    for name in ("age", "height", "income", "weight"):
        frame[name] = rng.normal(size=40)[of_patient]
    frame["a"] += 2 * frame.age
    frame["b"] = frame.a + rng.normal(size=40)[of_patient] + rng.exponential(size=2000)
    found = fit(frame)
    assert set(edges(found)) == {("age", "a"), ("a", "b")}
    assert edges(found)["age", "a"].evidence < 150


def panel(subjects=30, steps=20):
    """x and y feed back on each other."""
    rng = np.random.default_rng(2)
    x, y = rng.normal(size=(2, subjects, steps))
    for t in range(1, steps):
        x[:, t] -= 1.5 * np.tanh(y[:, t - 1])
        y[:, t] += 1.5 * np.sin(x[:, t - 1])
    mouse, day = np.indices(x.shape).reshape(2, -1)
    return pd.DataFrame({"mouse": mouse + 1, "day": day, "x": x.ravel(), "y": y.ravel()})


def test_a_panel_shows_feedback_as_lagged_edges():
    learner = remedied(panel().sample(frac=1, random_state=0), "likely_time", {"subject": "mouse"})
    lags = {
        pair: (edge.lag, edge.direction != "undetermined") for pair, edge in edges(learner).items()
    }
    assert lags == {("y (t-1)", "x"): (1, True), ("x (t-1)", "y"): (1, True)}


def test_a_short_panel_keeps_a_true_lag_and_gets_no_false_one():
    frame, rng = panel(120, 4), np.random.default_rng(8)
    x, y = 2 * rng.normal(size=(2, 120, 1)) + rng.normal(size=(2, 120, 4))
    y[:, 1:] += 0.7 * x[:, :-1]
    frame["drug"] = frame.mouse % 2
    y += 4 * frame.drug.to_numpy().reshape(y.shape)
    learner = NedagGP().fit(
        table_from_frame(frame.assign(x=x.ravel(), y=y.ravel()), {"time": "day"})
    )
    assert set(edges(learner)) == {("x (t-1)", "y"), ("drug", "y")}


def test_a_shared_trend_and_season_give_no_edge():
    week, noise = np.arange(260), np.random.default_rng(9).normal(size=(2, 260))
    shared = 2 * np.sin(2 * np.pi * week / 52.18) + (week / 130) ** 2
    frame = pd.DataFrame({"week": week, "a": shared + noise[0], "b": shared + noise[1]})
    learner = NedagGP().fit(table_from_frame(frame, {"time": "week"}))
    assert links(learner) == set()
    assert "a season of 52 steps" in learner.result_.graph.design["trend"]


def test_a_follow_up_has_the_causes_of_its_hazard_and_not_those_of_its_censoring():
    rng = np.random.default_rng(10)
    age, late = rng.normal(size=600), rng.integers(2, size=600)
    death, end = rng.exponential(np.exp(-0.7 * age)), rng.uniform(0, np.where(late, 0.7, 4))
    frame = pd.DataFrame({"age": age, "late": late, "time": np.minimum(death, end)})
    assert "late time" in links(fit(frame))
    known = {"tiers": [["age", "late"], ["time", "status"]]}
    assert set(edges(fit(frame.assign(status=1 * (death < end)), known))) == {("age", "time")}


def test_lags_cross_neither_subjects_nor_gaps():
    frame = panel(3, 12).query("not (mouse == 2 and day == 5)")
    frame["x"] = 100 * frame.mouse + frame.day + 0.5
    dataset = table_from_frame(frame, {"subject": "mouse", "time": "day", "lags": 2}).dataset()
    column = dict(zip(dataset.names, dataset.values.T, strict=True))
    assert len(dataset.values) == 3 * 10 - 3
    assert set(column["x"] - column["x (t-2)"]) == {2}


def test_two_rows_at_one_time_are_refused():
    with pytest.raises(NedagError, match="names the subject"):
        table_from_frame(panel().drop(columns="mouse"), {"time": "day"}).dataset()


def test_a_hidden_factor_is_flagged_and_adjusting_mends_the_graph():
    made = simulate("linear", 15, 15, 1000, 0)
    frame = flaws.driven(made, np.random.default_rng(0))[list(made.frame)]
    assert "hidden_factor" not in {notice.code for notice in table_from_frame(made.frame).notices}
    before, after = (
        compare_graphs([(e.source, e.target) for e in run.result_.edges], made.edges).shd
        for run in (fit(frame, detail="all"), remedied(frame, "hidden_factor"))
    )
    assert after <= before / 2


def test_shares_of_independent_counts_get_no_edge():
    counts = np.random.default_rng(3).poisson(np.random.default_rng(4).gamma(2, 8, (500, 8)))
    frame = pd.DataFrame(counts / counts.sum(axis=1, keepdims=True)).add_prefix("taxon ")
    learner = fit(frame)
    assert links(learner) == set()
    assert "zeros" in " ".join(notice.message for notice in learner.result_.graph.notices)


def test_a_computed_column_has_its_inputs_as_its_only_causes():
    rng = np.random.default_rng(5)
    height = rng.normal(1.7, 0.1, 500)
    weight = 70 + 80 * (height - 1.7) + rng.normal(0, 9, 500)
    found = edges(
        fit(pd.DataFrame({"height": height, "weight": weight, "BMI": weight / height**2}))
    )
    assert {source for source, target in found if target == "BMI"} == {"height", "weight"}
    assert [pair for pair, edge in found.items() if edge.direction == "data"] == []


def test_a_long_table_is_pivoted_and_one_hot_columns_become_a_category():
    wide = grouped("id", 600)
    long = wide.melt("id", var_name="analyte").sample(frac=1, random_state=0)
    assert sorted(remedied(long, "long_format").graph_) == ["a", "b", "c"]

    soil = np.random.default_rng(6).choice(["clay", "sand", "loam"], 600)
    frame = pd.get_dummies(pd.DataFrame({"soil": soil}), dtype=int)
    assert links(remedied(frame.assign(crop=wide.a + (soil == "loam")), "one_hot")) == {"crop soil"}


def test_parquet_and_spss_keep_values_labels_and_declared_gaps(tmp_path):
    frame = pd.DataFrame({"crp": np.arange(30) ** 1.5, "arm": [1.0, 2.0, 3.0] * 10})
    frame.loc[0, "crp"] = 999
    pyreadstat.write_sav(
        frame,
        tmp_path / "t.sav",
        column_labels={"crp": "C-reactive protein"},
        variable_value_labels={"arm": {1: "placebo", 2: "pill", 3: "patch"}},
        missing_ranges={"crp": [999]},
    )
    dataset = read_table(tmp_path / "t.sav").dataset()
    crp, arm = dataset.variables
    assert (crp.title, set(arm.levels)) == ("C-reactive protein", {"placebo", "pill", "patch"})
    np.testing.assert_allclose(dataset.values[:, 0], [np.nan, *frame.crp[1:]])

    frame.iloc[1:].to_parquet(tmp_path / "t.parquet", index=False)
    np.testing.assert_array_equal(
        read_table(tmp_path / "t.parquet").dataset().values[:, 0], frame.crp[1:]
    )


def test_an_effect_against_its_expected_sign_is_listed():
    a, noise = np.random.default_rng(7).normal(size=(2, 300))
    frame = pd.DataFrame({"a": a, "b": a + noise})
    falls, feedback = [["a", "b", -1]], [["a", "b", -1], ["b", "a", 1]]
    for signs, listed in (([["a", "b", 1]], False), (falls, True), (feedback, False)):
        knowledge = {"initial": [sign[:2] for sign in signs], "signs": signs}
        result = fit(frame, {**knowledge, "tiers": [["a"], ["b"]]}).result_
        assert ("opposite_sign" in [each.kind for each in result.graph.disagreements]) == listed


def test_nothing_causes_a_given_variable_not_even_one_in_no_tier():
    a, b, noise = np.random.default_rng(7).normal(size=(3, 300))
    frame = pd.DataFrame({"a": a, "b": b, "age": a + b + noise})
    result = fit(frame, {"tiers": [["age"]], "no_edges_into_tiers": [0]}).result_
    assert {edge.target for edge in result.edges if edge.source == "age"} == {"a", "b"}
