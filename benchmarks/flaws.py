"""What real tables do to a clean simulation: gaps, blurred or saturated readings, hidden causes."""

from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy.special import expit

from benchmarks.simulate import Array, Function, Simulation

_ERROR = 1 / 3  # of a column's deviation, which leaves it a reliability of 0.9
_LEVELS = 100


def with_error(frame: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    return frame + _ERROR * frame.std().to_numpy() * rng.standard_normal(frame.shape)


def saturated(frame: pd.DataFrame) -> pd.DataFrame:
    """Every instrument flattens out, from about one deviation either side of the mean."""
    return np.tanh((frame - frame.mean()) / (1.5 * frame.std()))


def with_dependent_gaps(frame: pd.DataFrame, share: float, rng: Generator) -> pd.DataFrame:
    """A fifth of the columns stay whole. Each other one has more gaps where one of them is high."""
    whole = frame.shape[1] // 5
    drivers = ((frame - frame.mean()) / frame.std()).to_numpy()[:, :whole]
    pull = expit(2 * drivers[:, rng.integers(whole, size=frame.shape[1])])
    pull[:, :whole] = 0
    return frame.mask(rng.random(frame.shape) < share * pull / pull.mean())


def driven(made: Simulation, rng: Generator) -> pd.DataFrame:
    """The same system, with a last column that is a further linear cause of all the others."""
    system, d = made.system, len(made.adjacency)
    adjacency = np.pad(system.adjacency, (0, 1))
    adjacency[d, :d] = True

    def pushed(own: Function, weight: float) -> Function:
        return lambda x: weight * x[:, -1] + (own(x[:, :-1]) if x.shape[1] > 1 else 0)

    weights = rng.uniform(0.3, 0.7, d) * system.noise_scales
    wider = replace(
        system,
        adjacency=adjacency,
        functions=list(map(pushed, system.functions, weights)),
        noise_scales=np.append(system.noise_scales, 1),
    )
    return wider.draw(len(made.frame), rng, {})


def with_category(made: Simulation, rng: Generator) -> tuple[pd.DataFrame, Array]:
    """A last column of 100 sites, which shift three variables without parents; and the truth."""
    sites = rng.integers(_LEVELS, size=len(made.frame))
    roots = np.flatnonzero(~made.adjacency.any(axis=0))[:3]
    shifted = {
        made.frame.columns[j]: rng.normal(size=_LEVELS)[sites] + rng.normal(size=len(sites))
        for j in roots
    }
    frame = made.system.draw(len(sites), rng, shifted).assign(site=[f"site {s}" for s in sites])
    truth = np.pad(made.adjacency, (0, 1))
    truth[-1, roots] = True
    return frame, truth
