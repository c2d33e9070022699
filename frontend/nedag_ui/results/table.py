"""The edges as a sortable table."""

import json
from typing import Any

from dash.development.base_component import Component

from nedag.look import DIRECTIONS, ORIGINS, SHAPES, Titles, number, odds, standing
from nedag_ui.client import Json
from nedag_ui.components import grid

TABLE = "result-table"
_CHANCES = ("link_chance", "direction_chance")


def edge_table(edges: list[Json], draws: int, titles: Titles) -> Component:
    columns = [
        _text("source", "Cause", 110, flex=2, wrapText=True, autoHeight=True),
        _text("target", "Effect", 110, flex=2, wrapText=True, autoHeight=True),
        _number("strength", "Strength", 98, ".2f", sort="desc"),
        _text("shape", "Shape", 108),
        _chance("link_chance", "Link", "The chance that the two are directly linked"),
        _chance("direction_chance", "This way", "The chance that the link runs this way"),
        _text("direction", "Direction", 132),
        _text("origin", "Origin", 88),
    ]
    if draws:
        columns += [
            _number("found", "Found", 64, "d", headerTooltip=f"Of {draws} subsamples, either way"),
            _number("this_way", "Found so", 84, "d", headerTooltip=f"Of {draws} subsamples"),
            _text("interval", "Range", 92, sortable=False, headerTooltip="Of the strength"),
        ]
    table = grid(
        TABLE,
        columns,
        [_row(edge, draws, titles) for edge in edges],
        rowSelection={"mode": "singleRow", "checkboxes": False, "enableClickSelection": True},
        localeText={"noRowsToShow": "No edges to show"},
        tooltipShowDelay=400,
    )
    table.getRowId = "params.data.pair"
    return table


def _row(edge: Json, draws: int, titles: Titles) -> Json:
    row = {key: edge.get(key) for key in ("strength", *_CHANCES)}
    row |= {f"{key}_shown": odds(edge.get(key)) for key in _CHANCES}
    row |= {
        "source": titles[edge["source"]],
        "target": titles[edge["target"]],
        "pair": json.dumps({"source": edge["source"], "target": edge["target"]}),
        "shape": SHAPES[edge["shape"]],
        "direction": DIRECTIONS[standing(edge["direction"], edge.get("leaning"))],
        "origin": ORIGINS[edge["origin"]],
    }
    if draws:
        row["found"] = round(edge["presence"] * draws)
        row["this_way"] = round(edge["stability"] * draws)
    if edge.get("strength_low") is not None:
        row["interval"] = f"{number(edge['strength_low'], 2)} to {number(edge['strength_high'], 2)}"
    return row


def _text(field: str, heading: str, least: int, **options: Any) -> Json:
    return {"field": field, "headerName": heading, "flex": 1, "minWidth": least, **options}


def _chance(field: str, heading: str, tip: str) -> Json:
    shown = {"function": f"params.data.{field}_shown"}
    return _text(field, heading, 80, type="rightAligned", valueFormatter=shown, headerTooltip=tip)


def _number(field: str, heading: str, least: int, pattern: str, **options: Any) -> Json:
    formatter = {"function": f"d3.format('{pattern}')(params.value)"}
    return _text(field, heading, least, type="rightAligned", valueFormatter=formatter, **options)
