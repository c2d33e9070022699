"""Compile the learner once for an installation, in one process, however many start together.

`python -m nedag.run.warm` does it ahead of time.
"""

import os
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pandas as pd
from filelock import FileLock

from nedag.compiled import stamp
from nedag.progress import COMPILING, OnProgress, Progress
from nedag.run.conduct import learn
from nedag.run.plan import Plan, plan_run
from nedag.run.preview import Previewer
from nedag.settings import Settings

_compiled_here: set[Path] = set()  # for a stamp that cannot be written


def is_compiled() -> bool:
    return stamp() in _compiled_here or os.path.exists(stamp())  # noqa: PTH110 (it may be unreadable)


def ensure_compiled(on_progress: OnProgress | None = None) -> None:
    """Return at once if it has been done. Otherwise say so, and do it or wait for whoever does."""
    if is_compiled():
        return
    if on_progress is None:
        print(f"NEDAG: {COMPILING}.", file=sys.stderr, flush=True)
    else:
        on_progress(Progress(stage=COMPILING, fraction=0))
    with ExitStack() as turn:
        with suppress(OSError):
            turn.enter_context(FileLock(stamp().with_name("compiling.lock")))
        if not is_compiled():
            rehearse()
            rehearse_preview()
            _compiled_here.add(stamp())
            with suppress(OSError):
                stamp().touch()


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


if __name__ == "__main__":
    ensure_compiled()
