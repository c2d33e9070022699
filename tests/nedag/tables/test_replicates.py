"""Rows that repeat each other get a warning. Rows that agree by chance get none."""

import numpy as np
import pandas as pd
import pytest

from nedag.tables import table_from_frame


def table(values, reading=None, **more):
    return table_from_frame(pd.DataFrame(values).add_prefix("x").assign(**more), reading)


def test_rows_pasted_twice_are_named_and_kept(rng, notice):
    values = rng.normal(size=(50, 3))
    values[3, 0] = np.nan
    doubled = table(np.vstack([values, values[:4]]))
    assert notice(doubled, "repeated_rows").rows == [51, 52, 53, 54]
    assert len(doubled.dataset().values) == 54


@pytest.mark.parametrize("size", [2, 3, 6])
def test_replicates_are_found_in_any_order_until_they_are_marked(rng, notice, size):
    sample = rng.permutation(np.arange(30).repeat(size))
    values = rng.normal(size=(30, 8))[sample] + 0.1 * rng.normal(size=(len(sample), 8))
    assert f"groups of about {size}," in notice(table(values), "replicates").message
    assert notice(table(values, {"subject": "mouse"}, mouse=sample), "replicates") is None


@pytest.mark.parametrize("rows", [24, 100, 1500])
@pytest.mark.parametrize("columns", [2, 8])
def test_ordinary_tables_pass(rng, notice, rows, columns):
    noise, shared = rng.normal(size=(rows, columns)), rng.normal(size=(rows, 1))
    groups = 8 * rng.normal(size=(3, columns))[np.arange(rows) % 3]
    scores = (shared + noise).round().clip(-2, 2)
    for values in (noise, shared + 0.1 * noise, groups + noise, scores, (3 * noise).round()):
        found = table(values)
        assert (notice(found, "replicates"), notice(found, "repeated_rows")) == (None, None)
