"""Rows in time order get a warning. Rows that are merely sorted get none."""

from itertools import product

import numpy as np
import pytest
from scipy.signal import lfilter


@pytest.mark.parametrize(("rows", "memory"), [(60, 1.0), (300, 0.8), (3000, 1.0)])
def test_drifting_columns_are_named(read, rng, notice, rows, memory):
    a, b = lfilter([1], [1, -memory], rng.normal(size=(2, rows))).round(4)
    a[::10] = np.nan
    assert notice(read({"a": a, "b": b}), "series").columns == ["a", "b"]
    assert notice(read({"a": a}), "series") is None


def test_averaging_subjects_ends_the_warning(read, rng, notice):
    a, b = rng.normal(size=(2, 50)).repeat(6, axis=1) + 0.3 * rng.normal(size=(2, 300))
    columns = {"mouse": np.arange(50).repeat(6), "a": a.round(4), "b": b.round(4)}
    assert notice(read(columns, within_subjects=False), "series").columns == ["a", "b"]
    assert notice(read(columns, subject="mouse", average_subjects=True), "series") is None


def test_sorted_grouped_and_designed_tables_pass(read, rng, notice):
    dose, group = np.sort(rng.uniform(0, 4, 216)), np.arange(3).repeat(72)
    design = 2.5 * np.array(list(product(range(6), repeat=3))).T
    for causes in ([dose], [group * 3.0], design):
        effects = [sum(causes) + 0.3 * rng.normal(size=216) for _ in range(2)]
        columns = {f"x{place}": x.round(4) for place, x in enumerate([*causes, *effects])}
        assert notice(read(columns), "series") is None


def test_a_time_and_a_subject_are_offered_where_they_would_order_the_rows(read, rng, notice):
    a, b = rng.normal(size=(2, 6, 40)).cumsum(axis=2).reshape(2, -1).round(4)
    chick, day = np.indices((6, 40)).reshape(2, -1)
    assert notice(read({"a": a, "b": b, "day": day}), "series").fixes == []
    table = read({"a": a, "b": b, "day": day, "Chick": chick + 1})
    assert notice(table, "followed_subjects").columns == ["Chick"]
    [fix] = notice(table, "series").fixes
    assert "a (t-1)" in table.reread(fix.reading).dataset().names
