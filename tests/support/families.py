"""Fit a graph that is given, with no search."""

from nedag.model.data import prepare
from nedag.model.family import fit_family
from nedag.tables import Reading, table_from_frame


def family(frame, target, parents, joint=True, **reading):
    data = prepare(table_from_frame(frame, Reading(**reading)).dataset(), 0)
    places = tuple(map(data.names.index, parents))
    return fit_family(data, data.names.index(target), places, joint)
