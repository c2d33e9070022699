"""One real server for each test process, and a fresh, watched page for each test."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, Watch, check_accessibility, launch
from tests.support.server import Server

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("site")) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    """Playwright holds an event loop while it runs, which other modules' tests must not meet."""
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield chromium
        chromium.close()


@pytest.fixture
def watch(browser):
    """Fails the test on a console error or a request to another host. See `Watch.allow`."""
    watching = Watch(browser)
    yield watching
    watching.close()
    assert watching.faults() == []


@pytest.fixture
def page(watch, server):
    """A 1366 × 768 tab. `page.goto("/")` is the server's home page."""
    return watch.open(server.url)


@pytest.fixture
def accessible():
    """`accessible(page)` fails if axe-core finds something serious."""
    return check_accessibility
