import pytest
from playwright.sync_api import expect

from tests.support.browser import drop_file, noise_table
from tests.support.processes import free_port
from tests.support.server import Server

PASSWORD = "correct horse battery"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    port = free_port()
    folder = tmp_path_factory.mktemp("lab")
    with Server(folder, worker=False, port=port, public_url=f"http://127.0.0.1:{port}") as lab:
        lab.add_user("ada", PASSWORD)
        lab.add_user("bob", PASSWORD)
        yield lab


@pytest.fixture
def page(watch, server):
    return watch.open(server.url)


def sign_in(page, name, password=PASSWORD):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(password)
    page.get_by_role("button", name="Sign in").click()


def test_a_project_is_private_until_it_is_shared(page, server, watch):
    watch.allow("status of 401|Callback error")
    page.goto("/")
    sign_in(page, "ada")
    expect(page.get_by_role("heading", name="Drop a table here")).to_be_visible()
    drop_file(page, "private.csv", noise_table(["a", "b"]))
    expect(page.get_by_text("40 rows · 2 variables")).to_be_visible()

    bobs = watch.open(server.url)
    bobs.goto(page.url)
    sign_in(bobs, "bob")
    expect(bobs.get_by_role("heading", name="Nothing here")).to_be_visible()

    page.get_by_role("link", name="NEDAG").click()
    page.get_by_role("button", name="Share private").click()
    page.get_by_label("User name").fill("bob")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Stop sharing with bob")).to_be_visible()

    bobs.get_by_role("link", name="Go to your projects").click()
    expect(bobs.get_by_role("link", name="private")).to_contain_text("Shared by ada")
    expect(bobs.get_by_role("button", name="Delete private")).to_have_count(0)
    page.get_by_role("button", name="Stop sharing with bob").click()
    expect(page.get_by_role("button", name="Stop sharing with bob")).to_have_count(0)
    bobs.get_by_role("link", name="private").click()
    expect(bobs.get_by_role("heading", name="Nothing here")).to_be_visible()

    page.get_by_label("User name").fill("bob")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Stop sharing with bob")).to_be_visible()
    bobs.get_by_role("link", name="Go to your projects").click()
    bobs.get_by_role("button", name="Leave private").click()
    bobs.get_by_role("dialog").get_by_role("button", name="Leave").click()
    expect(bobs.get_by_text("Your projects will appear here")).to_be_visible()

    # Dash's renderer reads the body of a 401 twice, just before the page leaves for the login.
    watch.allow("body stream already read")
    bobs.context.clear_cookies()
    bobs.go_back()
    expect(bobs.get_by_role("heading", name="Sign in to NEDAG")).to_be_visible()


def test_signing_in_tokens_and_signing_out(page, server, watch, accessible):
    watch.allow("status of 401")
    page.goto("/login?next=//localhost:1/elsewhere")
    sign_in(page, "ada", "not the password")
    expect(page.get_by_role("alert")).to_contain_text("password")
    accessible(page)
    sign_in(page, "ada")
    expect(page).to_have_url("/")

    page.get_by_title("Account").click()
    page.get_by_role("button", name="API tokens").click()
    page.get_by_label("What is the new token for?").fill("nightly script")
    page.keyboard.press("Enter")
    header = {"Authorization": f"Bearer {page.get_by_label('Your new token').input_value()}"}
    assert server.call("GET", "/session", headers=header)["user"] == "ada"
    accessible(page)
    page.get_by_role("button", name="Revoke nightly script").click()
    expect(page.get_by_text("nightly script")).to_have_count(0)
    assert server.api.get("/projects", headers=header).status_code == 401
    page.keyboard.press("Escape")

    page.get_by_title("Account").click()
    page.get_by_role("button", name="Change password").click()
    for box in page.get_by_role("dialog").get_by_label("password").all():
        box.fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_text("Your password is changed.")).to_be_visible()

    page.get_by_title("Account").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Sign in to NEDAG")).to_be_visible()
    page.goto("/")
    expect(page.get_by_role("heading", name="Sign in to NEDAG")).to_be_visible()
