"""The preview, the two questions, and the kinds of knowledge beyond plain edges."""

from playwright.sync_api import expect

from tests.support.browser import KnowledgeCanvas, noise_table, open_knowledge, saved_knowledge
from tests.support.learning import gaussian_chain


def chain_canvas(page, server):
    return open_knowledge(page, server, gaussian_chain().to_csv(index=False).encode())


def test_a_tier_turns_the_preview_round_and_a_click_keeps_an_edge(page, server, accessible):
    canvas = chain_canvas(page, server)
    assert set(map(frozenset, canvas.suggested())) == {frozenset("ab"), frozenset("bc")}
    canvas.add_tiers(2)
    canvas.put_in_tier("b", 1)
    canvas.put_in_tier("a", 0)
    assert canvas.suggested() == {("a", "b"), ("b", "c")}
    canvas.put_in_tier("a", 2)
    canvas.put_in_tier("c", 0)
    assert canvas.suggested() == {("c", "b"), ("b", "a")}

    canvas.click(canvas.edge("b", "a"))
    accessible(page)
    page.get_by_role("group", name="The data suggest b → a").get_by_text("Reverse").click()
    assert canvas.edges() == [("a", "b", "required")]
    assert ("b", "a") not in canvas.suggested()

    page.get_by_label("Preview").uncheck()
    assert canvas.suggested() == set()
    canvas.saved()
    page.reload()
    expect(page.get_by_label("Preview")).not_to_be_checked()


def test_an_answer_to_older_knowledge_is_never_drawn(page, server):
    canvas, held = chain_canvas(page, server), []
    before = canvas.suggested()
    page.route("**/preview", lambda route: held.append(route))
    canvas.draw("a", "b")
    canvas.draw("b", "c", "Forbidden")
    stale = {"edges": [{"source": "a", "target": "c", "evidence": 9}]}
    with page.expect_request("**/preview"):
        held[0].fulfill(json=stale)
    drawn = canvas.ask("cy.edges('.suggested').map((edge) => edge.data('suggestion'))")
    assert {(edge["source"], edge["target"]) for edge in drawn} <= before


def test_the_answers_to_two_questions_become_tiers(page, server, accessible, watch):
    watch.allow("status of 422.*/import")
    names = ["Age (years)", "age at death", "dose", "marker", "outcome"]
    canvas = open_knowledge(page, server, noise_table(names))
    page.get_by_role("button", name="Answer").click()
    expect(page.get_by_label("Nothing here causes Age (years)")).to_be_checked()
    page.get_by_label("When outcome was measured").select_option("Last")
    accessible(page)
    colleague = {"tiers": [["dose"]], "tier_names": ["Measured first"]}
    project = page.locator(".knowledge").get_attribute("data-project")
    edits = [{"op": "include", "knowledge": colleague}]
    server.call("POST", f"/projects/{project}/knowledge/edits", json={"edits": edits})
    page.get_by_role("button", name="Make tiers").click()
    knowledge = saved_knowledge(page, server)
    assert knowledge["tiers"] == [["Age (years)"], ["dose"], ["outcome"]]
    assert knowledge["no_edges_into_tiers"] == [0]

    page.get_by_role("button", name="Import").click()
    page.get_by_label("its edges are").select_option("Forbidden")
    file = {"name": "k.csv", "mimeType": "text/csv", "buffer": b"Wirkung,Ursache\ndose,marker"}
    page.get_by_label("From a file").set_input_files(file)
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    page.get_by_label("Which column holds the causes?").select_option("Ursache")
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    page.get_by_role("dialog", name="Check the import").get_by_role("button", name="Import").click()
    canvas.draw("marker", "dose", "Forbidden")
    page.get_by_role("button", name="Undo").click()
    assert saved_knowledge(page, server)["forbidden"] == [["marker", "dose"]]


def test_a_guess_has_a_confidence_and_a_hidden_cause_is_drawn(page, server):
    canvas = open_knowledge(page, server, noise_table(list("abcd")))
    canvas.draw("a", "b", "Initial guess")
    canvas.draw("d", "c", "Hidden cause")
    canvas.click(canvas.edge("a", "b"))
    page.get_by_label("How sure are you?").select_option("95%")
    page.get_by_role("complementary").get_by_role("button", name="Reverse").click()
    knowledge = saved_knowledge(page, server)
    assert (knowledge["confidence"], knowledge["hidden"]) == ([["b", "a", 0.95]], [["d", "c"]])
    page.reload()
    assert KnowledgeCanvas(page).edges() == [("b", "a", "initial"), ("d", "c", "hidden")]


def test_a_failed_claim_shows_on_the_canvas_and_one_click_mends_it(page, server, accessible):
    frame = gaussian_chain()
    frame["c"] += frame["a"] ** 2
    chain = {"required": [["a", "b"], ["b", "c"]]}
    canvas = open_knowledge(page, server, frame.to_csv(index=False).encode(), chain)
    page.get_by_role("button", name="Does my diagram fit?").click()
    expect(page.get_by_text("The diagram does not fit the data")).to_be_visible()
    assert canvas.ask("cy.edges('.doubted').map((edge) => edge.data('label'))") == ["p < 0.001"]
    accessible(page)
    page.get_by_role("button", name="Add a → c").click()
    expect(page.get_by_text("The diagram claims no independence")).to_be_visible()
    assert sorted(canvas.edges()) == [(*pair, "required") for pair in ("ab", "ac", "bc")]


def test_a_finger_draws_an_edge(watch, server):
    page = watch.open(server.url)
    touch = page.context.new_cdp_session(page)
    touch.send("Emulation.setTouchEmulationEnabled", {"enabled": True})
    canvas = open_knowledge(page, server, noise_table(list("abc")))
    (x, y), (end_x, end_y) = canvas.node("a"), canvas.node("b")
    for step in range(7):
        point = {"x": x + (end_x - x) * step / 6, "y": y + (end_y - y) * step / 6}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    assert canvas.edges() == [("a", "b", "required")]
