from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nedag_ui.canvas import node_data, nodes_data
from nedag_ui.home.projects import time_ago


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("IL-6", "IL-6"),
        ("p.38", "p.38"),
        ("Systolic blood pressure", "Systolic blood\npressure"),
        ("flipper_length_mm_at_birth", "flipper_length_\nmm_at_birth"),
    ],
)
def test_a_label_breaks_between_words(name, label):
    assert node_data(name)["label"] == label


def test_long_names_that_differ_at_the_end_stay_apart():
    stem = "Mean fluorescence intensity of the phosphorylated protein on day "
    assert node_data(stem + "1")["label"] != node_data(stem + "2")["label"]


def test_long_names_that_differ_in_the_middle_are_shown_whole():
    names = [
        f"Plasma concentration of soluble {kind} at twelve weeks (pg/mL)" for kind in ("IL6", "TNF")
    ]
    assert node_data(names[0])["label"] == node_data(names[1])["label"]
    assert [node["label"].replace("\n", " ") for node in nodes_data(names)] == names


@given(st.text(max_size=300))
def test_any_name_gives_a_safe_id_and_a_node_of_modest_size(name):
    node = node_data(name)
    assert node["name"] == name
    assert node["id"].isalnum()
    assert node["label"].count("\n") <= 2
    assert node["w"] < 300


@pytest.mark.parametrize(
    ("seconds", "words"),
    [(-5, "just now"), (60, "1 minute ago"), (7300, "2 hours ago"), (3e6, "on 25 January 2026")],
)
def test_time_ago(seconds, words):
    now = datetime(2026, 3, 1, tzinfo=UTC)
    assert time_ago(now - timedelta(seconds=seconds), now) == words
