"""No choice is lost to a pivot, another sheet or another file."""

import numpy as np
import pandas as pd
import pytest

from nedag.tables import Reading, read_table
from nedag.tables.choices import carried_over
from tests.nedag.tables.test_workbooks import workbook

PIVOT = {"pivot": {"names": "analyte", "values": "value"}}


def carried(reading, old, new, fixed=()):
    before = read_table(old, Reading.parse(reading).layout())
    made = carried_over(Reading.parse(reading), lambda r: read_table(new, r), before, fixed)
    return {key: value for key, value in made.to_dict().items() if key != "format_version"}


@pytest.fixture
def long(rng):
    """Row n of the file is at n - 2."""
    frame = pd.DataFrame(
        {
            "mouse": np.repeat([f"m{n}" for n in range(20)], 3),
            "analyte": ["ALT", "urea", "LDH"] * 20,
            "value": rng.normal(9, 1, 60).round(3).astype(object),
            "check": "pass",
        }
    )
    frame.loc[[4, 8], ["value", "check"]] = 500, "fail"
    frame.loc[10, "analyte"] = "Urea"
    frame.loc[[14, 17], "value"] = "clotted", -1
    return frame.to_csv(index=False).encode()


def test_filters_and_mends_of_a_long_table_apply_before_its_pivot(long, notice):
    mends = {
        "filters": {"check": {"keep": ["pass"]}},
        "replace": {"analyte": {"Urea": "urea"}},
        "missing_in": {"value": ["-1"]},
    }
    reading = carried(mends | PIVOT, long, long, ["pivot"])
    assert reading == mends | PIVOT
    table = read_table(long, reading | {"transforms": {"ALT": "log"}})
    dataset = table.dataset()
    assert dataset.names == ["ALT", "urea", "LDH"]
    assert np.argwhere(np.isnan(dataset.values)).tolist() == [[1, 1], [2, 2], [4, 2], [5, 2]]
    assert mends.items() <= dataset.reading.items()
    assert [n.rows for n in table.notices if "clotted" in n.message] == [[16]]
    (check,) = (column for column in table.summary().long_columns if column.name == "check")
    assert len(check.levels) == 2

    undone = carried(mends | {"transforms": {"ALT": "log"}}, long, long, ["pivot"])
    assert undone == mends | {"set_aside": [{"transforms": {"ALT": "log"}}]}
    assert carried(reading, long, long + b"m20,ALT,8,pass\n") == reading


def sheet(rng, rows, last="f"):
    sexes = [*"fm" * (rows // 2 - 1), "m", last]
    return [["a", "b", "sex"], *([*rng.normal(size=2), sex] for sex in sexes)]


def test_a_corrected_workbook_is_read_on_the_same_sheet(rng):
    pilot = sheet(rng, 8)
    old = workbook(Pilot=pilot, Main=sheet(rng, 20, "F"))
    chosen = {"sheet": "Main", "header_row": 1, "last_row": 19}
    assert carried(chosen, old, workbook(Pilot=pilot, Main=sheet(rng, 20))) == chosen
    longer = carried(chosen, old, workbook(Pilot=pilot, Main=sheet(rng, 30)))
    assert longer.pop("set_aside") == [{"sheet": "Main", "last_row": 19}]
    assert longer == {"sheet": "Main", "header_row": 1}
    assert carried({}, old, workbook(New=pilot, Pilot=pilot)) == {"sheet": "Pilot"}


def test_a_sheet_comes_back_after_a_file_without_it(rng):
    book, other = workbook(Pilot=sheet(rng, 8), Main=sheet(rng, 20)), b"p,q\n1,2\n4,3\n5,9\n"
    chosen = {"sheet": "Main", "labels": {"a": "Albumin"}}
    away = carried(chosen, book, other)
    assert away == {"set_aside": [{"sheet": "Main"}, {"labels": {"a": "Albumin"}}]}
    assert carried(away, other, book) == chosen
