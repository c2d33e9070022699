"""What one benchmark run is. Its `key` names its stored record, so tables share runs."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import pandas as pd

from benchmarks.simulate import Adjacency, Array, Simulation

Variant = Literal[
    "",
    "standardised",
    "logged",  # every column, before any learner sees it
    "log-skewed",  # NEDAG's own --log skewed
    "missing",
    "missing-quarter",
    "missing-dependent",
    "missing-quarter-dependent",
    "complete-rows",
    "measurement-error",
    "saturation",
    "hidden-driver",
    "category",
    "hidden-cause",
    "experiments",
    "logged-experiments",
]
Task = Literal["", "stability", "renamed", "preview", "shares", "timing", "timing-all-cores"]


@dataclass(frozen=True)
class Case:
    """A table: `source` is a simulator's mechanism, "pair-CURVE", or a real data set (d = 0)."""

    source: str
    d: int = 0
    edges: int = 0
    n: int = 1000
    graph: Literal["er", "sf"] = "er"
    noise: str = "gaussian"
    variant: Variant = ""

    @property
    def key(self) -> str:
        size = f"{self.graph} d={self.d} e={self.edges} n={self.n} {self.noise}" if self.d else ""
        return " ".join(filter(None, [self.source, size, self.variant]))

    def varied(self, variant: Variant) -> "Case":
        return replace(self, variant=variant)


@dataclass(frozen=True)
class Problem:
    """A case, loaded. `known` and `tiers` are what an expert could know.

    With `order_only`, `truth` holds the arrows that the known order allows. `targets` says what
    each condition set. NEDAG reads `file`, where there is one, as it would a user's.
    """

    frame: pd.DataFrame
    truth: Adjacency
    known: list[tuple[str, str]] = field(default_factory=list)
    tiers: list[list[str]] = field(default_factory=list)
    strengths: Array | None = None
    simulation: Simulation | None = None
    conditions: list[str] | None = None
    targets: dict[str, list[str]] = field(default_factory=dict)
    order_only: bool = False
    file: Path | None = None


@dataclass(frozen=True)
class Hints:
    """Knowledge drawn from the truth: the share of edges, or of variables for `tiers`.

    `initial` draws on the established edges, `guessed` on all. `wrong` counts false guesses.
    """

    required: float = 0.0
    initial: float = 0.0
    tiers: float = 0.0
    guessed: float = 0.0
    wrong: int = 0

    @property
    def key(self) -> str:
        return " ".join(f"{kind}={rate:g}" for kind, rate in vars(self).items() if rate)


NO_HINTS = Hints()


@dataclass(frozen=True)
class Job:
    """`learner` is a peer's name, "nedag", "nedag:VARIANT" or "paper"."""

    learner: str
    case: Case
    seed: int = 0
    hints: Hints = NO_HINTS
    task: Task = ""

    @property
    def family(self) -> str:
        return self.learner.partition(":")[0]

    @property
    def timed(self) -> bool:
        return self.task.startswith("timing")

    @property
    def key(self) -> str:
        parts = [self.learner, self.case.key, self.hints.key, self.task, f"seed={self.seed}"]
        return " | ".join(filter(None, parts))
