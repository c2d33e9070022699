"""The learner, in scikit-learn's manner."""

from collections.abc import Sequence
from inspect import signature
from typing import Any, Self

import pandas as pd
from pydantic import ValidationError

from nedag.dataset import Dataset
from nedag.differences import Differences
from nedag.effect_answer import Among, EffectAnswer, Value
from nedag.errors import NedagError, invalid
from nedag.knowledge import Knowledge
from nedag.knowledge.diagram import DiagramTest
from nedag.progress import OnProgress
from nedag.run.differ import compare_groups
from nedag.run.perform import perform
from nedag.run.plan import plan_run
from nedag.settings import Settings
from nedag.tables import Table


class NedagGP:
    """Learn a DAG whose edges carry the strength σ/ℓ of an additive Gaussian process.

    The arguments are those of `nedag learn`. After `fit`, `result_` holds the outcome, `graph_` the
    same as a NetworkX graph, and `model_` the curves and predictions.
    """

    def __init__(
        self,
        method: str = "auto",
        seed: int = 0,
        *,
        edges: int | None = None,
        detail: str = "balanced",
        noise: str = "flexible",
        likelihood: str = "fast",
        log: str | Sequence[str] = (),
        stability: int = 0,
        threads: int = 1,
        on_progress: OnProgress | None = None,
    ) -> None:
        self.method = method
        self.seed = seed
        self.edges = edges
        self.detail = detail
        self.noise = noise
        self.likelihood = likelihood
        self.log = log
        self.stability = stability
        self.threads = threads
        self.on_progress = on_progress

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """The arguments, by name."""
        return {name: getattr(self, name) for name in signature(NedagGP).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change arguments for the next `fit`."""
        for name, value in params.items():
            if name not in self.get_params():
                raise NedagError("invalid_settings", f'NedagGP has no setting "{name}".')
            setattr(self, name, value)
        return self

    def fit(
        self,
        frame: pd.DataFrame | Table | Dataset,
        knowledge: Knowledge | dict[str, Any] | None = None,
    ) -> Self:
        """Learn the graph, or raise a `NedagError` that names the remedy."""
        plan = plan_run(frame, knowledge, self._settings())
        outcome = perform(plan, self.on_progress, self.threads)
        self.result_ = outcome.result
        self.graph_ = self.result_.to_networkx()
        self.model_ = outcome.model.under(plan.knowledge)
        self._dataset = plan.dataset
        return self

    def effect(
        self,
        exposure: str,
        outcome: str,
        from_: Value | None = None,
        to: Value | None = None,
        *,
        by: str | None = None,
        level: str | None = None,
        before: Sequence[str] = (),
        after: Sequence[str] = (),
        among: Among | None = None,
        through: Sequence[str] = (),
        instrument: str | None = None,
        horizon: float | None = None,
    ) -> EffectAnswer:
        """As `estimate_effect`, with this graph's hints. `result_` keeps the answer."""
        if not hasattr(self, "result_"):
            raise NedagError("not_fitted", "There is no graph yet. Call fit before effect.")
        from nedag.ask import estimate_effect  # learning should not wait for statsmodels

        asked = (self._dataset, self.result_.graph.knowledge, exposure, outcome, from_, to)
        answer = estimate_effect(
            *asked,
            by=by,
            level=level,
            before=before,
            after=after,
            among=among,
            through=through,
            instrument=instrument,
            horizon=horizon,
            result=self.result_,
        )
        self.result_ = self.result_.with_effect(answer)
        return answer

    def test(self, unlinked: Sequence[str] = ()) -> DiagramTest:
        """As `check_diagram`, for the knowledge that was given. `result_` keeps the outcome."""
        if not hasattr(self, "result_"):
            raise NedagError("not_fitted", "There is no graph yet. Call fit before test.")
        from nedag.trust.claims import check_diagram

        record = self.result_.graph
        record.diagram_test = check_diagram(self._dataset, record.knowledge, unlinked)
        return record.diagram_test

    def differ(self, group: str, levels: Sequence[str | float] = ()) -> Differences:
        """As `compare_groups`, for the table and the knowledge that were given."""
        if not hasattr(self, "result_"):
            raise NedagError("not_fitted", "There is no table yet. Call fit, or compare_groups.")
        return compare_groups(self._dataset, group, self.result_.graph.knowledge, levels)

    def _settings(self) -> Settings:
        given = {name: getattr(self, name) for name in Settings.model_fields}
        given["log"] = [self.log] if isinstance(self.log, str) else self.log or []
        if not isinstance(self.threads, int) or self.threads < 1:
            raise NedagError("invalid_settings", "threads must be a whole number from 1 up.")
        if not (self.on_progress is None or callable(self.on_progress)):
            raise NedagError("invalid_settings", "on_progress must be a function, or None.")
        try:
            return Settings.model_validate(given)
        except ValidationError as error:
            raise invalid("settings", error) from None
