"""What the graph files share: nodes with several possible names, and edges with attributes."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import networkx as nx

from nedag.formats.columns import relations
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.relations import ARROW, UNDIRECTED, Relation

_NAMING = ("name", "shared name", "shared_name", "display name", "display_name", "label")

Attributes = Mapping[str, Any]


class GraphEdge(NamedTuple):
    """Between nodes' ids. `drawn` is what the graph itself makes of it."""

    sources: Sequence[str]
    targets: Sequence[str]
    drawn: Relation
    attributes: Attributes


def read_graph(nodes: Mapping[str, Attributes], edges: Sequence[GraphEdge], draft: Draft) -> None:
    """Nodes go by the attribute, or else the id, that fits the table best."""
    lowered = {id: {key.lower(): v for key, v in about.items()} for id, about in nodes.items()}
    namings = [
        {id: str(about.get(key) or "").strip() or id for id, about in lowered.items()}
        for key in _NAMING
        if any(about.get(key) for about in lowered.values())
    ]
    namings.append({id: id for id in nodes})
    link_edges(max(namings, key=lambda n: sum(map(draft.knows, n.values()))), edges, draft)


def link_edges(name_of: Mapping[str, str], edges: Sequence[GraphEdge], draft: Draft) -> None:
    """An edge's attributes are read as the columns of a list are, but give it no direction."""
    draft.mention(name_of.values())
    keys = list(dict.fromkeys(key for edge in edges for key in edge.attributes))[:100]
    columns = {key: [_text(edge.attributes.get(key)) for edge in edges] for key in keys}
    said, _ = relations(columns, [None] * len(edges), ARROW, draft)

    def named(ids: Iterable[str]) -> list[str]:
        return [name_of.get(id, id) for id in ids]

    for (sources, targets, drawn, _), relation in zip(edges, said, strict=True):
        if relation.form == "arrow" or (
            drawn.form != "arrow" and relation.form not in ("denied", "unread")
        ):
            relation = relation._replace(form=drawn.form, written=drawn.written)
        relation = relation._replace(sign=relation.sign or drawn.sign)
        draft.link(named(sources), named(targets), relation)


def _text(value: object) -> str:
    return str(value).strip() if isinstance(value, str | int | float) else ""


def read_gml(text: str, draft: Draft) -> None:
    """The Graph Modelling Language, as NetworkX, igraph, Gephi and Cytoscape write it."""
    try:
        graph = nx.parse_gml(text, label=None)
    except (nx.NetworkXError, RecursionError, TypeError, AttributeError, IndexError) as error:
        raise unreadable(
            f"It is not valid GML ({shortened(str(error))}). Export it again."
        ) from None
    drawn = ARROW if graph.is_directed() else UNDIRECTED
    edges = [GraphEdge([str(a)], [str(b)], drawn, about) for a, b, about in graph.edges(data=True)]
    read_graph({str(id): about for id, about in graph.nodes(data=True)}, edges, draft)
