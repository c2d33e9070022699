import io
import random
import re

import openpyxl
from playwright.sync_api import expect

from tests.support.browser import as_csv, choose_file, new_project, noise_table, saved_project
from tests.support.processes import wait_for


def lab_table(first="mouse"):
    draw = random.Random(0)
    rows = [
        [
            f"m{row % 12}",
            ["none", "drug", "knock-out"][row % 3],
            ["I", "II", "III"][draw.randrange(3)],
            round(draw.lognormvariate(0, 1.5), 4),
            "" if row % 10 == 0 else round(draw.gauss(), 3),
            row / 2 + draw.randrange(20),
            1,
        ]
        for row in range(120)
    ]
    return as_csv([[first, "group", "stage", "IL.6", "<b>CRP", "weight", "batch"], *rows])


def open_data(page, server, content, name="table.csv"):
    page.goto(f"/projects/{new_project(server, content, name)}/data")
    expect(page.get_by_role("heading", name="Preview")).to_be_visible()


def saved_dataset(page, server):
    return server.call("GET", f"/datasets/{saved_project(page, server)['dataset']['id']}")


def pick(page, label, *options):
    for option in options:
        page.get_by_role("dialog").get_by_role("textbox", name=label).first.click()
        page.get_by_role("option", name=option, exact=True).click()
    page.get_by_role("dialog").get_by_role("heading").first.click()


def apply(page):
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def test_columns_checks_and_fixes(page, server, accessible):
    open_data(page, server, lab_table("strain"))
    expect(page.get_by_role("row", name="Use <b>CRP")).to_contain_text("12 (10%)")
    expect(page.get_by_role("row", name="Use batch")).to_contain_text("Left out")
    expect(page.get_by_role("row", name="Use batch")).to_contain_class("left-out")
    expect(page.get_by_role("img", name="Histogram of weight")).to_be_visible()
    expect(page.locator("#data-preview").get_by_text("knock-out").first).to_be_visible()
    accessible(page)

    page.get_by_role("complementary").get_by_role("button", name="log").first.click()
    expect(page.get_by_label("Scale of IL.6")).to_have_value("log")
    page.get_by_label("Use strain").uncheck()
    page.get_by_label("Kind of group").select_option("Free text")
    page.get_by_label("Scale of weight").select_option("Log(1 + x)")
    columns = {column["name"]: column for column in saved_dataset(page, server)["columns"]}
    assert [name for name in columns if columns[name]["used"]] == [
        "stage",
        "IL.6",
        "<b>CRP",
        "weight",
    ]
    assert columns["weight"]["transform"] == "log1p"

    expect(page.get_by_role("button", name="Take back: weight")).to_be_visible()
    page.get_by_role("button", name="Take back: strain: left out").click()
    expect(page.get_by_label("Use strain")).to_be_checked()
    page.get_by_role("button", name="More about stage").click()
    pick(page, "Ordered levels", "I", "II", "III")
    accessible(page, "[role=dialog]")
    apply(page)
    expect(page.get_by_role("row", name="Use stage")).to_contain_text("I < II < III")

    page.get_by_role("button", name="Take back all").click()
    page.get_by_role("dialog").get_by_role("button", name="Take back all").click()
    expect(page.get_by_label("Scale of IL.6")).to_have_value("none")


def test_a_slow_answer_never_leaves_an_old_choice_on_show(page, server):
    open_data(page, server, lab_table("strain"))
    page.get_by_label("Scale of weight").select_option("Log(1 + x)")
    take_back_all = page.get_by_role("button", name="Take back all")
    expect(take_back_all).to_be_visible()

    held = []
    page.route(
        re.compile("/_dash-update-component"),
        lambda route: route.continue_() if held else held.append((route, route.fetch())),
    )
    page.get_by_label("Use strain").uncheck()
    # Playwright runs the route's handler only during a call to the page.
    wait_for(lambda: page.evaluate("true") and held, "the answer to be held back")
    take_back_all.click()
    page.get_by_role("dialog").get_by_role("button", name="Take back all").click()
    expect(take_back_all).to_have_count(0)
    expect(page.get_by_label("Use strain")).to_be_checked()

    route, answer = held[0]
    assert "Take back: strain" in answer.text()
    with page.expect_request_finished():
        route.fulfill(response=answer)
    # This dialog's answer comes after the late one, which has then had its chance.
    page.get_by_role("button", name="Filter rows").click()
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert take_back_all.count() == 0
    assert page.get_by_label("Use strain").is_checked()
    assert page.get_by_label("Scale of weight").input_value() == "none"


def test_filters_subjects_and_experiments(page, server, accessible):
    open_data(page, server, lab_table())
    page.get_by_role("button", name="Experiments").click()
    pick(page, "Column that names the condition", "group")
    choose_file(page, "Fill in from a file", "targets.csv", b"condition,target\ndrug,IL.6\n")
    expect(page.get_by_role("dialog").get_by_text("IL.6")).to_be_visible()
    pick(page, "knock-out", "weight")
    accessible(page, "[role=dialog]")
    apply(page)

    page.get_by_role("button", name="Filter rows").click()
    pick(page, "Column", "weight")
    page.get_by_label("Lowest value to keep").fill("30")
    page.get_by_label("Highest value to keep").fill("0")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("no row would stay")
    page.get_by_label("Highest value to keep").fill("")
    page.get_by_label("Complete rows only").check()
    apply(page)

    page.get_by_role("button", name="Study design").click()
    pick(page, "Column that names the subject", "mouse")
    pick(page, "Several rows a subject", "Average each subject's rows into one")
    apply(page)

    expect(page.get_by_text("12 rows from 120")).to_be_visible()
    assert saved_dataset(page, server)["reading"] == {
        "format_version": 1,
        "condition": "group",
        "targets": {"drug": ["IL.6"], "knock-out": ["weight"]},
        "filters": {"weight": {"min": 30}},
        "complete_rows": True,
        "subject": "mouse",
        "average_subjects": True,
    }


def test_a_wide_table_is_cut_down_before_knowledge_is_drawn(page, server):
    open_data(page, server, noise_table([f"gene {number}" for number in range(510)]))
    page.get_by_role("link", name="Next: Knowledge").click()
    page.get_by_role("link", name="Go to Data").click()
    page.get_by_label("Find a column").fill("gene 249")
    expect(page.get_by_label("Use gene 249")).to_be_checked()

    page.get_by_role("button", name="Choose columns").click()
    pick(page, "Use", "Those in a list that I paste")
    page.get_by_label("Names").fill("gene 1\nGENE 7, gene 249")
    apply(page)
    expect(page.get_by_text("3 variables from 510 columns")).to_be_visible()

    page.get_by_label("Find a column").fill("")
    expect(page.locator("[row-index='2'] .column-name")).to_have_text("gene 249")

    page.get_by_role("button", name="Choose columns").click()
    pick(page, "Use", "Those that vary most")
    page.get_by_label("How many").fill("5")
    apply(page)
    expect(page.get_by_text("5 variables from 510 columns")).to_be_visible()


def test_an_unreadable_file_is_replaced_by_a_workbook_whose_sheet_is_chosen(
    page, server, accessible, watch
):
    page.goto(f"/projects/{server.call('POST', '/projects', json={})['id']}/data")
    choose_file(page, "Choose a file", "scan.pdf", b"%PDF-1.7\n\x00\x01\x02" * 50)
    expect(page.get_by_role("heading", name="This file could not be read")).to_be_visible()

    book, draw = openpyxl.Workbook(), random.Random(0)
    for title, rows in (("Wide", 30), ("Genes", 3)):
        sheet = book.create_sheet(title)
        sheet.append(["name", *(f"s{number}" for number in range(12))])
        for row in range(rows):
            sheet.append([f"g{row}", *(draw.gauss() for _ in range(12))])
    book.save(content := io.BytesIO())
    choose_file(page, "Choose another file", "book.xlsx", content.getvalue())
    page.get_by_role("dialog").get_by_role("button", name="Replace").click()
    expect(page.get_by_text("30 rows · 12 variables")).to_be_visible()

    page.get_by_role("button", name="Reading options").click()
    pick(page, "Sheet", "Genes")
    page.get_by_label("Variables are in rows").check()
    accessible(page, "[role=dialog]")
    watch.allow("ERR_FAILED")
    page.route(re.compile("_dash-update-component"), lambda route: route.abort(), times=1)
    with page.expect_event("requestfailed"):
        page.get_by_role("button", name="Apply").click()
    apply(page)
    expect(page.get_by_text("12 rows · 3 variables")).to_be_visible()
    earlier = page.get_by_role("listitem").filter(has_text="scan.pdf")
    expect(earlier).to_contain_text(re.compile(r"\d:\d\d"))


def test_a_table_that_someone_else_replaced_takes_over_the_page(page, server):
    open_data(page, server, noise_table(["a", "b"]))
    server.upload(noise_table(["x", "y", "z"]), "newer.csv", project_id=page.url.split("/")[-2])
    expect(page.get_by_text("table is now newer.csv")).to_be_visible()
    expect(page.get_by_label("Use z")).to_be_checked()
