"""SPSS, Stata and Parquet files, which name and type their own columns."""

import io

import numpy as np
import pandas as pd
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet

from nedag.errors import NedagError
from nedag.tables import limits, read_table

ROWS = 30


@pytest.fixture
def frame(rng):
    codes = np.tile([3.0, 2, 1], ROWS // 3)
    return pd.DataFrame({"x": rng.normal(size=ROWS), "y": rng.normal(size=ROWS), "dose": codes})


def as_parquet(columns, **options):
    content = io.BytesIO()
    parquet.write_table(pa.table(columns), content, compression="zstd", **options)
    return content.getvalue()


def test_spss_durations_labels_and_rows(frame, tmp_path, notice):
    frame["stay"] = 3600.0 * np.arange(ROWS) ** 1.5
    pyreadstat.write_sav(
        frame,
        tmp_path / "a.sav",
        variable_value_labels={"dose": {1: "SA", 2: "NA", 3: "EU"}},
        variable_measure={"dose": "nominal"},
        variable_format={"stay": "TIME11"},
    )
    table = read_table(tmp_path / "a.sav", {"first_row": 3, "last_row": 28})
    dataset = table.dataset()
    assert dataset.row_numbers.tolist() == list(range(3, 29))
    assert dataset.variables[2].levels == ("SA", "NA", "EU")
    np.testing.assert_allclose(dataset.values, (frame - [0, 0, 1, 0])[2:28], atol=1e-6)
    assert notice(table, "ordered_levels") is None


def test_stata_levels_keep_the_order_of_their_codes(frame, tmp_path):
    labels = {"dose": {1: "Sham", 2: "Drug B", 3: "Drug A"}}
    frame.astype({"dose": "int8"}).to_stata(
        tmp_path / "a.dta", value_labels=labels, write_index=False
    )
    assert read_table(tmp_path / "a.dta").variables()[2].levels == ("Sham", "Drug B", "Drug A")


def test_spss_portable_file(frame, tmp_path):
    pyreadstat.write_por(frame, tmp_path / "a.por")
    np.testing.assert_allclose(read_table(tmp_path / "a.por").dataset().values, frame, rtol=1e-9)


def test_a_parquet_index_names_the_rows(frame):
    labelled = frame.assign(mouse=[f"m{n}" for n in range(ROWS)])
    for stored, first in (
        (labelled.set_index("mouse"), "mouse"),
        (labelled.set_index("mouse", drop=False), "x"),
        (labelled.set_index("mouse").rename_axis(None), "Column 1"),
        (frame.sample(frac=1, random_state=0), "x"),
    ):
        table = read_table(stored.to_parquet())
        assert (table.column_names[0], table.dataset().names) == (first, list(frame))
    genes = labelled.set_index("mouse").T.rename_axis("gene").to_parquet()
    dataset = read_table(genes, {"transpose": True}).dataset()
    assert dataset.names == list(frame)
    np.testing.assert_array_equal(dataset.values, frame)


def test_a_column_of_lists_is_named_and_not_read(frame, notice):
    table = read_table(as_parquet({**frame, "peaks": [[1, 2]] * ROWS}))
    assert table.column_names == list(frame)
    assert notice(table, "nested_columns").columns == ["peaks"]


@pytest.mark.parametrize(
    ("columns", "options"),
    [
        ({"a": np.zeros(2001)}, {}),
        ({"a": [[0] * 200] * 1000}, {}),
        ({"a": ["x" * 2000] * 1000}, {}),
        (
            {"a": ["x" * 2000] * 1000},
            {"use_dictionary": False, "column_encoding": "DELTA_BYTE_ARRAY"},
        ),
    ],
    ids=["rows", "lists", "repeated text", "repeated prefixes"],
)
def test_a_small_parquet_file_that_unpacks_past_the_limits(monkeypatch, columns, options):
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    monkeypatch.setattr(limits, "MAX_ROWS", 2000)
    content = as_parquet(columns, **options)
    assert len(content) < 10_000
    with pytest.raises(NedagError) as caught:
        read_table(content)
    assert caught.value.code == "file_too_large"
