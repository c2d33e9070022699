"""Do the suggested experiments orient more edges than random ones, with the rows that they name?

python -m benchmarks.next_experiment
"""

from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.figures import RESULTS, figure, save
from benchmarks.simulate import Simulation, simulate
from nedag import NedagGP, Reading, Result
from nedag.tables import table_from_frame

SEEDS, EXPERIMENT_ROWS = 20, 200
METHOD = (
    f"Linear Gaussian, d = 15, 18 edges, 1,000 observed rows, {SEEDS} seeds. An experiment sets "
    f"one variable in {EXPERIMENT_ROWS} more rows, and the graph is learned again after each."
)


def learned(made: Simulation, experiments: list[tuple[str, int]], seed: int) -> Result:
    """From the observed rows, and so many more for each variable that is set."""
    rng, parts = np.random.default_rng([14, seed]), [made.frame.assign(condition="observed")]
    for name, rows in experiments:
        more = made.draw(rows, int(rng.integers(2**32)), {name: rng.normal(size=rows)})
        parts.append(more.assign(condition=f"set {name}"))
    reading = Reading(condition="condition", targets={f"set {n}": [n] for n, _ in experiments})
    table = table_from_frame(pd.concat(parts, ignore_index=True), reading)
    return NedagGP(seed=seed).fit(table if experiments else made.frame).result_


def undetermined(result: Result) -> set[frozenset[str]]:
    return {frozenset((e.source, e.target)) for e in result.edges if e.direction == "undetermined"}


def after_two(made: Simulation, result: Result, seed: int, choose: Callable[[Result], str]) -> int:
    done: list[tuple[str, int]] = []
    while len(done) < 2 and undetermined(result):
        done.append((choose(result), EXPERIMENT_ROWS))
        result = learned(made, done, seed)
    return len(undetermined(result))


def trial(seed: int) -> list[int]:
    made = simulate("linear", 15, 18, 1000, seed)
    first, at_random = learned(made, [], seed), iter(np.random.default_rng(seed).permutation(15))
    counts = [
        len(undetermined(first)),
        after_two(made, first, seed, lambda result: result.graph.next_experiments[0].variable),
        after_two(made, first, seed, lambda _: made.frame.columns[next(at_random)]),
    ]
    for best in first.graph.next_experiments[:1]:
        left = undetermined(learned(made, [(best.variable, best.rows)], seed))
        return [*counts, len(best.edges), sum(frozenset(e) not in left for e in best.edges)]
    return [*counts, 0, 0]


if __name__ == "__main__":
    before, suggested, random, named, oriented = np.mean([trial(s) for s in range(SEEDS)], axis=0)
    figures = [
        figure("Undetermined edges: at first", before),
        figure("Undetermined edges: after two suggested", suggested, at_most=round(random / 2, 3)),
        figure("Undetermined edges: after two random", random),
        figure("Named edges that the named number of rows orients", 100 * oriented / named, "%"),
    ]
    command = "python -m benchmarks.next_experiment"
    save(RESULTS / "next-experiment.json", "The next experiment", command, METHOD, figures)
