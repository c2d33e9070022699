import gzip
import tracemalloc

import pytest

from nedag.errors import NedagError
from nedag.tables import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, limits, read_table


def refusal(source, reading=None):
    with pytest.raises(NedagError) as caught:
        read_table(source, reading)
    return caught.value.code


def test_file_size(tmp_path, monkeypatch):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert refusal(path) == "file_too_large"
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    assert refusal(gzip.compress(b"1,2\n" * 251)) == "file_too_large"


def test_missing_file(tmp_path):
    assert refusal(tmp_path / "absent.csv") == refusal(tmp_path) == "unreadable_file"


def test_one_row_too_many_is_refused_before_the_rows_are_read(monkeypatch):
    monkeypatch.delattr("nedag.tables.cells.body.Body.read")
    assert refusal(b"a,b\n" + b"1,2\n" * (MAX_ROWS + 1)) == "too_many_rows"


def test_row_limit_is_exact_and_counts_only_data(monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROWS", 100)
    content = b"Title\na,b\n" + b"1,2\n3,5\n" * 50
    for ending in (b"", b",\n" * 9000, b"Total,350\n", b"End of export\n"):
        assert read_table(content + ending).summary().rows == 100
    assert refusal(content + b"\n7,7\n") == "too_many_rows"


def test_column_limit_follows_the_transposition():
    width = range(MAX_COLUMNS)
    rows = [
        ",".join([name, *(str(n % step) for n in width)]) for name, step in (("a", 7), ("b", 9))
    ]
    content = "\n".join([",".join(["", *(f"s{n}" for n in width)]), *rows]).encode()
    assert refusal(content) == "too_many_columns"
    assert read_table(content, {"transpose": True}).dataset().values.shape == (MAX_COLUMNS, 2)
    tall = "gene,s1,s2\n" + "".join(f"g{n},1,2\n" for n in range(MAX_COLUMNS + 1))
    assert refusal(tall.encode(), {"transpose": True}) == "too_many_columns"


def test_memory_grows_in_step_with_the_file(rng, monkeypatch):
    """Holding every cell as a Python string would take over 60 bytes for each."""
    block = "".join(",".join(map(str, row)) + "\n" for row in rng.integers(10, 9999, (1000, 20)))
    header = ",".join(f"c{n}" for n in range(20)) + "\n"
    monkeypatch.setattr("nedag.tables.cells.body._CHUNK_CELLS", 2000)
    monkeypatch.setattr("nedag.tables.cells.rows._HEAD_CELLS", 2000)
    peaks = []
    for blocks in (1, 4):
        content = (header + block * blocks).encode()
        tracemalloc.start()
        read_table(content)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert (peaks[1] - peaks[0]) / (3 * 1000 * 20) < 45


def test_long_runs_of_blanks_and_nulls_are_read():
    content = "a,b\n1,2\n3,5\n8,1\né".encode() + b" " * 100_000 + b"x,4\n"
    assert read_table(content).summary().rows == 4
    assert refusal(b"a,b\n" + bytes(60_000) + b"1") == "not_a_table"
