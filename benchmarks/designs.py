"""Studies as labs run them. Run with `python -m benchmarks.designs`."""

from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd

from benchmarks import flaws
from benchmarks.figures import RESULTS, Figure, figure, save
from benchmarks.simulate import Simulation, simulate
from nedag import NedagGP
from nedag.compare import compare_graphs
from nedag.tables import table_from_frame

SEEDS, ROWS = 10, 1000
Edges = list[tuple[str, str]]

METHOD = (
    "Means of 10 seeds, with 1,000 rows. Groups: additive GP, d = 10, 15 edges; each group adds a "
    "normal offset of 2 noise deviations to every equation. Time courses: d = 10, each variable "
    "driven by its own last value and along curves by up to two others; PCMCI+ uses partial "
    "correlation at α = 0.01. Hidden factor: additive GP and linear, d = 20, 30 edges, and one "
    "more linear cause of all. Shares: 20 independent negative binomial counts. Wrong "
    "edges: three columns that share only subjects, the calendar or their length of follow-up."
)


def learned(frame: pd.DataFrame, **reading: Any) -> Edges:
    return list(NedagGP().fit(table_from_frame(frame, reading)).graph_.edges)


def grouped(made: Simulation, groups: int, rng: np.random.Generator) -> pd.DataFrame:
    """The same system, with an offset for each group in each equation."""
    system, group = made.system, np.arange(ROWS) % groups
    values = np.zeros((ROWS, len(made.adjacency)))
    for j in nx.topological_sort(nx.DiGraph(made.adjacency)):
        parents = np.flatnonzero(made.adjacency[:, j])
        noise = rng.normal(size=ROWS) + 2 * rng.normal(size=groups)[group]
        values[:, j] = system.noise_scales[j] * noise
        values[:, j] += system.functions[j](values[:, parents]) if len(parents) else 0
    return pd.DataFrame(values, columns=made.frame.columns).assign(group=[f"g{g}" for g in group])


def autoregression(seed: int, d: int = 10, rows: int = ROWS) -> tuple[pd.DataFrame, Edges]:
    rng = np.random.default_rng([11, seed])
    curves = [np.tanh, np.sin, lambda x: np.exp(-x * x) * 2, lambda x: np.abs(np.tanh(x)) * 2]
    links = [
        (k, j, curves[rng.integers(4)], rng.choice([-1, 1]) * rng.uniform(0.6, 1))
        for j in range(d)
        for k in rng.choice(np.delete(np.arange(d), j), rng.integers(1, 3), replace=False)
    ]
    x = rng.normal(size=(rows + 100, d))
    for t in range(1, len(x)):
        x[t] += 0.4 * x[t - 1]
        for k, j, curve, weight in links:
            x[t, j] += weight * curve(x[t - 1, k])
    truth = [(k, j) for k, j, _, _ in links] + [(j, j) for j in range(d)]
    frame = pd.DataFrame(x[100:]).add_prefix("x").assign(day=np.arange(rows))
    return frame, [(f"x{k} (t-1)", f"x{j}") for k, j in truth]


def _mean(measure: Callable[[int], float]) -> float:
    return float(np.mean([measure(seed) for seed in range(SEEDS)]))


def _groups() -> list[Figure]:
    def shd(groups: int, edges: int, **reading: Any) -> float:
        def one(seed: int) -> float:
            made = simulate("gp", 10, edges, ROWS, seed)
            frame = grouped(made, groups, np.random.default_rng(seed)) if groups else made.frame
            return compare_graphs(learned(frame, **reading), made.edges).shd

        return _mean(one)

    plain = shd(0, 15)
    found = [figure("Independent rows: SHD", plain)]
    within: dict[str, Any] = {"subject": "group", "within_subjects": True}
    for name, groups, reading in (
        ("100 subjects", 100, within),
        ("500 subjects", 500, within),
        ("12 batches", 12, {"batch": ["group"]}),
    ):
        found += [
            figure(f"{name}: SHD", shd(groups, 15, **reading), at_most=round(plain + 2, 1)),
            figure(
                f"{name}: false edges among independent columns",
                shd(groups, 0, **reading),
                at_most=0.5,
            ),
        ]
    return [*found, figure("100 subjects, ignored: SHD", shd(100, 15, use={"group": False}))]


def _time_courses() -> list[Figure]:
    from tigramite.data_processing import DataFrame
    from tigramite.independence_tests.parcorr import ParCorr
    from tigramite.pcmci import PCMCI

    def pcmci(frame: pd.DataFrame) -> Edges:
        values = DataFrame(frame.drop(columns="day").to_numpy())
        graph = PCMCI(values, ParCorr()).run_pcmciplus(tau_max=1, pc_alpha=0.01)["graph"]
        return [(f"x{k} (t-1)", f"x{j}") for k, j in np.argwhere(graph[:, :, 1] == "-->")]

    def f1(find: Callable[[pd.DataFrame], Edges], seed: int) -> float:
        frame, truth = autoregression(seed)
        found = {edge for edge in find(frame) if "(t-1)" in edge[0]}
        return 2 * len(found & set(truth)) / (len(found) + len(truth))

    ours = _mean(lambda seed: f1(lambda frame: learned(frame, time="day"), seed))
    return [
        figure("Time course: F1 of lagged edges", ours, at_least=0.9),
        figure("Time course: the same for PCMCI+", _mean(lambda seed: f1(pcmci, seed))),
    ]


def _false_lags() -> list[Figure]:
    """Three columns that share only what the design should allow for, and in one case a lag."""

    def panel(seed: int, slope: float) -> set[tuple[str, str]]:
        rng = np.random.default_rng([13, seed])
        x = rng.normal(size=(250, 5, 3)) + 2 * rng.normal(size=(250, 1, 1))
        x[:, 1:, 1] += slope * x[:, :-1, 0]
        patient, visit = np.indices((250, 4)).reshape(2, -1)
        frame = pd.DataFrame(x[:, 1:].reshape(-1, 3), columns=list("xyz"))
        return set(learned(frame.assign(patient=patient, visit=visit), time="visit"))

    def calendar(seed: int) -> int:
        rng, day = np.random.default_rng([14, seed]), np.arange(ROWS)
        shared = 2 * np.sin(2 * np.pi * day / 365) + (day % 7 > 4) + 3 * (day / ROWS) ** 2
        frame = pd.DataFrame(shared[:, None] + rng.normal(size=(ROWS, 3)), columns=list("xyz"))
        return len(learned(frame.assign(day=day), time="day"))

    def censored(seed: int) -> int:
        rng = np.random.default_rng([15, seed])
        age, year = rng.normal(size=(2, ROWS))
        death, end = rng.exponential(np.exp(-0.5 * age)), rng.exponential(np.exp(-year))
        columns = {"age": age, "year": year, "time": np.minimum(death, end), "death": death < end}
        return len(set(learned(pd.DataFrame(columns))) ^ {("age", "time")})

    lag = {("x (t-1)", "y")}
    return [
        figure("Wrong edges: four visits", _mean(lambda s: len(panel(s, 0))), at_most=0.5),
        figure(
            "Wrong edges: the same with a lag",
            _mean(lambda s: len(panel(s, 0.4) ^ lag)),
            at_most=0.5,
        ),
        figure("Wrong edges: trend and seasons", _mean(calendar), at_most=0.5),
        figure("Wrong edges: censoring by a covariate", _mean(censored), at_most=0.5),
    ]


def _hidden_factor() -> list[Figure]:
    rows = []
    for mechanism in ("gp", "linear"):
        for seed in range(SEEDS):
            made = simulate(mechanism, 20, 30, ROWS, seed)  # type: ignore[arg-type]
            frame = flaws.driven(made, np.random.default_rng(seed))[list(made.frame)]
            tables = table_from_frame(frame), table_from_frame(made.frame)
            flags = [100 * any(n.code == "hidden_factor" for n in t.notices) for t in tables]
            graphs = learned(frame), learned(frame, hidden_factors=1)
            rows.append([*flags, *(compare_graphs(graph, made.edges).shd for graph in graphs)])
    flagged, false, before, after = np.mean(rows, axis=0)
    return [
        figure("Hidden factor: flagged", flagged, "%", at_least=80),
        figure("No hidden factor: flagged", false, "%", at_most=10),
        figure("Hidden factor, ignored: SHD", before),
        figure("Hidden factor, adjusted for: SHD", after, at_most=round(before / 2, 1)),
    ]


def _shares() -> list[Figure]:
    def edges(seed: int) -> int:
        rng = np.random.default_rng([12, seed])
        counts = rng.negative_binomial(4, 4 / (4 + rng.lognormal(4, 1, 20)), (ROWS, 20))
        frame = pd.DataFrame(counts / counts.sum(axis=1, keepdims=True)).add_prefix("part ")
        return len(learned(frame, composition=list(frame)))

    return [figure("20 shares of independent counts: edges", _mean(edges), at_most=1)]


if __name__ == "__main__":
    figures = [*_groups(), *_time_courses(), *_false_lags(), *_hidden_factor(), *_shares()]
    save(RESULTS / "designs.json", "Study designs", "python -m benchmarks.designs", METHOD, figures)
