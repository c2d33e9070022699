"""Where nodes go: the user's own positions, or rows with causes above effects.

We choose each node's row, since Graphviz knows nothing of tiers. Its `dot` orders and spaces them.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby

import networkx as nx

from nedag.errors import NedagError
from nedag.figures.graphviz import graphviz
from nedag.knowledge.model import Pair
from nedag.look import box_size, wrapped
from nedag.result import Result

Positions = Mapping[str, Sequence[float]]
_Pairs = dict[str, tuple[float, float]]

SCREEN = (1500.0, 900.0)
_ROW_GAP, _SHELF_GAP, _SIDE_GAP = 64.0, 34.0, 30.0
_MOST_SPANNED = 1500
_FARTHEST = 1e6


def placed(
    result: Result, positions: Positions | None = None, room: tuple[float, float] = SCREEN
) -> _Pairs:
    """A position for every node. Those that `positions` lacks are laid out below the others."""
    names = [node.id for node in result.nodes]
    given = {name: _checked(name, positions) for name in names if positions and name in positions}
    rest = [name for name in names if name not in given]
    edges = [(edge.source, edge.target) for edge in result.edges]
    titles = {node.id: node.title for node in result.nodes}
    layered = layered_positions(rest, edges, result.graph.knowledge.tiers, room, titles)
    left = min((x for x, _ in given.values()), default=0.0)
    top = max((y + box_size(wrapped(name))[1] + 60 for name, (_, y) in given.items()), default=0.0)
    return given | {name: (left + x, top + y) for name, (x, y) in layered.items()}


def layered_positions(
    names: Sequence[str],
    edges: Iterable[Pair],
    tiers: Sequence[Sequence[str]] = (),
    room: tuple[float, float] = SCREEN,
    labels: Mapping[str, str] | None = None,
) -> _Pairs:
    """Node centres in pixels, y downwards, with each tier wholly above the next.

    Edges may form cycles or run against the tiers: those point upwards. Rows that are too wide
    for the `room`, a width and a height, are folded. A node is as large as its label, or its name.
    """
    graph = nx.DiGraph()
    graph.add_nodes_from(names)
    graph.add_edges_from([(a, b) for a, b in edges if a != b and a in graph and b in graph])
    if not graph:
        return {}
    size = {name: box_size(wrapped((labels or {}).get(name, name))) for name in graph}
    rows = _rows(graph, {name: at for at, tier in enumerate(tiers) for name in tier})
    x = _across(rows, graph, size)

    def overflow(where: _Pairs) -> list[float]:
        ends = (max(at[i] + size[name][i] / 2 for name, at in where.items()) for i in (0, 1))
        return sorted((max(1, end / most) for end, most in zip(ends, room, strict=True)))[::-1]

    # Plain rows are easier to follow, so of equally good folds the first wins.
    best = min((_folded(rows, x, size, 0.87**step) for step in range(25)), key=overflow)
    return {name: best[name] for name in graph}


def _rows(graph: nx.DiGraph, tier: dict[str, int]) -> list[list[str]]:
    """Tiers are the odd levels. A variable in no tier takes an even one, and so lies in no band."""
    order = {name: -at for at, name in enumerate(nx.dfs_postorder_nodes(graph))}
    down = nx.DiGraph(edge for edge in graph.edges if order[edge[0]] < order[edge[1]])
    down.add_nodes_from(name for name in graph if graph.degree(name) or name in tier)
    causes_first = sorted(down, key=order.__getitem__)
    level = {name: 2 * tier[name] + 1 for name in down if name in tier}
    last = max(level.values(), default=0) + 1
    for name in causes_first:
        if above := [level[other] for other in down.pred[name] if other in level]:
            level.setdefault(name, max(above) + max(above) % 2)
    for name in reversed(causes_first):
        below = min((level[other] for other in down.succ[name]), default=last)
        level.setdefault(name, below - below % 2)

    down.remove_edges_from([(a, b) for a, b in down.edges if level[a] != level[b]])
    depth = {name: at for at, row in enumerate(nx.topological_generations(down)) for name in row}
    for name in reversed(causes_first):  # one with more children than parents sinks towards them
        if down.out_degree(name) > down.in_degree(name):
            depth[name] = min(depth[other] for other in down.succ[name]) - 1
    row = {name: (level[name], depth[name]) for name in graph if name in down}
    across = max(4, round(1.3 * len(graph) ** 0.5))
    alone = [name for name in graph if name not in down]
    row |= {name: (last + 2, at // across) for at, name in enumerate(alone)}
    return [list(names) for _, names in groupby(sorted(row, key=row.__getitem__), row.get)]


def _across(rows: list[list[str]], graph: nx.DiGraph, size: _Pairs) -> dict[str, float]:
    """Each node's x. dot's work grows with the rows that edges span, so the longest may wait."""
    row = {name: at for at, names in enumerate(rows) for name in names}
    key = {name: f"n{at}" for at, name in enumerate(graph)}
    pairs = [sorted(edge, key=row.__getitem__) for edge in graph.edges]
    spans = sorted(((row[b] - row[a], a, b) for a, b in pairs), key=lambda span: span[0])
    spanned = accumulate(span for span, *_ in spans)
    statements = [
        "graph [nodesep=0.5, nslimit=4, splines=none]",
        *(f"{key[name]} [width={size[name][0] / 72:.3f}]" for name in graph),
        *(
            f"{{rank=same r{at} {' '.join(key[n] for n in names)}}}"
            for at, names in enumerate(rows)
        ),
        " -> ".join(f"r{at}" for at in range(len(rows))),
        *(
            f"{key[a]} -> {key[b]}"
            for (span, a, b), total in zip(spans, spanned, strict=True)
            if span and total <= _MOST_SPANNED
        ),
    ]
    drawn = {each["name"]: each.get("pos") for each in graphviz("dot", statements)["objects"]}
    x = {name: float(drawn[key[name]].split(",")[0]) for name in graph}
    # Rows that no edge ties to another go under the middle of the rest.
    middle = sum(x.values()) / len(x)
    for names in rows:
        if not any(graph.degree(name) for name in names):
            shift = middle - sum(x[name] for name in names) / len(names)
            x |= {name: x[name] + shift for name in names}
    return x


def _folded(rows: list[list[str]], x: dict[str, float], size: _Pairs, squeeze: float) -> _Pairs:
    """Narrow the layout, and stack on shelves the nodes of a row that would then overlap."""
    left = min(squeeze * x[name] - size[name][0] / 2 for name in x)
    where, top = {}, 0.0
    for names in rows:
        height = max(size[name][1] for name in names) + _SHELF_GAP
        shelf_ends: dict[int, float] = {}
        for name in sorted(names, key=x.__getitem__):
            centre, half = squeeze * x[name] - left, size[name][0] / 2
            free = (at for at, end in shelf_ends.items() if end + _SIDE_GAP <= centre - half)
            shelf = next(free, len(shelf_ends))
            shelf_ends[shelf] = centre + half
            where[name] = round(centre, 1), top + (shelf + 0.5) * height - _SHELF_GAP / 2
        top += len(shelf_ends) * height + _ROW_GAP - _SHELF_GAP
    return where


def _checked(name: str, positions: Positions) -> tuple[float, float]:
    try:
        x, y = map(float, positions[name])
    except (TypeError, ValueError, OverflowError):
        x = y = math.nan
    if not math.hypot(x, y) < _FARTHEST:
        raise NedagError(
            "invalid_positions",
            f"The position of {name} must be two numbers, within {_FARTHEST:,.0f} of the origin.",
        )
    return x, y
