"""Made-up results, for tests of what is done with a result."""

import random
from itertools import combinations, cycle

from nedag.knowledge import Knowledge
from nedag.result import Edge, Node, Result, RunRecord
from nedag.settings import Settings

AWKWARD_NAMES = ["IL-6", "TNFα", "R&D", 'a "b"', "node", "=1+1", "blood pressure", "$x^$ <b>"]


def made_up_result(names, pairs, edge_fields=None, **record):
    """Edge i has strength 2 / (i + 1). Shapes, directions and origins take turns."""
    shapes = cycle(["rising", "falling", "rising", "non-monotone"])
    directions = cycle(["data", "knowledge", "data", "undetermined", "data"])
    origins = cycle(["learned", "required", "learned", "initial", "learned", "learned"])
    edges = [
        Edge(
            source=source,
            target=target,
            strength=2 / (index + 1),
            amplitude=1 / (index + 1),
            joint_strength=0.1,
            lengthscale=0.5,
            strength_raw=3e-7,
            slope_rms=2.5e-7,
            shape=next(shapes),
            evidence=40.5,
            origin=next(origins),
            direction=next(directions),
            **(edge_fields or {}),
        )
        for index, (source, target) in enumerate(pairs)
    ]
    usual = {
        "nedag_version": "0.1.0",
        "settings": Settings(),
        "seed": 0,
        "knowledge": Knowledge(),
        "data_file": "table.csv",
        "data_checksum": "ab12",
        "rows_used": 300,
        "seconds": 1.5,
    }
    nodes = [Node(id=name) for name in names]
    return Result(graph=RunRecord(**usual | record), nodes=nodes, edges=edges)


def random_dag(names, edges, seed=0):
    return random.Random(seed).sample(list(combinations(names, 2)), edges)
