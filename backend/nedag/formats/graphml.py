"""GraphML, in the dialect that Cytoscape, NetworkX, igraph and yEd have in common."""

from xml.etree.ElementTree import Element, ParseError, SubElement, indent, tostring

from defusedxml.ElementTree import fromstring

from nedag.figures import Positions
from nedag.formats.attributes import Flat, as_text, flat, graph_attributes
from nedag.formats.draft import Draft, unreadable
from nedag.formats.graphs import GraphEdge, read_graph
from nedag.formats.relations import ARROW, UNDIRECTED
from nedag.formats.spelling import for_xml, renaming_notices, respell
from nedag.notices import Notice
from nedag.result import Result

_TYPES = {bool: "boolean", int: "long", float: "double", str: "string"}


def write_graphml(result: Result, positions: Positions) -> tuple[str, list[Notice]]:
    spelled = respell((node.id for node in result.nodes), for_xml)
    root, graph = Element("graphml"), Element("graph", edgedefault="directed")
    root.set("xmlns", "http://graphml.graphdrawing.org/xmlns")
    keys: dict[str, Element] = {}

    def describe(element: Element, attributes: Flat) -> None:
        for name, value in attributes.items():
            key = f"{element.tag}_{name}"
            if key not in keys:
                about = {"for": element.tag, "attr.name": name, "attr.type": _TYPES[type(value)]}
                keys[key] = SubElement(root, "key", {"id": key, **about})
            SubElement(element, "data", key=key).text = for_xml(as_text(value))

    describe(graph, graph_attributes(result))
    for node in result.nodes:
        x, y = positions[node.id]
        attributes = {"label": spelled[node.id], **flat(node, "id"), "x": float(x), "y": float(y)}
        describe(SubElement(graph, "node", id=spelled[node.id]), attributes)
    for edge in result.edges:
        ends = {"source": spelled[edge.source], "target": spelled[edge.target]}
        describe(SubElement(graph, "edge", ends), flat(edge, *ends))
    root.append(graph)
    indent(root)
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
    return text, renaming_notices(spelled, "GraphML")


def read_graphml(text: str, draft: Draft) -> None:
    try:
        root = fromstring(text.lstrip())
    except ParseError as error:
        raise unreadable(f"It is not well-formed XML ({error}). Export it again.") from None
    except ValueError:
        raise unreadable("It declares XML entities. Export it again without them.") from None
    graphs = root.findall("{*}graph")
    if len(graphs) != 1 or not root.tag.endswith("graphml"):
        raise unreadable("It is XML, but not GraphML with one graph. Export one graph as GraphML.")
    draft.matcher.expect(for_xml)
    keys = {key.get("id"): key.get("attr.name", "") for key in root.iterfind("{*}key")}

    def attributes(element: Element) -> dict[str, str]:
        found = {
            keys.get(data.get("key"), ""): data.text or "" for data in element.iterfind("{*}data")
        }
        drawn = element.findtext("./*/*/{*}NodeLabel")  # by yEd
        return {key: text for key, text in found.items() if key} | (
            {"label": drawn} if drawn else {}
        )

    by_default = "false" if graphs[0].get("edgedefault") == "undirected" else "true"
    edges = []
    for edge in root.iterfind(".//{*}edge"):
        source, target = edge.get("source"), edge.get("target")
        if source is None or target is None:
            raise unreadable("An edge lacks its source or its target. Export the graph again.")
        directed = edge.get("directed", by_default).lower() in ("true", "1")
        if (arrows := edge.find("./*/*/{*}Arrows")) is not None:  # what yEd shows
            tail, head = (arrows.get(end, "none") != "none" for end in ("source", "target"))
            directed, (source, target) = (
                tail != head,
                (target, source) if tail else (source, target),
            )
        edges.append(
            GraphEdge([source], [target], ARROW if directed else UNDIRECTED, attributes(edge))
        )
    read_graph({n.get("id", ""): attributes(n) for n in root.iterfind(".//{*}node")}, edges, draft)
