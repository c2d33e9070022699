"""A brief run of the paper's optimiser, which gives the search one of its starting orders."""

from nedag.arrays import Bools, Ints
from nedag.constraints import Constraints
from nedag.model.data import Data
from nedag.paper.lagrangian import Schedule, optimise, strongest
from nedag.paper.likelihoods import Moments

_SCHEDULE = Schedule(start=0.3, acyclic=1e-2, steps=6, tolerance=1e-3, negligible=0.03, rounds=6)
_WIDTH = 6
_ROWS = 1000


def optimised_order(data: Data, constraints: Constraints, candidates: Bools) -> Ints:
    """An order that obeys the knowledge. `candidates[k, j]` offers k → j, a few to a variable.

    The optimiser has a fixed number of steps. It only has to get near: the search moves on from it.
    """
    d = len(candidates)
    likelihood_of = Moments(data, candidates, _WIDTH, _ROWS).likelihood
    rows = min(len(data.values), _ROWS)
    optimum = optimise(likelihood_of, candidates, constraints, rows, _SCHEDULE)
    return constraints.order(strongest(optimum.strength, constraints, d * d), range(d))
