"""Rows in time order get a warning. Rows that are merely sorted get none."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from nedag import NedagGP
from nedag.tables import table_from_frame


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


@pytest.mark.parametrize(
    ("kept", "remedies"),
    [
        (["Chick", "day"], [{"subject": "Chick", "time": "day"}]),
        (["day"], []),
        (["step"], [{"time": "step"}]),
        (["visit"], []),
    ],
)
def test_only_a_time_that_can_be_used_is_offered(read, rng, notice, kept, remedies):
    a, b = rng.normal(size=(2, 6, 40)).cumsum(axis=2).reshape(2, -1).round(4)
    chick, day = np.indices((6, 40)).reshape(2, -1)
    design = {"Chick": chick + 1, "day": day, "step": np.arange(240) * 2}
    design["visit"] = [f"visit {each}" for each in range(240)]
    table = read({"a": a, "b": b} | {name: design[name] for name in kept})
    assert [fix.reading for fix in notice(table, "series").fixes] == remedies
    for remedy in remedies:
        assert "a (t-1)" in table.reread(table.reading.patched(remedy)).dataset().names


def test_a_subject_is_noticed_by_its_repeats_or_by_its_times(read, rng, notice):
    subject, day = np.indices((50, 4)).reshape(2, -1)
    measured = {"a": rng.normal(size=200).round(4), "count": rng.poisson(400, 200)}
    for name, design in (("id", {}), ("Tree", {"day": day})):
        table = read(measured | design | {name: subject + 1})
        assert notice(table, "likely_subject").columns == [name]
    for design in ({"id": np.arange(200)}, {"Tree": subject + 1}, {"day": day}):
        assert notice(read(measured | design), "likely_subject") is None
    for columns, offered in ((["a", "count"], True), (["a"], False)):
        frame = pd.DataFrame(measured)[columns].assign(id=subject % 5)
        assert (notice(table_from_frame(frame), "likely_subject") is not None) == offered
