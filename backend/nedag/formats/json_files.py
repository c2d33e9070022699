"""JSON: our knowledge and results, NetworkX's node-link form, and Cytoscape's `.cyjs`."""

import json
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from nedag.errors import invalid
from nedag.figures import Positions
from nedag.formats.attributes import flat, graph_attributes
from nedag.formats.draft import Draft, shortened, unreadable
from nedag.formats.graphs import GraphEdge, read_graph
from nedag.formats.relations import ARROW, EDGE_KINDS, UNDIRECTED, Relation
from nedag.knowledge import Knowledge, parse_knowledge
from nedag.knowledge.model import TIER_BANS
from nedag.result import Result


def _dumps(content: Any) -> str:
    return json.dumps(content, indent=2, ensure_ascii=False) + "\n"


def write_result(result: Result) -> str:
    return _dumps(result.to_dict())


def write_knowledge(knowledge: Knowledge) -> str:
    unnamed = None if any(knowledge.tier_names) else {"tier_names"}
    return _dumps(knowledge.model_dump(mode="json", exclude=unnamed))


def write_cyjs(result: Result, positions: Positions) -> str:
    nodes = [
        {
            # Cytoscape shows `name`; NetworkX reads `value`.
            "data": {**flat(node), "name": node.id, "value": node.id},
            "position": dict(zip("xy", positions[node.id], strict=True)),
        }
        for node in result.nodes
    ]
    prefix = "e"  # nodes and edges share one set of ids
    while any(node.id.startswith(prefix) for node in result.nodes):
        prefix += "_"
    edges = [
        {"data": {"id": f"{prefix}{index}", "name": f"{edge.source} → {edge.target}", **flat(edge)}}
        for index, edge in enumerate(result.edges)
    ]
    elements = {"nodes": nodes, "edges": edges}
    return _dumps({"data": graph_attributes(result), "directed": True, "elements": elements})


class _Item(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow")


class _Node(_Item):
    id: str


class _Edge(_Item):
    source: str
    target: str


class _Graph(BaseModel):
    directed: bool = True
    nodes: list[_Node] = []
    edges: list[_Edge] = Field([], validation_alias=AliasChoices("edges", "links"))


def read_json(text: str, draft: Draft) -> None:
    content = _parsed(text)
    if isinstance(content, list):
        for source, target in parse_knowledge({"initial": content}).initial:
            draft.link([source], [target])
    elif content.keys() & {"elements", "nodes"}:
        _read_graph(content, draft)
    else:
        _read_knowledge(parse_knowledge(content), draft)


def _parsed(text: str) -> Any:
    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        content: dict[str, Any] = {}
        for key, value in pairs:
            if key in content:
                raise ValueError(f"the key {shortened(json.dumps(key))} stands twice")
            content[key] = value
        return content

    try:
        content = json.loads(text, object_pairs_hook=without_repeats)
        json.dumps(content, ensure_ascii=False).encode()  # refuses half a surrogate pair
    except json.JSONDecodeError as error:
        problem = f"It is not valid JSON ({error.msg}, at column {error.colno}). Correct it."
        raise unreadable(problem, error.lineno) from None
    except (ValueError, RecursionError) as error:
        raise unreadable(f"It is not valid JSON ({error}). Correct it.") from None
    return content


def _read_knowledge(knowledge: Knowledge, draft: Draft) -> None:
    signs = {(source, target): sign for source, target, sign in knowledge.signs}
    sure = {(source, target): p for source, target, p in knowledge.confidence}
    for kind in EDGE_KINDS:
        for pair in getattr(knowledge, kind):
            draft.link(
                pair[:1], pair[1:], Relation("arrow", kind, signs.get(pair, 0), sure.get(pair))
            )
    for a, b in knowledge.undirected:
        draft.link(
            [a], [b], Relation("undirected", "initial", 0, sure.get((a, b), sure.get((b, a))))
        )
    for a, b in knowledge.hidden:
        draft.link([a], [b], Relation("hidden", "initial"))
    for selection in knowledge.selected:
        draft.selected.append(node := selection.name)
        draft.link([name for name in selection.causes if name != node], [node])
        draft.link(selection.hidden, [node], Relation("hidden"))
    bans = [set(getattr(knowledge, key)) for key in TIER_BANS.values()]
    for key, banned in zip(TIER_BANS.values(), bans, strict=True):
        if not banned <= set(range(len(knowledge.tiers))):
            raise unreadable(f"{key} names a tier that is not there. Count from 0.")
    labels = dict(enumerate(knowledge.tier_names))
    for index, members in enumerate(knowledge.tiers):
        draft.tier(members, labels.get(index, ""), *(index in banned for banned in bans))


def _read_graph(content: dict[str, Any], draft: Draft) -> None:
    if "elements" in content:
        try:
            groups = content["elements"].items()
            content = content | {key: [item["data"] for item in items] for key, items in groups}
        except (AttributeError, KeyError, TypeError):
            raise unreadable("Its elements are not as in a .cyjs file. Export it again.") from None
    try:
        graph = _Graph.model_validate(content)
    except ValidationError as error:
        raise invalid("knowledge", error) from None
    drawn = ARROW if graph.directed else UNDIRECTED
    edges = [GraphEdge([e.source], [e.target], drawn, e.model_extra or {}) for e in graph.edges]
    read_graph({node.id: node.model_extra or {} for node in graph.nodes}, edges, draft)
