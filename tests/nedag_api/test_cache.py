import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from nedag_api.cache import Cache


def test_the_least_recently_used_goes_when_the_bound_is_reached():
    cache, computed = Cache(10), []
    for key, size in [("a", 4), ("b", 4), ("a", 4), ("c", 4), ("huge", 11), ("a", 4), ("b", 4)]:
        assert cache.get(key, lambda k=key, s=size: (computed.append(k) or k, s)) == key
    assert computed == ["a", "b", "c", "huge", "b"]


def test_threads_share_one_computation():
    cache, all_asking = Cache(10), threading.Barrier(4)

    def ask(_):
        all_asking.wait()
        return cache.get("key", lambda: ([sum(range(2_000_000))], 1))

    with ThreadPoolExecutor(4) as pool:
        assert len({id(value) for value in list(pool.map(ask, range(4)))}) == 1


def test_a_failure_is_not_kept():
    cache = Cache(10)
    with pytest.raises(ZeroDivisionError):
        cache.get("key", lambda: (1 / 0, 1))
    assert cache.get("key", lambda: ("fine", 1)) == "fine"
