"""Ids that more than one part of the Results step uses. assets/results/ repeats them."""

CANVAS = "result-canvas"
TABS = "result-tabs"

# The stores that hold the step's state. Scripts reach them through assets/results/state.mjs.
RUN = "result-run"  # the run on show, set again when its status changes
STABILITY = "result-stability"  # its latest request for draws
SCENE = "result-scene"  # what the canvas draws; see scene.py
FOCUS = "result-focus"  # the variable whose neighbourhood alone is drawn, or None
SELECTION = "result-selection"  # {source, target}, {variable} or None
COMPARISON = "result-comparison"  # the API's comparison, with `reference` naming the other graph
SHEET = "result-sheet"  # {view, edges} for the table or matrix, with the pairs that pass the filter
UNSETTABLE = "result-unsettable"  # the variables that the user has ruled out for an experiment
STORES = (RUN, STABILITY, SCENE, FOCUS, SELECTION, COMPARISON, SHEET, UNSETTABLE)
