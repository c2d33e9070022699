import io
import re
from itertools import pairwise
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PIL import Image, ImageColor

from nedag.errors import NedagError
from nedag.figures.arrow import distances, point_along
from nedag.figures.graph import COLUMN_WIDTHS, graph_scene
from nedag.formats import export_result
from nedag.knowledge import Knowledge
from nedag.look import COLOURS, text_width
from nedag.look.palette import HIDDEN
from nedag.result import Stability
from tests.support.results import AWKWARD_NAMES, made_up_result, random_dag


def drawing(result, **options):
    return fromstring(export_result(result, "svg", **options).content)


def texts(svg):
    return [text.text for text in svg.iterfind(".//{*}text")]


def edge_lines(svg):
    titled = (group for group in svg.iterfind(".//{*}g[{*}title]"))
    return {tuple(title.text.split(": ")[0].split(" → ")): line for title, line in titled}


def points(path):
    """In pixels; the file is in points."""
    return np.array(re.findall(r"(-?[\d.]+) (-?[\d.]+)", path.get("d")), dtype=float) / 0.75


def style(path):
    return {"stroke-width": "1"} | dict(part.split(": ") for part in path.get("style").split("; "))


def before_text(svg):
    """Each text, with the path that is drawn just before it."""
    drawn = (each for each in svg.iter() if each.tag.endswith(("}path", "}text")))
    return [(text.text, path) for path, text in pairwise(drawn) if text.text and path.get("d")]


def boxes(svg, names):
    """Each one-line label's box: left, top, right, bottom."""
    outlines = {text: points(path) for text, path in before_text(svg) if text in names}
    return {name: np.r_[at.min(axis=0), at.max(axis=0)] for name, at in outlines.items()}


def test_an_edge_shows_its_strength_shape_and_direction():
    result = made_up_result(list("abcde"), ["ab", "bc", "cd", "de"])
    svg = drawing(result)
    lines = edge_lines(svg)
    for edge in result.edges:
        line = style(lines[edge.source, edge.target])
        assert float(line["stroke-width"]) == pytest.approx(3.75 * edge.strength, abs=0.01)
        assert line["stroke"] == COLOURS[edge.shape]
        assert ("stroke-dasharray" in line) == (edge.direction == "undetermined")
    widths = {text: float(style(path)["stroke-width"]) / 3.75 for text, path in before_text(svg)}
    assert [widths[sample] for sample in ("0.5", "1", "2")] == [0.5, 1, 2]
    assert {"Falling −", "Fixed by knowledge", "Undetermined", "Required", "Guessed"} < {
        *texts(svg)
    }
    assert {"+", "−", "± ?"} < {*texts(svg)}
    assert "By category" not in texts(svg)


def test_a_leaning_edge_and_a_capped_width_are_explained():
    result = made_up_result(list("abcde"), ["ab", "bc", "cd", "de"])
    result.edges[0].strength, result.edges[3].leaning = 122, True
    svg = drawing(result)
    assert {"Leans this way", "Width is capped at 4.", "±"} < {*texts(svg)}
    assert float(style(edge_lines(svg)["b", "c"])["stroke-width"]) == 7.5 / 4


def test_a_variable_in_no_tier_lies_in_no_band():
    tiers = Knowledge(tiers=[["a", "b"], ["c"]])
    result = made_up_result(list("abcxy"), ["ab", "ax", "yb", "bc"], knowledge=tiers)
    drawn = boxes(drawing(result), ["Tier 1", "Tier 2", "x", "y"])
    heights = sorted(box[1::2].tolist() for box in drawn.values())
    assert len(heights) == 4
    assert all(upper[1] < lower[0] for upper, lower in pairwise(heights))


def test_no_edge_crosses_a_tiers_name_and_a_hidden_cause_is_drawn():
    knowledge = Knowledge(
        tiers=[["a"], ["b"], ["c"]], tier_names=["", "At the first visit"], hidden=[("a", "c")]
    )
    result = made_up_result(list("abc"), ["ab", "bc", "ac"], knowledge=knowledge)
    scene = graph_scene(result, width=COLUMN_WIDTHS[1])
    name = next(e for e in scene.elements if getattr(e, "text", "").startswith("At the"))
    lines = [e for e in scene.elements if getattr(e, "title", "") or e.colour == HIDDEN]
    assert sum(line.colour == HIDDEN for line in lines) == 6  # two heads, and again in the key
    for line in lines[:-3]:
        assert np.min(line.points, axis=0)[0] > name.x + text_width(name.text, 12)


def test_a_pdf_draws_east_asian_names_as_outlines_since_their_font_is_not_truetype():
    def fonts(name):
        download = export_result(made_up_result([name, "b"], []), "pdf")
        if download.notices:
            pytest.skip("No font here has Chinese letters.")
        return b"/Type3" in download.content, b"/FontFile2" in download.content

    assert fonts("血圧") == (True, False)
    assert fonts("TNFα") == (False, True)


def test_names_tiers_and_stability_are_text():
    result = made_up_result(
        [*AWKWARD_NAMES, "bell\x07"],
        [AWKWARD_NAMES[:2]],
        {"stability": 0.85},
        stability=Stability(draws=20),
        knowledge=Knowledge(tiers=[["IL-6"], ["TNFα"]], tier_names=["<early>"]),
    )
    assert {*AWKWARD_NAMES, "bell ", "<early>", "Tier 2", "+ 17/20"} < set(texts(drawing(result)))


GRID = {f"v{at}": (110 * (at % 6), 80 * (at // 6)) for at in range(30)}


@pytest.mark.parametrize(
    ("size", "edges", "positions"),
    [(11, 25, None), (60, 120, None), (30, 70, GRID), (120, 240, None)],
)
def test_an_edge_joins_its_ends_and_passes_through_no_node(size, edges, positions):
    names = [f"v{at}" for at in range(size)]
    svg = drawing(made_up_result(names, random_dag(names, edges)), positions=positions)
    lines, nodes = edge_lines(svg), boxes(svg, names)
    assert (len(lines), len(nodes)) == (edges, size)
    for (source, target), line in lines.items():
        path = point_along(points(line), np.linspace(0, distances(points(line))[-1], 300))
        outside = {
            name: np.maximum(box[:2] - path, path - box[2:]).max(axis=1)
            for name, box in nodes.items()
        }
        assert outside[source][0] < 6
        assert outside[target][-1] < 24
        assert all(distance.min() > -1 for distance in outside.values())


def test_the_users_positions_are_kept_and_checked():
    result = made_up_result(["a", "b"], ["ab"])
    nodes = boxes(drawing(result, positions={"a": (300, 200), "b": (0, 0), "gone": (9, 9)}), "ab")
    assert (nodes["a"] - nodes["b"]).tolist() == pytest.approx([300, 200, 300, 200])
    assert len(edge_lines(drawing(result, positions={"a": (0, 0), "b": (0, 0)}))) == 1
    for bad in [(0, float("nan")), (1e300, 0), (1,), "far"]:
        with pytest.raises(NedagError, match="position of a"):
            drawing(result, positions={"a": bad})


def test_the_png_is_the_svg_at_300_dpi():
    result = made_up_result(["$\\frac{$", "TNFα"], [("$\\frac{$", "TNFα")])
    download, svg = export_result(result, "png"), drawing(result)
    image = Image.open(io.BytesIO(download.content)).convert("RGB")
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert download.notices == []
    [line] = edge_lines(svg).values()
    pixel = point_along(points(line), [8])[0] * 300 / 96
    assert image.getpixel(pixel.astype(int).tolist()) == ImageColor.getrgb(COLOURS["rising"])


def test_the_png_says_which_letters_it_lacks_and_stays_small_enough():
    result = made_up_result(["a\U000f0001", "b"], [])
    download = export_result(result, "png", positions={"b": (9_000, 0), "a\U000f0001": (0, 0)})
    assert "\U000f0001" in download.notices[0].message
    assert Image.open(io.BytesIO(download.content)).width <= 16_000
    with pytest.raises(NedagError, match="choose SVG"):
        export_result(result, "png", positions={"b": (900_000, 0), "a\U000f0001": (0, 0)})


@pytest.mark.parametrize(("columns", "millimetres"), [(1, 85), (2, 180)])
def test_a_pdf_fits_its_columns_or_says_that_it_is_too_small_to_read(columns, millimetres):
    names = [f"variable {at}" for at in range(12)]
    result = made_up_result(names, [(names[0], name) for name in names[1:]])
    download = export_result(result, "pdf", columns=columns)
    width = re.search(rb"/MediaBox \[ 0 0 ([\d.]+)", download.content)[1]
    assert float(width) / 72 * 25.4 == pytest.approx(millimetres)
    assert b"/FontFile2" in download.content
    assert download.notices == []
    wide = {name: (300 * at, 0) for at, name in enumerate(names)}
    [notice] = export_result(result, "pdf", columns=columns, positions=wide).notices
    assert notice.code == "small_type"
