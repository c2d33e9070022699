import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest

from nedag.errors import NedagError
from nedag.tables import limits, read_table

VALUES = [[1.234, 1500, 0.1 + 0.2], [2.345, 980, 1e-9], [7.891, 12000, -4.0], [3.125, 45, 2.5]]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def test_sheet_with_a_title_dates_errors_and_totals():
    day = datetime.date(2024, 1, 1)
    rows = [[None, day.replace(day=n + 1), n % 2 == 0, *row] for n, row in enumerate(VALUES)]
    rows[1][-1] = "#DIV/0!"
    table = [[], [None, "Assay"], [], [None, "day", "ok", "a", "b", "c"], *rows]
    table = read_table(workbook(Data=[*table, [None, "Total", None, 14.6, 14525, 0]]))
    dataset = table.dataset()
    assert [column.kind for column in table.summary().columns[:2]] == ["date", "binary"]
    assert dataset.row_numbers.tolist() == [5, 6, 7, 8]
    expected = np.array(VALUES)
    expected[1, 2] = np.nan
    np.testing.assert_allclose(dataset.values[:, 1:], expected, rtol=1e-15)


def test_merged_cells_fill_their_rows_and_durations_are_numbers():
    book, content = openpyxl.Workbook(), io.BytesIO()
    rows = [[f"m{n}", datetime.timedelta(hours=10 * n), *row] for n, row in enumerate(VALUES)]
    for row in [["Study 1"], ["mouse", "wait", *"abc"], *rows]:
        book.active.append(row)
    for cells in ("A1:E1", "A3:A4", "A5:A6"):
        book.active.merge_cells(cells)
    book.save(content)
    dataset = read_table(content.getvalue()).dataset()
    assert dataset.variables[0].levels == ("m0", "m2")
    assert dataset.values[:, :2].tolist() == [[0, 0], [0, 36_000], [1, 72_000], [1, 108_000]]


def test_merged_cells_in_open_document():
    def cell(value, span=""):
        return f'<table:table-cell office:value-type="float" office:value="{value}" {span}/>'

    firsts = [
        cell(7, 'table:number-rows-spanned="3"'),
        *["<table:covered-table-cell/>"] * 2,
        cell(9),
    ]
    rows = "".join(
        f"<table:table-row>{cell(a)}{first}{cell(b)}</table:table-row>"
        for first, (a, b, _) in zip(firsts, VALUES, strict=True)
    )
    urn = "urn:oasis:names:tc:opendocument:xmlns"
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet xmlns:office="{urn}:office:1.0" xmlns:table="{urn}:table:1.0">'
            f'<table:table table:name="A">{rows}</table:table></office:spreadsheet>',
        )
    assert read_table(content.getvalue()).dataset().values[:, 1].tolist() == [7, 7, 7, 9]


def test_a_workbook_with_a_password_is_called_that():
    open_document = io.BytesIO()
    with zipfile.ZipFile(open_document, "w") as archive:
        archive.writestr("META-INF/manifest.xml", "<manifest:encryption-data/>")
    container = b"\xd0\xcf\x11\xe0" + bytes(999)
    for content in (
        container + "EncryptedPackage".encode("utf-16-le"),
        container + bytes.fromhex("0908100000060500" + "00" * 12 + "2f00"),
        open_document.getvalue(),
    ):
        with pytest.raises(NedagError, match="has a password"):
            read_table(content)


def test_choice_of_sheet():
    content = workbook(
        Notes=[["Read me first"]], First=[list("abc"), *VALUES], Second=[list("xyz"), *VALUES]
    )
    table = read_table(content)
    assert table.summary().sheets == ["Notes", "First", "Second"]
    assert table.dataset().names == list("abc")
    assert table.reread({"sheet": "Second"}).dataset().names == list("xyz")
    with pytest.raises(NedagError, match="Notes, First and Second"):
        table.reread({"sheet": "Third"})


def test_numbers_typed_as_text_do_not_change_the_real_ones():
    rows = [[row[0], f"{n + 1}.234,5", f"{n * n + 1}.500"] for n, row in enumerate(VALUES)]
    table = read_table(workbook(Data=[list("abc"), *rows]), {"decimal": ","})
    assert table.dataset().values[0].tolist() == [1.234, 1234.5, 1500]


def test_workbook_that_unpacks_past_the_limit(monkeypatch):
    content = io.BytesIO(workbook(Data=VALUES))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 2**21)
    monkeypatch.setattr(limits, "MAX_BYTES", 2**20)
    with pytest.raises(NedagError, match="Unpacked, the workbook is larger"):
        read_table(content.getvalue())


def test_cells_in_opposite_corners_do_not_take_the_process_down():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content)
    with pytest.raises(NedagError, match="farthest values"):
        read_table(content.getvalue())


def test_damaged_workbooks_and_other_archives():
    other = io.BytesIO()
    with zipfile.ZipFile(other, "w") as archive:
        archive.writestr("word/document.xml", "<a/>")
    for content in (
        workbook(Data=VALUES)[:900],
        other.getvalue(),
        b"\xd0\xcf\x11\xe0" + bytes(999),
    ):
        with pytest.raises(NedagError, match="save it as"):
            read_table(content)


def test_empty_workbook():
    with pytest.raises(NedagError, match='Sheet "Data": The sheet is empty'):
        read_table(workbook(Data=[]))
