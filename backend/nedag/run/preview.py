"""The graph that a run would give, again for each change of knowledge. No curve is kept."""

from functools import cache

from nedag.arrays import Floats
from nedag.constraints import Constraints, parents_in
from nedag.dataset import Dataset
from nedag.knowledge import Knowledge
from nedag.model.data import prepare
from nedag.model.family import evidence
from nedag.search.auto import search_freely, search_informed
from nedag.search.between import judged_on_subjects, with_steady_causes
from nedag.search.factors import with_factors
from nedag.search.graph import with_context
from nedag.search.problem import Problem
from nedag.settings import Settings
from nedag.trust.chances import Chances


class Previewer:
    """Keeps one table's scores and its search without knowledge. For one thread at a time."""

    def __init__(self, dataset: Dataset) -> None:
        settings = Settings()
        data = prepare(with_factors(dataset), settings.seed)
        self._problem = Problem(data, Constraints.of(Knowledge(), data), settings)
        self._alone, self._evidence = (
            Chances(search_freely(self._problem)),
            cache(self._evidence_of),
        )

    def edges(self, knowledge: Knowledge) -> list[tuple[str, str, float]]:
        """(source, target, evidence). The knowledge must have passed its check."""
        problem, names = self._problem, self._problem.data.names
        problem.constraints = Constraints.of(knowledge, problem.data)
        known = search_informed(problem, self._alone.found, self._alone.fixes)
        return [
            (names[k], names[j], max(float(self._evidence(j, own)[place]), 0.0))
            for j, own in enumerate(parents_in(with_steady_causes(problem, known.edges)))
            for place, k in enumerate(own)
        ]

    def _evidence_of(self, target: int, parents: tuple[int, ...]) -> Floats:
        data = self._problem.data
        causes = with_context(data, target, parents)
        return judged_on_subjects(self._problem, target, causes, evidence(data, target, causes))
