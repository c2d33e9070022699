"""The answers to questions about effects. Run with `python -m benchmarks.effects`."""

import json
import time

import numpy as np
import pandas as pd
from scipy.special import expit

from benchmarks.figures import RESULTS, Figure, figure, save
from benchmarks.problems import DATA
from nedag import NedagGP

SEEDS = 100
KINDS = ("linear", "curved", "many weak confounders", "yes/no outcome", "no effect")
METHOD = (
    f"{SEEDS} seeds a row, each a whole run with three tiers and then one question. A yes/no "
    "treatment depends on 4 normal confounders (15 weak ones in that row); the truth is the mean "
    "effect in a million rows. With this many seeds a true coverage of 95% is measured to within "
    "about 4 points. The regression is linear, on the true confounders."
)


def study(kind: str, rows: int, seed: int) -> tuple[pd.DataFrame, float]:
    """A table of confounders, `x` and `y`, and the mean effect of `x` in it."""
    rng = np.random.default_rng([13, seed])
    z = rng.normal(size=(rows, 15 if kind.startswith("many") else 4))
    shared = 0.15 * z.sum(axis=1) if kind.startswith("many") else z @ [0.6, -0.5, 0.4, 0.3]
    if kind == "curved":
        shared = 0.7 * (z[:, 0] ** 2 - 1) + np.sin(2 * z[:, 1]) + 0.5 * z[:, 2]
    x, size = rng.random(rows) < expit(0.8 * shared), 0.0 if kind == "no effect" else 0.6
    y, effect = shared + size * x + rng.normal(size=rows), size
    if kind == "yes/no outcome":
        y = 1.0 * (rng.random(rows) < expit(shared + size * x - 0.5))
        effect = float(np.mean(expit(shared + size - 0.5) - expit(shared - 0.5)))
    return pd.DataFrame(z).add_prefix("z").assign(x=1.0 * x, y=y), effect


def _simulated(kind: str, rows: int) -> list[Figure]:
    truth, covered, errors = study(kind, 10**6, SEEDS)[1], [], []
    for seed in range(SEEDS):
        frame = study(kind, rows, seed)[0]
        learner = NedagGP().fit(frame, {"tiers": [list(frame)[:-2], ["x"], ["y"]]})
        answer = learner.effect("x", "y")
        covered.append(answer.low <= truth <= answer.high)  # type: ignore[operator]
        line = np.linalg.lstsq(frame.drop(columns="y").assign(one=1.0), frame["y"])[0][-2]
        errors.append(np.array([answer.estimate, line]) - truth)
    found = [figure(f"Coverage, {kind}, n = {rows:,}", 100 * np.mean(covered), "%", at_least=92)]
    if kind == "curved":
        ours, linear = np.sqrt(np.mean(np.square(errors), axis=0))
        found.append(
            figure(
                f"Error over linear regression's, {kind}, n = {rows:,}", ours / linear, at_most=0.5
            )
        )
    return found


def _nhefs() -> list[Figure]:
    folder = DATA / "suite/nhefs"
    tiers = json.loads((folder / "tiers.json").read_text(encoding="utf-8"))
    learner, started = NedagGP().fit(pd.read_csv(folder / "data.csv"), tiers), time.perf_counter()
    answer = learner.effect("qsmk", "wt82_71").model_dump()
    return [
        figure("NHEFS: seconds for an answer", time.perf_counter() - started, "s", at_most=1),
        figure(
            "NHEFS: weight gained by quitting", answer["estimate"], "kg", at_least=3.1, at_most=3.8
        ),
        figure(
            "NHEFS: the interval's width",
            answer["high"] - answer["low"],
            "kg",
            at_least=1.5,
            at_most=2.3,
        ),
    ]


if __name__ == "__main__":
    figures = _nhefs() + [
        f for kind in KINDS for rows in (300, 2000) for f in _simulated(kind, rows)
    ]
    save(RESULTS / "effects.json", "Effects", "python -m benchmarks.effects", METHOD, figures)
