"""JSON: our knowledge and results, NetworkX's node-link form, and Cytoscape's `.cyjs`."""

import json
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from nedag.errors import invalid
from nedag.figures import Positions
from nedag.formats.attributes import flat, graph_attributes
from nedag.formats.draft import EDGE_KINDS, Draft, shortened, unreadable
from nedag.knowledge import Knowledge, parse_knowledge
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
    model_config = ConfigDict(coerce_numbers_to_str=True)


class _Node(_Item):
    id: str
    name: str | None = Field(None, validation_alias=AliasChoices("name", "label"))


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
            draft.edges([source], [target])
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
    for kind in EDGE_KINDS:
        for source, target in getattr(knowledge, kind):
            draft.edges([source], [target], kind)
    closed = set(knowledge.no_edges_within_tiers)
    if not closed <= set(range(len(knowledge.tiers))):
        raise unreadable("no_edges_within_tiers names a tier that is not there. Count from 0.")
    labels = dict(enumerate(knowledge.tier_names))
    for index, members in enumerate(knowledge.tiers):
        draft.tier(members, labels.get(index, ""), index in closed)


def _read_graph(content: dict[str, Any], draft: Draft) -> None:
    if "elements" in content:
        try:
            groups = content["elements"].items()
            content = {key: [item["data"] for item in items] for key, items in groups}
        except (AttributeError, KeyError, TypeError):
            raise unreadable("Its elements are not as in a .cyjs file. Export it again.") from None
    try:
        graph = _Graph.model_validate(content)
    except ValidationError as error:
        raise invalid("knowledge", error) from None
    name_of = max(
        {node.id: node.name or node.id for node in graph.nodes},
        {node.id: node.id for node in graph.nodes},
        key=lambda naming: sum(map(draft.knows, naming.values())),
    )
    draft.match(name_of.values())
    for edge in graph.edges:
        source, target = (name_of.get(end, end) for end in (edge.source, edge.target))
        draft.connect([source], "->" if graph.directed else "--", [target])
