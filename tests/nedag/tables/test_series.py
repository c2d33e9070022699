"""Rows in time order get a warning. Rows that are merely sorted get none."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from nedag import NedagGP


@pytest.mark.parametrize(("rows", "memory"), [(60, 1.0), (300, 0.8), (3000, 1.0)])
def test_drifting_columns_are_named(read, rng, notice, rows, memory):
    a, b = lfilter([1], [1, -memory], rng.normal(size=(2, rows))).round(4)
    a[::10] = np.nan
    assert notice(read({"a": a, "b": b}), "series").columns == ["a", "b"]
    assert notice(read({"a": a}), "series") is None


def test_averaging_subjects_ends_the_warning(read, rng, notice):
    a, b = rng.normal(size=(2, 50)).repeat(6, axis=1) + 0.3 * rng.normal(size=(2, 300))
    columns = {"mouse": np.arange(50).repeat(6), "a": a.round(4), "b": b.round(4)}
    assert notice(read(columns), "series").columns == ["a", "b"]
    assert notice(read(columns, subject="mouse", average_subjects=True), "series") is None


def test_sorted_grouped_and_designed_tables_pass(read, rng, notice):
    dose, group = np.sort(rng.uniform(0, 4, 216)), np.arange(3).repeat(72)
    design = 2.5 * np.array(list(product(range(6), repeat=3))).T
    for causes in ([dose], [group * 3.0], design):
        effects = [sum(causes) + 0.3 * rng.normal(size=216) for _ in range(2)]
        columns = {f"x{place}": x.round(4) for place, x in enumerate([*causes, *effects])}
        assert notice(read(columns), "series") is None


def test_a_graph_of_unrelated_random_walks_carries_the_warning(rng):
    walks = pd.DataFrame(rng.normal(size=(60, 4)).cumsum(axis=0), columns=list("abcd"))
    notices = NedagGP().fit(walks).result_.graph.notices
    assert "series" in [notice.code for notice in notices if notice.level == "warning"]
