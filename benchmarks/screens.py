"""Knockout screens, beside a plain z-score.

    python -m benchmarks.screens [--data FOLDER] [--out FILE]

It exits 1 if a target is missed.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.figures import RESULTS, Figure, figure, save
from benchmarks.problems import DATA
from nedag import NedagGP
from nedag.examples.screen import simulate_screen
from nedag.tables import read_targets, table_from_frame

Edges = set[tuple[str, str]]
Targets = dict[str, list[str]]

METHOD = (
    "Each row gives the true edges found, their share of the edges drawn, and SHD as a share of "
    "the empty graph's, as means. The z-score draws an edge wherever a gene's mean under a "
    "knockout is 4 robust standard errors from its median. The rule was chosen with the two DREAM4 "
    "networks in view; the simulated rows are five seeds that were not."
)
SEEDS = range(100, 105)
SIMULATED = {
    "50 genes, 2 rows each": {"genes": 50, "replicates": 2},
    "20 noisy genes, 50 rows each": {"replicates": 50, "controls": 100, "technical": 0.3},
    "40 genes, 10 knocked out": {"genes": 40, "targets": 10},
}


def learned(frame: pd.DataFrame, targets: Targets) -> Edges:
    table = table_from_frame(frame, {"condition": "condition", "targets": targets})
    return {(edge.source, edge.target) for edge in NedagGP().fit(table).result_.edges}


def by_z_score(frame: pd.DataFrame, targets: Targets) -> Edges:
    x = frame.drop(columns="condition")
    x = (x - x.median()) / (1.4826 * (x - x.median()).abs().median())
    groups = x.groupby(frame["condition"])
    z = groups.mean().mul(np.sqrt(groups.size()), axis=0)
    return {(k, j) for c in z.index for k in targets[c] for j in x if j != k and abs(z[j][c]) > 4}


def scores(found: Edges, truth: Edges) -> tuple[float, float, float]:
    """The truth may have cycles. A pair counts once, however it is wrong."""
    wrong, pairs = ({frozenset(edge) for edge in edges} for edges in (found ^ truth, truth))
    return len(found & truth), len(found & truth) / max(len(found), 1), len(wrong) / len(pairs)


def real(folder: Path) -> tuple[pd.DataFrame, Targets, Edges]:
    truth = pd.read_csv(folder / "truth.csv")[["source", "target"]].itertuples(False, None)
    targets = read_targets((folder / "targets.csv").read_bytes())
    return pd.read_csv(folder / "data.csv"), targets, set(truth)


def simulated(**design: float) -> tuple[pd.DataFrame, Targets, Edges]:
    frame, truth = simulate_screen(**design)
    return frame, {c: c.split("_")[1:] for c in frame["condition"]}, set(truth)


def measure(data: Path) -> list[Figure]:
    def row(name, method, screens, *targets):
        means = np.mean([scores(method(*given), truth) for *given, truth in screens], axis=0)
        parts = zip(("found", "precision", "SHD"), means, targets or [{}] * 3, strict=True)
        return [figure(f"{name}: {part}", mean, **target) for part, mean, target in parts]

    dream, name = [real(data / f"screens/knockouts{n}") for n in (1, 2)], "DREAM4, 212 edges"
    figures = row(name, learned, dream, {"at_least": 80}, {"at_least": 0.65}, {"at_most": 0.8})
    figures += row("The same by z-score", by_z_score, dream)
    tunnel = [real(data / "screens/tunnel")]
    figures += row("Light tunnel, 39 edges", learned, tunnel, {}, {}, {"at_most": 17.01 / 39})
    for name, design in SIMULATED.items():
        screens = [simulated(**design, seed=seed) for seed in SEEDS]
        edges = np.mean([len(truth) for *_, truth in screens])
        figures += row(f"{name}, {edges:.0f} edges", learned, screens)
    return figures


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA)
    parser.add_argument("--out", type=Path, default=RESULTS / "screens.json")
    args = parser.parse_args()
    met = save(args.out, "Screen", "python -m benchmarks.screens", METHOD, measure(args.data))
    sys.exit(0 if met else 1)
