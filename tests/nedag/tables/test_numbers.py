import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nedag.tables import read_table

OTHERS = ["1.5", "2.25", "3.5", "4.75", "6.5", "7.5", "9.25", "11.5"]


def read(cells, separator="\t", reading=None, beside=None):
    beside = beside or [str(n * n % 7) for n in range(len(cells))]
    lines = ["value", *(f'"{cell}"' for cell in cells)]
    rows = zip(lines, ["other", *beside], strict=True)
    return read_table("\n".join(separator.join(row) for row in rows).encode(), reading)


def values(table):
    return table.dataset().values[:, 0].tolist()


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("1,234.5", 1234.5),
        ("1,234,567", 1234567),
        ("12,34,567", 1234567),
        ("1 234.5", 1234.5),
        ("1\u202f234", 1234),
        ("1'234.5", 1234.5),
        ("−2.5", -2.5),
        ("(2.5)", -2.5),
        ("2.5-", -2.5),
        ("+.5", 0.5),
        ("1.5E-3", 0.0015),
        ("1.5D+03", 1500),
        ("1.234×10⁻²", 0.01234),
        ("2 x 10^6", 2e6),
        ("１２", 12),
        ("'12", 12),
        ("\xa012\u200b", 12),
    ],
)
def test_spellings(cell, value):
    assert values(read([*OTHERS, cell]))[-1] == value


@pytest.mark.parametrize("cell", ["1_000", "1.2.3", "12,34,5", "1-2", "0x10", "5 mg", "1 2", "--5"])
def test_near_numbers_are_stray_text(cell, notice):
    table = read([*OTHERS, cell])
    assert np.isnan(values(table)[-1])
    assert notice(table, "stray_text").rows == [10]


@pytest.mark.parametrize(
    "mark",
    ["", "NA", "N/A", "n.a.", "NaN", "null", "None", ".", "-", "?", "#N/A", "#DIV/0!", "#WERT!"],
)
@pytest.mark.parametrize("first", [True, False])
def test_marks_for_missing(mark, first, notice):
    table = read([mark, *OTHERS] if first else [*OTHERS, mark])
    assert np.isnan(values(table)[0 if first else -1])
    assert table.summary().rows == 9
    assert not notice(table, "stray_text")


@given(st.lists(st.floats(-1e7, 1e7), min_size=4, max_size=12), st.sampled_from([1, 2, 4]))
def test_regional_styles_agree(numbers, decimals):
    numbers = [*numbers, 1.5, 2.5, 1234.5]
    english = [f"{number:,.{decimals}f}" for number in numbers]
    expected = [float(cell.replace(",", "")) for cell in english]
    for marks in (",.", ".,", " ,", "'."):
        cells = [cell.translate(str.maketrans(",.", marks)) for cell in english]
        assert values(read(cells)) == expected


def test_ambiguous_number_is_named_and_either_reading_can_be_chosen(notice):
    table = read(["1,234", "5,678", "9,012"])
    doubt = notice(table, "ambiguous_decimal")
    assert '"1,234"' in doubt.message
    chosen = [table.reread(fix.reading) for fix in doubt.fixes]
    assert sorted(values(option)[0] for option in chosen) == [1.234, 1234]
    assert not any(notice(option, "ambiguous_decimal") for option in chosen)


@pytest.mark.parametrize(("beside", "first"), [("0,5", 1.234), ("0.5", 1234)])
def test_other_columns_settle_an_ambiguous_one(beside, first, notice):
    table = read(["1,234", "5,678", "9,012"], beside=[beside, "2", "7"])
    assert values(table)[0] == first
    assert not notice(table, "ambiguous_decimal")


def test_points_are_thousands_only_with_a_warning(notice):
    table = read(["1.234", "5.678", "12"], ";", beside=["0,5", "2", "7"])
    assert values(table) == [1234, 5678, 12]
    assert notice(table, "ambiguous_decimal")


def test_one_typed_comma_does_not_turn_decimals_into_thousands(notice):
    table = read(["1.234", "5.678", "2,5", "9.012", "3.456"])
    assert values(table) == [1.234, 5.678, 2.5, 9.012, 3.456]
    assert notice(table, "mixed_decimal_marks")


@pytest.mark.parametrize("form", ["{}%", "${}", "{} mg/dL", "{}°C"])
def test_one_unit_on_all_cells_is_dropped_with_a_notice(form, notice):
    table = read([form.format(cell) for cell in OTHERS])
    assert values(table) == [float(cell) for cell in OTHERS]
    assert notice(table, "units_in_cells")


def test_two_units_are_never_put_on_one_scale():
    table = read([f"{cell} {'mg' if n % 2 else 'g'}" for n, cell in enumerate(OTHERS)])
    assert "units" in table.left_out()["value"]
