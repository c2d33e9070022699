"""Run NEDAG on one job, and keep all that any table needs from the run."""

import os

import networkx as nx
import numpy as np

from benchmarks import cases
from benchmarks.jobs import NO_HINTS, Job
from benchmarks.problems import Problem, knowledge
from benchmarks.records import clocked, scored, short
from benchmarks.simulate import Simulation
from benchmarks.store import Record
from nedag.dataset import Dataset
from nedag.fitted import FittedModel
from nedag.learn.problem import Stages
from nedag.metrics import score
from nedag.result import Result
from nedag.run.conduct import learn, learn_draw
from nedag.settings import Settings
from nedag.tables import Reading, table_from_frame
from nedag.trust.stability import with_stability

STABILITY_DRAWS = 20
SACHS_EDGE_COUNTS = range(10, 21)
_WHAT_IF_VARIABLES, _WHAT_IF_ROWS = 3, 20_000


def run_nedag(job: Job, problem: Problem) -> Record:
    variant = job.learner.partition(":")[2]
    settings, known = _settings(job, variant), knowledge(problem, job.hints, job.seed)
    left_out = {variant.removeprefix("no-"): False} if variant.startswith("no-") else {}
    threads = (os.cpu_count() or 1) if job.task == "timing-all-cores" else 1
    with clocked() as times:
        dataset = _dataset(problem, settings)
        outcome = learn(dataset, known, settings, threads=threads, stages=Stages(**left_out))
    result = outcome.result
    if job.task == "stability":
        draws = [learn_draw(dataset, known, settings, index) for index in range(STABILITY_DRAWS)]
        result = with_stability(result, draws)
    record = times | _described(result, problem)
    if variant == "paper" and job.case == cases.SACHS:
        record["shd_by_edges"] = _shd_by_edge_count(result, problem)
    plain = job.learner == "nedag" and job.hints == NO_HINTS and not job.task
    if plain and job.case in cases.WHAT_IF and problem.simulation:
        record["what_if"] = _what_if(outcome.model, problem.simulation, job.seed)
    return record


def _settings(job: Job, variant: str) -> Settings:
    paper = variant == "paper"
    return Settings(
        method="paper" if paper else "auto",
        edges=(job.case.edges or max(SACHS_EDGE_COUNTS)) if paper else None,
        noise="gaussian" if variant == "gaussian-noise" else "flexible",
        log=["skewed"] if job.case.variant == "log-skewed" else [],
        seed=job.seed,
    )


def _dataset(problem: Problem, settings: Settings) -> Dataset:
    frame, reading = problem.frame, Reading()
    if problem.conditions:
        frame = frame.assign(condition=problem.conditions)
        reading = Reading(condition="condition", targets=problem.targets)
    return table_from_frame(frame, reading.with_log(settings.log)).dataset()


def _described(result: Result, problem: Problem) -> Record:
    """`verdicts` has a letter an edge: correct, reversed or extra. So has `directions`."""
    place = problem.frame.columns.get_loc
    edges = dict(sorted(((place(e.source), place(e.target)), e) for e in result.edges))
    found = np.zeros(problem.truth.shape)
    for pair in edges:
        found[pair] = 1
    record = scored(found, problem)
    record["verdicts"] = "".join(
        "c" if problem.truth[k, j] else "r" if problem.truth[j, k] else "e" for k, j in edges
    )
    record["directions"] = "".join(edge.direction[0] for edge in edges.values())
    for field in ("strength_raw", "slope_rms", *["stability"] * bool(result.graph.stability)):
        record[field] = [short(getattr(edge, field)) for edge in edges.values()]
    record["warned"] = sum(bool(node.warnings) for node in result.nodes)
    return record


def _shd_by_edge_count(result: Result, problem: Problem) -> dict[str, int]:
    """The paper's method keeps edges greedily, so a smaller count gives a prefix of these."""
    place = problem.frame.columns.get_loc
    ranked = sorted(result.edges, key=lambda edge: (edge.origin != "required", -edge.strength))
    shds = {}
    for count in SACHS_EDGE_COUNTS:
        found = np.zeros(problem.truth.shape)
        for edge in ranked[:count]:
            found[place(edge.source), place(edge.target)] = 1
        shds[str(count)] = score(found, problem.truth).shd
    return shds


def _what_if(model: FittedModel, made: Simulation, seed: int) -> list[list[float]]:
    """[true change, predicted, low, high] in deviations, or only the first if none is predicted."""
    truth = nx.DiGraph(made.edges)
    causes = sorted(truth, key=lambda name: -len(nx.descendants(truth, name)))
    deviations, before = made.frame.std(), made.draw(_WHAT_IF_ROWS, seed).mean()
    rows = []
    for cause in causes[:_WHAT_IF_VARIABLES]:
        value = float(made.frame[cause].mean() + deviations[cause])
        changes = made.draw(_WHAT_IF_ROWS, seed, {cause: value}).mean() - before
        said = {e.variable: [e.change, e.low, e.high] for e in model.what_if(cause, value).effects}
        for name in sorted(nx.descendants(truth, cause) | set(said)):
            figures = [changes[name], *said.get(name, [])]
            rows.append([round(figure / deviations[name], 4) for figure in figures])
    return rows
