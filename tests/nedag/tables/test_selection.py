"""Choosing rows and columns, subjects, and experiments."""

import numpy as np
import pytest

from nedag.dataset import Variable
from nedag.errors import NedagError
from nedag.tables import Reading, load_reading, read_targets, table_from_frame
from nedag.tables.targets import read_experiments

MICE = {
    "mouse": ["m1", "m1", "m2", "m2", "m3", "m3", "m4", "m4"],
    "diet": ["fat", "fat", "lean", "lean", "chow", "chow", "fat", "fat"],
    "organ": ["gut", "eye", "ear", "gut", "eye", "ear", "gut", "gut"],
    "mass": [1, 4, 2, 8, 3, np.nan, 5, 5],
}


@pytest.mark.parametrize(
    ("filters", "rows"),
    [
        ({"diet": {"keep": ["fat", "lean"]}}, [2, 3, 4, 5, 8, 9]),
        ({"diet": {"drop": ["fat"]}, "mass": {"max": 3}}, [4, 6]),
        ({"mass": {"min": 4, "drop": [5]}}, [3, 5]),
        ({"mass": {"drop": [""]}}, [2, 3, 4, 5, 6, 8, 9]),
    ],
)
def test_filters(read, notice, filters, rows):
    table = read(MICE, filters=filters)
    assert table.dataset().row_numbers.tolist() == rows
    assert f"{len(rows)} of 8 rows" in notice(table, "filtered").message


def test_kinds_follow_the_filter(read):
    table = read(MICE, filters={"diet": {"keep": ["fat"]}})
    assert [column.kind for column in table.summary().columns[1:3]] == ["constant", "binary"]


def test_filter_with_a_wrong_value(read, notice):
    table = read(MICE, filters={"diet": {"keep": ["fat", "Lean"]}})
    assert '"Lean"' in notice(table, "filter_unmatched").message
    with pytest.raises(NedagError, match="no row where diet is Lean"):
        read(MICE, filters={"diet": {"keep": ["Lean"]}})


def test_gaps_stay_until_complete_rows_are_chosen(read, fixed):
    table = read(MICE)
    assert np.isnan(table.dataset().values).sum() == 1
    assert table.summary().complete_rows == 7
    assert fixed(table, "missing_cells").dataset().row_numbers.tolist() == [2, 3, 4, 5, 6, 8, 9]
    assert read(MICE, complete_rows=True, use={"mass": False}).summary().rows == 8


def test_complete_rows_can_leave_a_column_constant_or_a_level_empty(read):
    columns = {"gap": [np.nan, 1, 2, 4, 7, 9], "rare": [1, 0, 0, 0, 0, 0], "g": list("abcbcb")}
    table = read(columns, complete_rows=True)
    assert list(table.left_out()) == ["rare"]
    assert table.variables()[1].levels == ("b", "c")
    assert table.dataset().values[:, 1].tolist() == [0, 1, 0, 1, 0]


def test_subjects(read, notice, fixed):
    table = read(MICE)
    dataset = table.dataset()
    assert "mouse" not in dataset.names
    assert dataset.subjects.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
    assert "not independent" in notice(table, "repeated_subjects").message

    averaged = fixed(table, "repeated_subjects")
    assert averaged.dataset().names == ["diet", "mass", "u", "v"]
    assert averaged.dataset().values[:, :2].tolist() == [[0, 2.5], [1, 5], [2, 3], [0, 5]]
    assert "organ" in notice(averaged, "averaged").message
    assert not notice(averaged, "repeated_subjects")


def test_logarithms_are_taken_before_averaging(read):
    table = read(MICE, subject="mouse", average_subjects=True, transforms={"mass": "log"})
    np.testing.assert_allclose(np.exp(table.dataset().values[:, 1]), [2, 4, 3, 5])


def test_conditions_mark_what_they_set(read, notice):
    table = read(MICE, condition="diet", targets={"fat": ["mass", "u"], "lean": []})
    dataset = table.dataset()
    assert dataset.drawn == table.variables()
    assert dataset.names == ["organ", "mass", "u", "v", "diet"]
    assert dataset.variables[-1] == Variable(
        "diet", "categorical", ("fat", "lean", "chow"), None, True, role="condition"
    )
    fat = np.array(MICE["diet"]) == "fat"
    np.testing.assert_array_equal(dataset.intervened, np.outer(fat, [0, 1, 1, 0, 0]))
    assert "chow" in notice(table, "experiments").message


def test_an_inhibited_target_was_not_set(read):
    given = read_experiments(b"condition,target,effect\nfat,u,inhibits\nlean,v,knock-out\n")
    assert given["activity"] == {"fat": {"u": "inhibited"}}
    dataset = read(MICE, condition="diet", **given).dataset()
    assert dataset.acted_on.sum(axis=0).tolist() == [0, 0, 4, 0, 0]
    assert dataset.intervened.sum(axis=0).tolist() == [0, 0, 0, 2, 0]


def test_numbered_conditions(read):
    table = read({"run": [1.0, 2.0, 2.0, 3.0]}, condition="run", targets={"2": ["v"]})
    assert table.dataset().intervened[:, 1].tolist() == [False, True, True, False]


def test_averaging_keeps_conditions_apart(read):
    reading = {"subject": "mouse", "average_subjects": True, "targets": {"gut": ["u"]}}
    dataset = read(MICE, condition="organ", **reading).dataset()
    assert dataset.subjects.tolist() == [0, 0, 1, 1, 2, 2, 3]
    assert dataset.intervened.sum() == 3


def test_targets_that_match_no_condition_stop_the_run(read, notice):
    assert notice(
        read(MICE, condition="diet", targets={"fat": ["u"], "Lean": ["v"]}), "unknown_conditions"
    )
    with pytest.raises(NedagError, match='"Fat", but diet holds fat'):
        read(MICE, condition="diet", targets={"Fat": ["u"]}).dataset()
    with pytest.raises(NedagError, match="condition"):
        read(MICE, targets={"fat": ["u"]})


@pytest.mark.parametrize(
    "content",
    [
        'condition,target,note\nnone,,x\ndrug,Mek,"a, b"\ndrug,Erk,y\n',
        "target\tcondition\nNA\tnone\nMek;Erk\tdrug\n",
        'none,\ndrug,"Mek, Erk"\n',
        'condition,targets\nnone,none\ndrug,"Mek,Erk"\n',
        "Our drugs,\n\ncondition,target\nnone,\ndrug,Mek;Erk\n",
        '{"none": null, "drug": ["Mek", "Erk"]}',
    ],
)
def test_targets_file(content):
    assert read_targets(content.encode()) == {"none": [], "drug": ["Mek", "Erk"]}


@pytest.mark.parametrize("content", [b"", b"a,b,c\n1,2,3\n", b"[1]", b'{"a": 3}', b"{oops"])
def test_bad_targets_file(content):
    with pytest.raises(NedagError, match="targets file"):
        read_targets(content)


def test_wide_table_can_be_shown_and_cut_down(rng, fixed):
    values = rng.normal(size=(30, 550))
    values[:, 100:120] *= 10
    table = table_from_frame(values)
    assert len(table.summary().columns) == 550
    with pytest.raises(NedagError, match="550 variables, and the limit is 500"):
        table.dataset()
    assert fixed(table, "too_many_variables").dataset().names == [f"x{n}" for n in range(100, 120)]
    picked = table.reread({"columns": ["x7", "x3", "x9"], "use": {"x9": False, "x1": True}})
    assert picked.dataset().names == ["x1", "x3", "x7"]


def test_unknown_column_is_refused_or_forgotten(read, notice):
    with pytest.raises(NedagError, match='did you mean "mass"'):
        read(MICE, transforms={"Mas": "log"})
    reading = {"use": {"gone": False, "u": False}, "condition": "old", "targets": {"a": ["v"]}}
    table = read(MICE).reread(reading, forget_unknown=True)
    assert table.reading == Reading(use={"u": False})
    assert "gone and old" in notice(table, "unknown_columns").message


def test_reading_survives_its_file_and_merges_patches():
    reading = Reading(separator="tab", use={"a": False}, filters={"b": {"min": 1}}, missing=[-999])
    assert load_reading(reading.model_dump_json().encode()) == reading
    patch = {"use": {"a": None, "c": True}, "filters": {"b": {"max": 2}}, "separator": None}
    assert reading.patched(patch).to_dict() == {
        "format_version": 1,
        "missing": ["-999"],
        "use": {"c": True},
        "filters": {"b": {"min": 1, "max": 2}},
    }


@pytest.mark.parametrize(
    "content",
    [b"{", b"[]", b'{"transposed": true}', b'{"format_version": 2}', b'{"separator": ""}'],
)
def test_bad_reading_file(content):
    with pytest.raises(NedagError, match="reading"):
        load_reading(content)


def test_one_column_has_one_role(read):
    with pytest.raises(NedagError, match="has two roles"):
        read(MICE, subject="diet", condition="diet")
