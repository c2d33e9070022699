"""Two whole studies: a question for a paper, and a long table of repeated measures."""

import html

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from scipy.special import expit

from tests.support.browser import choose_file, new_project
from tests.support.result_page import ResultPage
from tests.support.studies import csv_of


def test_from_a_table_through_two_questions_to_an_effect_in_the_report(page, server, accessible):
    rng = np.random.default_rng(0)
    age, noise = rng.normal(size=(2, 600))
    stopped = rng.random(600) < expit(age)
    table = {"age": age, "quit": np.where(stopped, "yes", "no"), "gain": 3 * stopped - age + noise}
    page.goto("/")
    choose_file(page, "Choose a file", "smokers.csv", csv_of(table))
    page.get_by_role("navigation", name="Steps").get_by_role("link", name="Knowledge").click()
    page.get_by_role("button", name="Answer").click()
    page.get_by_label("Nothing here causes age").check()
    page.get_by_label("When gain was measured").select_option("Last")
    page.get_by_role("button", name="Make tiers").click()
    results = ResultPage(page)
    results.press("Run")
    panel = results.wait(1).tab("Ask")
    results.choose("What does", "quit")
    results.choose("do to", "gain")
    results.press("Estimate")
    expect(panel.get_by_text("Minimal sets")).to_be_visible()
    accessible(page)

    [answer] = server.call("GET", f"/runs/{results.run_id()}/effects")
    assert (answer["adjusted_for"], answer["low"] < 3 < answer["high"]) == (["age"], True)
    expect(panel.locator("strong").first).to_have_text(answer["sentence"])
    assert results.edges("edge.causal") == [("quit", "gain")]
    assert results.edges("edge.backdoor") == [("age", "gain"), ("age", "quit")]
    report = html.unescape(results.download("Report")[1].decode())
    assert answer["sentence"] in report
    assert answer["method"] in report


def test_a_long_table_of_repeated_measures_gives_the_right_graph(page, server):
    rng, patient = np.random.default_rng(1), np.arange(400) // 8
    offset, noise = 2 * rng.normal(size=50)[patient], rng.normal(size=(3, 400))
    wide = {"patient": [f"p{each}" for each in patient], "visit": np.arange(400) % 8}
    wide |= {"IL6": noise[0], "CRP": noise[0] ** 2 + offset + noise[1], "iron": offset + noise[2]}
    long = pd.DataFrame(wide).melt(["patient", "visit"], var_name="analyte")
    page.goto(f"/projects/{new_project(server, csv_of(long))}/data")
    checks = page.get_by_role("complementary")
    checks.get_by_role("button", name="Give each analyte a column").click()
    expect(page.get_by_label("Use iron")).to_be_checked()
    checks.get_by_role("button", name="Compare within each subject").click()
    expect(checks.get_by_text("had its own offsets")).to_be_visible()

    results = ResultPage(page)
    page.get_by_role("navigation", name="Steps").get_by_role("link", name="Knowledge").click()
    results.press("Run")
    assert results.wait(1).edges() == [("IL6", "CRP")]
    assert "had its own offsets" in results.download("Report")[1].decode()
