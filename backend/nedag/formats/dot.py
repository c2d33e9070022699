"""Write Graphviz's DOT, and DAGitty's dialect of it."""

import re
from collections.abc import Mapping

import numpy as np

from nedag.figures import Positions
from nedag.formats.attributes import Flat, as_text, flat, graph_attributes
from nedag.formats.spelling import for_dagitty, for_dot, renaming_notices, respell
from nedag.look import COLOURS, WidthScale
from nedag.notices import Notice
from nedag.result import Result


def write_dot(result: Result) -> tuple[str, list[Notice]]:
    spelled = respell((node.id for node in result.nodes), for_dot)
    about = graph_attributes(result)
    if result.graph.filter:
        about["label"] = f"Filtered: {result.graph.filter}"
    lines = [
        f"graph {_options(about)}",
        'node [shape="box", style="rounded", fontname="Helvetica"]',
    ]
    for node in result.nodes:
        # Graphviz reads escapes and HTML entities in a label, and the name is the default label.
        name = spelled[node.id]
        label = re.sub(r"&(?=#?\w+;)", "&amp;", name).replace("\\", "&#92;&#92;")
        shown: Flat = {"label": label} if label != name else {}
        lines.append(f"{_quoted(name)} {_options(shown | flat(node, 'id'))}")
    scale = WidthScale(edge.strength for edge in result.edges)
    for edge in result.edges:
        drawn: Flat = {
            "penwidth": round(0.75 * scale.width(edge.strength), 3),
            "color": COLOURS[edge.shape],
            "style": "dashed" if edge.direction == "undetermined" else "solid",
            "arrowhead": "normal" if edge.direction == "data" else "empty",
        }
        options = _options(flat(edge, "source", "target") | drawn)
        lines.append(f"{_arrow(spelled, edge.source, edge.target)} {options}")
    body = "".join(f"  {line};\n" for line in lines)
    return f"digraph nedag {{\n{body}}}\n", renaming_notices(spelled, "DOT")


def write_dagitty(result: Result, positions: Positions) -> tuple[str, list[Notice]]:
    spelled = respell((node.id for node in result.nodes), for_dagitty)
    lines = [f"filter={_quoted(result.graph.filter)}"] if result.graph.filter else []
    for node in result.nodes:
        x, y = positions[node.id]
        lines.append(f'{_quoted(spelled[node.id])} [pos="{x / 100:.3f},{y / 100:.3f}"]')
    for edge in result.edges:
        options = _options(flat(edge, "source", "target"))
        lines.append(f"{_arrow(spelled, edge.source, edge.target)} {options}")
    return "\n".join(["dag {", *lines, "}\n"]), renaming_notices(spelled, "DAGitty")


def _arrow(spelled: Mapping[str, str], source: str, target: str) -> str:
    return f"{_quoted(spelled[source])} -> {_quoted(spelled[target])}"


def _options(attributes: Flat) -> str:
    def text(value: str | bool | int | float) -> str:
        if isinstance(value, float):
            return np.format_float_positional(value, trim="0")  # DAGitty reads no exponent
        return for_dot(as_text(value))

    return f"[{', '.join(f'{key}={_quoted(text(value))}' for key, value in attributes.items())}]"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
