"""Everything that one run works on."""

import os
from dataclasses import dataclass, field
from functools import cached_property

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
