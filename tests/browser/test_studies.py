"""A whole study: a long table of repeated measures."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.support.browser import new_project
from tests.support.result_page import ResultPage
from tests.support.studies import csv_of


def test_a_long_table_of_repeated_measures_gives_the_right_graph(page, server):
    rng, patient = np.random.default_rng(1), np.arange(400) // 8
    offset, noise = 2 * rng.normal(size=50)[patient], rng.normal(size=(3, 400))
    wide = {"patient": [f"p{each}" for each in patient], "visit": np.arange(400) % 8}
    wide |= {"IL6": noise[0], "CRP": noise[0] ** 2 + offset + noise[1], "iron": offset + noise[2]}
    long = pd.DataFrame(wide).melt(["patient", "visit"], var_name="analyte")
    page.goto(f"/projects/{new_project(server, csv_of(long))}/data")
    expect(page.get_by_role("heading", name="Before you run")).to_be_visible()

    results = ResultPage(page)
    results.press("Run")
    page.get_by_role("dialog").get_by_role("button", name="Give each analyte a column").click()
    assert results.wait(1).edges() == [("IL6", "CRP")]
    assert "had its own offsets" in results.download("Report")[1].decode()
