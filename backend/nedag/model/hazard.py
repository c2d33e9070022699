"""A censored time as one number a row, whose mean depends only on the causes of its hazard.

That number is minus the working response of a Cox model, η + (δ − Λ) / mean(δ), with the event δ,
the expected events Λ, and the log hazard η of the clear predictors. With none it is the log-rank
score. They are needed because δ − Λ shows a cause more strongly in rows that are followed longer,
so that a cause of the censoring would seem to act together with it.
"""

import numpy as np

from nedag.arrays import Bools, Floats

_CLEAR = 3.3  # standard errors
_MOST_PREDICTORS = 15
_STEPS = 25


def survival_scores(times: Floats, event: Bools, predictors: Floats) -> Floats:
    """High for a long time without the event. `predictors` are standardised, and have no gaps."""
    seen, scores = ~np.isnan(times), np.full(len(times), np.nan)
    ended, x = event[seen].astype(float), predictors[seen]
    rank = np.unique(times[seen], return_inverse=True)[1]

    def expected(log_hazard: Floats) -> Floats:
        """By Breslow's estimate of the baseline."""
        risk = np.exp(log_hazard - log_hazard.max())
        at_risk = np.cumsum(np.bincount(rank, risk)[::-1])[::-1]
        return risk * np.cumsum(np.bincount(rank, ended) / at_risk)[rank]

    chosen, log_hazard = np.ones((len(x), 1)), np.zeros(len(x))
    while x.size and chosen.shape[1] <= min(_MOST_PREDICTORS, ended.sum() / 10):
        weights = expected(log_hazard)
        weighted = chosen.T * weights
        new = x - chosen @ np.linalg.lstsq(weighted @ chosen, weighted @ x)[0]
        z = np.abs((ended - weights) @ new) / np.sqrt(weights @ new**2 + 1e-6)
        if z.max() < _CLEAR:
            break
        chosen = np.column_stack([chosen, x[:, z.argmax()]])
        for _ in range(_STEPS):
            weights = expected(log_hazard)
            information = (chosen.T * weights) @ chosen + np.eye(chosen.shape[1])
            step = chosen @ np.linalg.solve(information, (ended - weights) @ chosen)
            log_hazard += step / max(np.abs(step).max(), 1)
    scores[seen] = (expected(log_hazard) - ended) / (ended.mean() or 1) - log_hazard
    return scores
