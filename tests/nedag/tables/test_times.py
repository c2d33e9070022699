"""Times as people write them, and which row is the step before which."""

import numpy as np
import pandas as pd
import pytest

from nedag.errors import NedagError

DAYS = pd.date_range("2024-02-20", periods=30)


def steps(table):
    """Each row's x less the x one step earlier."""
    dataset = table.dataset()
    return (dataset.original("x") - dataset.original("x (t-1)")).tolist()


@pytest.mark.parametrize(
    "times",
    [
        DAYS.strftime("%d/%m/%Y"),
        DAYS.strftime("%m/%d/%y"),
        DAYS.strftime("%d.%m.%Y 08:30"),
        DAYS.strftime("%d-%b-%Y"),
        DAYS.strftime("%Y%m%d"),
        pd.date_range("2020-01-01", periods=30, freq="MS").strftime("%d/%m/%Y")[:12],
        pd.date_range("2020-01-01", periods=30, freq="MS").strftime("%b %Y"),
        [f"{2020 + n // 4} Q{n % 4 + 1}" for n in range(12)],
        [f"{3 * n}:14:16" for n in range(12)],
        ["10:30 AM", "11:30 AM", "12:30 PM", "1:30 PM", "2:30 PM"],
        [f"V{n}" for n in range(1, 13)],
        ["Baseline", "Day 7", "Week 2", "Week 3", "Week 4"],
        ["Day -1", "Day 0", "Day 1", "Day 2", "Day 3"],
    ],
)
def test_rows_are_put_in_order(read, rng, times):
    order = rng.permutation(len(times))
    table = read({"when": np.array(times)[order], "x": order + 0.5}, time="when")
    assert steps(table) == [1] * (len(times) - 1)


def test_a_clock_runs_past_midnight(read):
    clock = [f"{hour % 24:02}:00" for hour in range(20, 50)]
    assert steps(read({"when": clock, "x": np.arange(30) + 0.5}, time="when")) == [1] * 29


def test_dates_that_fit_both_ways_are_asked_about(read):
    dates = [f"{day}/{month}/2024" for month in (1, 2, 3) for day in (3, 4, 5, 6)]
    table = read({"when": dates, "x": np.arange(12) + 0.5}, time="when")
    with pytest.raises(NedagError, match="day_first"):
        table.dataset()
    assert steps(table.reread({"time": "when", "day_first": True})) == [1] * 9


@pytest.mark.parametrize(
    ("plan", "window", "entry", "count"),
    [
        ([0, 28, 56, 84], 6, 0, 3),
        ([0, 28, 56, 84], 6, 400, 3),
        ([0, 30, 60, 120], 4, 400, 3),
        ([0, 1, 2, 4, 8, 24, 72], 0, 0, 3),
    ],
)
def test_visits_count_alike_unless_they_are_very_uneven(read, rng, plan, window, entry, count):
    patient, visit = np.indices((60, len(plan))).reshape(2, -1)
    day = np.array(plan)[visit] + rng.integers(-window, window + 1, len(visit)) * (visit > 0)
    day += rng.integers(0, entry + 1, 60)[patient]
    table = read({"patient": patient, "day": day, "x": visit + 0.5}, time="day")
    assert steps(table) == [1] * 60 * count
    assert len(steps(table.reread({"time": "day", "even_steps": True}))) == len(visit) - 60
