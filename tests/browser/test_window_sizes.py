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


def assert_tools_fit(page, toolbar, menu=None):
    """One line at 1280 px, and a menu that opens inside each smaller window."""
    assert page.locator(toolbar).first.bounding_box()["height"] < 60
    for width, height in WINDOWS if menu else []:
        page.set_viewport_size({"width": width, "height": height})
        page.locator("summary", has_text=menu).click()
        expect(page.locator(".menu[open] .menu-list")).to_be_in_viewport(ratio=0.999)
        page.keyboard.press("Escape")
        saved, steps = (page.locator(part).bounding_box() for part in (".save-state", ".steps"))
        assert saved["x"] + saved["width"] < steps["x"]


@pytest.mark.parametrize(("step", "menu"), [("data", None), ("knowledge", "Export")])
def test_a_steps_tools_fit_the_window(page, project, step, menu):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.goto(f"/projects/{project}/{step}")
    page.get_by_role("complementary").get_by_role("heading").first.wait_for()
    assert_tools_fit(page, ".toolbar", menu)


def test_a_result_fits_small_windows_and_a_phone(page, project):
    page.set_viewport_size({"width": 1280, "height": 720})
    results = ResultPage.open(page, project)
    zoom = page.locator(".canvas-zoom").bounding_box()
    top = results.ask("box.top + cy.nodes('.variable').renderedBoundingBox().y1")
    assert zoom["y"] + zoom["height"] < top
    assert_tools_fit(page, ".result-toolbar", "Download")

    page.set_viewport_size({"width": 390, "height": 844})
    page.reload()
    results.wait()
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert results.side.bounding_box()["width"] == 390
    assert results.ask("14 * cy.zoom()") >= 7
