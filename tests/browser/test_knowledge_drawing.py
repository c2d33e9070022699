import json

import pytest
from playwright.sync_api import expect

from tests.support.browser import KnowledgeCanvas, noise_table, open_knowledge, saved_knowledge

NAMES = ["IL-6", "TNFα", 'a "b"', "<b>R&D", "p.38", "__proto__"]
IL6, TNF, QUOTED, MARKUP, DOTTED, PROTO = NAMES


@pytest.fixture
def canvas(page, server):
    return open_knowledge(page, server, noise_table(NAMES))


def test_each_kind_of_edge_is_drawn_saved_and_looks_different(canvas, page, server, accessible):
    home = canvas.node(IL6)
    canvas.draw(IL6, TNF)
    canvas.draw(TNF, QUOTED, "Initial guess")
    canvas.draw(QUOTED, MARKUP, "Forbidden")
    canvas.draw(DOTTED, PROTO, "No edge either way")

    knowledge = saved_knowledge(page, server)
    assert knowledge["required"] == [[IL6, TNF]]
    assert knowledge["initial"] == [[TNF, QUOTED]]
    assert sorted(knowledge["forbidden"]) == sorted(
        [[QUOTED, MARKUP], [DOTTED, PROTO], [PROTO, DOTTED]]
    )
    assert canvas.node(IL6) == home
    looks = "cy.edges().map((e) => [e.style('line-style'), e.style('target-arrow-shape')].join())"
    assert len(set(canvas.ask(looks))) == 4
    accessible(page)

    drawn = canvas.edges()
    page.reload()
    assert KnowledgeCanvas(page).edges() == drawn


def test_the_handle_draws_an_edge_unless_it_is_dropped_on_nothing(canvas, page):
    def drag_handle(end):
        page.mouse.move(*canvas.node(IL6), steps=2)
        box = page.locator(".edge-handle").bounding_box()
        canvas.drag((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), end)

    drag_handle((60, 200))
    assert canvas.edges() == []
    drag_handle(canvas.node(MARKUP))
    assert canvas.edges() == [(IL6, MARKUP, "required")]


def test_an_edge_is_reversed_retyped_deleted_and_brought_back(canvas, page, server):
    canvas.draw(IL6, QUOTED)
    canvas.click(canvas.edge(IL6, QUOTED))
    panel = page.get_by_role("complementary")
    panel.get_by_role("button", name="Reverse").click()
    assert canvas.edges() == [(QUOTED, IL6, "required")]
    panel.get_by_role("button", name="Initial guess").click()
    assert canvas.edges() == [(QUOTED, IL6, "initial")]
    for key in ("f", "v"):
        page.keyboard.press(key)
    assert canvas.edges() == [(IL6, QUOTED, "forbidden")]
    page.keyboard.press("Delete")
    assert canvas.edges() == []

    for _ in range(3):
        page.keyboard.press("Control+z")
    assert canvas.edges() == [(QUOTED, IL6, "initial")]
    page.get_by_role("button", name="Redo").click()
    assert saved_knowledge(page, server)["forbidden"] == [[QUOTED, IL6]]

    canvas.click(canvas.node(IL6))
    panel.get_by_role("button", name=f"{QUOTED} → {IL6}").click()
    panel.get_by_role("button", name="Delete").click()
    assert canvas.edges() == []


def test_tiers_are_filled_named_closed_reordered_and_removed(canvas, page, server, accessible):
    canvas.add_tiers(3)
    for index, name in enumerate([IL6, TNF, QUOTED]):
        canvas.put_in_tier(name, index)
    page.get_by_label("Name of tier 1").fill("Early <i>")
    page.get_by_label("No edges inside Tier 2").check()
    page.get_by_role("button", name="Move Early <i> later").click()

    knowledge = saved_knowledge(page, server)
    assert knowledge["tiers"] == [[TNF], [IL6], [QUOTED]]
    assert knowledge["tier_names"] == ["", "Early <i>", ""]
    assert knowledge["no_edges_within_tiers"] == [0]
    heights = [canvas.node(name)[1] for name in (TNF, IL6, QUOTED, MARKUP)]
    assert heights == sorted(set(heights))
    accessible(page)

    page.get_by_role("button", name="Remove Tier 1").click()
    canvas.put_in_tier(QUOTED, 2)
    knowledge = saved_knowledge(page, server)
    assert (knowledge["tiers"], knowledge["no_edges_within_tiers"]) == ([[IL6], []], [])


def test_many_variables_move_at_once(canvas, page, server):
    canvas.add_tiers(2)
    (left, y), (right, _) = canvas.node(IL6), canvas.node(QUOTED)
    page.keyboard.down("Shift")
    canvas.drag((left - 50, y - 35), (right + 50, y + 35))
    page.keyboard.up("Shift")
    expect(page.get_by_role("heading", name="3 variables")).to_be_visible()
    canvas.put_in_tier(TNF, 1)
    assert saved_knowledge(page, server)["tiers"] == [[], [IL6, TNF, QUOTED]]

    page.keyboard.press("Control+a")
    page.keyboard.press("1")
    assert sorted(saved_knowledge(page, server)["tiers"][0]) == sorted(NAMES)


def test_a_conflict_lights_up_and_blocks_the_run(canvas, page, accessible, watch):
    watch.allow("status of 422.*/preview")
    for source, target in [(DOTTED, PROTO), (IL6, TNF), (TNF, QUOTED), (QUOTED, IL6)]:
        canvas.draw(source, target)
    run = page.get_by_role("button", name="Run", exact=True)
    expect(page.get_by_text(f"{IL6} → {TNF} → {QUOTED} → {IL6} form a cycle")).to_be_visible()
    expect(run).to_be_disabled()
    lit = canvas.ask("cy.$('edge.conflict').map((edge) => edge.data('edge').source)")
    assert sorted(lit) == sorted([IL6, TNF, QUOTED])
    accessible(page)

    page.get_by_role("button", name=f"Delete {QUOTED} → {IL6}").click()
    expect(run).to_be_enabled()
    assert canvas.ask("cy.$('.conflict').length") == 0


def test_knowledge_of_a_name_that_the_table_lacks_is_kept_until_it_is_settled(page, server, watch):
    watch.allow("status of 422.*/preview")
    knowledge = {"required": [["IL6", TNF]], "tiers": [[DOTTED], [DOTTED]]}
    canvas = open_knowledge(page, server, noise_table(NAMES), knowledge)
    canvas.draw(QUOTED, MARKUP, "Forbidden")
    assert saved_knowledge(page, server)["required"] == [["IL6", TNF]]

    page.get_by_role("button", name="Use IL-6").click()
    page.get_by_role("button", name="Keep it in Tier 1").click()
    settled = saved_knowledge(page, server)
    assert (settled["required"], settled["tiers"]) == ([[IL6, TNF]], [[DOTTED], []])


def test_search_zoom_and_fit(page, server):
    canvas = open_knowledge(page, server, noise_table([f"gene {i}" for i in range(100)]))
    fitted = canvas.ask("cy.zoom()")
    page.keyboard.press("/")
    page.keyboard.type("GENE 7")
    expect(page.get_by_text("11 found")).to_be_visible()
    assert canvas.ask("cy.$('node.faded').length") == 89
    page.keyboard.type("7\n")
    expect(page.get_by_role("heading", name="gene 77")).to_be_visible()
    revealed = canvas.ask("cy.zoom()")
    assert revealed >= 1

    page.get_by_role("button", name="Zoom in").click()
    assert canvas.ask("cy.zoom()") > revealed
    page.get_by_role("button", name="Fit to the window").click()
    assert canvas.ask("cy.zoom()") == pytest.approx(fitted, rel=0.02)


def test_the_table_edits_by_keyboard_and_takes_a_pasted_list(canvas, page, server, accessible):
    def type_edge(source, target):
        page.keyboard.type(source)
        page.keyboard.press("Tab")
        page.keyboard.type(f"{target}\n")

    page.get_by_role("button", name="Add tier").click()
    page.get_by_role("button", name="Table").press("Enter")
    page.get_by_label("From", exact=True).focus()
    type_edge("nothing", "p.38")
    expect(page.get_by_text("No single variable is called “nothing”")).to_be_visible()
    type_edge("il", "p.38")
    page.get_by_label(f"Kind of {IL6} → {DOTTED}").press("ArrowDown")
    page.get_by_role("button", name=f"Reverse {IL6} → {DOTTED}").press("Enter")
    page.get_by_label(f"Tier of {TNF}").press("ArrowDown")
    accessible(page)

    page.context.grant_permissions(["clipboard-write"])
    page.evaluate(
        "(text) => navigator.clipboard.writeText(text)", f"{TNF}\t{MARKUP}\n{IL6}\t{PROTO}"
    )
    page.get_by_label("From", exact=True).press("Control+v")
    page.keyboard.press("Enter")
    review = page.get_by_role("dialog", name="Check the import")
    expect(review).to_contain_text("Added: 2")
    review.get_by_role("button", name="Import").click()
    expect(page.get_by_role("button", name="Take it back")).to_be_visible()

    knowledge = saved_knowledge(page, server)
    assert knowledge["initial"] == [[DOTTED, IL6]]
    assert knowledge["required"] == [[TNF, MARKUP], [IL6, PROTO]]
    assert knowledge["tiers"] == [[TNF]]
    assert len(canvas.edges()) == 3


def test_import_asks_about_unknown_names_and_export_gives_the_knowledge(canvas, page, accessible):
    canvas.draw(QUOTED, MARKUP)
    given = {"required": [["IL-8", TNF], ["zzz", TNF]], "tiers": [["IL-8"], [TNF]]}
    given["initial"] = [[QUOTED, MARKUP]]
    file = {"name": "k.json", "mimeType": "application/json", "buffer": json.dumps(given).encode()}
    page.get_by_role("button", name="Import").click()
    page.get_by_label("From a file").set_input_files(file)
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    expect(page.get_by_label("Variable meant by IL-8")).to_have_value("")
    page.get_by_label("Variable meant by IL-8").select_option(IL6)
    expect(page.get_by_role("dialog")).to_contain_text(f"required {IL6} → {TNF}")
    expect(page.get_by_role("dialog")).to_contain_text(f"required {QUOTED} → {MARKUP} stays")
    accessible(page)
    page.get_by_role("dialog", name="Check the import").get_by_role("button", name="Import").click()
    expect(page.get_by_role("button", name="Take it back")).to_be_visible()

    page.get_by_title("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="NEDAG knowledge").click()
    exported = json.loads(download.value.path().read_text())
    assert exported["required"] == [[QUOTED, MARKUP], [IL6, TNF]]
    assert exported["tiers"] == [[IL6], [TNF]]

    page.get_by_title("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Tetrad knowledge").click()
    assert "requiredirect" in download.value.path().read_text()
    expect(page.get_by_role("dialog", name="About this export")).to_contain_text("TNFalpha")
