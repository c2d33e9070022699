import numpy as np
import pandas as pd
import pytest

from nedag.tables import Reading, table_from_frame
from nedag_ui.data.dialogs import DIALOGS, Unusable
from nedag_ui.data.overrides import overrides

NAMES = ["IL-6", "weight, kg", "blood pressure", "a", "b"]

EVERY_OVERRIDE = {
    "sheet": "Two",
    "encoding": "cp1252",
    "separator": ";",
    "decimal": ",",
    "header_row": 0,
    "first_row": 2,
    "last_row": 9,
    "transpose": True,
    "skip_hidden_rows": True,
    "pivot": {"names": "analyte", "values": "value"},
    "at_limit": "half",
    "one_hot": {"soil": ["clay", "sand"]},
    "labels": {"a": "Albumin"},
    "units": {"a": "g/L"},
    "log_all": True,
    "composition": ["a", "b", "c"],
    "computed": {"a": ["b", "c"]},
    "keep_wild": {"a": True},
    "set_aside": [{"use": {"z": False}}],
    "missing": ["-999"],
    "missing_in": {"a": ["0"]},
    "not_missing": ["NA"],
    "replace": {"a": {"bdl": "0"}},
    "kinds": {"b": "categorical"},
    "levels": {"b": ["low", "high"]},
    "columns": ["a", "b"],
    "use": {"a": False},
    "top_variance": 2,
    "filters": {"a": {"min": 0, "drop": ["3"]}},
    "complete_rows": True,
    "transforms": {"a": "log1p"},
    "log_skewed": True,
    "subject": "IL-6",
    "average_subjects": True,
    "within_subjects": True,
    "batch": ["c"],
    "time": "d",
    "lags": 2,
    "trend": False,
    "even_steps": True,
    "day_first": True,
    "repeated_rows": "once",
    "follow_up": {"time": "e", "event": "f", "event_value": "2"},
    "weights": "g",
    "strata": "h",
    "clusters": "i",
    "as_is": {"likely_batch": True},
    "hidden_factors": 1,
    "condition": "b",
    "targets": {"low": ["a"]},
    "activity": {"low": {"a": "inhibited"}},
}


def after(dialog, values, reading=None):
    """The reading once the dialog has been applied with these values."""
    dataset = {
        "columns": [{"name": name} for name in NAMES],
        "reading": reading or {},
        "in_force": reading or {},
    }
    return Reading.parse(reading).patched(DIALOGS[dialog].patch(dataset, values))


def test_every_override_is_listed_and_can_be_taken_back():
    assert set(EVERY_OVERRIDE) == set(Reading.model_fields) - {"format_version"}
    reading = Reading.parse(EVERY_OVERRIDE)
    listed = list(overrides(reading.to_dict()))
    assert "a: only rows without 3 from 0" in [words for words, _ in listed]
    for _, patch in listed:
        reading = reading.patched(patch)
    assert reading == Reading()


@pytest.mark.parametrize(
    ("pasted", "columns"),
    [
        ("weight, kg\r\nil-6\n\n", ["weight, kg", "IL-6"]),
        ('"a", "b";blood pressure', ["a", "b", "blood pressure"]),
        ("a b\tIL-6 a", ["a", "b", "IL-6"]),
    ],
)
def test_a_pasted_list_of_columns(pasted, columns):
    assert after("columns", {"way": "list", "pasted": pasted}).columns == columns


def test_a_pasted_name_that_no_column_has_is_named_with_the_nearest():
    with pytest.raises(Unusable, match=r'"IL6" \(perhaps IL-6\)'):
        after("columns", {"way": "list", "pasted": "a\nIL6"})


def test_a_new_choice_of_columns_ends_the_old_one():
    old = {"top_variance": 2, "use": {"a": False}}
    new = after("columns", {"way": "search", "chosen": ["a"], "containing": "PRESS"}, old)
    assert new == Reading(columns=["a", "blood pressure"])


def test_a_limit_of_zero_is_a_limit_and_an_emptied_field_is_none():
    values = {"by": "a", "min": 0, "max": "", "keep": [], "drop": [], "complete_rows": False}
    reading = after("filter", values, {"filters": {"a": {"max": 5}}})
    assert reading.to_dict()["filters"] == {"a": {"min": 0}}
    assert after("filter", values | {"min": ""}, reading.to_dict()) == Reading()


def test_replacements_and_targets_that_were_taken_out_of_the_form_are_gone():
    values = {"column": "a", "missing": [], "replace": ">=5 => 5\n"}
    assert after("column", values, {"replace": {"a": {"bdl": "0"}}}).replace == {"a": {">=5": "5"}}
    values = {"condition": "b", "targets of low": [], "targets of high": ["a"]}
    old = {"condition": "b", "targets": {"low": ["a"]}}
    assert after("experiments", values, old).targets == {"high": ["a"]}


def test_a_target_is_marked_as_inhibited_and_counted_once():
    values = {"condition": "b", "targets of low": ["a"], "targets of high": ["a"]}
    reading = after("experiments", values | {"effect of low": "inhibited"})
    assert reading.activity == {"low": {"a": "inhibited"}}
    assert next(overrides(reading.to_dict()))[0] == "Condition: b, with 1 target (a)"
    assert after("experiments", values, reading.to_dict()).activity == {}


def test_the_design_shows_what_is_assumed_and_saves_only_what_was_changed():
    rng, row = np.random.default_rng(0), np.arange(120)
    frame = pd.DataFrame(rng.normal(size=(120, 2)), columns=["a", "b"])
    design = {"clinic": row % 6 + 1, "futime": rng.exponential(9, 120), "died": row % 7 // 4}
    table = table_from_frame(frame.assign(**design))
    shown = dict.fromkeys(("subject", "repeats", "time", "weights", "strata", "clusters"))
    shown |= {"batch": ["clinic"], "follow_up_time": "futime", "event": "died", "trend": True}
    shown |= {"composition": [], "hidden_factors": None, "lags": "1"}

    def applied(**changes):
        dataset = table.summary().model_dump() | {"reading": {}}
        return table.reread(Reading().patched(DIALOGS["design"].patch(dataset, shown | changes)))

    assert applied().reading == Reading()
    assert set(applied(batch=[]).left_out()) == {"died"}
    assert set(applied(follow_up_time=None, event=None).left_out()) == {"clinic"}
    assert applied(event_value="0").dataset().status.tolist() == (1 - design["died"]).tolist()
