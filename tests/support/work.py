"""Work for the pool's processes, which can import only named modules."""

import os
import time


def hold(file, megabytes=0):
    """Take this much memory, write the process's id in `file`, and wait to be killed."""
    _taken = b"x" * (megabytes * 10**6)
    file.write_text(str(os.getpid()))
    time.sleep(3600)


def hold_table(_table, file):
    hold(file)
