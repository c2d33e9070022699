"""How a result looks and reads: the one source for the page, the figures and the report.

It takes plain values and imports nothing else of NEDAG, so the page may use it too.
"""

from nedag.look.edges import COLOURS, DASHES, SIGNS, WidthScale, edge_note, opacity, standing
from nedag.look.labels import (
    FONT_SIZE,
    LINE_HEIGHT,
    Titles,
    box_size,
    cut_to,
    text_width,
    with_unit,
    wrapped,
)
from nedag.look.numbers import (
    apart,
    counted,
    fold,
    interval,
    log_ticks,
    nats,
    number,
    percent,
    percents,
    read_number,
)
from nedag.look.words import (
    DIRECTIONS,
    ORIGINS,
    SHAPES,
    evidence,
    found_in,
    likelihood,
    odds,
    tier_name,
)

__all__ = [
    "COLOURS",
    "DASHES",
    "DIRECTIONS",
    "FONT_SIZE",
    "LINE_HEIGHT",
    "ORIGINS",
    "SHAPES",
    "SIGNS",
    "Titles",
    "WidthScale",
    "apart",
    "box_size",
    "counted",
    "cut_to",
    "edge_note",
    "evidence",
    "fold",
    "found_in",
    "interval",
    "likelihood",
    "log_ticks",
    "nats",
    "number",
    "odds",
    "opacity",
    "percent",
    "percents",
    "read_number",
    "standing",
    "text_width",
    "tier_name",
    "with_unit",
    "wrapped",
]
