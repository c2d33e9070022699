"""Draw a scene as SVG, PNG or PDF with Matplotlib. Text stays text in the SVG and the PDF."""

import io
import re
import threading
import warnings
from html import escape
from typing import Any

import matplotlib
import numpy as np
from matplotlib import text as mpl_text
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, fontManager, get_font
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from nedag.errors import NedagError
from nedag.figures.scene import Dots, Line, Scene, Text
from nedag.notices import Notice, listed

_PIXELS_PER_INCH = 96
_DPI, _LEAST_DPI = 300, 24
_MOST_PIXELS, _LONGEST_SIDE = 16e6, 16_000
_LEAST_POINTS = 5.0
# DejaVu Sans comes with Matplotlib. Those after it cover East Asian scripts, where installed.
_FONTS = ["Arial", "Liberation Sans", "DejaVu Sans"]
_FALLBACKS = ["Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS"]
_SETTINGS: Any = {"svg.fonttype": "none", "font.sans-serif": _FONTS}
# Matplotlib's settings and fonts are shared between threads.
_DRAWING = threading.Lock()


def to_svg(scene: Scene) -> str:
    """An <svg> element, in which a line's title is its tooltip."""
    titles = {f"line{at}": e.title for at, e in enumerate(scene.elements) if isinstance(e, Line)}

    def titled(group: re.Match[str]) -> str:
        return f"<g>{_title(titles[group[1]])}" if group[1] in titles else "<g>"

    blank = dict.fromkeys(["Date", "Creator", "Format", "Type"])
    svg = _saved(scene, ["sans-serif"], 1.0, 42, format="svg", metadata=blank).decode()
    head, body = svg[svg.index("<svg") :].split(">", 1)
    return f'{head} role="img">{_title(scene.title)}' + re.sub('<g id="([^"]*)">', titled, body)


def to_file(scene: Scene, format: str, width: float | None = None) -> tuple[bytes, list[Notice]]:
    """A "png", at 300 dpi unless that is huge, or a "pdf". `width` scales it to so many pixels."""
    scale = width / scene.width if width else 1.0
    inches = np.array([scene.width, scene.height]) * scale / _PIXELS_PER_INCH
    dpi = min(_DPI, (_MOST_PIXELS / inches.prod()) ** 0.5, _LONGEST_SIDE / inches.max())
    if dpi < _LEAST_DPI:
        message = "The nodes lie too far apart for this format. Move them closer, or choose SVG."
        raise NedagError("invalid_positions", message)
    families = [name for name in _FONTS + _FALLBACKS if name in fontManager.get_font_names()]
    fonts = [get_font(findfont(FontProperties(family=[family]))) for family in families]
    texts = [element for element in scene.elements if isinstance(element, Text)]
    used = {letter for text in texts for letter in _printable(text.text)}
    notices = []
    if missing := sorted(c for c in used if not any(f.get_char_index(ord(c)) for f in fonts)):
        message = f"No font here has {listed(missing)}, so the file lacks them. The SVG keeps them."
        notices.append(Notice(code="missing_letters", message=message, level="warning"))
    if (points := 0.75 * scale * min((text.size for text in texts), default=12)) < _LEAST_POINTS:
        message = (
            f"At this width the smallest type is {points:.1f} pt, which is too small for print. "
            "Choose a wider figure or the layered arrangement, or learn from fewer variables."
        )
        notices.append(Notice(code="small_type", message=message, level="warning"))
    options = {"format": format, "dpi": dpi, "metadata": {"Title": _printable(scene.title)}}
    quickly = {"pil_kwargs": {"compress_level": 2}} if format == "png" else {}
    # Matplotlib embeds any font as TrueType, which East Asian ones often are not. Outlines work.
    latin = [font for font, family in zip(fonts, families, strict=True) if family in _FONTS]
    plain = all(any(font.get_char_index(ord(c)) for font in latin) for c in used)
    return _saved(scene, families, scale, 42 if plain else 3, **options, **quickly), notices


def _saved(
    scene: Scene, families: list[str], scale: float, font_type: int, **options: Any
) -> bytes:
    output, inch = io.BytesIO(), _PIXELS_PER_INCH / scale
    settings = matplotlib.rcParamsDefault | _SETTINGS | {"pdf.fonttype": font_type}
    with _DRAWING, matplotlib.rc_context(settings):
        figure = Figure((scene.width / inch, scene.height / inch))
        figure.add_artist(_SceneArtist(scene, families, 72 / inch))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")
            figure.savefig(output, **options)
    return output.getvalue()


class _SceneArtist(Artist):
    """Draws straight on the renderer: an artist for each element would take most of the time."""

    def __init__(self, scene: Scene, families: list[str], points_per_pixel: float) -> None:
        super().__init__()
        self._scene, self._families, self._points = scene, families, points_per_pixel

    def draw(self, renderer: RendererBase) -> None:
        scene, unit = self._scene, self.figure.dpi / 72 * self._points
        frame = Affine2D().translate(-scene.left, -scene.top - scene.height).scale(unit, -unit)
        for at, element in enumerate(scene.elements):
            if isinstance(element, Text):
                text = mpl_text.Text(element.x, element.y, _printable(element.text))
                text.set(figure=self.figure, transform=frame, parse_math=False, ha=element.anchor)
                text.set(
                    color=element.colour, family=self._families, size=element.size * self._points
                )
                text.set(rotation=90 * element.upright, rotation_mode="anchor")
                text.draw(renderer)
                continue
            pen, fill = renderer.new_gc(), None
            pen.set_foreground(to_rgba(element.colour, element.opacity), isRGBA=True)
            pen.set_snap(False)
            points = np.round(np.reshape(element.points, (-1, 2)), 1)
            if isinstance(element, Dots):  # the shortest strokes, with round ends
                strokes = np.hstack([points, np.add(points, (0.04, 0))]).reshape(-1, 2)
                path = Path(strokes, [Path.MOVETO, Path.LINETO] * len(points))
                pen.set_capstyle("round")
                pen.set_linewidth(element.diameter * self._points)
            else:
                path = Path(points)
                pen.set_linewidth(element.width * self._points)
                if element.dashes:
                    pen.set_dashes(0, [length * self._points for length in element.dashes])
                if element.fill:
                    path = Path(np.vstack([points, points[:1]]), closed=True)
                    fill = to_rgba(element.fill, element.opacity)
            path.should_simplify = isinstance(element, Line)
            renderer.open_group("", f"line{at}" if getattr(element, "title", "") else None)
            renderer.draw_path(pen, path, frame, fill)
            renderer.close_group("")
            pen.restore()


def _title(text: str) -> str:
    return f"<title>{escape(_printable(text))}</title>"


def _printable(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f\ud800-\udfff\ufffe\uffff]", " ", text)
