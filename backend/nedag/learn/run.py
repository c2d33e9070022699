"""One run, from a dataset to a result."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from nedag import __version__
from nedag.dataset import Dataset
from nedag.feasible import ensure_learnable
from nedag.fitted import FittedModel
from nedag.knowledge import Knowledge, check_knowledge
from nedag.learn.auto import refine
from nedag.learn.caveats import about_graph, about_rows
from nedag.learn.constraints import Constraints, adjacency
from nedag.learn.describe import edges_of, node_of, state_of
from nedag.learn.graph import Graph, learn_graph, strengths
from nedag.learn.orders import climb
from nedag.learn.prepare import prepare
from nedag.learn.problem import Problem, Stages
from nedag.learn.scorer import Scorer
from nedag.progress import OnProgress
from nedag.result import Direction, Result, RunRecord
from nedag.settings import Settings
from nedag.trust.absences import absences
from nedag.trust.checks import model_checks
from nedag.trust.direction import DETERMINED, Directions
from nedag.trust.disagreements import disagreements
from nedag.trust.equivalence import Arrow
from nedag.trust.questions import questions
from nedag.trust.stability import Draw, draw_rows


@dataclass(frozen=True)
class Outcome:
    result: Result
    model: FittedModel


def learn(
    dataset: Dataset,
    knowledge: Knowledge,
    settings: Settings,
    on_progress: OnProgress | None = None,
    threads: int = 1,
    stages: Stages | None = None,
) -> Outcome:
    """`settings.log` belongs to reading the table, and `settings.stability` to `learn_draw`."""
    started = time.perf_counter()
    ensure_learnable(dataset, knowledge, settings)
    with _one_thread():
        data = prepare(dataset, settings.seed)
        constraints = Constraints.of(knowledge, data)
        problem = Problem(data, constraints, settings, stages or Stages(), threads, on_progress)
        problem.report("Preparing the data", 0.0)
        graph = learn_graph(problem)
        problem.report("Checking directions", 0.85, graph.parents)
        free, directions = _directions(problem, graph)
        problem.report("Checking the model", 0.95, graph.parents)
        evidence, reasons = absences(problem.families, constraints, graph.parents)
        for j in graph.fitted:
            evidence[list(graph.parents[j]), j] = graph.evidence[j].nats.clip(0)
        undetermined = [edge for edge, (mark, _) in directions.items() if mark == "undetermined"]
        state = state_of(problem, graph, undetermined, evidence, reasons)
        checks, edges = model_checks(state), edges_of(problem, graph, directions)
        disputed = list(
            disagreements(data.names, constraints, adjacency(graph.parents), evidence, free)
        )
    tiers = knowledge.tier_of()
    nodes = [
        node_of(data, graph, j, tiers.get(data.names[j]), checks.warnings[j])
        for j in map(data.names.index, dataset.names)
    ]
    record = RunRecord(
        nedag_version=__version__,
        settings=settings,
        seed=settings.seed,
        knowledge=knowledge,
        reading=dataset.reading,
        data_file=dataset.file_name,
        data_checksum=dataset.checksum,
        rows_used=int((~np.isnan(data.values)).any(axis=1).sum()),
        notices=[
            *dataset.notices,
            *check_knowledge(knowledge, dataset.variables).notices,
            *data.notices,
            *about_rows(problem, dataset, graph),
            *problem.notices,
            *checks.notices,
            *about_graph(nodes, edges, knowledge),
        ],
        disagreements=disputed,
        questions=questions(data.names, list(directions), undetermined),
        seconds=round(time.perf_counter() - started, 3),
    )
    problem.report("Done", 1.0, graph.parents)
    return Outcome(Result(graph=record, nodes=nodes, edges=edges), FittedModel(state))


def learn_draw(dataset: Dataset, knowledge: Knowledge, settings: Settings, index: int) -> Draw:
    """The edges learned from subsample number `index`."""
    with _one_thread():
        data = prepare(
            dataset.take(draw_rows(dataset, settings.seed, index)), settings.seed + index
        )
        problem = Problem(data, Constraints.of(knowledge, data), settings)
        if not problem.constraints.allowed.any():
            return Draw(edges=[])
        graph = learn_graph(problem)
        return Draw(
            edges=[
                (data.names[k], data.names[j], strength)
                for j in graph.fitted
                for k, strength in zip(graph.parents[j], strengths(problem, graph, j), strict=True)
            ]
        )


def _directions(
    problem: Problem, graph: Graph
) -> tuple[Directions, dict[Arrow, tuple[Direction, float]]]:
    """The search with no knowledge, and each edge's mark with the gap that the data alone give."""
    constraints, edges = problem.constraints, adjacency(graph.parents)
    scorer, order = graph.search or refine(problem, constraints.order(edges, range(len(edges))))
    rng = np.random.default_rng(problem.settings.seed)

    def directions_under(wanted: Constraints) -> Directions:
        other = Scorer(scorer.model, wanted)
        return Directions(other, climb(other, order, rng))

    free = directions_under(constraints.lifted())
    # A guess fixes nothing, so only firm knowledge counts here.
    firm = replace(constraints, initial=np.zeros_like(edges))
    known = directions_under(firm) if (firm.allowed != firm.possible).any() else free
    marks: dict[Arrow, tuple[Direction, float]] = {}
    for k, j in np.argwhere(edges).tolist():
        gap = free.gap(k, j)
        if DETERMINED <= gap < np.inf:
            marks[k, j] = ("data", gap)
        else:
            marks[k, j] = ("knowledge" if known.gap(k, j) >= DETERMINED else "undetermined", gap)
    return free, marks


@contextmanager
def _one_thread() -> Iterator[None]:
    """The matrices are too small to gain from threads, which would also change the rounding."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1), torch.enable_grad():
            yield
    finally:
        torch.set_num_threads(before)
