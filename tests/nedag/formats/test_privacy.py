"""Marked text and values are planted in a table, and looked for in every export."""

import io
import json
import re
import zipfile

import numpy as np
import pandas as pd
import pytest

from nedag import NedagError, NedagGP, Reading, Result, read_table
from nedag.fitted.public import PublicModel
from nedag.formats import export_result
from nedag.formats.exporting import RESULT_FORMATS

ROWS = 120
# The mark, and the far value in any spelling.
PLANTED = re.compile(r"(?i)zq|9[.,]?876[.,]?54")
READING = {
    "filters": {"patient": {"drop": ["zq3"]}, "ward": {"drop": ["zq closed"]}},
    "missing_in": {"crp": ["zq refused"]},
    "replace": {"diet": {"zq typo": "plain"}},
    "batch": ["ward"],
}


@pytest.fixture(scope="module")
def learner():
    rng = np.random.default_rng(0)
    ward, rich, age = rng.integers(0, 3, ROWS), np.arange(ROWS) % 2, rng.normal(50, 9, ROWS)
    frame = pd.DataFrame(
        {
            "patient": [f"zq{n}" for n in range(ROWS)],
            "ward": [f"zq ward {n}" for n in ward],
            "diet": np.where(rich, "rich", "plain"),
            "age": age,
            "crp": age / 5 + 4 * rich + 5 * ward + rng.normal(size=ROWS),
            "income": rng.normal(4000, 500, ROWS),
        }
    ).astype(object)
    frame.loc[[7, 8], "crp"] = "zq note", "zq refused"
    frame.loc[[9, 10, 11], "diet"] = "zq typo", "zq fasting", "zq fasting"
    frame.loc[[10, 11], "crp"] = 28
    frame.loc[12, "income"] = 9876543
    table = read_table(b"Records of zq\n" + frame.to_csv(index=False).encode(), READING)
    learner = NedagGP().fit(table, {"tiers": [["age", "diet", "income"], ["crp"]]})
    learner.effect("age", "crp")
    learner.effect("diet", "crp", "plain", "rich")
    learner.effect("income", "crp")
    return learner


@pytest.mark.parametrize("format", sorted(RESULT_FORMATS.keys() - {"png", "pdf"}))
def test_no_export_holds_what_was_planted(learner, format):
    content = export_result(learner.result_, format, model=learner.model_).content
    if format == "docx":
        content = zipfile.ZipFile(io.BytesIO(content)).read("word/document.xml")
    text = re.sub(r"base64,[^\"]*", "", content.decode())
    assert "crp" in text
    assert [text[max(m.start() - 80, 0) : m.end() + 40] for m in PLANTED.finditer(text)] == []


def test_the_result_itself_stays_whole_and_its_export_still_says_what_was_found(learner):
    exported = Result.model_validate_json(export_result(learner.result_, "json").content).graph
    whole = learner.result_.graph
    assert all(
        word in json.dumps(learner.result_.to_dict()) for word in ("zq3", "zq note", "zq ward")
    )
    assert [(n.code, n.columns) for n in exported.notices] == [
        (n.code, n.columns) for n in whole.notices
    ]
    assert list(exported.reading["filters"]) == ["patient", "ward"]
    with pytest.raises(NedagError):
        Reading.parse(exported.reading)


def test_no_dot_of_a_published_plot_is_a_row(learner):
    public, whole = PublicModel(learner.model_), learner.model_
    dots, rows = public.curve("age", "crp"), whole.curve("age", "crp")
    assert 10 < len(dots.points_x) <= len(rows.points_x) / 5
    assert not {*dots.points_x, dots.x[0], dots.x[-1]} & set(rows.points_x)
    assert not set(public.residuals("crp").residuals) & set(whole.residuals("crp").residuals)
