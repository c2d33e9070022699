"""How one graph differs from another."""

from collections.abc import Iterable

from pydantic import BaseModel, Field

from nedag.errors import checked
from nedag.knowledge.model import Pair


class Comparison(BaseModel):
    """The edges on which a graph and a reference agree and differ."""

    same: list[Pair]
    added: list[Pair] = Field(description="In the graph, not in the reference.")
    lost: list[Pair] = Field(description="In the reference, not in the graph.")
    reversed: list[Pair] = Field(description="As the graph has them.")
    shd: int = Field(description="Added, lost and reversed edges, one each.")
    undirected: list[Pair] = Field(
        [], description="The reference's links with no direction, found or lost."
    )


@checked
def compare_graphs(
    edges: Iterable[Pair], reference_edges: Iterable[Pair], undirected: Iterable[Pair] = ()
) -> Comparison:
    """Compare two lists of (source, target). Either may hold cycles.

    `undirected` are further links of the reference, which an edge either way matches.
    """
    ours = dict.fromkeys((source, target) for source, target in edges)
    theirs = dict.fromkeys((source, target) for source, target in reference_edges)
    links = []
    for a, b in undirected:
        if (a, b) not in theirs and (b, a) not in theirs:
            links.append((b, a) if (b, a) in ours else (a, b))
            theirs[links[-1]] = None
    only_ours, only_theirs = ours.keys() - theirs.keys(), theirs.keys() - ours.keys()
    added = [edge for edge in ours if edge in only_ours and edge[::-1] not in only_theirs]
    lost = [edge for edge in theirs if edge in only_theirs and edge[::-1] not in only_ours]
    turned = [edge for edge in ours if edge in only_ours and edge[::-1] in only_theirs]
    return Comparison(
        same=[edge for edge in ours if edge in theirs],
        added=added,
        lost=lost,
        reversed=turned,
        shd=len(added) + len(lost) + len(turned),
        undirected=links,
    )
