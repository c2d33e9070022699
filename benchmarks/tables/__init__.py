"""Each table is a function from stored runs to a section, most important first."""

from collections.abc import Callable

from benchmarks.runs import Runs
from benchmarks.section import Section
from benchmarks.tables import (
    ablations,
    accuracy,
    agreement,
    calibration,
    chances,
    flawed,
    graphs,
    guesses,
    interventions,
    knowledge,
    missing,
    peers,
    sachs,
    speed,
    strengths,
    suite,
)

TABLES: dict[str, Callable[[Runs], Section]] = {
    "suite": suite.graphs,
    "orders": suite.orders,
    "chances": chances.chances,
    "headline": suite.headline,
    "accuracy": accuracy.accuracy,
    "strengths": strengths.sine,
    "slopes": strengths.slopes,
    "flawed": flawed.flawed,
    "gaps": missing.gaps,
    "missing": missing.missing,
    "guesses": guesses.guesses,
    "experiments": interventions.experiments,
    "renamed": agreement.renamed,
    "preview": agreement.preview,
    "checks": calibration.checks,
    "what-if": interventions.what_if,
    "peers": peers.classical,
    "neural-peers": peers.neural,
    "detail": flawed.detail,
    "stability": calibration.stability,
    "ablations": ablations.ablations,
    "sachs": sachs.sachs,
    "graphs": graphs.graphs,
    "knowledge": knowledge.knowledge,
    "speed": speed.speed,
}
