"""Starting a run and watching it."""

from nedag_ui.running.controls import METHODS, register, run_controls
from nedag_ui.running.progress import progress_card
from nedag_ui.running.start import start_run

__all__ = ["METHODS", "progress_card", "register", "run_controls", "start_run"]
