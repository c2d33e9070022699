import pytest
from playwright.sync_api import expect

from tests.support.browser import (
    KnowledgeCanvas,
    choose_file,
    drop_file,
    new_project,
    noise_table,
    saved_project,
)

TABLE = noise_table(["a", "b", "c"])


@pytest.fixture
def home(page):
    page.goto("/")
    expect(page.get_by_role("heading", name="Drop a table here")).to_be_visible()
    return page


def test_a_dropped_file_starts_a_project(home, server, accessible):
    accessible(home)
    drop_file(home, "<img src=x> & co.csv", TABLE)
    expect(home.get_by_text("40 rows · 3 variables")).to_be_visible()
    expect(home.get_by_role("heading", level=1)).to_have_text("<img src=x> & co")
    dataset = saved_project(home, server)["dataset"]["id"]
    assert server.api.get(f"/datasets/{dataset}/file").content == TABLE


def test_the_simulated_example_opens_in_one_click_and_sachs_explains_being_offline(home, watch):
    watch.allow("status of 424")
    home.get_by_role("button", name="Sachs").click()
    expect(home.get_by_role("alert")).to_contain_text("download")
    home.get_by_role("button", name="simulated").first.click()
    expect(home.get_by_role("heading", level=1)).to_contain_text("simulated", ignore_case=True)
    home.get_by_role("link", name="Next: Knowledge").click()
    assert KnowledgeCanvas(home).ask("cy.nodes().length") == 10


def test_a_file_above_the_limit_is_refused_before_it_is_sent(home, server, tmp_path):
    before = server.call("GET", "/projects")
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(201 * 2**20)
    with home.expect_file_chooser() as chooser:
        home.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(tmp_path / "huge.csv")
    expect(home.get_by_role("alert")).to_contain_text("larger than the limit of 200 MB")
    assert server.call("GET", "/projects") == before


def test_a_project_is_renamed_exported_deleted_and_imported(page, server, accessible):
    project = new_project(server, TABLE, "mice.csv", {"required": [["a", "b"]]})
    page.goto("/")
    page.get_by_role("button", name="Rename mice").click()
    accessible(page)
    page.keyboard.type("Mäuse / 2\n")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export Mäuse / 2").click()
    archive = download.value.suggested_filename, download.value.path().read_bytes()

    page.get_by_role("button", name="Delete Mäuse / 2").click()
    page.get_by_role("dialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_role("link", name="Mäuse / 2")).to_have_count(0)

    choose_file(page, "Import a project", *archive)
    expect(page.get_by_role("heading", level=1)).to_have_text("Mäuse / 2")
    assert saved_project(page, server)["knowledge"]["required"] == [["a", "b"]]

    page.goto(f"/projects/{project}/data")
    expect(page.get_by_role("heading", name="Nothing here")).to_be_visible()
