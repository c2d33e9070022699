import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import NamedTuple

import numba
import pytest

from nedag import compiled
from nedag.run import warm


@pytest.fixture
def folders(tmp_path, monkeypatch):
    """No usual folder can be written to, not even by root. The data folder can."""
    (tmp_path / "file").touch()
    monkeypatch.setattr(compiled, "_PACKAGE", tmp_path / "file")
    monkeypatch.setattr(compiled, "user_cache_dir", lambda *_: tmp_path / "file" / "cache")
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "", raising=False)
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    monkeypatch.setenv("NEDAG_DATA_DIR", str(tmp_path))
    compiled.stamp.cache_clear()
    yield tmp_path / "compiled"
    compiled.stamp.cache_clear()


def doubling():
    def double(x):
        return 2 * x

    return compiled.kernel(double)


def test_of_several_that_start_together_one_compiles_and_all_say_so(folders, monkeypatch):
    rehearsals, told, all_found_it_cold = [], [], Barrier(3, timeout=60)
    monkeypatch.setattr(warm, "rehearse", lambda: rehearsals.append(1))
    monkeypatch.setattr(warm, "rehearse_preview", lambda: None)
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(warm.ensure_compiled, [lambda _: all_found_it_cold.wait()] * 3))
    warm.ensure_compiled(told.append)
    assert (rehearsals, told) == ([1], [])


def test_a_filled_folder_serves_though_it_is_read_only(folders, monkeypatch):
    assert doubling()(2) == 4
    compiled.stamp().touch()
    compiled.stamp.cache_clear()
    monkeypatch.setattr(compiled, "_is_writable", lambda _: False)
    again = doubling()
    assert (again(2), sum(again.stats.cache_hits.values())) == (4, 1)
    assert compiled.stamp().parent == folders


def test_it_works_with_no_folder_at_all(folders, monkeypatch):
    monkeypatch.delenv("NEDAG_DATA_DIR")
    assert doubling()(2) == 4


def test_another_processor_asks_for_another_stamp():
    program = "from nedag.compiled import stamp; print(stamp().name)"
    generic = os.environ | {"NUMBA_CPU_NAME": "generic"}
    name = subprocess.check_output([sys.executable, "-c", program], env=generic, text=True)
    assert name.startswith("compiled-")
    assert name.strip() != compiled.stamp().name


def test_a_named_tuples_fields_are_part_of_a_kernels_name(monkeypatch):
    names = set()
    for fields in ("ab", "ba"):
        monkeypatch.setitem(globals(), "Pair", NamedTuple("Pair", [(f, int) for f in fields]))
        names.add(doubling().py_func.__qualname__)
    assert len(names) == 2
