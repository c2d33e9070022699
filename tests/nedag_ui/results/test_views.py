"""The parts of the Results step that are plain functions of the API's answers."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nedag import look
from nedag.look.edges import THICKEST, THINNEST
from nedag_ui.client import ApiError
from nedag_ui.results.matrix import clicked_pair, matrix_figure
from nedag_ui.results.plots import curve_figure
from nedag_ui.results.scene import comparison_scene, result_scene
from nedag_ui.running.controls import settings_of


def result(*edges, draws=0):
    """`edges` are (source, target, strength) and, optionally, other fields."""
    usual = {"shape": "rising", "direction": "data", "origin": "learned"}
    names = sorted({name for edge in edges for name in edge[:2]})
    return {
        "graph": {"knowledge": {}, "stability": {"draws": draws} if draws else None},
        "nodes": [{"id": name} for name in names],
        "edges": [
            usual | {"source": a, "target": b, "strength": strength} | dict(*others)
            for a, b, strength, *others in edges
        ],
    }


def drawn(scene, key):
    return [edge["data"][key] for edge in scene["edges"]]


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.0, "0"),
        (-0.0, "0"),
        (0.012345, "0.0123"),
        (-2.5, "−2.50"),
        (123456.7, "123,457"),
        (3.2e-9, "3.2e−09"),
        (4e12, "4e+12"),
    ],
)
def test_numbers_keep_three_digits_at_any_size(value, text):
    assert look.number(value) == text


@given(st.floats(allow_nan=False, min_value=-1e300, max_value=1e300))
def test_a_field_reads_what_the_page_prints(value):
    assert look.read_number(look.number(value)) == pytest.approx(value, rel=0.01, abs=1e-320)


@pytest.mark.parametrize(
    ("text", "value"), [("8,000", 8000), ("5e-9", 5e-9), ("1e1", 10), (" −.5 ", -0.5), ("", None)]
)
def test_a_field_reads_the_number_that_was_meant(text, value):
    assert look.read_number(text) == value


@pytest.mark.parametrize("text", ["1,5", "0,500", "1.000,5", "1_0", "5 mg", "-", "nan", "1e999"])
def test_a_field_refuses_what_is_unclear(text):
    with pytest.raises(ValueError, match="is not a number"):
        look.read_number(text)


def test_the_runs_settings_are_whole_numbers_or_refused():
    form = {"method": "paper", "edges": "1,000", "draws": "1e1", "seed": "", "detail": "main"}
    form |= {"noise": "flexible", "likelihood": "fast"}
    assert [settings_of(form)[key] for key in ("edges", "stability", "seed")] == [1000, 10, 0]
    assert settings_of(form | {"method": "auto"})["detail"] == "main"
    for draws in ("2.5", "1,5", "501"):
        with pytest.raises(ApiError, match="Subsamples"):
            settings_of(form | {"draws": draws})


def test_presence_and_direction_are_counted_apart():
    assert look.found_in(0.9, 0.75, 20) == "Found in 18 of 20, this way in 15"


def test_width_is_proportional_to_strength_down_to_a_hairline():
    scene = result_scene(result(("a", "b", 4.0), ("b", "c", 1.0), ("a", "c", 0.0)))
    assert drawn(scene, "width") == [THICKEST, THICKEST / 4, THINNEST]


def test_a_graph_of_weak_edges_is_not_drawn_bold():
    assert drawn(result_scene(result(("a", "b", 0.2))), "width") == [THICKEST / 5]


def test_only_unstable_edges_carry_their_count():
    shaky = {"stability": 0.55, "direction": "undetermined"}
    graph = result(("a", "b", 1, {"stability": 0.9}), ("b", "c", 1, shaky), draws=20)
    assert drawn(result_scene(graph), "mark") == ["+", "+ ? 11/20"]


def test_a_lost_edge_brings_its_variables_along():
    changes = {"same": [["a", "b"]], "added": [], "lost": [["b", "dropped"]], "reversed": []}
    nodes = comparison_scene(result(("a", "b", 1)), changes)["nodes"]
    assert [node["data"]["name"] for node in nodes] == ["a", "b", "dropped"]


def test_the_matrix_has_causes_in_rows_and_gives_names_back_unchanged():
    graph = result(("z &amp; <i>", "007", 0.5))
    (heat,) = matrix_figure(graph, graph["edges"])["data"]
    assert heat["z"] == [[None, 0.5], [0, None]]
    click = {"points": [{"y": heat["y"][0], "x": heat["x"][1]}]}
    assert clicked_pair(click) == {"source": "z &amp; <i>", "target": "007"}


def test_levels_get_intervals_and_keep_their_own_points():
    curve = {"x": [0, 1], "mean": [-1, 1], "low": [-1.5, 0], "high": [-0.75, 3]}
    curve |= {"levels": ["no", "yes"], "x_label": "x", "y_label": "y"}
    curve |= {"points_x": [0, 1] * 20, "points_y": [0] * 40}
    points, effects = curve_figure(curve, "#000000")["data"]
    assert [round(x) for x in points["x"]] == curve["points_x"]
    assert (effects["error_y"]["arrayminus"], effects["error_y"]["array"]) == ([0.5, 1], [0.25, 2])


def test_points_take_their_conditions_colour_and_each_level_has_its_line():
    band = {"mean": [0.2, 0.6], "low": [0.1, 0.5], "high": [0.3, 0.7]}
    curve = band | {"x": [1, 9], "x_label": "x", "y_label": "y", "x_log": True}
    curve |= {"points_x": [1, 2, 3], "points_y": [4, 5, 6]}
    figure = curve_figure(curve | {"groups": ["off", "on"], "points_group": [1, 0, 1]}, "#000000")
    off, on, *_ = figure["data"]
    assert [(off["name"], off["y"]), (on["name"], on["y"])] == [("off", [5]), ("on", [4, 6])]
    assert off["marker"]["color"] != on["marker"]["color"]
    assert figure["layout"]["xaxis"]["type"] == "log"
    traces = curve_figure(curve | {"outcomes": [band | {"level": at} for at in "abc"]}, "#000000")
    assert [trace["name"] for trace in traces["data"] if "name" in trace] == ["a", "b", "c"]


def test_a_leaning_edge_has_a_look_of_its_own():
    open_edge = {"direction": "undetermined"}
    scene = result_scene(
        result(("a", "b", 1, open_edge | {"leaning": True}), ("b", "c", 1, open_edge))
    )
    assert [edge["classes"][0] for edge in scene["edges"]] == ["leaning", "undetermined"]


def test_long_names_that_differ_in_the_middle_can_be_told_apart():
    names = [f"Plasma concentration of {what} at twelve weeks (pg/mL)" for what in ("TNF", "IL-6")]
    graph = result((*names, 1))
    assert len(set(matrix_figure(graph, [])["layout"]["yaxis"]["labelalias"].values())) == 2
    assert len({node["data"]["label"] for node in result_scene(graph)["nodes"]}) == 2
