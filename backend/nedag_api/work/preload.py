"""Imported before any work, so that no request waits for a library or a compiled loop to load."""

import gc
from contextlib import suppress

from threadpoolctl import threadpool_limits

import nedag.ask
import nedag.figures.render
import nedag.report
import nedag.run.differ
import nedag.trust.claims  # noqa: F401
from nedag.run.warm import is_compiled, rehearse_preview

threadpool_limits(1)
if is_compiled():
    with suppress(Exception):  # The fault will show in the preview, and stops no other work.
        rehearse_preview()
# A collection in a child would touch, and so copy, every page that it shares with this process.
gc.freeze()
