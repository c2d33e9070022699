"""Whatever comes in is read, or refused with our own error."""

import contextlib
import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nedag.errors import NedagError
from nedag.tables import load_reading, read_table, read_targets

pytestmark = pytest.mark.filterwarnings("error")

NAMES = st.sampled_from(["a", "b", "id", "Column 1", "Column 2"])
WORDS = ["", " ", "a", "b", "id", "NA", "#", "# x", '"', "-", "---", "Total", "<1", "inf", "5 mg"]
NUMBERS = ["0", "1", "2", "007", "-999", "1,234", "1.234", "2,5", "1e308", "-1e308", "5e-324"]
CELLS = (
    st.sampled_from([*WORDS, *NUMBERS, "2024-01-01"]) | st.floats().map(repr) | st.text(max_size=3)
)
SOME_CELLS = st.lists(st.sampled_from(WORDS + NUMBERS), max_size=3)
RAGGED = st.builds(
    lambda rows, separator: "\n".join(separator.join(row) for row in rows).encode(),
    st.lists(st.lists(CELLS, max_size=5), max_size=10),
    st.sampled_from(",;\t |"),
)
REGULAR = st.lists(
    st.tuples(st.sampled_from(NUMBERS), CELLS, st.sampled_from("xyz"), st.floats().map(repr)),
    min_size=2,
    max_size=25,
).map(lambda rows: "\n".join("\t".join(row) for row in [("a", "b", "id", "c"), *rows]).encode())
LAYOUTS = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(",;\t "),
        "decimal": st.sampled_from(".,"),
        "header_row": st.integers(0, 4),
        "first_row": st.integers(1, 4),
        "last_row": st.integers(1, 9),
        "transpose": st.booleans(),
    },
)
MEANINGS = st.fixed_dictionaries(
    {},
    optional={
        "missing": SOME_CELLS,
        "not_missing": SOME_CELLS,
        "replace": st.dictionaries(NAMES, st.dictionaries(CELLS, CELLS, max_size=2), max_size=1),
        "kinds": st.dictionaries(
            NAMES, st.sampled_from(["numeric", "categorical", "text"]), max_size=1
        ),
        "levels": st.dictionaries(NAMES, SOME_CELLS, max_size=1),
        "use": st.dictionaries(NAMES, st.booleans(), max_size=2),
        "top_variance": st.integers(1, 3),
        "filters": st.dictionaries(NAMES, st.fixed_dictionaries({"drop": SOME_CELLS}), max_size=1),
        "complete_rows": st.booleans(),
        "transforms": st.dictionaries(NAMES, st.sampled_from(["log", "log1p"]), max_size=1),
        "log_skewed": st.booleans(),
        "subject": NAMES,
        "average_subjects": st.booleans(),
        "condition": NAMES,
        "targets": st.dictionaries(st.sampled_from("x01"), st.lists(NAMES, max_size=2), max_size=2),
    },
)


def reads_or_is_refused(content, reading=None):
    with contextlib.suppress(NedagError):
        table = read_table(content, reading, forget_unknown=True)
        summary = table.summary()
        json.dumps(summary.model_dump(), allow_nan=False, ensure_ascii=False).encode()
        assert len({column.name for column in summary.columns}) == len(summary.columns)
        dataset = table.dataset()
        assert (len(dataset.values), len(dataset.drawn)) == (summary.rows, summary.variables)
        assert not np.isinf(dataset.values).any()
        for variable, values in zip(dataset.variables, dataset.values.T, strict=True):
            seen = set(values[~np.isnan(values)])
            assert len(seen) > 1
            assert not variable.levels or seen <= set(range(len(variable.levels)))


@given(st.sampled_from([b"", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", b"a,b\n1,"]), st.binary())
def test_any_bytes(start, rest):
    reads_or_is_refused(start + rest)


@settings(max_examples=settings().max_examples * 3)
@given(RAGGED, LAYOUTS)
def test_any_cells_under_any_layout(content, layout):
    reads_or_is_refused(content)
    reads_or_is_refused(content, layout)


@settings(max_examples=settings().max_examples * 2)
@given(REGULAR, MEANINGS)
def test_any_overrides(content, reading):
    reads_or_is_refused(content, reading)


@given(st.binary() | RAGGED | MEANINGS.map(lambda reading: json.dumps(reading).encode()))
def test_any_reading_or_targets_file(content):
    with contextlib.suppress(NedagError):
        assert load_reading(content).format_version == 1
    with contextlib.suppress(NedagError):
        assert all(isinstance(names, list) for names in read_targets(content).values())
