"""An edge's sentence, plot and table row say the same, in the table's own words."""

import io
import re

import docx
import numpy as np
import pandas as pd
import pytest

from nedag import read_table
from nedag.formats import export_result
from tests.support.learning import fit

GRADES = ["mild", "moderate", "severe"]


@pytest.fixture(scope="module")
def learner():
    random = np.random.default_rng(0)
    grade, dose = random.integers(3, size=400), random.uniform(0, 10, 400)
    frame = pd.DataFrame({"grade": np.take(GRADES, grade), "dose": dose})
    frame["sbp"] = 120 + 6 * grade + random.normal(0, 2, 400)
    frame["yield"] = 25 - (dose - 5) ** 2 + random.normal(0, 1, 400)
    reading = {
        "levels": {"grade": GRADES},
        "kinds": {"grade": "numeric"},
        "labels": {"sbp": "Blood pressure"},
        "units": {"sbp": "mmHg", "dose": "mg"},
    }
    table = read_table(frame.to_csv(index=False).encode(), reading=reading)
    return fit(table, {"tiers": [["grade", "dose"], ["sbp", "yield"]]})


def row_of(learner, cause):
    word = export_result(learner.result_, "docx", model=learner.model_).content
    table = docx.Document(io.BytesIO(word)).tables[0]
    headings, *rows = ([cell.text for cell in row.cells] for row in table.rows)
    return next(dict(zip(headings, row, strict=True)) for row in rows if row[0] == cause)


def test_an_ordered_cause_has_named_levels_and_nothing_between(learner):
    curve, row = learner.model_.curve("grade", "sbp"), row_of(learner, "grade")
    assert (curve.x, curve.levels) == ([0, 1, 2], GRADES)
    assert np.diff(curve.mean) == pytest.approx([6, 6], abs=0.7)
    assert (row["Effect"], row["Range"]) == ("Blood pressure", "mild to severe")
    size = row["Change (95% CI)"].split(" (")[0]
    assert f"from mild to severe, Blood pressure rises by about {size}." in curve.meaning
    assert size.endswith(" mmHg")


def test_an_inverted_u_is_a_rise_and_then_a_fall(learner):
    meaning, row = learner.model_.curve("dose", "yield").meaning, row_of(learner, "dose")
    assert row["Shape"] == "Rising, then falling"
    start, peak, _, end = re.findall(r"[\d.]+", row["Range"])
    rise, fall = (part.split()[0].lstrip("−") for part in row["Change (95% CI)"].split("; "))
    assert float(peak) == pytest.approx(5, abs=0.5)
    assert float(rise) == pytest.approx((float(start) - 5) ** 2, abs=1.5)
    assert (
        f"from {start} to {end} mg, yield rises by about {rise} until {peak}, "
        f"then falls by about {fall}."
    ) in meaning
