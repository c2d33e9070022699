"""How far to trust a graph."""

import re

import pytest
from playwright.sync_api import expect

from tests.support import studies
from tests.support.browser import new_project
from tests.support.result_page import ResultPage, finished_run


@pytest.fixture(scope="module")
def study(server):
    content = studies.csv_of(studies.mixed())
    project = new_project(server, content, knowledge=studies.MIXED_KNOWLEDGE)
    finished_run(server, project)
    return project


def test_directions_disagreements_absences_and_checks(page, server, study, accessible):
    results = ResultPage.open(page, study)
    path = f"/runs/{results.run_id()}"
    (open_pair,) = {("A", "B"), ("B", "A")} & set(results.edges())
    for pair, look, words in [
        (("dose", "response"), ["dashed", "hollow", False], "the data lean this way"),
        (("early", "late"), ["solid", "hollow", False], "Only your knowledge"),
        (open_pair, ["dashed", "hollow", True], "it may run the other way"),
    ]:
        styles = ("line-style", "target-arrow-fill", "label")
        *drawn, label = (results.edge_style(*pair, name) for name in styles)
        assert [*drawn, "?" in label] == look
        results.click_edge(*pair)
        expect(results.side).to_contain_text(words)

    results.press("Back to the summary")
    results.press("Disagreements with you", exact=False)
    listed = results.side.get_by_role("region", name="the data disagree").get_by_role("listitem")
    for edge, kind in [
        ("late → marker", "Required, without support"),
        ("early → dose", "Guess dropped"),
        ("response → dose", "Guess reversed"),
        ("(tissue → marker|marker → tissue)", "Kept out by your knowledge"),
    ]:
        expect(listed.filter(has_text=re.compile(rf"^{edge}\S+ nats"))).to_contain_text(kind)

    absent = results.topic("Why is there no edge?")
    results.choose("From", "tissue")
    results.choose("To", "marker")
    expect(absent).to_contain_text("You forbade tissue → marker")
    results.choose("From", "A")
    answer = server.call("GET", f"{path}/why-absent", params={"source": "A", "target": "marker"})
    expect(absent).to_contain_text(answer["message"])
    accessible(page)

    checks = results.topic("Model checks")
    nodes = {node["id"]: node for node in server.call("GET", f"{path}/result")["nodes"]}
    rows = checks.get_by_role("listitem").filter(has=page.get_by_role("button", name="funnel"))
    row = rows.first
    expect(rows.last).to_contain_text(f"{nodes['funnel']['r2_held_out']:.0%}")
    expect(row).to_contain_text("What to do")
    expect(row).to_contain_text("some values of dose")
    assert results.ask("node('funnel').hasClass('doubtful')")
    accessible(page, ".result-side")
    row.get_by_role("button").click()
    expect(results.side).to_contain_text("What is left unexplained")
    residuals = server.call("GET", f"{path}/residuals", params={"variable": "funnel"})
    assert results.plot("plot.data[0].y") == residuals["residuals"]


def test_one_answer_settles_others_and_stability_comes_on_request(page, server, accessible):
    project = new_project(server, studies.csv_of(studies.chain()))
    finished_run(server, project)
    results = ResultPage.open(page, project)
    assert len(results.edges(".undetermined, .leaning")) == 2

    settle = results.topic("What to settle next")
    question = settle.get_by_role("listitem").filter(has_text="C → B")
    expect(question).to_contain_text("Settles up to 1 more")
    suggested = settle.get_by_role("listitem").filter(has_text="Would orient").first
    expect(suggested).to_contain_text(re.compile(r"Set Babout \d+ rows"))
    suggested.get_by_role("button", name="It cannot be set").click()
    expect(suggested).not_to_contain_text("Set B")
    results.press("Bring back 1 variable ruled out")
    expect(suggested).to_contain_text("Set B")
    accessible(page, ".result-side")
    question.get_by_role("button", name="C → B").click()
    assert results.wait(2).edges() == [("B", "A"), ("C", "B")]
    assert results.edges(".undetermined, .leaning") == []
    expect(results.topic("What to settle next")).to_contain_text("No direction is left to settle")

    stability = results.topic("Stability")
    stability.get_by_label("Subsamples").fill("3")
    results.press("Check stability")
    expect(stability).to_contain_text("of 3 subsamples")
    result = server.call("GET", f"/runs/{results.run_id()}/result")
    edge = next(edge for edge in result["edges"] if edge["target"] == "A")
    counts = f"Found in 3 of 3, this way in {round(3 * edge['stability'])}"
    expect(stability.get_by_role("listitem").filter(has_text="B → A")).to_contain_text(counts)
    expect(stability).to_contain_text("Narrowly missed")
    accessible(page, ".result-side")
    stability.get_by_role("button", name="B → A").click()
    details = results.side.get_by_role("tabpanel", name="Details")
    expect(details).to_contain_text(counts)
    expect(details).to_contain_text(f"{edge['strength_low']:.2f} to {edge['strength_high']:.2f}")
