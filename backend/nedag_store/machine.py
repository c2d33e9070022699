"""What this process may use: in a container, its limits and not the host's."""

import math
import os
from pathlib import Path

import psutil

CGROUP = Path("/sys/fs/cgroup")


def usable_cores(cgroup: Path = CGROUP) -> int:
    """At least one."""
    cores = (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
    quota = _numbers(cgroup, "cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us")
    return min(cores, math.ceil(quota[0] / quota[1])) if len(quota) == 2 else cores


def usable_megabytes(cgroup: Path = CGROUP) -> float:
    """Of memory."""
    limits = _numbers(cgroup, "memory.max", "memory/memory.limit_in_bytes")
    return min([psutil.virtual_memory().total, *limits]) / 1e6


def _numbers(cgroup: Path, *names: str) -> list[int]:
    """Those in these files, of either version of cgroups. "max" and −1 mean no limit."""
    files = [cgroup / name for name in names if (cgroup / name).exists()]
    return [int(word) for file in files for word in file.read_text().split() if word.isdigit()]
