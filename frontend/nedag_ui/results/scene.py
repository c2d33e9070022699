"""What the canvas draws for a result or a comparison. assets/results/graph.mjs draws it."""

from collections.abc import Sequence
from typing import Any

from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component

from nedag import look
from nedag.look.palette import HIDDEN
from nedag_ui import ids as page_ids
from nedag_ui import theme
from nedag_ui.canvas import edge_id, node_id, nodes_data
from nedag_ui.client import Json, api
from nedag_ui.results import ids
from nedag_ui.results.style import CHANGES, comparison_legend, result_legend
from nedag_ui.results.widgets import draws_of, likeliest_absent, result_of, titles_of

_LEGEND = "result-legend"


def legend() -> Component:
    scale = [html.Strong("Thickness is strength"), html.Div(className="result-scale")]
    keys = html.Div(id=_LEGEND, className="result-legend-keys")
    return html.Div(
        [html.Div(scale, className="result-strength"), keys],
        className="result-legend",
    )


def result_scene(result: Json) -> Json:
    """The nodes, edges and tiers, and in `scale` the legend's samples of width."""
    strengths, draws = [edge["strength"] for edge in result["edges"]], draws_of(result)
    scale = look.WidthScale(strengths)
    edges = []
    for edge in result["edges"]:
        shape, standing = edge["shape"], look.standing(edge["direction"], edge.get("leaning"))
        edges.append(
            _edge(
                edge["source"],
                edge["target"],
                width=scale.width(edge["strength"]),
                colour=look.COLOURS[shape],
                mark=look.edge_note(shape, standing, edge.get("stability"), draws, len(strengths)),
                classes=[standing, edge["origin"]],
                strength=edge["strength"],
                chance=edge.get("link_chance"),
            )
        )
    samples = [{"label": f"{value:g}", "width": scale.width(value)} for value in scale.samples()]
    candidates = [
        _edge(a, b, 1.5, theme.MUTED, look.odds(chance), ["candidate"], chance=chance)
        for a, b, chance in likeliest_absent(result)
    ]
    scene = _folded(_scene(result, edges) | {"candidates": candidates}, result)
    return scene | {"scale": samples, "strongest": max(strengths, default=0.0)}


def _folded(scene: Json, result: Json) -> Json:
    """In a time course each variable is one node, and its edges say how far back they reach."""
    earlier = {node["id"]: node for node in result["nodes"] if node.get("lag")}
    for data in (edge["data"] for edge in scene["edges"] + scene["candidates"]):
        if source := earlier.get(data["pair"][0]):
            data |= {"source": node_id(source["of"]), "mark": f"{data['mark']} t−{source['lag']}"}
            data["ends"] = [source["of"], data["pair"][1]]
    nodes = [node for node in scene["nodes"] if node["data"]["name"] not in earlier]
    hidden = [edge for edge in scene["hidden"] if not earlier.keys() & edge["data"]["pair"]]
    tiers = [t | {"members": [n for n in t["members"] if n not in earlier]} for t in scene["tiers"]]
    return scene | {
        "nodes": nodes,
        "hidden": hidden,
        "tiers": [t for t in tiers if t["members"]],
        "folded": bool(earlier),
    }


def comparison_scene(result: Json, comparison: Json) -> Json:
    edges = [
        _edge(source, target, 1.8 if kind == "same" else 3.2, colour, mark, [kind])
        for kind, (mark, _, colour) in CHANGES.items()
        for source, target in comparison[kind]
    ]
    return _scene(result, edges) | {"comparing": True}


def register(app: Dash) -> None:
    @app.callback(
        Output(ids.SCENE, "data"),
        Output(_LEGEND, "children"),
        Input(ids.RUN, "data"),
        Input(ids.COMPARISON, "data"),
        Input(ids.STABILITY, "data"),
        State(page_ids.PROJECT, "data"),
        prevent_initial_call=True,
    )
    def build(run: Json | None, comparison: Json | None, _: Any, project_id: str) -> Any:
        result = result_of(run)
        if run is None or result is None:
            return None, None
        if comparison and comparison["run"] == run["id"]:
            scene = comparison_scene(result, comparison)
            key = comparison_legend(comparison["reference"])
        else:
            scene = result_scene(result)
            classes = {name for own in scene["nodes"] + scene["hidden"] for name in own["classes"]}
            key = result_legend(result["edges"], classes)
        own = api().get(f"/projects/{project_id}")["positions"]
        return scene | {"run": run["id"], "own": own}, key

    app.clientside_callback(
        "function (_scene, _focus) { nedag.results.show(); }",
        Input(ids.SCENE, "data"),
        Input(ids.FOCUS, "data"),
        prevent_initial_call=True,
    )


def _scene(result: Json, edges: list[Json]) -> Json:
    knowledge = result["graph"]["knowledge"]
    names = knowledge.get("tier_names", [])
    tiers = [
        {"name": look.tier_name(names, i), "members": members}
        for i, members in enumerate(knowledge.get("tiers", []))
        if members
    ]
    tiered = {name for tier in tiers for name in tier["members"]}
    # A comparison can bring edges between variables that this run did not use.
    warnings = {node["id"]: node.get("warnings") for node in result["nodes"]}
    titles = titles_of(result)
    ends = (name for edge in edges for name in edge["data"]["pair"])
    nodes = [
        {
            "data": data | {"title": titles[data["name"]]},
            "classes": ["variable"]
            + ["doubtful"] * bool(warnings.get(data["name"]))
            + ["free"] * bool(tiers and data["name"] not in tiered),
        }
        for data in nodes_data(list(dict.fromkeys([*warnings, *ends])), titles)
    ]
    hidden = [
        _edge(a, b, 2, HIDDEN, "", ["hidden"])
        for a, b in knowledge.get("hidden", [])
        if a in warnings and b in warnings
    ]
    for data in (edge["data"] for edge in hidden):
        data["id"] += "-hidden"
    return {"nodes": nodes, "edges": edges, "hidden": hidden, "candidates": [], "tiers": tiers}


def _edge(
    source: str,
    target: str,
    width: float,
    colour: str,
    mark: str,
    classes: Sequence[str],
    strength: float = 0.0,
    chance: float | None = None,
) -> Json:
    # Cytoscape's own arrowheads grow almost as fast as the line, and would swamp thick edges.
    natural_head = 0.3 * max((13.37 * width) ** 0.9, 29)
    # The square at a tail shares the head's scale, and looks larger.
    head = 7 + 0.8 * width if {"required", "initial"} & set(classes) else 8.5 + width
    data = {
        "id": edge_id(source, target),
        "source": node_id(source),
        "target": node_id(target),
        "pair": [source, target],
        "strength": strength,
        "chance": chance,
        "opacity": look.opacity(chance),
        "width": width,
        "head": head / natural_head,
        "colour": colour,
        "mark": mark,
    }
    return {"data": data, "classes": list(classes)}
