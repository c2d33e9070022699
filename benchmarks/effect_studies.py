"""Simulated studies with a known effect of `x` on `y`.

Each takes a generator, the number of rows, and a value to force on `x`. Forced, it gives `y` with
no gap and no censoring, so that the truth is a difference of two means in many rows.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from benchmarks.simulate import Array

Forced = float | None
HORIZON = 2.0


@dataclass(frozen=True)
class Study:
    """Columns that start with z are earlier than x, and those with m lie between x and y."""

    draw: Callable[[Generator, int, Forced], pd.DataFrame]
    rows: int
    question: dict[str, Any] = field(default_factory=dict)
    reading: dict[str, Any] = field(default_factory=dict)
    knowledge: dict[str, Any] = field(default_factory=dict)
    # Beside the estimate: a field of the answer, and its truth.
    also: dict[str, float] = field(default_factory=dict)

    def truth(self) -> float:
        ends = (self.question.get("from_", 0.0), self.question.get("to", 1.0))
        low, high = (self.draw(np.random.default_rng(1), 10**6, x)["y"].mean() for x in ends)
        return float(high - low)


def _table(z: Array, **columns: Array) -> pd.DataFrame:
    return pd.DataFrame(z).add_prefix("z").assign(**columns)


def _treated(rng: Generator, odds: Array, forced: Forced) -> Array:
    x = 1.0 * (rng.random(len(odds)) < expit(odds))
    return x if forced is None else np.full(len(x), forced)


def _confounded(rng: Generator, n: int, count: int = 4) -> tuple[Array, Array]:
    z = rng.normal(size=(n, count))
    return z, z @ [0.6, -0.5, 0.4, 0.3] if count == 4 else 0.15 * z.sum(axis=1)


def plain(kind: str, rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n, 15 if kind.startswith("many") else 4)
    if kind == "curved":
        shared = 0.7 * (z[:, 0] ** 2 - 1) + np.sin(2 * z[:, 1]) + 0.5 * z[:, 2]
    x = _treated(rng, 0.8 * shared, forced)
    mean = shared + (0.0 if kind == "no effect" else 0.6) * x
    if kind == "yes/no outcome":
        return _table(z, x=x, y=1.0 * (rng.random(n) < expit(mean - 0.5)))
    return _table(z, x=x, y=mean + rng.normal(size=n))


def dose(shape: Callable[[Array], Array], rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = 0.6 * shared + rng.normal(size=n)
    x = x if forced is None else np.full(n, forced)
    return _table(z, x=x, y=shape(x) + shared + rng.normal(size=n))


def weak_mediators(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, np.zeros(n), forced)
    m = 0.2 * x[:, None] + rng.normal(size=(n, 3))
    y = m.sum(axis=1) + shared + 0.5 * rng.normal(size=n)
    return _table(z, x=x, m0=m[:, 0], m1=m[:, 1], m2=m[:, 2], y=y)


def unequal_spread(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, 0.5 * shared, forced)
    return _table(
        z, x=x, y=np.exp(6 + 0.3 * shared - 0.3 * x + (0.5 + 0.7 * x) * rng.normal(size=n))
    )


def zeros(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, 0.5 * shared, forced)
    earns = rng.random(n) < expit(0.4 + 0.6 * x + 0.5 * shared)
    return _table(z, x=x, y=earns * np.exp(8 + 0.3 * shared + 0.8 * rng.normal(size=n)))


def dropout(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, np.zeros(n), forced)
    m = x + 0.5 * shared + rng.normal(size=n)
    y = m + 0.5 * x + 0.7 * rng.normal(size=n)
    gone = (rng.random(n) < expit(1.5 * m - 2)) & (forced is None)
    return _table(z, x=x, m=m, y=np.where(gone, np.nan, y))


def confounder_gaps(kind: str, rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    """The gaps are likelier where the outcome is high."""
    table = plain(kind, rng, n, forced)
    return table.assign(z0=table["z0"].mask(rng.random(n) < expit(0.5 * table["y"] - 1)))


def poor_overlap(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, 3 * shared, forced)
    return _table(z, x=x, y=0.6 * x + shared + 0.3 * shared**2 + rng.normal(size=n))


def rare_events(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, 0.5 * shared, forced)
    return _table(z, x=x, y=1.0 * (rng.random(n) < expit(-4.8 + x + 0.5 * shared)))


def clusters(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    """Whole sites of 20 rows are treated. One confounder is the site's own."""
    (z, _), site = _confounded(rng, n), np.arange(n) // 20
    z[:, 0], offset = (rng.normal(size=n // 20)[site] for _ in range(2))
    x = _treated(rng, 0.5 * z[::20, 0], forced)[site]
    y = 0.6 * x + z @ [0.6, -0.5, 0.4, 0.3] + 0.7 * offset + rng.normal(size=n)
    return _table(z, site=site, x=x, y=y)


def _followed(table: pd.DataFrame, end: Array, forced: Forced) -> pd.DataFrame:
    if forced is not None:
        return table.assign(y=table["y"].clip(upper=HORIZON))
    return table.assign(status=1 * (table["y"] <= end), y=np.minimum(table["y"], end))


def censoring(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, 0.8 * shared, forced)
    y = rng.exponential(np.exp(1 - 0.8 * shared + 0.5 * x))
    return _followed(_table(z, x=x, y=y), rng.exponential(np.exp(1.3 - z[:, 0] - 0.3 * x)), forced)


def crossing(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    z, shared = _confounded(rng, n)
    x = _treated(rng, 0.8 * shared, forced)
    y = 1.5 * rng.exponential(np.exp(-0.5 * shared)) ** np.where(x, 1.6, 0.5)
    return _followed(_table(z, x=x, y=y), rng.uniform(0.5, 6, n), forced)


def curved_mediator(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    """The mediator's mean goes from 0 to 0.8, so 0.5 · 0.8² + 0.3 · 0.8 passes through it."""
    z, shared = _confounded(rng, n)
    x = _treated(rng, 0.8 * shared, forced)
    m = 0.8 * x + 0.4 * shared + rng.normal(size=n)
    return _table(z, x=x, m=m, y=0.4 * x + 0.5 * m**2 + 0.3 * x * m + shared + rng.normal(size=n))


def survey(rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    """Those who gain more are sampled more, by a trait that only the weight shows."""
    (z, shared), cluster = _confounded(rng, n), np.arange(n) // 40
    gains = rng.random(n) < (0.5 if forced is None else 0.2)
    offset, slope = (0.3 * rng.normal(size=n // 40)[cluster] for _ in range(2))
    x = _treated(rng, 0.8 * shared, forced)
    y = (0.3 + 1.5 * gains + slope) * x + shared + offset + rng.normal(size=n)
    design = {"weight": np.where(gains, 1e3, 4e3), "cluster": cluster, "stratum": cluster // 2}
    return _table(z, **design, x=x, y=y)


def instrument(strength: float, rng: Generator, n: int, forced: Forced) -> pd.DataFrame:
    (z, shared), (lever, hidden) = _confounded(rng, n), rng.normal(size=(2, n))
    x = strength * lever + 0.5 * shared + hidden + 0.5 * rng.normal(size=n)
    x = x if forced is None else np.full(n, forced)
    return _table(z, zi=lever, x=x, y=0.6 * x + shared + hidden + 0.5 * rng.normal(size=n))


_KINDS = ("linear", "curved", "many weak confounders", "yes/no outcome", "no effect")
_FOLLOW_UP = {"follow_up": {"time": "y", "event": "status"}}
_SLOPE = {"from_": -0.75, "to": 0.75}
_LEVER = {"required": [["zi", "x"]], "hidden": [["x", "y"]]}

STRAIGHT = {f"n = {n:,}": Study(partial(dose, lambda x: 0.5 * x), n, _SLOPE) for n in (100, 300)}
STUDIES = {
    **{
        f"Coverage, n = {n:,}: {kind}": Study(partial(plain, kind), n)
        for n in (300, 2000)
        for kind in _KINDS
    },
    **{
        f"Coverage, hard studies: {name}": study
        for name, study in {
            "weak mediators": Study(weak_mediators, 300),
            "unequal spread under a log": Study(
                unequal_spread, 800, reading={"transforms": {"y": "log"}}
            ),
            "zeros": Study(zeros, 500, reading={"transforms": {"y": "log1p"}}),
            "dropout": Study(dropout, 400),
            "gaps in a confounder": Study(partial(confounder_gaps, "linear"), 300),
            "gaps in a curved one": Study(partial(confounder_gaps, "curved"), 500),
            "poor overlap": Study(poor_overlap, 800),
            "rare events": Study(rare_events, 400),
            "20 clusters": Study(clusters, 400, reading={"subject": "site"}),
        }.items()
    },
    "Coverage, a numeric dose: straight, n = 300": STRAIGHT["n = 300"],
    **{
        f"Coverage, a numeric dose: saturating, n = {n:,}": Study(partial(dose, np.tanh), n, _SLOPE)
        for n in (300, 2000)
    },
    **{
        f"Coverage, other designs: {name}": study
        for name, study in {
            "censoring by a covariate": Study(
                censoring,
                400,
                {"horizon": HORIZON},
                _FOLLOW_UP,
                also={"hazard_ratio": np.exp(-0.5)},
            ),
            "hazards that cross": Study(crossing, 400, {"horizon": HORIZON}, _FOLLOW_UP),
            "a curved mediator": Study(
                curved_mediator, 500, {"through": ["m"]}, also={"indirect": 0.56, "direct": 0.4}
            ),
            "informative weights in 30 clusters": Study(
                survey,
                1200,
                reading={"weights": "weight", "strata": "stratum", "clusters": "cluster"},
            ),
            "a weak instrument": Study(
                partial(instrument, 0.12),
                500,
                {"instrument": "zi", "from_": 0, "to": 1},
                knowledge=_LEVER,
            ),
        }.items()
    },
}
