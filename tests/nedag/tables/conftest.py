import numpy as np
import pandas as pd
import pytest

from nedag.tables import read_table


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def read(rng):
    """Write columns as a CSV beside two plain ones, and read it. Data start in row 2."""

    def read(columns, **reading):
        frame = pd.DataFrame(columns)
        frame[["u", "v"]] = np.random.default_rng(1).normal(size=(len(frame), 2)).round(4)
        return read_table(frame.to_csv(index=False).encode(), reading)

    return read


@pytest.fixture
def notice():
    def find(table, code):
        return next((notice for notice in table.notices if notice.code == code), None)

    return find


@pytest.fixture
def fixed(notice):
    """The table after one click on a notice's remedy."""

    def click(table, code, choice=0):
        return table.reread(table.reading.patched(notice(table, code).fixes[choice].reading))

    return click
