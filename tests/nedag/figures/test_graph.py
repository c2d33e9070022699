import io
from itertools import pairwise
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from PIL import Image, ImageColor

from nedag.errors import NedagError
from nedag.figures.style import COLOURS
from nedag.formats import export_result
from nedag.knowledge import Knowledge
from nedag.result import Stability
from tests.support.results import AWKWARD_NAMES, made_up_result, random_dag


def drawing(result, **options):
    return fromstring(export_result(result, "svg", **options).content)


def texts(svg):
    return [text.text for text in svg.iterfind("{*}text")]


def edge_lines(svg):
    lines = (line for line in svg.iterfind("{*}polyline") if len(line))
    return {tuple(line[0].text.split(": ")[0].split(" → ")): line for line in lines}


def points(line):
    return np.array([pair.split(",") for pair in line.get("points").split()], dtype=float)


def boxes(svg):
    """Each one-line label's box: left, top, right, bottom."""
    found = {}
    for box, label in pairwise(svg):
        if box.get("rx") == "7" and label.get("font-size") == "14":
            x, y, width, height = (float(box.get(key)) for key in ("x", "y", "width", "height"))
            found[label.text] = np.array([x, y, x + width, y + height])
    return found


def test_an_edge_shows_its_strength_shape_and_direction():
    result = made_up_result(list("abcde"), ["ab", "bc", "cd", "de"])
    svg = drawing(result)
    lines = edge_lines(svg)
    for edge in result.edges:
        line = lines[edge.source, edge.target]
        assert float(line.get("stroke-width")) == pytest.approx(4 * edge.strength, abs=0.01)
        assert line.get("stroke") == COLOURS[edge.shape]
        assert ("stroke-dasharray" in line.attrib) == (edge.direction == "undetermined")
    samples = {
        label.text: float(line.get("stroke-width"))
        for line, label in pairwise(svg)
        if label.text in ("0.5", "1", "2")
    }
    assert samples == {"0.5": 2, "1": 4, "2": 8}
    assert {"Falling", "Fixed by knowledge", "Undetermined", "Required", "Guessed"} < {*texts(svg)}
    assert "By category" not in texts(svg)


def test_names_tiers_and_stability_are_text():
    result = made_up_result(
        [*AWKWARD_NAMES, "bell\x07"],
        [AWKWARD_NAMES[:2]],
        {"stability": 0.85},
        stability=Stability(draws=20),
        knowledge=Knowledge(tiers=[["IL-6"], ["TNFα"]], tier_names=["<early>"]),
    )
    assert {*AWKWARD_NAMES, "bell ", "<early>", "Tier 2", "85%"} < set(texts(drawing(result)))


GRID = {f"v{at}": (110 * (at % 6), 80 * (at // 6)) for at in range(30)}


@pytest.mark.parametrize(
    ("size", "edges", "positions"), [(11, 25, None), (60, 120, None), (30, 70, GRID)]
)
def test_an_edge_joins_its_ends_and_passes_through_no_node(size, edges, positions):
    names = [f"v{at}" for at in range(size)]
    svg = drawing(made_up_result(names, random_dag(names, edges)), positions=positions)
    lines, nodes = edge_lines(svg), boxes(svg)
    assert (len(lines), len(nodes)) == (edges, size)
    for (source, target), line in lines.items():
        path = points(line)
        outside = {
            name: np.maximum(box[:2] - path, path - box[2:]).max(axis=1)
            for name, box in nodes.items()
        }
        assert outside[source][0] < 6
        assert outside[target][-1] < 24
        assert all(distance.min() > -1 for distance in outside.values())


def test_the_users_positions_are_kept_and_checked():
    result = made_up_result(["a", "b"], ["ab"])
    nodes = boxes(drawing(result, positions={"a": (300, 200), "b": (0, 0), "gone": (9, 9)}))
    assert (nodes["a"] - nodes["b"]).tolist() == [300, 200, 300, 200]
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
    corner = np.array(svg.get("viewBox").split()[:2], dtype=float)
    pixel = (np.median(points(line), axis=0) - corner) * 300 / 96
    assert image.getpixel(pixel.astype(int).tolist()) == ImageColor.getrgb(COLOURS["rising"])


def test_the_png_says_which_letters_it_lacks_and_stays_small_enough():
    result = made_up_result(["a\U000f0001", "b"], [])
    download = export_result(result, "png", positions={"b": (9_000, 0), "a\U000f0001": (0, 0)})
    assert "\U000f0001" in download.notices[0].message
    assert Image.open(io.BytesIO(download.content)).width <= 16_000
    with pytest.raises(NedagError, match="choose SVG"):
        export_result(result, "png", positions={"b": (900_000, 0), "a\U000f0001": (0, 0)})
