"""The edges as a table for a manuscript."""

import csv
import io
import re
from typing import TYPE_CHECKING

from nedag import look
from nedag.fitted.answers import Contrast
from nedag.result import Result

if TYPE_CHECKING:
    from nedag.fitted import FittedModel

CAPTION = (
    "Direct effects in the learned graph. Each is the change in the effect as its cause moves over "
    "the stated range, with its other causes unchanged. That is from the 5th to the 95th "
    "percentile, cut where the curve turns, or between the two categories that differ most. The "
    "intervals take the graph as given. Strength is σ/ℓ on standardised data. The chances are that "
    "the two are directly linked, and that the link then runs this way."
)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def edge_table(result: Result, model: "FittedModel | None") -> list[list[str]]:
    """The headings, and then a row for each edge, strongest first."""
    titles = {node.id: node.title for node in result.nodes}
    draws = result.graph.stability.draws if result.graph.stability else 0
    headings = ["Cause", "Effect", "Shape", "Range", "Change (95% CI)", "Strength"]
    headings += ["Chance of link", "Direction (chance)"]
    rows = [headings + ["Stability"] * bool(draws)]
    for edge in sorted(result.edges, key=lambda edge: -edge.strength):
        effect = _effect(edge.shape, model.contrast(edge.source, edge.target)) if model else None
        row = [
            titles[edge.source],
            titles[edge.target],
            *(effect or (look.SHAPES[edge.shape], "not estimated", "not estimated")),
            look.number(edge.strength),
            look.odds(edge.link_chance),
            look.DIRECTIONS[look.standing(edge.direction, edge.leaning)]
            + f" ({look.odds(edge.direction_chance)})" * (edge.direction_chance is not None),
        ]
        rows.append(row + [f"{round((edge.stability or 0) * draws)} of {draws}"] * bool(draws))
    return rows


def _effect(shape: str, contrast: Contrast) -> tuple[str, str, str]:
    """The shape, the range and the change, each with a part for each stretch of the curve."""
    stretches = contrast.stretches
    course = ", then ".join("rising" if s.rises else "falling" for s in stretches)
    return (
        look.SHAPES[shape] if shape == "categorical" else course.capitalize(),
        "; ".join(f"{s.start} to {s.end} {contrast.unit}".strip() for s in stretches),
        "; ".join(
            look.interval(s.estimate, s.low, s.high, contrast.measure, "") for s in stretches
        ),
    )


def as_csv(rows: list[list[str]]) -> str:
    """With the mark that makes Excel read it as UTF-8."""
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return f"\ufeff{output.getvalue()}"


def as_word(rows: list[list[str]], caption: str) -> bytes:
    """A Word document that holds the caption and the table."""
    import docx  # slow to load

    document, output = docx.Document(), io.BytesIO()
    document.core_properties.author = document.core_properties.comments = ""
    document.add_paragraph(caption)
    table = document.add_table(0, len(rows[0]), "Table Grid")
    for place, row in enumerate(rows):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            run = cell.paragraphs[0].add_run(_NOT_IN_XML.sub("\ufffd", text))
            run.bold, run.font.size = place == 0, docx.shared.Pt(9)
    document.save(output)
    return output.getvalue()
