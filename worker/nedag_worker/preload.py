"""Imported once, by the process from which every computation is forked.

Learning a tiny graph compiles or loads the learner's loops, so that no run waits for them. That
uses one thread, since a pool of threads does not survive a fork.
"""

import gc
import logging

import numpy as np

from nedag.run.perform import perform
from nedag.run.plan import plan_run
from nedag.settings import Settings


def _rehearse() -> None:
    cause, noise = np.random.default_rng(0).normal(size=(2, 60))
    rows = [f"{x:.4f},{x * x + 0.3 * e:.4f}" for x, e in zip(cause, noise, strict=True)]
    content = "\n".join(["cause,effect", *rows]).encode()
    perform(plan_run(content, None, Settings())).model.to_bytes()


try:
    _rehearse()
except Exception:
    logging.getLogger(__name__).exception("The learner failed on its rehearsal.")
# A collection in a child would touch, and so copy, every page that it shares with this process.
gc.freeze()
