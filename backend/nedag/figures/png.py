"""A scene as PNG, drawn by Matplotlib without pyplot or its global settings."""

import io

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.patches import FancyBboxPatch, Polygon

from nedag.errors import NedagError
from nedag.figures.scene import Box, Dots, Line, Mark, Scene, Text, printable
from nedag.figures.style import FONTS, WHITE
from nedag.notices import Notice, listed

_PIXELS_PER_INCH = 96
_POINTS = 72 / _PIXELS_PER_INCH
_DPI = 300
_LEAST_DPI = 24
_MOST_PIXELS = 30e6
_LONGEST_SIDE = 16_000
# DejaVu Sans comes with Matplotlib. The others cover East Asian scripts, where installed.
_FALLBACKS = ("DejaVu Sans", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS")


def to_png(scene: Scene) -> tuple[bytes, list[Notice]]:
    """At 300 dpi, or less where the picture would be huge."""
    width, height = scene.width / _PIXELS_PER_INCH, scene.height / _PIXELS_PER_INCH
    dpi = min(_DPI, (_MOST_PIXELS / width / height) ** 0.5, _LONGEST_SIDE / max(width, height))
    if dpi < _LEAST_DPI:
        message = "The nodes lie too far apart for a PNG. Move them closer, or choose SVG."
        raise NedagError("invalid_positions", message)
    figure = Figure((width, height), dpi=dpi, facecolor=WHITE)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set_axis_off()
    axes.set(xlim=(scene.left, scene.left + scene.width))
    axes.set(ylim=(scene.top + scene.height, scene.top))

    installed = set(fontManager.get_font_names())
    families = [family for family in (*FONTS, *_FALLBACKS) if family in installed]
    missing = _without_glyphs(scene, families)
    substitutes = {ord(character): "\ufffd" for character in missing}
    for order, mark in enumerate(scene.marks):
        _draw(axes, mark, order, families, substitutes)
    output = io.BytesIO()
    FigureCanvasAgg(figure).print_png(output, metadata={"Title": printable(scene.title)})

    message = f"No font here has {listed(missing)}, so the PNG lacks them. The SVG keeps them."
    notices = [Notice(code="missing_letters", message=message, level="warning")] if missing else []
    return output.getvalue(), notices


def _without_glyphs(scene: Scene, families: list[str]) -> list[str]:
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in families]
    used = {c for mark in scene.marks if isinstance(mark, Text) for c in printable(mark.text)}
    return sorted(c for c in used if not any(font.get_char_index(ord(c)) for font in fonts))


def _draw(
    axes: Axes, mark: Mark, order: int, families: list[str], substitutes: dict[int, str]
) -> None:
    match mark:
        case Line():
            shape = Polygon(mark.points, closed=bool(mark.fill), facecolor=mark.fill or "none")
            shape.set(edgecolor=mark.colour, linewidth=mark.width * _POINTS, alpha=mark.opacity)
            shape.set(joinstyle="round", capstyle="butt", zorder=order)
            if mark.dashed:  # Matplotlib counts dashes in line widths
                shape.set_linestyle((0, [length / mark.width for length in mark.dashes]))
            axes.add_artist(shape)
        case Dots():
            x, y = np.reshape(mark.points, (-1, 2)).T
            area = (mark.diameter * _POINTS) ** 2
            axes.scatter(x, y, area, mark.colour, alpha=mark.opacity, linewidths=0, zorder=order)
        case Box():
            rounded = f"round,pad=0,rounding_size={mark.radius}"
            box = FancyBboxPatch((mark.left, mark.top), mark.width, mark.height, rounded)
            box.set(facecolor=mark.fill, edgecolor=mark.outline, linewidth=_POINTS, zorder=order)
            box.set_linestyle((0, (4, 3)) if mark.dashed else "solid")
            axes.add_artist(box)
        case Text():
            text = axes.text(mark.x, mark.y, printable(mark.text).translate(substitutes))
            text.set(parse_math=False, usetex=False, color=mark.colour, zorder=order)
            text.set(fontfamily=families, fontsize=mark.size * _POINTS)
            text.set(ha={"start": "left", "middle": "center", "end": "right"}[mark.anchor])
            text.set(rotation=90 * mark.upright, rotation_mode="anchor")
