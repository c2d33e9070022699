import numpy as np
import pandas as pd
import pytest

from nedag.errors import NedagError
from nedag.tables import read_table, table_from_frame


@pytest.mark.parametrize("long", [10_000, 1])
def test_dtypes(monkeypatch, long):
    monkeypatch.setattr("nedag.tables.cells.frame._LONG", long)
    frame = pd.DataFrame(
        {
            "int": pd.array([3, None, 8, 1, 5, 9], dtype="Int64"),
            "single": np.float32([0.5, 2, np.inf, 1, 7, 3]),
            "bool": [True, False, True, True, False, False],
            "maybe": pd.array([None, True, True, False, False, True], dtype="boolean"),
            "factor": pd.Categorical([10, 20, 30, 10, 30, None]),
            "mixed": [1.234, "2,5", None, 7.125, 4, "nd"],
            "wait": pd.to_timedelta([5, 1, 3, 9, None, 2], unit="min"),
            "when": pd.date_range("2024-01-01", periods=6, tz="UTC"),
        }
    )
    dataset = table_from_frame(frame).dataset()
    nan = np.nan
    assert [variable.kind for variable in dataset.variables] == (
        ["numeric"] * 2 + ["binary"] * 2 + ["categorical"] + ["numeric"] * 2
    )
    expected = [
        [3, nan, 8, 1, 5, 9],
        [0.5, 2, nan, 1, 7, 3],
        [1, 0, 1, 1, 0, 0],
        [nan, 1, 1, 0, 0, 1],
        [0, 1, 2, 0, 2, nan],
        [1.234, 2.5, nan, 7.125, 4, nan],
        [300, 60, 180, 540, nan, 120],
    ]
    np.testing.assert_array_equal(dataset.values.T, expected)


@pytest.mark.parametrize(
    ("labels", "names"),
    [
        ([0, 1, 2.5], ["0.0", "1.0", "2.5"]),
        ([0, 1, 2], ["0", "1", "2"]),
        (["a", "a", ""], ["a", "a (2)", "Column 3"]),
        (pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", "")]), ["a 1", "a 2", "b"]),
    ],
)
def test_labels(rng, labels, names):
    frame = pd.DataFrame(rng.normal(size=(9, 3)), columns=labels, index=list("aabbccdde"))
    assert table_from_frame(frame).dataset().names == names


def test_array_is_read_exactly_and_left_unchanged(rng):
    array = rng.normal(size=(40, 3))
    array[2, 1] = -999
    before = array.copy()
    dataset = table_from_frame(array, {"missing": [-999]}).dataset()
    assert dataset.names == ["x0", "x1", "x2"]
    np.testing.assert_array_equal(dataset.values, np.where(before == -999, np.nan, before))
    np.testing.assert_array_equal(array, before)


def test_frame_and_its_file_agree(rng):
    frame = pd.DataFrame(
        {"a": rng.normal(size=30), "b": rng.integers(0, 90, 30), "g": list("xyz") * 10}
    )
    direct = table_from_frame(frame).dataset()
    through_file = read_table(frame.to_csv().encode()).dataset()
    assert direct.variables == through_file.variables
    np.testing.assert_array_equal(direct.values, through_file.values)


def test_checksum_follows_the_values(rng):
    array = rng.normal(size=(9, 2))
    sums = [table_from_frame(data).checksum for data in (array, array.copy(), array + 1)]
    assert sums[0] == sums[1] != sums[2]


@pytest.mark.parametrize(
    "data", [np.zeros(5), np.zeros((2, 2, 2)), pd.DataFrame(), None, [[1, 2], [3]], np.eye(3) * 1j]
)
def test_other_things_are_refused(data):
    with pytest.raises(NedagError):
        table_from_frame(data)
