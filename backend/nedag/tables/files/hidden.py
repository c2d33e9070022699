"""What the workbook parser does not say: hidden rows, and OpenDocument's merged cells."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from defusedxml.ElementTree import ParseError, fromstring, iterparse

# The first and the last cell of a range, each as a row and a column counted from 0.
Merge = tuple[tuple[int, int], tuple[int, int]]

_RELATION = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ROW = re.compile(rb"<(?:\w+:)?row\b([^<>]*)>")
_NUMBER = re.compile(rb"""\sr=["'](\d{1,7})""")
_HIDDEN = re.compile(rb"""\shidden=["'](?:1|true)""")


def hidden_rows(content: bytes, sheet: str, last: int) -> list[int]:
    """Their numbers, up to `last`, in an .xlsx or an OpenDocument file."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        open_document = "content.xml" in archive.namelist()
        try:
            spans = list((_in_open_document if open_document else _in_excel)(archive, sheet))
        except (KeyError, ValueError, ParseError):  # As in .xlsb, whose parts are not XML.
            return []
    return [row for first, count in spans for row in range(first, min(first + count, last + 1))]


def _in_excel(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    sheets = fromstring(archive.read("xl/workbook.xml")).findall(".//{*}sheet")
    relation = {each.get("name"): each.get(_RELATION) for each in sheets}[sheet]
    parts = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    path = {part.get("Id"): part.get("Target", "") for part in parts}[relation]
    number = 0
    for row in _ROW.finditer(archive.read(path[1:] if path.startswith("/") else f"xl/{path}")):
        number = int(given[1]) if (given := _NUMBER.search(row[1])) else number + 1
        if _HIDDEN.search(row[1]):
            yield number, 1


def _in_open_document(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int]]:
    for number, count, row in _open_document_rows(archive, sheet):
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            yield number, count


def open_document_merges(content: bytes, sheet: str) -> list[Merge]:
    """Empty for another kind of workbook."""
    merges = []
    with (
        zipfile.ZipFile(io.BytesIO(content)) as archive,
        suppress(KeyError, ValueError, ParseError),
    ):
        for number, _, row in _open_document_rows(archive, sheet):
            place = 0
            for cell in row:
                down, across = (_count(cell, f"{way}-spanned") - 1 for way in ("rows", "columns"))
                if down or across:
                    merges.append(((number - 1, place), (number - 1 + down, place + across)))
                place += _count(cell, "columns-repeated")
    return merges


def _open_document_rows(archive: zipfile.ZipFile, sheet: str) -> Iterator[tuple[int, int, Element]]:
    """Each row's number, how often it is repeated, and its element."""
    name, number = None, 1
    for event, element in iterparse(archive.open("content.xml"), ("start", "end")):
        if element.tag == f"{_TABLE}table":
            name = element.get(f"{_TABLE}name")
        elif element.tag == f"{_TABLE}table-row" and event == "end":
            if name == sheet:
                yield number, _count(element, "rows-repeated"), element
                number += _count(element, "rows-repeated")
            element.clear()


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{_TABLE}number-{what}", 1)))
