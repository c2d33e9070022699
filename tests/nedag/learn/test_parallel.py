import multiprocessing
import os
import sys

import pytest

from nedag.learn.parallel import spread


@pytest.mark.skipif(sys.platform != "linux", reason="helpers are forked on Linux only")
def test_tasks_run_at_once_in_other_processes():
    together = multiprocessing.get_context("fork").Barrier(2)

    def task(index):
        together.wait(timeout=60)
        return index, os.getpid()

    (first, here), (second, there) = spread(task, 2, cores=2)
    assert (first, second, here) == (0, 1, os.getpid())
    assert there != here


def test_the_work_of_a_helper_that_dies_is_done_again():
    parent = os.getpid()
    squares = spread(lambda i: i * i if os.getpid() == parent else os._exit(1), 6, cores=3)
    assert squares == [0, 1, 4, 9, 16, 25]


def test_an_error_in_any_task_is_raised():
    with pytest.raises(ZeroDivisionError):
        spread(lambda i: 1 / (i - 2), 4, cores=2)
