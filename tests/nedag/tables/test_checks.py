"""Checks before a run: each finds its fault, and leaves sound columns alone."""

from itertools import permutations

import numpy as np
import pytest

from nedag.errors import NedagError
from nedag.tables import read_table, table_from_frame

N = 200


@pytest.mark.parametrize(
    "convert",
    [
        lambda x: x,
        lambda x: x * 1000,
        lambda x: -x,
        lambda x: (x * 2.20462).round(1),
        lambda x: (x * 1.8 + 32).round(0),
        lambda x: np.array([float(f"{value:.4g}") for value in x / 7]),
        lambda x: ((x - x.mean()) / x.std()).astype(np.float32),
    ],
)
def test_one_of_two_copies_is_left_out(read, rng, notice, convert):
    x = rng.normal(70, 12, N).round(1)
    table = read({"first": x, "second": convert(x)})
    assert sorted(notice(table, "copy").columns) == ["first", "second"]
    assert len(table.variables()) == 3


def test_which_copy_stays_does_not_depend_on_column_order(read, rng):
    x = rng.normal(size=N).round(3)
    columns = {"b": x, "c": 10 * x, "a": np.where(np.arange(N) < 5, np.nan, x)}
    for order in permutations(columns):
        table = read({name: columns[name] for name in order})
        assert table.left_out() == dict.fromkeys("ac", "It is a copy of b.")


def test_the_other_copy_or_both_can_be_kept(read, rng, fixed):
    x = rng.normal(size=N)
    table = read({"a": x, "b": 2 * x})
    assert list(fixed(table, "copy").left_out()) == ["a"]
    assert table.reread({"use": {"a": True, "b": True}}).left_out() == {}


def test_copies_with_other_level_names(read, rng):
    group, sex = rng.integers(0, 3, N), rng.integers(0, 2, N)
    names = np.array(["x", "y", "z"]), np.array(["liver", "skin", "lung"])
    columns = {"g": names[0][group], "organ": names[1][group], "m": sex, "sex": names[0][sex]}
    assert list(read(columns).left_out()) == ["organ", "sex"]


@pytest.mark.parametrize("noise", [0.1, 0.01, 0.001])
@pytest.mark.parametrize("rows", [20, 2000])
def test_strong_correlation_is_no_copy_and_no_sum(read, rng, notice, noise, rows):
    x, z, e, f = rng.normal(size=(4, rows))
    table = read({"x": x, "y": x + noise * e, "z": z, "w": x + z + noise * f})
    assert table.left_out() == {}
    assert not notice(table, "sum_of_columns")


def test_close_readings_and_shared_wild_rows_are_no_copies(read, rng):
    score = rng.integers(0, 100, N)
    a, b = rng.normal(size=(2, N)).round(2)
    a[3] = b[3] = 1e7
    columns = {"score": score, "again": score + rng.integers(-1, 2, N), "a": a, "b": b}
    assert read(columns).left_out() == {}


def test_whole_numbers_excuse_no_noise(read, rng, notice):
    dose, sex = rng.integers(0, 60, N), rng.integers(0, 2, N)
    x, e, f = rng.normal(size=(3, N))
    columns = {"dose": dose, "effect": 100 * dose + 12 * e, "sex": sex, "x": x}
    table = read(columns | {"y": 5 * x + 20 * sex + 0.3 * f})
    assert table.left_out() == {}
    assert not notice(table, "sum_of_columns")


def test_sum_is_pointed_out_but_kept(read, rng, notice, fixed):
    a, b, c = rng.gamma(9, size=(3, N))
    columns = {"total": (a + b + c).round(2), "a": a.round(2), "b": b.round(2), "c": c.round(2)}
    columns["a"][::9] = np.nan
    table = read(columns)
    assert notice(table, "sum_of_columns").message.startswith("total is the sum of a, b and c.")
    assert table.left_out() == {}
    assert not notice(fixed(table, "sum_of_columns"), "sum_of_columns")


def test_other_exact_relations(read, rng):
    a, b, c, d = rng.normal(size=(4, N))
    shares = (100 * rng.dirichlet([4, 4, 4], N)).round(1).T
    columns = {"a": a, "b": b, "diff": a - b, "c": c, "d": d, "mean": (c + d) / 2}
    table = read(columns | dict(zip("pqr", shares, strict=True)), as_is={"all": True})
    [card] = [notice for notice in table.notices if notice.code == "sum_of_columns"]
    for words in ("a is the sum of b and diff", "mean is a weighted sum", "add up to 100"):
        assert words in card.message


def test_stray_text_and_infinities(read, rng, notice):
    cells = ["<0.01", "lost", "Inf", *rng.uniform(size=40).round(3)]
    table = read({"il6": cells})
    stray = notice(table, "stray_text")
    assert (stray.columns, stray.rows) == (["il6"], [3])
    assert '"lost"' in stray.message
    assert notice(table, "infinite").rows == [4]
    assert table.summary().columns[0].missing == 2
    assert table.reread({"at_limit": "half"}).dataset().values[0, 0] == 0.005


def test_unlabelled_row_of_sums(rng, notice, fixed):
    values = rng.integers(1, 99, (20, 3))
    rows = [",".join(map(str, row)) for row in [*values, values.sum(axis=0)]]
    table = read_table("\n".join(["a,b,c", *rows]).encode())
    assert notice(table, "total_rows").rows == [22]
    assert fixed(table, "total_rows").summary().rows == 20


def test_skew(read, rng, notice, fixed):
    wild = rng.normal(10, 1, N)
    wild[0] = 5000
    columns = {
        "protein": rng.lognormal(size=N),
        "reads": rng.negative_binomial(1, 0.1, N),
        "wild": wild,
        "two_sided": rng.standard_t(2, N) + 500,
        "clusters": rng.normal(100, 1, N) + 20 * (np.arange(N) < 20),
        "shifted": rng.lognormal(size=N) - 3,
    }
    table = read(columns)
    assert notice(table, "skewed").columns == ["protein"]
    assert notice(table, "skewed_counts").columns == ["reads"]

    logged = table.reread(table.reading.with_log(["skewed"]))
    assert [v.name for v in logged.variables() if v.transform] == ["protein"]
    assert notice(logged, "log_taken").columns == ["protein"]
    assert not notice(logged, "skewed")
    for option in (logged, fixed(table, "skewed")):
        np.testing.assert_allclose(option.dataset().values[:, 0], np.log(columns["protein"]))
    counts = fixed(table, "skewed_counts").dataset()
    np.testing.assert_allclose(counts.values[:, 1], np.log1p(columns["reads"]))
    spared = table.reread({"log_skewed": True, "transforms": {"protein": "none"}})
    assert not any(variable.transform for variable in spared.variables())


def test_like_columns_are_offered_one_scale(read, rng, notice, fixed):
    columns = {name: 100 * rng.lognormal(size=N) for name in "abcd"}
    table = read(columns | {"even": rng.uniform(20, 900, N), "pH": rng.uniform(0.1, 0.2, N)})
    logged = fixed(table, "skewed")
    assert notice(logged, "unlike_scales").columns == ["even"]
    for alike in (fixed(table, "skewed", 1), fixed(logged, "unlike_scales")):
        assert notice(alike, "log_taken").columns == [*"abcd", "even"]


def test_skew_rule_does_not_depend_on_units(rng):
    values = rng.lognormal(size=(N, 3)) * [1e-12, 1, 1e12]
    variables = table_from_frame(values, {"log_skewed": True}).variables()
    assert [variable.transform for variable in variables] == ["log"] * 3


def test_logarithm_of_zero_is_refused(read):
    with pytest.raises(NedagError, match=r"reads.*row 3.*log1p"):
        read({"reads": [5, 0, 7, 9]}, transforms={"reads": "log"})


@pytest.mark.parametrize(("rows", "warned"), [(40, True), (100, False)])
def test_too_few_rows(rng, notice, rows, warned):
    assert bool(notice(table_from_frame(rng.normal(size=(rows, 20))), "few_rows")) == warned


def test_checks_run_only_when_their_notices_are_wanted(read, rng, monkeypatch):
    calls = []
    monkeypatch.setattr("nedag.tables.table.check", lambda study: calls.append(study) or [])
    table = read({"x": rng.normal(size=N)}, filters={"x": {"min": 0}})
    assert [notice.code for notice in table.dataset(checks=False).notices] == ["filtered"]
    assert not calls
    table.summary(), table.dataset()
    assert len(calls) == 1
