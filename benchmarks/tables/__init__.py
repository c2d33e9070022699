"""Each table is a function from stored runs to a section of the page, most important first."""

from collections.abc import Callable

from benchmarks.runs import Runs
from benchmarks.section import Section
from benchmarks.tables import (
    ablations,
    accuracy,
    calibration,
    graphs,
    interventions,
    knowledge,
    missing,
    peers,
    sachs,
    speed,
    strengths,
)

TABLES: dict[str, Callable[[Runs], Section]] = {
    "accuracy": accuracy.accuracy,
    "peers": peers.classical,
    "neural-peers": peers.neural,
    "strengths": strengths.sine,
    "slopes": strengths.slopes,
    "missing": missing.missing,
    "direction": calibration.direction,
    "stability": calibration.stability,
    "checks": calibration.checks,
    "experiments": interventions.experiments,
    "what-if": interventions.what_if,
    "sachs": sachs.sachs,
    "ablations": ablations.ablations,
    "graphs": graphs.graphs,
    "knowledge": knowledge.knowledge,
    "speed": speed.speed,
}
