"""Toolbars wrap in a small window or a wide font. Their menus must stay within reach."""

import pytest
from playwright.sync_api import expect

from tests.support.result_page import finished_run

WINDOWS = [(1366, 768), (1280, 500), (1150, 700), (1024, 600), (900, 600)]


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
        page.get_by_text(label, exact=True).click()
        expect(page.locator(".menu[open] .menu-list")).to_be_in_viewport(ratio=0.999)
        page.keyboard.press("Escape")
