"""The graph that a table suggests, again for each change of knowledge. No curve is fitted."""

from threadpoolctl import threadpool_limits

from nedag.constraints import Constraints, parents_in
from nedag.dataset import Dataset
from nedag.knowledge import Knowledge
from nedag.model.data import prepare
from nedag.search.auto import search_freely, search_informed
from nedag.search.between import with_steady_causes
from nedag.search.confirm import confirmed
from nedag.search.factors import with_factors
from nedag.search.problem import Problem, Stages
from nedag.settings import Settings


class Previewer:
    """Keeps one table's scores and its last order. For one thread at a time."""

    def __init__(self, dataset: Dataset) -> None:
        settings = Settings()
        with threadpool_limits(1):
            data = prepare(with_factors(dataset), settings.seed)
            none = Constraints.of(Knowledge(), data)
            self._problem = Problem(data, none, settings, Stages(optimise=False))
            self._free = search_freely(self._problem)
        self._order = self._free.best.order

    @property
    def nbytes(self) -> int:
        """The most memory that it takes: the table, and its scores as values, ranks and lines."""
        return 3 * (self._problem.scores.nbytes + self._problem.data.values.nbytes)

    def edges(self, knowledge: Knowledge) -> list[tuple[str, str, float]]:
        """(source, target, evidence). The knowledge must have passed its check."""
        problem, names = self._problem, self._problem.data.names
        problem.constraints = Constraints.of(knowledge, problem.data)
        with threadpool_limits(1):
            best = search_informed(problem, self._free, self._order, 0.0)
            self._order, parents = (
                best.order,
                parents_in(with_steady_causes(problem, confirmed(problem, best))),
            )
        return [
            (names[k], names[j], max(float(nats), 0.0))
            for j, own in enumerate(parents)
            for k, nats in zip(own, problem.scores.evidence(j, own), strict=True)
        ]
