from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from types import SimpleNamespace

from nedag.run import warm


def test_of_several_that_start_together_one_compiles_and_the_rest_wait(tmp_path, monkeypatch):
    compiled = SimpleNamespace(stats=SimpleNamespace(cache_path=tmp_path))
    monkeypatch.setattr(warm, "kernel", lambda _: compiled)
    rehearsals, told, all_found_it_cold = [], [], Barrier(3, timeout=60)
    monkeypatch.setattr(warm, "rehearse", lambda: rehearsals.append(1))
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(warm.ensure_compiled, [lambda _: all_found_it_cold.wait()] * 3))
    warm.ensure_compiled(told.append)
    assert (rehearsals, told) == ([1], [])
