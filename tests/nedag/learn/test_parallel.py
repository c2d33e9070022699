import threading

import pytest

from nedag.search.parallel import spread


def test_tasks_run_at_once_and_keep_their_order():
    together = threading.Barrier(2)

    def task(index):
        together.wait(timeout=60)
        return index * index

    assert spread(task, 4, cores=2) == [0, 1, 4, 9]


def test_an_error_in_any_task_is_raised():
    with pytest.raises(ZeroDivisionError):
        spread(lambda i: 1 / (i - 2), 4, cores=2)
