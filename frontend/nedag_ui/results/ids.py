"""Ids that more than one part of the Results step uses. assets/results/ repeats them."""

CANVAS = "result-canvas"
TABS = "result-tabs"

# Stores. The script sets RUN to the run on show whenever that run or its state changes.
RUN = "result-run"
SELECTION = "result-selection"  # {source, target}, {variable} or None
COMPARISON = "result-comparison"  # the API's comparison, with `reference` naming the other graph
SHEET = "result-sheet"  # {view, edges} for the table or matrix, with the pairs that pass the filter
