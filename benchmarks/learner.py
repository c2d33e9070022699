"""Run NEDAG on one job, and keep all that any table needs from the run."""

import os
import time
from dataclasses import replace
from functools import cache

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks import cases
from benchmarks.jobs import NO_HINTS, Case, Job, Problem
from benchmarks.problems import knowledge, load
from benchmarks.records import clocked, scored, short
from benchmarks.simulate import Simulation
from benchmarks.store import Record
from nedag import NedagGP
from nedag.constraints import Constraints
from nedag.fitted import FittedModel
from nedag.knowledge import Knowledge
from nedag.metrics import score
from nedag.model.data import prepare
from nedag.progress import OnProgress
from nedag.result import Result
from nedag.run.conduct import learn
from nedag.run.preview import Previewer
from nedag.run.structure import learn_structure
from nedag.run.warm import rehearse
from nedag.search.equivalence import arrows_in
from nedag.search.problem import Problem as Learning
from nedag.search.problem import Stages
from nedag.settings import Settings
from nedag.tables import Reading, Table, read_table, table_from_frame

STABILITY_DRAWS = 20
SACHS_EDGE_COUNTS = range(10, 21)
_WHAT_IF_VARIABLES, _WHAT_IF_ROWS = 3, 20_000
_RENAMINGS = 4
_VARIANTS = {
    "gaussian-noise": {"noise": "gaussian"},
    "main": {"detail": "main"},
    "all": {"detail": "all"},
}


def run_nedag(job: Job, problem: Problem) -> Record:
    _warm_up()
    if job.task == "preview":
        return _preview(job, problem)
    if job.task == "shares":
        return _shares(job, problem)
    known, trace = knowledge(problem, job.hints, job.seed), []
    with clocked() as times:
        started = time.perf_counter()
        result, model = _learn(
            job, problem, known, lambda p: trace.append((time.perf_counter() - started, p.fraction))
        )
    record = times | _described(result, problem)
    if job.family == "paper" and job.case == cases.SACHS:
        record["shd_by_edges"] = _shd_by_edge_count(result, problem)
    plain = job.learner == "nedag" and job.hints == NO_HINTS and not job.task
    if plain and job.case in cases.WHAT_IF and problem.simulation:
        record["what_if"] = _what_if(model, problem.simulation, job.seed)
    if job.task == "renamed":
        record["same"] = [_same(result, job, problem, turn) for turn in range(_RENAMINGS)]
    return record


@cache
def _warm_up() -> None:
    """Late imports and the compiler stay off the clock."""
    NedagGP().fit(load(Case("mlp", 4, 5, n=300, variant="missing"), 0).frame)
    rehearse()


def _learn(
    job: Job, problem: Problem, known: Knowledge, on_progress: OnProgress | None = None
) -> tuple[Result, FittedModel]:
    """Through the public estimator, unless a stage is switched off."""
    variant = job.learner.partition(":")[2]
    given = {"seed": job.seed, **_VARIANTS.get(variant, {})}
    if job.family == "paper":
        given |= {"method": "paper", "edges": job.case.edges or max(SACHS_EDGE_COUNTS)}
    if job.task == "stability":
        given["stability"] = STABILITY_DRAWS
    table = _table(job, problem)
    if variant.startswith("no-"):
        stages = Stages(**{variant.removeprefix("no-"): False})
        outcome = learn(table.dataset(), known, Settings(**given), stages=stages)
        return outcome.result, outcome.model
    threads = (os.cpu_count() or 1) if job.task == "timing-all-cores" else 1
    learner = NedagGP(**given, threads=threads, on_progress=on_progress).fit(table, known)
    return learner.result_, learner.model_


def _table(job: Job, problem: Problem) -> Table:
    if problem.file:
        return read_table(problem.file)
    frame, reading = problem.frame, Reading()
    if problem.conditions:
        frame = frame.assign(condition=problem.conditions)
        reading = Reading(condition="condition", targets=problem.targets)
    return table_from_frame(
        frame, reading.with_log(["skewed"] * (job.case.variant == "log-skewed"))
    )


def _described(result: Result, problem: Problem) -> Record:
    """`directions` has a letter an edge: data, knowledge, leaning or undetermined."""
    place = problem.frame.columns.get_loc
    edges = dict(sorted(((place(e.source), place(e.target)), e) for e in result.edges))
    found = np.zeros(problem.truth.shape)
    for pair in edges:
        found[pair] = 1
    record = scored(found, problem)
    record["directions"] = "".join(
        "l" if edge.leaning else edge.direction[0] for edge in edges.values()
    )
    fields = ["strength_raw", "slope_rms", *["stability"] * bool(result.graph.stability)]
    for field in fields + ["strength", "evidence"] * bool(problem.file):
        record[field] = [short(getattr(edge, field)) for edge in edges.values()]
    if problem.file:
        record["lengthscale"] = [e.lengthscale and short(e.lengthscale) for e in edges.values()]
    record["warned"] = sum(bool(node.warnings) for node in result.nodes)
    return record


def _preview(job: Job, problem: Problem) -> Record:
    """The first preview, and the median time of the next ones, as its edges are reversed."""
    dataset, found = _table(job, problem).dataset(), np.zeros(problem.truth.shape)
    with clocked() as times:
        previewer = Previewer(dataset)
        edges = previewer.edges(Knowledge())
    seconds, place = [], problem.frame.columns.get_loc
    for source, target, _ in edges:
        found[place(source), place(target)] = 1
    for source, target, _ in edges[:5]:
        with clocked() as edit:
            previewer.edges(Knowledge(tiers=[[target], [source]]))
        seconds.append(edit["cpu_seconds"])
    return times | scored(found, problem) | {"edit_seconds": float(np.median(seconds or [0]))}


def _shares(job: Job, problem: Problem) -> Record:
    """All that the chances are computed from. Each row ends with whether its claim is true."""
    data = prepare(_table(job, problem).dataset(), job.seed)
    none = Constraints.of(Knowledge(), data)
    structure = learn_structure(Learning(data, none, Settings(seed=job.seed)))
    graph, chances, names = structure.graph, structure.alone, problem.frame.columns
    truth = pd.DataFrame(problem.truth, names, names).reindex(data.names, fill_value=False)
    truth = truth.reindex(columns=data.names, fill_value=False).to_numpy(dtype=bool)
    linked, arrows = truth | truth.T, arrows_in(graph.edges)
    rows = {
        "directions": [
            (*chances.shares.orientation(*arrow), truth[arrow])
            for arrow in arrows
            if truth[arrow] != truth.T[arrow]
        ],
        "drawn": [(*chances.link_shares(*a, graph.evidence(*a)), linked[a]) for a in arrows],
        "candidates": [(x, linked[a]) for a, x in chances.candidate_shares(graph.edges).items()],
    }
    if problem.order_only:
        rows |= {"drawn": [], "candidates": []}
    return {
        "misfit": short(chances.found.misfit),
        "dependence": short(chances.shares.dependence),
        "links": int(np.triu(problem.truth | problem.truth.T).sum()),
        **{
            key: [[*map(short, row[:-1]), bool(row[-1])] for row in own]
            for key, own in rows.items()
        },
    }


def _same(result: Result, job: Job, problem: Problem, turn: int) -> bool:
    """Whether other names and another order of columns give the same links and fixed directions."""
    rng, columns = np.random.default_rng([9, job.seed, turn]), problem.frame.columns
    new = dict(zip(columns, (f"v{place}" for place in rng.permutation(len(columns))), strict=True))
    frame = problem.frame[rng.permutation(columns)].rename(columns=new)
    again, _ = _learn(job, replace(problem, frame=frame, file=None), Knowledge())

    def links(graph: Result, names: dict[str, str]) -> set[object]:
        return {
            (frozenset if edge.direction == "undetermined" else tuple)(
                names.get(end, end) for end in (edge.source, edge.target)
            )
            for edge in graph.edges
        }

    return links(result, new) == links(again, {})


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
