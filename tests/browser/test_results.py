"""Looking at a result: the canvas, its details, the filter, the other views and downloads."""

import json
import re
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.support import studies
from tests.support.browser import new_project
from tests.support.result_page import ResultPage, finished_run, pairs


@pytest.fixture(scope="module")
def example(server):
    """The simulated example's project and result."""
    project = server.call("POST", "/projects", json={"example": "simulated"})["id"]
    return project, server.call("GET", f"/runs/{finished_run(server, project)}/result")


def test_the_canvas_and_its_details(page, server, example, accessible):
    project, result = example
    results = ResultPage.open(page, project)
    edges = {(edge["source"], edge["target"]): edge for edge in result["edges"]}
    assert results.edges() == sorted(edges)
    assert results.ask("box.width * box.height") > 1366 * 768 / 2
    heights = [[results.node(n)[1] for n in tier] for tier in result["graph"]["knowledge"]["tiers"]]
    assert all(max(upper) < min(lower) for upper, lower in pairwise(heights))

    for _ in range(2):  # every edge and the legend share one scale, at any zoom
        sample = page.locator(".result-scale > span:has(i)").last
        unit = sample.locator("i").bounding_box()["height"] / float(sample.inner_text())
        for pair, edge in edges.items():
            width = float(results.edge_style(*pair, "width")[:-2]) * results.ask("cy.zoom()")
            assert width == pytest.approx(unit * edge["strength"], rel=0.02)
        results.press("Zoom in")
    results.press("Fit to the window")

    colours = {(e["shape"], results.edge_style(*pair, "line-color")) for pair, e in edges.items()}
    assert len(colours) == len({colour for _, colour in colours}) == 3
    tails = {
        edges[pair]["origin"]: [
            results.edge_style(*pair, f"source-arrow-{part}") for part in ("shape", "fill")
        ]
        for pair in edges
    }
    assert tails == {
        "learned": ["none", "filled"],
        "required": ["square", "filled"],
        "initial": ["square", "hollow"],
    }
    accessible(page)

    results.click_edge("Age", "BMI")
    assert results.edge_style("Age", "BMI", "target-arrow-fill") == "filled"
    expect(results.side).to_contain_text("The data fix this way round")
    params = {"source": "Age", "target": "BMI"}
    curve = server.call("GET", f"/runs/{results.run_id()}/curve", params=params)
    points, band, line = results.plot("plot.data.map((trace) => trace.y)")
    assert (points, line) == (curve["points_y"], curve["mean"])
    assert band == curve["high"] + curve["low"][::-1]
    expect(results.side).to_contain_text(curve["meaning"])
    expect(results.side).to_contain_text(re.compile(r"A direct linkVery likely \(>?9\d%\)"))
    expect(results.side.get_by_text("Amplitude σ")).to_be_hidden()
    results.side.get_by_text("Advanced").click()
    for term, key in [
        ("Amplitude σ", "amplitude"),
        ("scale ℓ", "lengthscale"),
        ("σ/ℓ", "strength"),
    ]:
        shown = results.side.locator(f"dt:has-text('{term}') + dd").inner_text()
        assert float(shown) == pytest.approx(edges["Age", "BMI"][key], rel=0.01)
    accessible(page, ".result-side")

    results.click_node("BMI")
    r2 = next(node["r2"] for node in result["nodes"] if node["id"] == "BMI")
    expect(results.side).to_contain_text(f"{r2:.0%} of its variance")
    for heading, own, other in [("Causes (parents)", 1, 0), ("Effects (children)", 0, 1)]:
        names = results.side.locator(f"h4:text('{heading}') + * button").all_inner_texts()
        assert sorted(names) == sorted(pair[other] for pair in edges if pair[own] == "BMI")
    results.press("Show only its neighbours")
    near = {name for pair in edges if "BMI" in pair for name in pair}
    expect(page.get_by_text(f"{len(near)} of 10 variables, around BMI")).to_be_visible()
    assert results.edges() == sorted(pair for pair in edges if set(pair) <= near)
    results.press("Whole graph")
    expect(page.get_by_text("around BMI")).to_be_hidden()
    assert results.edges() == sorted(edges)
    results.press("Back to the summary")
    expect(results.side).to_contain_text("How far to trust it")


def test_the_filter_reaches_every_view_and_download(page, example, accessible):
    project, result = example
    results = ResultPage.open(page, project)
    ranked = sorted(result["edges"], key=lambda edge: -edge["strength"])

    slider = page.get_by_role("slider", name="Least value to show")
    slider.fill("1")
    assert results.edges() == pairs({"edges": [e for e in ranked if e["origin"] == "required"]})
    assert pairs(json.loads(results.download("Full result")[1])) == results.edges()
    page.get_by_label("Filter by").select_option("strength")
    slider.click()
    strong = [edge for edge in ranked if edge["strength"] >= float(slider.input_value())]
    assert 0 < len(strong) < len(ranked)
    assert results.edges() == pairs({"edges": strong})
    results.press("Show all")
    slider.fill(f"{(ranked[3]['strength'] + ranked[4]['strength']) / 2:.2f}".rstrip("0"))
    assert results.edges() == pairs({"edges": ranked[:4]})

    page.get_by_text("Download", exact=True).click()
    expect(page.get_by_text(f"Filtered: only the 4 of {len(ranked)} edges")).to_be_visible()
    name, content = results.download("Full result")
    assert "filtered" in name
    assert pairs(json.loads(content)) == results.edges()
    assert json.loads(content)["graph"]["filter"].startswith("4 of")
    page.get_by_text("Download", exact=True).click()
    page.get_by_label("Ignore the filter").check()
    name, content = results.download("Full result")
    assert "filtered" not in name
    assert pairs(json.loads(content)) == pairs(result)

    results.press("Table")
    top_cause = page.locator("[row-index='0'] [col-id=source]")
    expect(page.locator("[row-index] [col-id=source]")).to_have_count(4)
    expect(top_cause).to_have_text(ranked[0]["source"])
    page.get_by_role("columnheader", name="Strength").click()
    page.get_by_role("columnheader", name="Strength").click()
    least = ranked[3]
    expect(page.locator("[row-index='0'] [col-id=strength]")).to_have_text(
        f"{least['strength']:.2f}"
    )
    top_cause.click()
    expect(results.side.locator(".result-title")).to_have_text(
        "{source} → {target}".format(**least)
    )
    results.press("Back to the summary")
    expect(results.side).to_contain_text("How far to trust it")
    top_cause.click()
    expect(results.side.locator(".result-title")).to_contain_text(least["target"])
    accessible(page)

    results.press("Matrix")
    numbers = page.locator("#result-matrix .heatmap-label").filter(has_text=re.compile(r"\d"))
    expect(numbers).to_have_count(4)
    assert sorted(numbers.all_text_contents()) == sorted(f"{e['strength']:.2f}" for e in ranked[:4])
    accessible(page)


def test_arrangements_and_every_download(page, server, example):
    project, result = example
    own = {node["id"]: [150 * (i % 4), 100 * (i // 4)] for i, node in enumerate(result["nodes"])}
    server.call("PATCH", f"/projects/{project}", json={"positions": own})
    results = ResultPage.open(page, project)
    page.get_by_label("Layout").select_option(label="As under Knowledge")
    assert results.ask("node('BMI').position()") == dict(zip("xy", own["BMI"], strict=True))

    x, y = results.node("BMI")
    results.drag((x, y), (x + 60, y + 50))
    dragged = results.ask("node('BMI').position()")
    assert dragged["x"] > own["BMI"][0]
    page.evaluate("nedag.saved()")
    page.reload()
    assert results.wait().ask("node('BMI').position()") == dragged
    nodes = json.loads(results.download("Cytoscape")[1])["elements"]["nodes"]
    assert next(n["position"] for n in nodes if n["data"]["name"] == "BMI") == pytest.approx(
        dragged
    )
    page.get_by_label("Layout").select_option(label="Layered")

    for label, sign in [
        ("Vector figure", b"<svg"),
        ("Picture", b"\x89PNG"),
        ("Figure for one column", b"%PDF"),
        ("Edge list", b"source,target"),
        ("Graphviz", b"digraph"),
        ("DAGitty", b"dag {"),
    ]:
        assert sign in results.download(label)[1][:300], label


def test_names_stay_text(page, server):
    first, second, long, tissue = studies.AWKWARD_NAMES
    project = new_project(server, studies.csv_of(studies.awkward()))
    finished_run(server, project)
    results = ResultPage.open(page, project)

    results.click_edge(first, second)
    assert results.plot("plot.querySelector('.xtitle').textContent") == first
    assert results.plot("plot.querySelector('.ytitle').textContent") == f"Effect on {second}"
    results.click_edge(tissue, first)
    expect(results.side.locator(".xtick")).to_have_count(3)
    assert sorted(results.side.locator(".xtick").all_text_contents()) == studies.AWKWARD_LEVELS

    page.get_by_label("Find a variable").fill("necrosis")
    page.keyboard.press("Enter")
    expect(results.side.locator(".result-title")).to_have_text(long)

    results.press("Table")
    expect(page.get_by_role("gridcell", name=first, exact=True)).to_have_count(2)
    results.press("Matrix")
    row = page.locator("#result-matrix .ytick").filter(has_text=first).bounding_box()
    column = page.locator("#result-matrix .xtick").filter(has_text=second).bounding_box()
    cell = (column["x"] + column["width"] / 2, row["y"] + row["height"] / 2)
    # Plotly takes a click to be on whatever it last showed as hovered.
    page.mouse.move(*cell)
    expect(page.locator("#result-matrix .hovertext")).to_contain_text(f"{first} → {second}")
    page.mouse.click(*cell)
    expect(results.side.locator(".result-title")).to_have_text(f"{first} → {second}")


def test_an_empty_graph_explains_itself(page, server):
    project = new_project(server, studies.csv_of(studies.unrelated()))
    finished_run(server, project)
    results = ResultPage.open(page, project)
    assert results.edges() == []
    expect(results.side).to_contain_text("No edges were found")
    expect(results.side).to_contain_text("With 100 rows, only strong effects show")

    dataset = server.call("GET", f"/projects/{project}")["dataset"]["id"]
    expect(results.side).not_to_contain_text("since this run")
    server.call("PATCH", f"/datasets/{dataset}/reading", json={"columns": ["W", "X", "Y"]})
    page.reload()
    expect(results.side).to_contain_text("The way the table is read has changed since this run")
