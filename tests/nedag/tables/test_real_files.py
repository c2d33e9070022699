"""Public files, unchanged, against the readings that come with them."""

from collections import Counter

import numpy as np
import pandas as pd
import pytest

from nedag.tables import read_table, read_targets


@pytest.fixture
def lab_file(shared_data):
    return lambda name: read_table(shared_data / "lab_files" / name)


def shape(table):
    summary = table.summary()
    return summary.rows, len(summary.columns)


def kinds(table):
    return {column.name: column.kind for column in table.summary().columns}


def test_penguins(lab_file):
    table = lab_file("na_and_text_columns.csv")
    found = kinds(table)
    assert shape(table) == (344, 17)
    assert Counter(found.values())["numeric"] == 6
    names = ["Species", "Island", "Sex", "Sample Number", "Individual ID", "Date Egg", "Comments"]
    assert [found[name] for name in names] == (
        ["categorical"] * 2 + ["binary"] + ["identifier"] * 2 + ["date", "text"]
    )


def test_genes_in_rows(lab_file, fixed):
    dataset = fixed(lab_file("r_write_csv_genes_in_rows.csv"), "variables_in_rows").dataset()
    assert dataset.names == [f"gene{n}" for n in range(1, 11)]
    assert dataset.values.shape == (100, 10)


def test_title_row(lab_file):
    assert lab_file("title_row.csv").dataset().values.shape == (2002, 4)


def test_units_row(lab_file):
    table = lab_file("units_row.csv")
    assert shape(table) == (523, 43)
    assert sum(column.mean is not None for column in table.summary().columns) == 39
    assert Counter(kinds(table).values())["constant"] == 3


def test_logger(lab_file, notice):
    table = lab_file("logger_sentinel.txt")
    assert shape(table) == (1440, 19)
    assert Counter(kinds(table).values())["constant"] == 3
    assert notice(table, "likely_missing_code").message.startswith("-7999")


def test_plate_reader(lab_file, notice):
    table = lab_file("utf16_tab_plate_reader.txt")
    assert shape(table) == (51, 362)
    assert "too wide" in notice(table, "few_rows").message


@pytest.mark.parametrize(
    "name",
    [
        "sachs/observational.csv",
        "sachs/sachs.2005.continuous.txt",
        "light_tunnel/data.csv",
        "auto_mpg/auto-mpg.data.mixed.max.3.categories.txt",
    ],
)
def test_clean_data_keep_every_value(shared_data, name):
    separator = "," if name.endswith("csv") else "\t"
    frame = pd.read_csv(shared_data / name, sep=separator)
    dataset = read_table(shared_data / name, {"as_is": {"coded_groups": True}}).dataset()
    assert dataset.names == list(frame)
    np.testing.assert_allclose(dataset.values, frame, rtol=1e-14)


def test_sachs_experiments(shared_data):
    targets = read_targets((shared_data / "sachs/interventions.csv").read_bytes())
    reading = {"condition": "condition", "targets": targets}
    dataset = read_table(shared_data / "sachs/all_conditions.csv", reading).dataset()
    counts = dict(zip(dataset.names, dataset.intervened.sum(axis=0), strict=True))
    assert (len(counts), counts["PKC"], counts["Akt"], counts["Raf"]) == (12, 723 + 913, 911, 0)
