"""Fit a graph that is given, with no search."""

from nedag.knowledge import Knowledge
from nedag.learn.constraints import Constraints
from nedag.learn.final import fit_family
from nedag.learn.prepare import prepare
from nedag.learn.problem import Problem
from nedag.settings import Settings
from nedag.tables import Reading, table_from_frame


def family(frame, target, parents, interact=False, **reading):
    data = prepare(table_from_frame(frame, Reading(**reading)).dataset(), 0)
    problem = Problem(data, Constraints.of(Knowledge(), data), Settings())
    places = tuple(map(data.names.index, parents))
    return fit_family(problem, data.names.index(target), places, interact)
