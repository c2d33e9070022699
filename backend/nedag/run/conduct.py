"""One run, from a dataset to a result."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np
from threadpoolctl import threadpool_limits

from nedag import __version__
from nedag.constraints import Constraints
from nedag.dataset import Dataset
from nedag.fitted import FittedModel
from nedag.knowledge import Knowledge, check_knowledge
from nedag.model.data import prepare
from nedag.progress import OnProgress
from nedag.result import Candidate, Result, RunRecord
from nedag.run.caveats import about_graph, about_rows
from nedag.run.describe import edges_of, node_of, state_of
from nedag.run.feasible import ensure_learnable
from nedag.run.shifts import shifts_of
from nedag.run.structure import learn_structure
from nedag.search.factors import with_factors
from nedag.search.prices import threshold
from nedag.search.problem import Problem, Stages
from nedag.settings import Settings
from nedag.trust.absences import absences
from nedag.trust.checks import model_checks
from nedag.trust.direction import mark_directions
from nedag.trust.disagreements import disagreements, opposite_signs
from nedag.trust.next_steps import NextSteps
from nedag.trust.outliers import outlier_notices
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
        data = prepare(with_factors(dataset), settings.seed)
        constraints = Constraints.of(knowledge, data)
        problem = Problem(data, constraints, settings, stages or Stages(), threads, on_progress)
        problem.report("Preparing the data", 0.0)
        structure = learn_structure(problem)
        graph, alone = structure.graph, structure.alone
        problem.report("Checking the model", 0.93)
        evidence, reasons = absences(problem, graph)
        state = state_of(problem, graph, evidence, reasons)
        checks, outliers = model_checks(state), list(outlier_notices(data, graph))
        marks = mark_directions(problem, graph.edges, alone, structure.informed)
        undetermined = [edge for edge, mark in marks.items() if mark.direction == "undetermined"]
        edges = edges_of(problem, graph, marks, structure.links)
        disputed = [
            *disagreements(problem, graph, alone, evidence),
            *opposite_signs(knowledge, edges, data.variables),
        ]
        candidates = [
            Candidate(source=data.names[k], target=data.names[j], link_chance=chance)
            for (k, j), chance in structure.candidates()
        ]
    steps = NextSteps(edges, data.names, trust=1 - structure.informed.doubt)
    orders = [sample.order for sample in structure.informed.found.samples]
    settable = [v.name for v in dataset.drawn if not (v.lag or v.inputs or v.event)]
    rows_used = int((~np.isnan(data.values)).any(axis=1).sum())
    tiers = knowledge.tier_of()
    nodes = [
        node_of(data, graph, j, tiers.get(data.names[j]), checks.warnings[j])
        for j in (data.names.index(variable.name) for variable in dataset.drawn)
    ]
    record = RunRecord(
        nedag_version=__version__,
        settings=settings,
        seed=settings.seed,
        knowledge=knowledge,
        reading=dataset.reading,
        design=dataset.design,
        data_file=dataset.file_name,
        data_checksum=dataset.checksum,
        rows_used=rows_used,
        rows_in_table=dataset.rows_in_table,
        threshold=None if settings.edges is not None else round(threshold(data), 2),
        notices=[
            *dataset.notices,
            *check_knowledge(knowledge, dataset.drawn).notices,
            *about_rows(problem, dataset, graph),
            *problem.notices,
            *outliers,
            *checks.notices,
            *about_graph(nodes, edges, knowledge),
        ],
        disagreements=disputed,
        candidates=candidates,
        shifts=shifts_of(state, graph.families),
        misfits=checks.misfits,
        questions=steps.questions(),
        next_experiments=steps.experiments(settable, orders, rows_used),
        seconds=round(time.perf_counter() - started, 3),
    )
    problem.report("Done", 1.0, lambda: graph.edges)
    model = FittedModel(replace(state, undetermined=undetermined))
    return Outcome(Result(graph=record, nodes=nodes, edges=edges), model)


def learn_draw(dataset: Dataset, knowledge: Knowledge, settings: Settings, index: int) -> Draw:
    """The edges learned from subsample number `index`."""
    with _one_thread():
        data = prepare(
            with_factors(dataset.take(draw_rows(dataset, settings.seed, index))),
            settings.seed + index,
        )
        problem = Problem(data, Constraints.of(knowledge, data), settings)
        if not problem.constraints.allowed.any():
            return Draw(edges=[])
        families = learn_structure(problem).graph.families
    return Draw(
        edges=[
            (data.names[k], data.names[j], strength)
            for j, family in families.items()
            for k, strength in zip(family.parents, family.strengths, strict=True)
            if not data.context[k]
        ]
    )


@contextmanager
def _one_thread() -> Iterator[None]:
    """The matrices are too small to gain from threads, which would also change the rounding."""
    # PyTorch, which only the exact likelihood loads, follows the limit on OpenMP.
    with threadpool_limits(1):
        yield
