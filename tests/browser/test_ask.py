"""The Ask step: from a table to an answer, with or without a run."""

import html
import re

import numpy as np
from playwright.sync_api import expect
from scipy.special import expit

from tests.support.ask_page import AskPage
from tests.support.browser import new_project
from tests.support.result_page import ResultPage
from tests.support.studies import csv_of


def test_from_the_checklist_to_an_answer_in_the_report(page, server, accessible):
    rng = np.random.default_rng(0)
    age, *noise = rng.normal(size=(3, 500))
    stopped = rng.random(500) < expit(age)
    appetite = 2 * stopped + noise[0]
    table = {"age": age, "quit": np.where(stopped, "yes", "no"), "appetite": appetite}
    table["gain"] = stopped + appetite - age + noise[1]
    project = new_project(server, csv_of(table))
    answers = f"/projects/{project}/answers"
    page.goto(f"/projects/{project}/ask")
    step = AskPage(page)

    step.ask("quit", "gain")
    expect(step.answer.get_by_role("heading", name="Did this come before quit?")).to_be_visible()
    expect(step.answer.locator(".ask-checklist [aria-pressed=true]")).to_have_count(0)
    assert server.call("GET", answers) == []
    accessible(page)
    step.place("age", "Yes").click()
    step.place("appetite", "No").click()
    step.press("Confirm")
    [answer] = server.call("GET", answers)
    assert (answer["adjusted_for"], answer["low"] < 3 < answer["high"]) == (["age"], True)
    expect(step.sentence).to_have_text(answer["sentence"])
    roles = "Adjusted for: age. Exposure: quit. Outcome: gain. Came after: never adjusted for: app"
    expect(step.answer.get_by_alt_text(roles)).to_be_visible()
    expect(step.answer.get_by_role("heading", name="Balance after adjusting")).to_be_visible()

    step.answer.get_by_text("Through what?").click()
    step.press("appetite")
    [answer] = server.call("GET", answers)
    assert answer["indirect"]["low"] < 2 < answer["indirect"]["high"]
    expect(step.answer.get_by_role("img", name="Through appetite")).to_be_visible()
    accessible(page)
    step.ask("quit", "appetite")  # what was confirmed for this exposure is not asked again
    expect(step.place("age", "Yes")).to_have_attribute("aria-pressed", "true")
    step.place("gain", "No").click()
    step.press("Confirm")
    expect(step.sentence).to_contain_text("changes mean appetite by")

    tiers = {"tiers": [["age"], ["quit"], ["appetite"], ["gain"]], "hidden": [["age", "gain"]]}
    server.call("PUT", f"/projects/{project}/knowledge", json={"revision": 0, "knowledge": tiers})
    results = ResultPage(page)
    results.press("Run")
    assert results.wait(1).edges("edge.hidden") == [("age", "gain")]
    expect(page.locator(".toast")).to_have_count(0)
    report = html.unescape(results.download("Report")[1].decode())
    assert answer["sentence"] in report
    assert report.count("Outdated: this answer was made from other knowledge") == 2

    step = AskPage.visit(page)
    expect(step.question.get_by_text("Outdated")).to_have_count(2)
    step.press("Ask again")
    expect(step.question.get_by_text("Outdated")).to_have_count(1)
    step.press("Delete quit → gain")
    assert [own["outcome"] for own in server.call("GET", answers)] == ["appetite"]

    step.question.get_by_label("Clear do to").click()
    step.press("Ask")
    expect(step.answer.locator(".ask-every strong")).to_have_text(["appetite", "gain"])


def test_a_censored_table_gives_its_survival_curves(page, server, accessible):
    rng = np.random.default_rng(1)
    treated = rng.random(400) < 0.5
    event, lost = rng.exponential(20 + 20 * treated), rng.uniform(20, 60, 400)
    table = {
        "arm": np.where(treated, "drug", "control"),
        "survival_months": np.minimum(event, lost).round(2),
        "status": 1 + (event < lost),
    }
    page.goto(f"/projects/{new_project(server, csv_of(table))}/data")
    step = AskPage.visit(page)
    horizon = step.question.get_by_label("Compare up to time")
    step.pair("arm", "survival_months")
    expect(horizon).to_be_hidden()
    step.question.get_by_role("button", name="Ask", exact=True).click()
    step.press(re.compile("^2 is the event"))
    horizon.fill("24")
    step.press("Ask")

    expect(step.answer.locator(".result-key span")).to_have_text(["arm: control", "arm: drug"])
    plot = step.answer.locator(".js-plotly-plot:has(.js-line)").first
    ends = plot.evaluate("(p) => p.data.filter((t) => t.name).map((t) => [t.x.at(-1), t.y.at(-1)])")
    assert np.allclose(ends, [[24, np.exp(-24 / 20)], [24, np.exp(-24 / 40)]], atol=0.08)
    expect(step.answer.locator("dt", has_text="Hazard ratio")).to_be_visible()
    accessible(page)
