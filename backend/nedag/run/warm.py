"""Compile the learner once for an installation, in one process, however many start together.

Numba keeps the compiled code beside the source, or in the user's cache folder where that is not
writable, or in NUMBA_CACHE_DIR.
"""

import sys
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from filelock import FileLock

from nedag.compiled import kernel
from nedag.progress import OnProgress, Progress
from nedag.run.conduct import learn
from nedag.run.plan import Plan, plan_run
from nedag.search.preview import Previewer
from nedag.settings import Settings


def is_compiled() -> bool:
    return _stamp().exists()


def _stamp() -> Path:
    folder = Path(cast(Any, kernel(lambda: None)).stats.cache_path)
    # An upgrade rewrites this file, and so asks for another stamp.
    return folder / f"compiled-{sys.implementation.cache_tag}-{Path(__file__).stat().st_mtime_ns}"


def ensure_compiled(on_progress: OnProgress | None = None) -> None:
    """Return at once if it has been done. Otherwise do it, or wait for the process that does."""
    if (stamp := _stamp()).exists():
        return
    if on_progress is not None:
        on_progress(Progress(stage="Compiling the learner, this once", fraction=0))
    with FileLock(stamp.with_name("compiling.lock")):
        if not stamp.exists():
            rehearse()
            stamp.touch()


def rehearse() -> None:
    """Learn from a tiny table with every kind of column, which compiles or loads each kernel."""
    plan = _tiny_plan()
    learn(plan.dataset, plan.knowledge, plan.settings).model.to_bytes()


def rehearse_preview() -> None:
    """Load the kernels that a preview needs."""
    plan = _tiny_plan()
    Previewer(plan.dataset).edges(plan.knowledge)


def _tiny_plan() -> Plan:
    a, b, first, second = np.random.default_rng(0).normal(size=(4, 120))
    grade = pd.cut(a + 0.5 * second, [-np.inf, -0.5, 0.5, np.inf], labels=["x", "y", "z"])
    columns = {"a": a, "b": b, "joint": a * b + a + b + 0.2 * first, "grade": grade.astype(str)}
    frame = pd.DataFrame(columns | {"answer": np.where(b + first > 0, "yes", "no")})
    frame.loc[:5, "b"] = np.nan
    return plan_run(frame.to_csv(index=False).encode(), None, Settings())
