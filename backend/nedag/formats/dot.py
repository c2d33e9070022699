"""Write Graphviz's DOT, and DAGitty's dialect of it."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from nedag.figures import Positions
from nedag.formats.attributes import Flat, as_text, flat, graph_attributes, left_out
from nedag.formats.spelling import for_dagitty, for_dot, renaming_notices, respell
from nedag.knowledge import Knowledge
from nedag.look import COLOURS, WidthScale
from nedag.notices import Notice
from nedag.result import Result


def write_dot(result: Result) -> tuple[str, list[Notice]]:
    spelled = respell((node.id for node in result.nodes), for_dot)
    about = graph_attributes(result)
    about["comment"] = about.pop("name")  # pydot takes `name` for an argument of its own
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
    lines += [_arrow(spelled, *pair, "<->") for pair in result.graph.knowledge.hidden]
    lines += _selections(result.graph.knowledge, spelled)
    return "\n".join(["dag {", *lines, "}\n"]), renaming_notices(spelled, "DAGitty")


def write_dagitty_knowledge(knowledge: Knowledge, names: Sequence[str]) -> tuple[str, list[Notice]]:
    """The edges that the expert drew, with each tier as a column of nodes."""
    spelled = respell([*names, *knowledge.names()], for_dagitty)
    tiered = knowledge.tier_of()
    columns = [*knowledge.tiers, [name for name in spelled if name not in tiered]]
    lines = [
        f'{_quoted(spelled[name])} [pos="{x:.3f},{y - (len(column) - 1) / 2:.3f}"]'
        for x, column in enumerate(columns)
        for y, name in enumerate(column)
    ]
    if not tiered:  # DAGitty then lays the graph out
        lines = [_quoted(name) for name in spelled.values()]
    for kind in ("required", "initial"):
        lines += [f'{_arrow(spelled, *pair)} [kind="{kind}"]' for pair in getattr(knowledge, kind)]
    lines += [_arrow(spelled, *pair, "--") for pair in knowledge.undirected]
    lines += [_arrow(spelled, *pair, "<->") for pair in knowledge.hidden]
    lines += _selections(knowledge, spelled)
    text = "\n".join(["pdag {" if knowledge.undirected else "dag {", *lines, "}\n"])
    lost = left_out(knowledge, "DAGitty", ("forbidden", "tiers", "confidence", "signs"))
    return text, [*renaming_notices(spelled, "DAGitty"), *lost]


def _selections(knowledge: Knowledge, spelled: Mapping[str, str]) -> Iterator[str]:
    for selection in knowledge.selected:
        node = _quoted(for_dagitty(selection.name))
        causes = [name for name in selection.causes if name != selection.name]
        yield f"{node} [selected]"
        yield from (f"{_quoted(spelled[name])} -> {node}" for name in causes)
        yield from (f"{_quoted(spelled[name])} <-> {node}" for name in selection.hidden)


def _arrow(spelled: Mapping[str, str], source: str, target: str, sign: str = "->") -> str:
    return f"{_quoted(spelled[source])} {sign} {_quoted(spelled[target])}"


def _options(attributes: Flat) -> str:
    def text(value: str | bool | int | float) -> str:
        if isinstance(value, float):
            return np.format_float_positional(value, trim="0")  # DAGitty reads no exponent
        return for_dot(as_text(value))

    return f"[{', '.join(f'{key}={_quoted(text(value))}' for key, value in attributes.items())}]"


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '\\"') + '"'
