"""Two groups are compared on the page."""

import pandas as pd
from playwright.sync_api import expect

from tests.nedag.test_differ import group
from tests.support.browser import Canvas, new_project, noise_table


def test_from_the_ask_step_to_each_groups_curve(page, server, accessible):
    way = page.get_by_role("link", name="What differs between two groups?")
    page.goto(f"/projects/{new_project(server, noise_table(['a', 'b', 'c']))}/ask")
    expect(page.get_by_text("What does one thing do to another?")).to_be_visible()
    expect(way).to_have_count(0)

    frame = pd.concat([group("normal", 0), group("<b>tumour", 1, fades=0, turns=-1)])
    content = frame[["tissue", *"abcd"]].to_csv(index=False).encode()
    tiers = {"tiers": [["a"], ["b"], ["c", "d"]]}
    page.goto(f"/projects/{new_project(server, content, knowledge=tiers)}/ask")
    way.click()
    expect(page.get_by_role("textbox", name="With")).to_have_value("<b>tumour")
    page.get_by_role("button", name="Find what differs").click()
    expect(page.get_by_text("2 links differ between")).to_be_visible()
    expect(page.get_by_role("heading", name="b → c")).to_be_visible()
    expect(page.locator(".groups-plot .result-key")).to_have_text("normal<b>tumour")
    accessible(page)

    canvas = Canvas(page, "groups-canvas")
    canvas.click(canvas.edge("a", "d"))
    expect(page.get_by_role("heading", name="a → d")).to_be_visible()
