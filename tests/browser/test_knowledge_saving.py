from itertools import combinations

import pytest
from playwright.sync_api import expect

from tests.support.browser import KnowledgeCanvas, noise_table, open_knowledge, saved_knowledge

NAMES = list("abcdefg")
KNOWLEDGE = "**/projects/*/knowledge/edits"


@pytest.fixture
def canvas(page, server):
    return open_knowledge(page, server, noise_table(NAMES))


def hold_writes(page):
    """Keep the page's writes back, as a slow network would. Gives the function that ends this."""
    held = []
    page.route(KNOWLEDGE, lambda route: held.append(route))

    def release():
        for route in held:
            route.continue_()
        page.unroute(KNOWLEDGE)

    return release


def test_twenty_rapid_edits_lose_none(canvas, page, server):
    at = {name: canvas.node(name) for name in NAMES}
    pairs = [list(pair) for pair in combinations(NAMES, 2)][:20]
    for source, target in pairs:
        canvas.drag(at[source], at[target], steps=2)
    assert saved_knowledge(page, server)["required"] == pairs


def test_two_tabs_that_edit_at_the_same_time_keep_both_edits(canvas, page, server):
    canvas.add_tiers(2)
    canvas.saved()
    second = page.context.new_page()
    second.goto(page.url)
    other = KnowledgeCanvas(second)

    release = hold_writes(second)
    other.draw("a", "b", "Forbidden")
    other.put_in_tier("c", 0)
    canvas.draw("d", "e")
    canvas.put_in_tier("f", 0)
    page.get_by_label("Name of tier 1").fill("Early")
    canvas.add_tiers(1)
    canvas.saved()
    release()

    knowledge = saved_knowledge(second, server)
    assert (knowledge["forbidden"], knowledge["required"]) == ([["a", "b"]], [["d", "e"]])
    assert [sorted(tier) for tier in knowledge["tiers"]] == [["c", "f"], [], []]
    assert knowledge["tier_names"][0] == "Early"

    expect(page.locator(".legend-list .count")).to_have_text(["1", "0", "1", "0"])
    for _ in range(4):
        page.get_by_role("button", name="Undo").click()
    knowledge = saved_knowledge(page, server)
    assert (knowledge["forbidden"], knowledge["required"]) == ([["a", "b"]], [])
    assert knowledge["tiers"] == [["c"], []]


def test_edits_made_while_the_server_is_away_outlast_a_reload(canvas, page, server, watch):
    watch.allow("ERR_FAILED")
    page.route(KNOWLEDGE, lambda route: route.abort())
    canvas.draw("a", "b")
    canvas.add_tiers(1)
    expect(page.get_by_text("Your edits are kept in this browser")).to_be_visible()

    address = page.url
    page.goto("about:blank")
    page.unroute(KNOWLEDGE)
    page.goto(address)
    assert KnowledgeCanvas(page).edges() == [("a", "b", "required")]
    knowledge = saved_knowledge(page, server)
    assert (knowledge["required"], knowledge["tiers"]) == ([["a", "b"]], [[]])


def test_a_write_whose_answer_is_lost_is_not_made_twice(canvas, page, server, watch):
    watch.allow("ERR_FAILED")

    def lose_answer(route):
        route.fetch()
        route.abort()

    page.route(KNOWLEDGE, lose_answer, times=1)
    canvas.add_tiers(1)
    assert saved_knowledge(page, server)["tiers"] == [[]]


def test_a_moved_node_stays_where_it_was_put(canvas, page):
    before = canvas.ask("node('a').position()")
    canvas.drag(canvas.node("a"), (120, 200))
    moved = canvas.ask("node('a').position()")
    assert moved["x"] < before["x"] - 100

    page.get_by_role("link", name="Data").click()
    expect(page.get_by_role("heading", name="Preview")).to_be_visible()
    page.go_back()
    assert KnowledgeCanvas(page).ask("node('a').position()") == moved


def test_undo_outlasts_a_reload_and_the_history_names_each_change(canvas, page, server):
    canvas.draw("a", "b")
    canvas.draw("a", "b", "Forbidden")
    expect(page.get_by_text("Replaced required a → b by forbidden a → b.")).to_be_visible()
    page.reload()
    canvas = KnowledgeCanvas(page)
    page.get_by_role("button", name="Undo").click()
    assert canvas.edges() == [("a", "b", "required")]
    page.get_by_role("button", name="Changes of knowledge").click()
    page.get_by_role("dialog").get_by_role("button", name="Redo").click()
    assert saved_knowledge(page, server)["forbidden"] == [["a", "b"]]
