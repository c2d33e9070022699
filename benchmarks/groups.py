"""What differs between two groups. Run with `python -m benchmarks.groups`."""

from collections import Counter
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.figures import RESULTS, Figure, figure, save
from benchmarks.simulate import Array, Function, Mechanism, simulate
from nedag import compare_groups

SEEDS = 20
SHAPES: dict[str, Mechanism] = {"lines": "linear", "sines": "sine", "GP draws": "gp"}
METHOD = (
    f"20 variables and 20 or 30 edges; {SEEDS} seeds a case, none used to choose the "
    "defaults. In the second group two edges are removed and two change sign, or else every "
    "variable's mean moves by a normal draw of its own standard deviation: before its effects "
    "arise in even seeds, afterwards in odd ones. A finding has an adjusted p-value up to 0.05. "
    "Many GP draws are nearly flat, so that no graph has their edge."
)


def _changed(function: Function, factors: Array, offset: float, x: Array) -> Array:
    """Each parent's additive part, times its factor."""
    base = function(0 * x)
    parts = [function(x * (np.arange(len(factors)) == k)) - base for k in range(len(factors))]
    return base + np.column_stack(parts) @ factors + offset


def study(
    mechanism: Mechanism, rows: int, seed: int, changes: int
) -> tuple[pd.DataFrame, dict[frozenset[str], str]]:
    """Two groups' rows, and what was done to each link that differs."""
    made = simulate(mechanism, 20, (20, 30)[seed // 4 % 2], rows, seed)
    rng, system, names = np.random.default_rng([24, seed]), made.system, made.frame.columns
    factors, truth = np.ones(made.adjacency.shape), {}
    for at, (k, j) in enumerate(rng.permutation(np.argwhere(made.adjacency))[:changes]):
        factors[k, j] = -(at % 2)
        truth[frozenset(names[[k, j]])] = ("removed edges", "changed signs")[at % 2]
    moves = rng.normal(size=len(names)) * made.frame.std().to_numpy() * (not changes)
    early = moves * (seed % 2 == 0)
    functions: list[Function] = [
        partial(_changed, function, factors[made.adjacency[:, j], j], early[j])
        for j, function in enumerate(system.functions)
    ]
    roots = np.flatnonzero(~made.adjacency.any(axis=0))
    set_to = {names[j]: rng.normal(early[j], system.noise_scales[j], rows) for j in roots}
    second = replace(system, functions=functions).draw(rows, rng, set_to) + (moves - early)
    return pd.concat([made.frame.assign(group="a"), second.assign(group="b")]), truth


def findings(frame: pd.DataFrame) -> set[frozenset[str]]:
    links = compare_groups(frame, "group").links
    return {frozenset((link.source, link.target)) for link in links if link.differs}


def _seeds(shape: str) -> range:
    """A seed fixes the noise too, so each shape has its own."""
    first = 300 + SEEDS * list(SHAPES).index(shape)
    return range(first, first + SEEDS)


def _power(shape: str) -> list[Figure]:
    planted, found = Counter[str](), Counter[str]()
    for seed in _seeds(shape):
        frame, truth = study(SHAPES[shape], 150, seed, 4)
        planted.update(truth.values())
        found.update(truth.get(link, "false") for link in findings(frame))
    topic = f"150 rows a group, {shape}"
    return [
        *(
            figure(f"{topic}: {kind} found", 100 * found[kind] / planted[kind], "%", at_least=80)
            for kind in planted
        ),
        figure(f"{topic}: false findings", 100 * found["false"] / found.total(), "%", at_most=10),
    ]


def _size(rows: int) -> Figure:
    tables = (study(SHAPES[shape], rows, s, 0)[0] for shape in SHAPES for s in _seeds(shape))
    share = 100 * np.mean([bool(findings(frame)) for frame in tables])
    name = f"Only the means differ, tables with any finding: {rows} rows a group"
    return figure(name, float(share), "%", at_most=8)


if __name__ == "__main__":
    figures = [*(each for shape in SHAPES for each in _power(shape)), *map(_size, (40, 150))]
    save(RESULTS / "groups.json", "Two groups", "python -m benchmarks.groups", METHOD, figures)
