"""Imported before any job: it compiles or loads the learner's loops, so that no run waits for them.

That uses one thread, since a pool of threads does not survive a fork.
"""

import gc
import logging

from nedag.run.warm import ensure_compiled, rehearse

try:
    ensure_compiled()
    rehearse()
except Exception:
    logging.getLogger(__name__).exception("The learner failed on its rehearsal.")
# A collection in a child would touch, and so copy, every page that it shares with this process.
gc.freeze()
