"""Toolbars wrap in a small window or a wide font. Their menus must stay within reach."""

import pytest
from playwright.sync_api import expect

from tests.support.result_page import ResultPage, finished_run

WINDOWS = [(1280, 500), (900, 600)]


@pytest.fixture(scope="module")
def project(server):
    project = server.call("POST", "/projects", json={"example": "simulated"})["id"]
    finished_run(server, project)
    return project


@pytest.mark.parametrize(("step", "label"), [("knowledge", "Export"), ("results", "Download")])
def test_a_menu_opens_inside_the_window(page, project, step, label):
    page.goto(f"/projects/{project}/{step}")
    for width, height in WINDOWS:
        page.set_viewport_size({"width": width, "height": height})
        page.locator("summary", has_text=label).click()
        expect(page.locator(".menu[open] .menu-list")).to_be_in_viewport(ratio=0.999)
        page.keyboard.press("Escape")
        saved, steps = (page.locator(part).bounding_box() for part in (".save-state", ".steps"))
        assert saved["x"] + saved["width"] < steps["x"]


def test_a_result_has_one_line_of_tools_at_1280_px_and_fits_a_phone(page, project):
    page.set_viewport_size({"width": 1280, "height": 720})
    results = ResultPage.open(page, project)
    assert page.locator(".result-toolbar").bounding_box()["height"] < 60
    zoom = page.locator(".canvas-zoom").bounding_box()
    top = results.ask("box.top + cy.nodes('.variable').renderedBoundingBox().y1")
    assert zoom["y"] + zoom["height"] < top

    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    results.wait()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert results.side.bounding_box()["width"] == 390
    assert results.ask("14 * cy.zoom()") >= 7


@pytest.mark.parametrize("step", ["data", "knowledge"])
def test_a_toolbar_has_one_line_at_1280_px(page, project, step):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"/projects/{project}/{step}")
    page.get_by_role("complementary").get_by_role("heading").first.wait_for()
    assert page.locator(".toolbar").first.bounding_box()["height"] < 60
