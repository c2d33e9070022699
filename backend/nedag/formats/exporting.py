"""Turn a result or knowledge into a file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from nedag.errors import NedagError, checked
from nedag.figures import Positions, placed
from nedag.figures.graph import COLUMN_WIDTHS, graph_scene
from nedag.formats import dot, edge_list, graphml, json_files, tetrad
from nedag.formats.spelling import for_spreadsheet
from nedag.knowledge import Knowledge
from nedag.notices import Notice, listed
from nedag.privacy import publishable
from nedag.result import Result

if TYPE_CHECKING:
    from nedag.fitted import FittedModel


class Format(NamedTuple):
    """A kind of file that can be downloaded."""

    title: str
    extension: str
    media_type: str


_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
NEEDING_MODEL = ("html", "docx", "table")
RESULT_FORMATS: Mapping[str, Format] = MappingProxyType(
    {
        "json": Format("JSON", "json", "application/json"),
        "graphml": Format("GraphML", "graphml", "application/graphml+xml"),
        "cyjs": Format("Cytoscape", "cyjs", "application/json"),
        "dot": Format("Graphviz DOT", "dot", "text/vnd.graphviz; charset=utf-8"),
        "dagitty": Format("DAGitty", "dagitty", "text/plain; charset=utf-8"),
        "csv": Format("Edge list", "csv", "text/csv; charset=utf-8"),
        "svg": Format("SVG figure", "svg", "image/svg+xml"),
        "png": Format("PNG figure", "png", "image/png"),
        "pdf": Format("PDF figure", "pdf", "application/pdf"),
        "docx": Format("Edge table for Word", "docx", _WORD),
        "table": Format("Edge table", "table.csv", "text/csv; charset=utf-8"),
        "html": Format("Report", "html", "text/html; charset=utf-8"),
    }
)
KNOWLEDGE_FORMATS: Mapping[str, Format] = MappingProxyType(
    {
        "json": RESULT_FORMATS["json"],
        "tetrad": Format("Tetrad", "txt", "text/plain; charset=utf-8"),
        "dagitty": RESULT_FORMATS["dagitty"],
    }
)


@dataclass(frozen=True)
class Download:
    """`extension` has no dot. `notices` say what the format could not hold."""

    content: bytes
    media_type: str
    extension: str
    notices: list[Notice]


@checked
def export_result(
    result: Result,
    format: str,
    *,
    model: "FittedModel | None" = None,
    positions: Positions | None = None,
    columns: int = 2,
) -> Download:
    """The result as a file in one of `RESULT_FORMATS`, which quotes no cell of the table.

    `positions` are node centres in pixels, y downwards. Curves, and the effects in an edge table,
    need `model`. A PDF figure is as wide as 1 or 2 `columns` of a journal.
    """
    chosen = _chosen(format, RESULT_FORMATS)
    if columns not in COLUMN_WIDTHS:
        raise NedagError("invalid_columns", "A figure is 1 or 2 columns wide.")
    result = publishable(result)
    if model is not None:
        from nedag.fitted.public import PublicModel

        model = PublicModel(model)
    content: str | bytes
    notices: list[Notice] = []
    match format:
        case "json":
            content = json_files.write_result(result)
        case "csv":
            content, notices = edge_list.write_csv(result)
        case "dot":
            content, notices = dot.write_dot(result)
        case "graphml":
            content, notices = graphml.write_graphml(result, placed(result, positions))
        case "cyjs":
            content = json_files.write_cyjs(result, placed(result, positions))
        case "dagitty":
            content, notices = dot.write_dagitty(result, placed(result, positions))
        case "svg":
            from nedag.figures.render import to_svg  # Matplotlib is slow to load

            content = to_svg(graph_scene(result, positions))
        case "png" | "pdf":
            from nedag.figures.render import to_file

            width = COLUMN_WIDTHS[columns] if format == "pdf" else None
            content, notices = to_file(graph_scene(result, positions, width), format, width)
        case "docx" | "table":
            content = _edge_table(result, model, format)
        case _:
            from nedag.report import write_report

            content = write_report(result, model, positions)
    return _download(content, chosen, notices)


def _edge_table(result: Result, model: "FittedModel | None", format: str) -> str | bytes:
    from nedag.report import edge_table

    rows = edge_table.edge_table(result, model)
    if format == "table":
        return edge_table.as_csv([[for_spreadsheet(cell) for cell in row] for row in rows])
    filtered = f" Shown are {result.graph.filter}." if result.graph.filter else ""
    return edge_table.as_word(rows, edge_table.CAPTION + filtered)


@checked
def export_knowledge(knowledge: Knowledge, format: str, names: Sequence[str] = ()) -> Download:
    """A file in one of `KNOWLEDGE_FORMATS`. No renamed variable collides with one of `names`."""
    chosen = _chosen(format, KNOWLEDGE_FORMATS)
    if format == "json":
        return _download(json_files.write_knowledge(knowledge), chosen, [])
    write = tetrad.write_tetrad if format == "tetrad" else dot.write_dagitty_knowledge
    text, notices = write(knowledge, names)
    return _download(text, chosen, notices)


@checked
def filter_result(
    result: Result,
    min_strength: float | None = None,
    top: int | None = None,
    min_chance: float | None = None,
) -> Result:
    """A copy with only the strong or likely edges, which says so if that left any out."""
    if min_chance is not None and not 0 <= min_chance <= 1:
        raise NedagError("invalid_filter", "The least chance must be a number from 0 to 1.")
    if min_strength is not None and not 0 <= min_strength < math.inf:
        raise NedagError("invalid_filter", "The least strength must be a number, 0 or more.")
    if top is not None and top < 0:
        raise NedagError("invalid_filter", "The number of edges to keep must be 0 or more.")
    ranked = sorted(result.edges, key=lambda edge: -edge.strength)[:top]
    kept = {
        (edge.source, edge.target)
        for edge in ranked
        if edge.strength >= (min_strength or 0) and (edge.link_chance or 1) >= (min_chance or 0)
    }
    if len(kept) == len(result.edges):
        return result
    rules = [f"the strongest {top}"] if top is not None and top < len(result.edges) else []
    rules += [f"strength at least {min_strength:g}"] if min_strength else []
    rules += [f"chance of a link at least {min_chance:.0%}"] if min_chance else []
    said = f"{len(kept)} of {len(result.edges)} edges ({listed(rules)})"
    said = f"{result.graph.filter}, then {said}" if result.graph.filter else said
    return result.model_copy(
        update={
            "edges": [edge for edge in result.edges if (edge.source, edge.target) in kept],
            "graph": result.graph.model_copy(update={"filter": said}),
        }
    )


def _chosen(format: str, formats: Mapping[str, Format]) -> Format:
    if format not in formats:
        message = f'There is no format "{format}". Choose among {listed(list(formats), 20)}.'
        raise NedagError("unknown_format", message, {"formats": list(formats)})
    return formats[format]


def _download(content: str | bytes, format: Format, notices: list[Notice]) -> Download:
    encoded = content.encode(errors="replace") if isinstance(content, str) else content
    return Download(encoded, format.media_type, format.extension, notices)
