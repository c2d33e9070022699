import numpy as np
import pytest

from nedag.errors import NedagError

N = 60
RNG = np.random.default_rng(5)
NUMBERS = RNG.normal(50, 9, N).round(2)


def cycled(*levels):
    return [levels[place % len(levels)] for place in range(N)]


KINDS = [
    ("weight", NUMBERS, "numeric"),
    ("cell number", RNG.permutation(9000)[:N], "numeric"),
    ("NO", RNG.permutation(90)[:N], "numeric"),
    ("lipid", RNG.permutation(N) + 1, "numeric"),
    ("index", NUMBERS, "numeric"),
    ("day", range(1, N + 1), "numeric"),
    ("Wavelength", range(520, 520 + N), "numeric"),
    ("x1", range(N), "numeric"),
    ("reads", RNG.integers(19_000_000, 21_000_000, N), "numeric"),
    ("platelets", RNG.integers(40_000, 46_000, N), "numeric"),
    ("days to date", RNG.integers(0, 400, N), "numeric"),
    ("crp", ["<0.5"] * 40 + list(NUMBERS[:20]), "numeric"),
    ("smoker", cycled(0, 1), "binary"),
    ("dose", cycled(2.5, 10), "binary"),
    ("sex", cycled("F", "M", "NA"), "binary"),
    ("marker", cycled("+", "-"), "binary"),
    ("drug", cycled("None", "Aspirin"), "binary"),
    ("tissue", cycled("liver", "lung", "skin"), "categorical"),
    ("ion", cycled("Na", "K", "Ca"), "categorical"),
    ("children", cycled(0, 1, 2, "3+"), "categorical"),
    ("gene", cycled("SEPT2", "MARCH1", "DEC1"), "categorical"),
    ("arm", cycled("low dose at night", "high dose at night", "no drug at all"), "categorical"),
    ("sample", [f"S{n}" for n in range(N)], "identifier"),
    ("patient_id", RNG.permutation(9000)[:N], "identifier"),
    ("PatientID", np.repeat(np.arange(N // 2) + 100, 2), "identifier"),
    ("entry", range(1, N + 1), "identifier"),
    ("tube", [f"{n:04d}" for n in RNG.permutation(900)[:N]], "identifier"),
    ("visit", cycled("2024-01-31", "2024-02-29"), "date"),
    ("visit", cycled("31.01.2024", "1.2.2024", "3.2.24"), "date"),
    ("visit", cycled("1/31/2024 2:05 PM", "5 Jan 2024", "Jan 5, 2024"), "date"),
    ("visit", cycled(20240131, 20240229, 20231201), "date"),
    ("Visit date", RNG.integers(45_000, 45_400, N), "date"),
    ("clock", cycled("09:30", "10:15:02", "11:00"), "date"),
    ("site", cycled("Oslo"), "constant"),
    ("gain", cycled("1", "1.0", ""), "constant"),
    ("spare", cycled("", "NA"), "empty"),
    ("story", [f"seen again after {n} days" for n in range(N)], "text"),
    ("Comments", ["redo", "clot"] * 3 + [""] * (N - 6), "text"),
]


@pytest.mark.parametrize(("name", "cells", "kind"), KINDS, ids=[case[0] for case in KINDS])
def test_kind(read, name, cells, kind):
    table = read({name: cells})
    column = table.summary().columns[0]
    assert column.kind == kind
    assert column.used == (kind in ("numeric", "binary", "categorical"))
    if not column.used:
        assert column.reason
        assert any(name in notice.columns and name in notice.message for notice in table.notices)


def test_guesses_can_be_overruled(read):
    columns = {"entry": range(N), "batch": cycled(3, 1, 2), "age": NUMBERS, "sex": cycled("f", "m")}
    kinds = {"entry": "numeric", "batch": "categorical", "age": "identifier", "sex": "categorical"}
    table = read(columns, kinds=kinds, use={"v": False})
    assert [(v.name, v.kind, v.levels) for v in table.variables()] == [
        ("entry", "numeric", ()),
        ("batch", "categorical", ("1", "2", "3")),
        ("sex", "categorical", ("f", "m")),
        ("u", "numeric", ()),
    ]
    assert read({"entry": range(N)}, use={"entry": True}).variables()[0].name == "entry"


@pytest.mark.parametrize("kind", ["numeric", "binary"])
def test_impossible_kind_is_refused(read, kind):
    with pytest.raises(NedagError, match="tissue"):
        read({"tissue": cycled("liver", "lung", "skin")}, kinds={"tissue": kind})


@pytest.mark.parametrize(("before", "after"), [("abc", "zyx"), ("ab", "ba")])
def test_renaming_levels_changes_no_value(read, before, after):
    values = [read({"g": cycled(*names)}).dataset().values for names in (before, after)]
    np.testing.assert_array_equal(*values)


@pytest.mark.parametrize(("on", "off"), [("yes", "no"), ("TRUE", "FALSE"), ("drug", "control")])
def test_the_natural_zero_of_a_pair_is_zero(read, on, off):
    dataset = read({"g": cycled(on, off)}).dataset()
    assert dataset.variables[0].levels == (off, on)
    assert dataset.values[:2, 0].tolist() == [1, 0]


def test_categories_are_named(read, notice):
    assert notice(read({"g": cycled(*"abc")}), "categorical").columns == ["g"]


def test_ordered_levels(read, fixed, notice):
    table = read({"stage": cycled("III", "I", "IV", "II")})
    for ordered in (fixed(table, "ordered_levels"), table.reread({"kinds": {"stage": "numeric"}})):
        assert ordered.variables()[0].kind == "numeric"
        assert ordered.dataset().values[:4, 0].tolist() == [2, 0, 3, 1]
    partial = table.reread({"levels": {"stage": ["I", "II", "III"]}})
    assert '"IV"' in notice(partial, "unlisted_levels").message
    assert partial.summary().columns[0].missing == N / 4


def test_a_usual_mark_can_be_a_level(read):
    table = read({"region": cycled("NA", "EU", "AS")}, not_missing=["NA"])
    assert table.variables()[0].levels == ("NA", "EU", "AS")


def test_codes_keep_their_zeros(read):
    table = read({"lot": cycled("007", "07", "7")}, kinds={"lot": "categorical"})
    assert table.variables()[0].levels == ("007", "07", "7")
    assert table.reread({"filters": {"lot": {"keep": ["07"]}}}).summary().rows == N / 3
