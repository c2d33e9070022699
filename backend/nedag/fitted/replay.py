"""The stored rows, played again with one variable set. Each row keeps its own noise."""

import numpy as np

from nedag.arrays import Floats
from nedag.fitted.state import State
from nedag.model.equation import Logit

_FEWEST_ROWS = 2000  # where levels are drawn, rows are repeated so that the draws even out


class Replay:
    """`before` is the sample with no experiment and no gap: those cells borrow other rows' noise.

    The noise of a variable with levels is its luck: a number from 0 to 1, which the running sum of
    the chances turns into a level.
    """

    def __init__(self, state: State, order: list[int], rng: np.random.Generator) -> None:
        self._state, self._luck = state, {}
        draws = any(isinstance(equation, Logit) for equation in state.equations.values())
        residuals = np.tile(
            state.residuals, (-(-_FEWEST_ROWS // len(state.sample)) if draws else 1, 1)
        )
        self.before = rows = np.zeros_like(residuals)
        for j in order:
            equation, noise = state.equations.get(j), residuals[:, j]
            gaps = np.isnan(noise)
            if isinstance(equation, Logit):
                chances = equation.chances(rows)
                seen = equation.levels(np.resize(state.sample[:, j], len(rows)))
                share = rng.random(len(rows))
                within = (seen * (chances.cumsum(axis=1) - share[:, None] * chances)).sum(axis=1)
                self._luck[j] = np.where(gaps, share, within)
                rows[:, j] = _level(equation, chances, self._luck[j])
                continue
            noise[gaps] = 0.0 if gaps.all() else rng.choice(noise[~gaps], gaps.sum())
            rows[:, j] = noise + (0 if equation is None else equation.predict(rows))

    def run(
        self,
        variable: int,
        z: float,
        downstream: list[int],
        count: int | None = None,
        rng: np.random.Generator | None = None,
    ) -> tuple[Floats, dict[int, Floats]]:
        """The first `count` rows afterwards, and how each downstream variable changes in each.

        A change is (rows, 1), or in the chances, (rows, levels). With `rng` the curves are drawn
        from the posterior; without, they are its mean.
        """
        before = self.before[:count]
        after, changes = before.copy(), {}
        after[:, variable] = z
        for j in downstream:
            equation, column = self._state.equations[j], self._state.columns[j]
            weights = equation.weights
            if rng is not None:
                weights = weights + equation.root @ rng.standard_normal(len(weights))
            if isinstance(equation, Logit):
                was, now = (equation.chances(rows, weights) for rows in (before, after))
                luck = self._luck[j][:count]
                old, new = _level(equation, was, luck), _level(equation, now, luck)
                after[:, j], changes[j] = np.where(old == new, before[:, j], new), now - was
                continue
            was, now = (equation.predict(rows, weights) for rows in (before, after))
            if column.variable.kind == "binary":
                was, now = was.clip(column.low, column.high), now.clip(column.low, column.high)
            after[:, j] += now - was
            changes[j] = (now - was)[:, None]
        return after, changes


def _level(choice: Logit, chances: Floats, luck: Floats) -> Floats:
    return choice.codes[(chances.cumsum(axis=1)[:, :-1] < luck[:, None]).sum(axis=1)]
