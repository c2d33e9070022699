import numpy as np
import pandas as pd
import pytest
from scipy.stats import kstest, pearsonr

from nedag.dataset import Dataset, Variable
from nedag.model.data import prepare
from nedag.trust.dependence import dependence


def p_of(columns, given=""):
    """Of a and b. A column of whole numbers is a category."""
    frame = pd.DataFrame(columns)
    variables = [
        Variable(name, "categorical", tuple(map(str, range(x.max() + 1))))
        if x.dtype == int
        else Variable(name)
        for name, x in frame.items()
    ]
    data = prepare(Dataset(tuple(variables), frame.to_numpy(float), np.arange(len(frame))), 0)
    place = data.names.index
    return dependence(data, place("a"), place("b"), [place(name) for name in given])


def curved_fork(z, w, e, f):
    return {"z": z, "a": np.sin(2 * z) + 0.5 * e, "b": z**2 + np.sin(2 * z) + 0.5 * f}


def shared_spread(z, w, e, f):
    return {"z": z, "a": np.exp(z / 2) * e, "b": np.exp(z / 2) * f}


def joint_fork(z, w, e, f):
    return {"z": z, "w": w, "a": z * w + 0.5 * e, "b": z * w + z + 0.5 * f}


def levels(z, w, e, f):
    z = np.digitize(z, [-0.5, 0.5])
    return {"z": z, "a": np.digitize(z + e, [0.5, 1.5]), "b": z % 2 + f}


@pytest.mark.parametrize(
    ("table", "rows"), [(curved_fork, 90), (shared_spread, 200), (joint_fork, 400), (levels, 200)]
)
def test_p_values_are_uniform_where_the_given_variables_explain_all(table, rows):
    tables = [table(*own) for own in np.random.default_rng(0).normal(size=(60, 4, rows))]
    found = np.array([p_of(own, set(own) - {"a", "b"}) for own in tables])
    assert kstest(found, "uniform").pvalue > 0.005
    assert (found < 0.05).sum() <= 7


def test_a_straight_line_is_found_almost_as_well_as_by_a_correlation():
    pairs = [(a, 0.25 * a + e) for a, e in np.random.default_rng(0).normal(size=(20, 2, 90))]
    ratios = [p_of({"a": a, "b": b}) / pearsonr(a, b).pvalue for a, b in pairs]
    assert np.median(ratios) < 1.5


def test_a_u_shape_is_found_either_way_round_and_with_levels():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 200))
    y = x**2 + z + noise
    assert p_of({"a": x, "b": y, "z": z}, "z") < 1e-6 > p_of({"a": y, "b": x, "z": z}, "z")
    assert p_of({"a": x, "b": np.digitize(y, [0, 2]), "z": z}, "z") < 1e-4


def test_there_is_no_p_value_without_rows_or_with_nothing_left():
    a, b = np.random.default_rng(0).normal(size=(2, 50))
    assert p_of({"a": a, "b": b, "z": 2 * a}, "z") is None
    assert p_of({"a": np.where(np.arange(50) < 8, a, np.nan), "b": b}) is None
