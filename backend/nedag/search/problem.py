"""Everything that one run works on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nedag.arrays import Bools, Floats
from nedag.constraints import Constraints
from nedag.model.data import Data
from nedag.notices import Notice
from nedag.progress import OnProgress, Progress
from nedag.search.gaps import completed
from nedag.search.prices import threshold
from nedag.search.responses import Responses, responses_in
from nedag.search.scores import Scores
from nedag.settings import Settings


@dataclass(frozen=True)
class Stages:
    """Switches for ablations. Users always get every stage."""

    optimise: bool = True
    anneal: bool = True
    confirm: bool = True
    interactions: bool = True
    typical: bool = True
    redraw_gaps: bool = True


@dataclass
class Problem:
    data: Data
    constraints: Constraints
    settings: Settings
    stages: Stages = field(default_factory=Stages)
    threads: int = 1
    on_progress: OnProgress | None = None
    notices: list[Notice] = field(default_factory=list)
    _ranks: dict[int, Scores] = field(default_factory=dict)
    _fraction: float = 0.0

    @cached_property
    def filled(self) -> Floats:
        """The data's values with their gaps drawn, for the search alone. Knowledge has no say."""

        def on_round(done: float) -> None:
            self.report("Modelling the missing cells", 0.1 * done)

        free, redraw = self.constraints.lifted(), self.stages.redraw_gaps
        return completed(self.data, free, self.settings, redraw, self.threads, on_round)

    @cached_property
    def scores(self) -> Scores:
        flexible = self.settings.noise == "flexible"
        return Scores.of(self.data, self.filled, flexible, self.settings.seed)

    @cached_property
    def responses(self) -> Responses:
        return responses_in(self.data)

    def ranks(self, rows: int) -> Scores:
        """The scores of the normal scores of the first rows."""
        if (rows := min(rows, len(self.filled))) not in self._ranks:
            data = self.data.normal_scores(self.filled[:rows])
            self._ranks[rows] = Scores.of(data, data.values, flexible=False)
        return self._ranks[rows]

    def report(self, stage: str, fraction: float, graph: Callable[[], Bools] | None = None) -> None:
        if self.on_progress is None:
            return
        names, self._fraction = self.data.names, max(self._fraction, fraction)
        edges = graph and [(names[k], names[j]) for k, j in np.argwhere(graph()).tolist()]
        self.on_progress(Progress(stage=stage, fraction=self._fraction, edges=edges))


def screen(problem: Problem, constraints: Constraints, most: int, fill: bool) -> Bools:
    """The optimiser's candidates: forward selection taken both ways, `most` to a variable.

    With `fill`, the next most promising variables take the places that are left.
    """
    scores, least = problem.scores, threshold(problem.data)
    searched = problem.data.searched
    allowed = constraints.allowed & scores.moments.nested & np.outer(searched, searched)
    selected = np.zeros_like(allowed)
    for j in np.flatnonzero(allowed.any(axis=0)).tolist():
        for _ in range(most):
            gains = scores.gains(j, tuple(np.flatnonzero(selected[:, j])), least)
            gains[~allowed[:, j]] = -np.inf
            if gains.max() < least:
                break
            selected[gains.argmax(), j] = True
    candidates = (constraints.required | constraints.initial) & allowed
    for j in np.flatnonzero(allowed.any(axis=0)).tolist():
        votes = selected[:, j] * 2 + selected[j]
        ranked = np.lexsort((-scores.alone[:, j], -votes))
        candidates[ranked[allowed[ranked, j] & (fill | (votes[ranked] > 0))][:most], j] = True
    return candidates
