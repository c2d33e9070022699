"""Everything that one run works on."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from nedag.arrays import Ints
from nedag.gp.fast import FastLikelihood
from nedag.gp.likelihood import Likelihood
from nedag.gp.moments import Regression
from nedag.learn.constraints import Constraints, Parents
from nedag.learn.families import Families
from nedag.learn.prepare import Data
from nedag.learn.sample import Sample
from nedag.notices import Notice
from nedag.progress import OnProgress, Progress
from nedag.settings import Settings


@dataclass(frozen=True)
class Stages:
    """Switches for ablations. Users always get every stage."""

    optimise: bool = True
    refine: bool = True
    confirm: bool = True
    interactions: bool = True


@dataclass
class Problem:
    data: Data
    constraints: Constraints
    settings: Settings
    stages: Stages = field(default_factory=Stages)
    threads: int = 1
    on_progress: OnProgress | None = None
    notices: list[Notice] = field(default_factory=list)
    _fraction: float = 0.0
    _process: int = field(default_factory=os.getpid)

    @cached_property
    def families(self) -> Families:
        return Families(self.data)

    @cached_property
    def sample(self) -> Sample:
        return Sample(self.families, self.settings.noise == "flexible", self.settings.seed)

    def report(self, stage: str, fraction: float, parents: Parents | None = None) -> None:
        if self.on_progress is None or os.getpid() != self._process:
            return
        names, self._fraction = self.data.names, max(self._fraction, fraction)
        edges = None
        if parents is not None:
            edges = [(names[k], names[j]) for j, own in enumerate(parents) for k in own]
        self.on_progress(Progress(stage=stage, fraction=self._fraction, edges=edges))

    def search_likelihood(self, parents: Parents, width: int) -> Likelihood:
        """Over the rows on which all parent sets are compared."""
        searched, moments = self.families.rows, self.families.moments
        rows = [searched[kept] for kept in self.data.scored[searched].T]
        regressions = [moments.regression(j, own, width) for j, own in enumerate(parents)]
        return self.likelihood(dict(enumerate(parents)), rows, regressions, width)

    def likelihood(
        self,
        parents: dict[int, tuple[int, ...]],
        rows: Sequence[Ints],
        regressions: Sequence[Regression],
        width: int,
    ) -> Likelihood:
        """The chosen likelihood of some variables, from their rows or from those rows' moments."""
        if self.settings.likelihood == "fast":
            return FastLikelihood(regressions, width)
        from nedag.gp.exact import ExactLikelihood, Rows  # GPyTorch is slow to import

        variables = []
        for (j, own), kept in zip(parents.items(), rows, strict=True):
            target = np.full(len(self.data.values), np.nan)
            target[kept] = np.nan_to_num(self.data.values[kept, j])
            kinds = [self.data.variables[k].kind for k in own]
            variables.append(Rows(target, self.data.values[:, own], kinds))
        return ExactLikelihood(variables)
