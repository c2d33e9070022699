"""An ordinary lab file reads the same as its clean twin."""

import gzip
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nedag.errors import NedagError
from nedag.tables import read_table

NAMES = ["dose", "weight", "IL6"]
VALUES = np.array(
    [
        [0.5, 1210.25, -3.0],
        [1.25, 980.5, 12.5],
        [2.0, 1500.0, 7.75],
        [0.75, 2040.75, -0.25],
        [3.5, 875.0, 4.0],
        [1.5, 1333.5, 9.5],
    ]
)
ROWS = [[f"{value:g}" for value in row] for row in VALUES]


def text(rows, separator=",", end="\n"):
    return "".join(separator.join(row) + end for row in rows)


HEADER, BODY = text([NAMES]), text(ROWS)
CLEAN = HEADER + BODY
SAMPLES = [[f"S{n}", *row] for n, row in enumerate(ROWS, 1)]
LABELLED = text([["sample", *NAMES], *SAMPLES])
COMMA = [[cell.replace(".", ",") for cell in row] for row in ROWS]
NUMBERED = [[str(n), *row] for n, row in enumerate(ROWS, 1)]

TWINS = {
    "tabs": text([NAMES, *ROWS], "\t"),
    "semicolons": text([NAMES, *ROWS], ";"),
    "bars": text([NAMES, *ROWS], "|"),
    "one space": text([NAMES, *ROWS], " "),
    "aligned": text([[cell.rjust(10) for cell in row] for row in [NAMES, *ROWS]], ""),
    "spaces and tabs": text([NAMES, *ROWS[:3]], " ") + text(ROWS[3:], " \t"),
    "space after comma": text([NAMES, *ROWS], ", "),
    "crlf": text([NAMES, *ROWS], end="\r\n"),
    "cr": text([NAMES, *ROWS], end="\r"),
    "double spaced": text([NAMES, *ROWS], end="\r\r\n"),
    "no last line end": CLEAN.rstrip(),
    "all quoted": text([[f'"{cell}"' for cell in row] for row in [NAMES, *ROWS]]),
    "decimal commas": text([NAMES, *COMMA], ";"),
    "decimal commas, tabs": text([NAMES, *COMMA], "\t"),
    "decimal commas, spaces": text([NAMES, *COMMA], " "),
    "decimal commas, quoted": text([NAMES, *([f'"{cell}"' for cell in row] for row in COMMA)]),
    "separator line": "sep=;\n" + text([NAMES, *ROWS], ";"),
    "title": "Experiment 12\n" + CLEAN,
    "title with a comma": "Experiment 12, second run\n" + CLEAN,
    "title as wide as the table": "Mice, cohort B, spring\n\n" + CLEAN,
    "title as wide, with no gap": "Mice, cohort B, spring\n" + CLEAN,
    "export line as wide": "Exported,2024-01-02,Ada\n" + CLEAN,
    "title as wide, over spaces": "My second run\n" + text([NAMES, *ROWS], " "),
    "comment with a quote": '# a 5,"inch plate\n' + CLEAN,
    "quoted lines": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "names in single quotes": "'dose','weight','IL6'\n" + BODY,
    "footer as wide": CLEAN + "Source: lab A, lab B, lab C\n",
    "footer of details": LABELLED + "Total of all mice,9,7940,30\nExported by,Ada,,\n",
    "index of a sample": text([["", *NAMES], *([f"{r[0]}37"[::-1], *r[1:]] for r in NUMBERED)]),
    "padded title": "Experiment 12,,\n,,\n" + CLEAN,
    "title over spaces": "Results of the second run\n" + text([NAMES, *ROWS], " "),
    "title with commas over tabs": "Mice, rats, voles\n" + text([NAMES, *ROWS], "\t"),
    "export details": "Instrument,X200\nTemperature,37\nGain,100\nDate,2024-01-02\n\n" + CLEAN,
    "long preamble": "".join(f"Setting {n},{n}\n" for n in range(40)) + CLEAN,
    "small table above": "Model,Gain,Speed\nX200,100,2\n\n" + CLEAN,
    "comments": "# one, two, three\n#\n" + HEADER + text(ROWS[:2]) + "# 1,2,3\n"
    + text(ROWS[2:]),
    "numpy header": "# made by savetxt\n# dose weight IL6\n" + text(ROWS, " "),
    "numpy header, commas": "# " + CLEAN,
    "group row": "Inputs,,Outputs\n" + CLEAN,
    "filled group row": "Inputs,Inputs,Outputs\n" + CLEAN,
    "units": HEADER + "mg,g,pg/mL\n" + BODY,
    "units in brackets": HEADER + "[mg],,(a.u.)\n" + BODY,
    "units as dashes": HEADER + "-,%,-\n" + BODY,
    "units and descriptions": HEADER + "mg,1,pg/mL\ngiven,at day 3,in serum\n" + BODY,
    "empty rows": HEADER + "\n" + text(ROWS[:3]) + ",,\n  \n" + text(ROWS[3:]) + ",,\n,,\n",
    "repeated header": HEADER + text(ROWS[:3]) + "\n" + HEADER + text(ROWS[3:]),
    "section titles": HEADER + "Males\n" + text(ROWS[:3]) + "\nFemales,,\n" + text(ROWS[3:]),
    "footer": CLEAN + "\nExported by LabSoft 3.1\nPage,1\n",
    "totals": CLEAN + "Total,7940,30.5\n",
    "labelled totals": LABELLED + "Mean,1.58,1323,5.08\nSD,1.1,430,5.9\nN,6,6,6\n",
    "padded footer": LABELLED + "n=6,,,\nEnd,,,\n",
    "second table": CLEAN + "\nslope,offset,error\n1,2,3\n4,5,6\n",
    "trailing separators": text([NAMES, *ROWS], end=",\n"),
    "trailing separators on data": HEADER + text(ROWS, end=",\n"),
    "trailing separator on header": text([NAMES], end=",\n") + BODY,
    "offset table": ",,,,\n" + text([["", "", *row] for row in [NAMES, *ROWS]]),
    "R write.csv": text([['""', *NAMES], *NUMBERED]),
    "R write.table": text([[f'"{name}"' for name in NAMES], *NUMBERED], " "),
    "R write.table, tabs": text([NAMES, *SAMPLES], "\t"),
    "pandas index": text([["", *NAMES], *([str(n), *row] for n, row in enumerate(ROWS))]),
    "pandas index, read back": text([["Unnamed: 0", *NAMES], *NUMBERED]),
    "numbered with a hash": text([["#", *NAMES], *NUMBERED]),
    "labels with a hash": text([["mouse", *NAMES], *([f"#{r[0]}", *r[1:]] for r in NUMBERED)]),
    "markdown": text([["", *row, ""] for row in [NAMES, ["---"] * 3, *ROWS]], " | "),
    "Olink": "Project,NPX Signature\nPanel,Target,Target,Target\n" + text([["Assay", *NAMES]])
    + "Uniprot ID,P1,P2,P3\nOlinkID,OID1,OID2,OID3\n,,,\n" + text(SAMPLES)
    + ",,,\nPlate LOD,1,2,3\nPlate LOD,2,3,1\nMissing Data freq.,0,0.1,0\nBatch factor,1,1,1\n",
    "limits under the samples": LABELLED + "LOD,0.1,9,-7\nNormalization,IPC,IPC,IPC\n",
    "code fence": f"```csv\n{CLEAN}```\n",
}  # fmt: skip


def assert_twin(content):
    dataset = read_table(content).dataset()
    assert dataset.names == NAMES
    np.testing.assert_array_equal(dataset.values, VALUES)


def codes(table):
    return {notice.code for notice in table.notices}


@pytest.mark.parametrize("name", TWINS)
def test_reads_as_its_clean_twin(name):
    assert_twin(TWINS[name].encode())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    table = read_table(CLEAN.replace("dose", "µg €é").encode(encoding))
    assert table.dataset().names == ["µg €é", "weight", "IL6"]


@pytest.mark.parametrize("names", ["dose", "µg €é"])
def test_utf_16_without_its_mark_is_refused_with_the_remedy(names):
    content = CLEAN.replace("dose", names).encode("utf-16-le")
    with pytest.raises(NedagError, match="UTF-16") as caught:
        read_table(content)
    (fix,) = caught.value.details["fixes"]
    assert read_table(content, fix["reading"]).dataset().names[0] == names


def test_gzip_and_paths(tmp_path):
    path = tmp_path / "données (2).tsv.gz"
    path.write_bytes(gzip.compress(CLEAN.encode()))
    assert_twin(path)
    assert read_table(str(path)).dataset().file_name == path.name


@given(st.integers(0, 10**6))
def test_habits_combine(seed):
    pick = random.Random(seed).choice
    separator = pick([",", ";", "\t"])
    rows = [list(row) for row in (ROWS if separator == "," else pick([ROWS, COMMA]))]
    header, units = list(NAMES), pick([[], [["mg", "g", "pg/ml"]]])
    if pick([True, False]):
        header, units = [pick(["", "id"]), *header], [["", *row] for row in units]
        rows = [[f"m{n}", *row] for n, row in enumerate(rows)]
    rows.insert(pick([0, 2, 6]), pick([[""], ["# checked"]]))
    above = pick([[], [["Run 7"]], [["Run 7"], ["Operator", "Ada"], [""]]])
    below = pick([[], [[""], ["End of export"]], [["Mean", *["2"] * (len(header) - 1)]]])
    table = [*above, header, *units, *rows, *below]
    if width := pick([0, len(header), len(header) + 2]):
        table = [row + [""] * (width - len(row)) for row in table]
    content = text(table, separator, pick(["\n", "\r\n", "\r"]))
    assert_twin(content.encode(pick(["utf-8", "utf-8-sig", "utf-16"])))


@pytest.mark.parametrize(
    ("name", "code", "rows"),
    [
        ("title", "title_rows", [1]),
        ("units", "units_rows", [2]),
        ("comments", "comment_rows", [6]),
        ("labelled totals", "footer_rows", [8, 9, 10]),
        ("second table", "second_table_rows", [9, 10, 11]),
    ],
)
def test_skipped_rows_are_named(name, code, rows):
    notices = {notice.code: notice for notice in read_table(TWINS[name].encode()).notices}
    assert notices[code].rows == rows


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    dataset = read_table(TWINS["padded title"].encode()).dataset()
    assert dataset.row_numbers.tolist() == [4, 5, 6, 7, 8, 9]


@pytest.mark.parametrize("above", ["", "Run 7\n", "# comment\n"])
def test_no_header_loses_no_row(above):
    table = read_table((above + BODY).encode())
    assert table.dataset().names == ["Column 1", "Column 2", "Column 3"]
    np.testing.assert_array_equal(table.dataset().values, VALUES)
    assert "no_header" in codes(table)


def test_no_header_with_labels_and_a_gap_in_the_first_row():
    table = read_table(("S0,,,1\n" + text(SAMPLES)).encode())
    assert table.summary().rows == 7
    assert "no_header" in codes(table)


@pytest.mark.parametrize(
    "header",
    [["", "0", "1", "2"], ["gene", "2019", "2020", "2023"], ["mouse", "2h", "6h", "24h"]],
)
def test_header_of_numbers(header):
    assert read_table(text([header, *SAMPLES]).encode()).dataset().names == header[1:]


def test_header_that_counts_the_columns():
    assert read_table(("1,2,3\n" + BODY).encode()).dataset().names == ["1", "2", "3"]


def test_short_names_that_are_also_units():
    assert read_table(("Trial\nh,g,m\n" + BODY).encode()).dataset().names == ["h", "g", "m"]


def test_aligned_names_with_spaces():
    rows = [["daily dose", "body weight", "IL6"], *ROWS]
    table = read_table(text([[cell.ljust(14) for cell in row] for row in rows], "").encode())
    assert table.dataset().names == rows[0]


def test_repeated_and_blank_names():
    rows = [["a", "", "a", "a (2)"], *([*row, row[0] + "1"] for row in ROWS)]
    table = read_table(text(rows).encode())
    assert [c.name for c in table.summary().columns] == ["a", "Column 2", "a (3)", "a (2)"]
    assert {"blank_names", "repeated_names"} <= codes(table)


@pytest.mark.parametrize(
    "row", ["S7,,,", "S7,failed,failed,failed", "S7,bdl,<1,NA", "Max,1,2,3", "\nS7,1,,"]
)
def test_odd_last_rows_that_are_data_stay(row):
    assert read_table(f"{LABELLED}{row}\n".encode()).summary().rows == 7


def test_empty_cells_between_tabs_keep_their_columns():
    rows = [NAMES, *ROWS, ["", "5", "6"], ["7", "", "8"]]
    values = read_table(text(rows, "\t").encode()).dataset().values
    np.testing.assert_array_equal(values[6:], [[np.nan, 5, 6], [7, np.nan, 8]])


def test_table_of_words_only():
    content = "sex,tissue\n" + "f,liver\nm,lung\nf,skin\nm,liver\n" * 3
    dataset = read_table(content.encode()).dataset()
    assert (dataset.names, len(dataset.values)) == (["sex", "tissue"], 12)


def test_cell_that_spans_lines():
    content = LABELLED.replace("S2", '"S2\nweighed twice, by hand"')
    assert_twin(content.encode())


def test_row_with_a_cell_too_many_is_left_out_and_named():
    table = read_table((CLEAN + "1,5,900,2\n" + BODY).encode())
    assert table.summary().rows == 12
    assert (table.notices[0].code, table.notices[0].rows) == ("misaligned_rows", [8])


def test_short_row_is_kept_and_named():
    table = read_table((CLEAN + "4,17").encode())
    np.testing.assert_array_equal(table.dataset().values[-1], [4, 17, np.nan])
    assert (table.notices[0].code, table.notices[0].rows) == ("short_rows", [8])


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        (b"", "empty_file", "empty"),
        (HEADER.encode(), "no_rows", "no rows"),
        (text([NAMES, *COMMA]).encode(), "header_mismatch", "decimal comma"),
        (LABELLED.replace("S2", '"S2').encode(), "unclosed_quote", "Row 3"),
        (b"%PDF-1.7 ...", "not_a_table", "PDF"),
        (b'{"required": []}', "not_a_table", "JSON"),
        (bytes(range(256)) * 9, "unreadable_file", "binary"),
        (b"\x1f\x8b\x08broken", "unreadable_file", "damaged"),
    ],
)
def test_refusals_name_the_cause(content, code, words):
    with pytest.raises(NedagError, match=words) as caught:
        read_table(content)
    assert caught.value.code == code


def test_layout_overrides():
    content = ("a:b:c\n9:9:9\n" + text([NAMES, ["0", "0", "0"], *ROWS, ["1"] * 3], ":")).encode()
    reading = {"separator": ":", "header_row": 3, "first_row": 5, "last_row": 10}
    dataset = read_table(content, reading).dataset()
    assert dataset.names == NAMES
    np.testing.assert_array_equal(dataset.values, VALUES)


def test_header_can_be_forced_on_and_off():
    assert read_table(BODY.encode(), {"header_row": 1}).dataset().names == ROWS[0]
    assert read_table(("0,1,2\n" + BODY).encode()).summary().rows == 6
    assert read_table(("0,1,2\n" + BODY).encode(), {"header_row": 0}).summary().rows == 7


@pytest.mark.parametrize("corner", ["", "gene"])
def test_variables_in_rows_are_suggested_and_read(corner):
    rows = [[corner, *(f"s{n}" for n in range(6))], ["group", *"aabbcc"]]
    rows += [[name, *cells] for name, cells in zip(NAMES, zip(*ROWS, strict=True), strict=True)]
    table = read_table(("Counts\n" + text(rows)).encode())
    (notice,) = [notice for notice in table.notices if notice.code == "variables_in_rows"]
    dataset = table.reread(table.reading.patched(notice.fixes[0].reading)).dataset()
    assert dataset.names == ["group", *NAMES]
    np.testing.assert_array_equal(dataset.values[:, 1:], VALUES)


def test_transposing_skips_annotation_columns():
    rows = [["id", "symbol", *"abcdef"]]
    rows += [[n, n.upper() + "x", *c] for n, c in zip(NAMES, zip(*ROWS, strict=True), strict=True)]
    dataset = read_table(text(rows).encode(), {"transpose": True}).dataset()
    np.testing.assert_array_equal(dataset.values, VALUES)


def test_few_samples_of_many_variables_get_no_suggestion():
    rows = [["id", *(f"gene{n}" for n in range(9))]]
    rows += [[f"S{n}", *row * 3] for n, row in enumerate(ROWS)]
    assert "variables_in_rows" not in codes(read_table(text(rows).encode()))
