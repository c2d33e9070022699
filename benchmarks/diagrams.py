"""How often `nedag test` rejects a true diagram, and one that lacks an edge."""

import argparse

import numpy as np
import pandas as pd

from benchmarks.figures import RESULTS, Figure, figure, save
from nedag.arrays import Floats
from nedag.trust.claims import LEVEL, check_diagram

NAMES = list("abcdef")
EDGES = 7
SHAPES = {
    "line": lambda x: x,
    "plateau": lambda x: np.tanh(1.5 * x),
    "wave": lambda x: np.sin(1.5 * x),
    "U": lambda x: np.sqrt(1 + 4 * x**2),
}


def _standard(x: Floats) -> Floats:
    return (x - x.mean()) / x.std()


def simulated(seed: int, rows: int, curved: bool) -> tuple[pd.DataFrame, list[tuple[str, str]]]:
    """A table and its true edges. Where they are curved, the first is a U."""
    rng = np.random.default_rng([seed, rows, curved])
    pairs = [(a, b) for at, b in enumerate(NAMES) for a in NAMES[:at]]
    edges = [pairs[at] for at in rng.permutation(len(pairs))[:EDGES]]
    shapes = ["U", *rng.choice(list(SHAPES), EDGES - 1)] if curved else ["line"] * EDGES
    columns: dict[str, Floats] = {}
    for name in NAMES:
        total = rng.normal(size=rows)
        for (source, target), shape in zip(edges, shapes, strict=True):
            if target == name:
                size = rng.uniform(0.5, 1) * rng.choice([-1, 1])
                total += size * _standard(SHAPES[shape](columns[source]))
        columns[name] = _standard(total)
    return pd.DataFrame(columns), edges


def rejected(seeds: int, rows: int, curved: bool, left_out: int) -> float:
    """The percentage of diagrams whose p is under the level."""
    count = 0
    for seed in range(seeds):
        frame, edges = simulated(seed, rows, curved)
        p = check_diagram(frame, {"required": edges[left_out:]}, NAMES).p
        count += p is not None and p < LEVEL
    return 100 * count / seeds


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.diagrams", description=__doc__)
    parser.add_argument("--seeds", type=int, default=200)
    seeds = parser.parse_args().seeds
    figures: list[Figure] = []
    for left_out, topic, target in (
        (0, "A true diagram is rejected", {"at_most": 8}),
        (1, "One that lacks an edge is rejected", {"at_least": 85}),
    ):
        for curved, shape in enumerate(
            ["straight", "curved, a U left out" if left_out else "curved"]
        ):
            for rows in (200, 2000):
                share = rejected(seeds, rows, bool(curved), left_out)
                figures.append(figure(f"{topic}: {shape}, n = {rows:,}", share, "%", **target))
    method = (
        f"{seeds} random graphs each, of {len(NAMES)} variables and {EDGES} edges that are lines, "
        "or else lines, plateaus, waves and U shapes. An edge adds 0.5 to 1 times the noise's "
        "standard deviation. A diagram is rejected where Fisher's C gives p < 0.05."
    )
    command = "python -m benchmarks.diagrams"
    return int(not save(RESULTS / "diagrams.json", "Diagrams", command, method, figures))


if __name__ == "__main__":
    raise SystemExit(main())
