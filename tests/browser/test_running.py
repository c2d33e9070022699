"""Starting and following runs, and the loop of correcting a result and running again."""

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.simulate import simulate
from tests.support import studies
from tests.support.browser import new_project
from tests.support.result_page import ResultPage, finished_run
from tests.support.server import computations


@pytest.fixture
def curves(server):
    """A project whose data say X → Y → Z beyond doubt."""
    x, y, z = np.random.RandomState(0).uniform(-1, 1, (3, 300))
    y = 3 * x**2 + y / 2
    return new_project(server, studies.csv_of({"X": x, "Y": y, "Z": np.sin(2 * y) + z / 2}))


def test_correct_run_again_and_compare(page, server, curves, accessible, tmp_path):
    def knowledge():
        return server.call("GET", f"/projects/{curves}")["knowledge"]

    finished_run(server, curves)
    results = ResultPage.open(page, curves)
    assert results.edges() == [("X", "Y"), ("Y", "Z")]

    results.press("Start the next run from this graph")
    expect(page.get_by_role("button", name="Take it back")).to_be_visible()
    assert sorted(knowledge()["initial"]) == [["X", "Y"], ["Y", "Z"]]

    results.click_edge("Y", "Z")
    results.press("Require")
    assert results.wait(2).edges(".required") == [("Y", "Z")]
    expect(results.side).to_contain_text("The same edges as run 1")
    results.click_edge("Y", "Z")
    results.press("Reverse")
    assert results.wait(3).edges(".required") == [("Z", "Y")]
    results.click_edge("X", "Y")
    results.press("Forbid this way")
    assert ("X", "Y") not in results.wait(4).edges()
    assert (knowledge()["required"], knowledge()["forbidden"]) == ([["Z", "Y"]], [["X", "Y"]])

    history = results.tab("History")
    expect(history.get_by_role("listitem")).to_have_count(4)
    accessible(page, ".result-side")
    results.press("Compare with run 1")
    results.wait(phase="comparing")
    assert ("Z", "Y") in results.edges(".reversed")
    differences = len(results.edges(".added, .lost, .reversed"))
    expect(history.locator(".result-tiles > div").first).to_have_text(f"{differences}SHD")
    results.press("Stop comparing")

    results.press("Run 1:", exact=False)
    assert results.wait(1).edges() == [("X", "Y"), ("Y", "Z")]
    reference = tmp_path / "textbook.csv"
    reference.write_text("source,target\nZ,Y\nX,Z\nX,Q\n")
    with page.expect_file_chooser() as chooser:
        results.press("Compare with a graph file")
    chooser.value.set_files(reference)
    results.wait(phase="comparing")
    changes = [results.edges(kind) for kind in (".added", ".lost", ".reversed")]
    assert changes == [[("X", "Y")], [("X", "Z")], [("Y", "Z")]]
    expect(history.locator(".result-tiles > div").first).to_have_text("3SHD")
    expect(history.locator(".notice-warning")).to_contain_text("Q")
    accessible(page)
    results.press("Stop comparing")

    results.press("Delete run 2")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(history.get_by_role("listitem")).to_have_count(3)
    page.reload()
    expect(results.wait(1).side).to_contain_text("Your knowledge has changed since this run")
    results.tab("History")
    results.press("Delete run 1")
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    assert results.wait(4).edges(".required") == [("Z", "Y")]


def test_the_published_method_and_a_correction_that_conflicts(page, server, curves, accessible):
    path = f"/projects/{curves}"
    tiers = {"tiers": [["X"], ["Y"], ["Z"]]}
    revision = server.call("GET", path)["revision"]
    server.call("PUT", f"{path}/knowledge", json={"revision": revision, "knowledge": tiers})
    page.emulate_media(reduced_motion="reduce")  # Mantine then mounts closed parts differently
    page.goto(f"{path}/results")
    results = ResultPage(page).wait(phase="none")
    expect(page.get_by_text("No graph yet")).to_be_visible()

    results.press("Recommended")
    page.get_by_role("radio", name="As published").click()
    results.press("Run")
    expect(page.get_by_role("alert")).to_contain_text("keeps a fixed number of edges")
    results.press("As published")
    page.get_by_label("Edges to keep").fill("1")
    accessible(page)
    results.press("Run")
    (edge,) = results.wait(1).edges()
    expect(results.side).to_contain_text("As published, 1 edge")

    before = server.call("GET", path)["knowledge"]
    results.click_edge(*edge)
    results.press("Reverse")
    expect(page.get_by_role("alert")).to_contain_text("Nothing was changed")
    assert server.call("GET", path)["knowledge"] == before
    assert server.call("GET", path)["run_count"] == 1
    page.reload()
    expect(page.get_by_role("button", name="As published")).to_be_visible()


def test_a_project_without_a_table_says_what_it_needs(page, server):
    project = server.call("POST", "/projects", json={})["id"]
    page.goto(f"/projects/{project}/results")
    ResultPage(page).wait(phase="none").press("Run")
    expect(page.get_by_role("alert")).to_contain_text("There is no table to learn from yet")
    expect(page.get_by_role("link", name="Add a table")).to_be_visible()


def test_a_notice_offers_its_remedy(page, server):
    skewed = {name: np.exp(values) for name, values in studies.chain().items()}
    project = new_project(server, studies.csv_of(skewed))
    finished_run(server, project)
    results = ResultPage.open(page, project)
    advice = results.side.locator(".notice").filter(has_text="Strongly skewed")
    advice.get_by_role("button", name="run again").first.click()
    nodes = server.call("GET", f"/runs/{results.wait(2).run_id()}/result")["nodes"]
    assert [node["transform"] for node in nodes] == ["log"] * 3


def test_queue_progress_cancel_and_failure(page, server, holder, accessible):
    def held(besides=()):
        return holder.held(lambda: computations(server.worker_pid()), besides)

    project = new_project(server, studies.csv_of(simulate("mlp", 80, 240, 1000, 0).frame))
    other = server.upload(studies.csv_of(studies.chain()))
    holder.hold_next(2)
    busy = [server.submit(other) for _ in range(2)]
    held(besides=[held()])
    ahead = server.submit(other)
    page.goto(f"/projects/{project}/results")
    results = ResultPage(page).wait(phase="none")
    results.press("Run")
    card = page.locator(".run-progress")
    expect(card).to_contain_text("Place 2 in the queue")
    accessible(page)
    server.call("POST", f"/runs/{ahead}/cancel")
    expect(card).to_contain_text("Next in the queue")

    for run_id in busy:
        server.call("POST", f"/runs/{run_id}/cancel")
    expect(card).to_contain_text("Searching")
    page.wait_for_function(
        "document.getElementById('result-canvas')._cyreg.cy.edges().length"
        " && document.querySelector('.results').dataset.phase === 'running'"
    )
    results.press("Cancel")
    expect(page.get_by_role("heading", name="This run was cancelled")).to_be_visible()
    assert server.run(results.run_id())["status"] == "cancelled"

    holder.hold_next(3)
    results.press("Run")
    killed = []
    for _ in range(3):
        killed.append(held(besides=killed))
        killed[-1].kill()
    results.wait(2, "failed")
    expect(results.side).to_contain_text(server.run(results.run_id())["error"]["message"])
    expect(results.side.get_by_role("link", name="Check the data")).to_be_visible()
    accessible(page)
