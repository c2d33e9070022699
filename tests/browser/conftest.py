"""One real server and one watched tab for each test process."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import PATIENCE_MS, WINDOW, Watch, check_accessibility, launch
from tests.support.holding import Holder
from tests.support.server import Server

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="package")
def holder(tmp_path_factory):
    return Holder(tmp_path_factory.mktemp("holder"))


@pytest.fixture(scope="package")
def server(tmp_path_factory, holder):
    with Server(tmp_path_factory.mktemp("site"), env=holder.environment, worker_cores=2) as running:
        yield running


@pytest.fixture(scope="package")
def watching():
    """Playwright holds an event loop while it runs, which other folders' tests must not meet."""
    with sync_playwright() as playwright:
        chromium = launch(playwright)
        yield Watch(chromium)
        chromium.close()


@pytest.fixture(scope="package")
def tab(watching, server):
    """It is kept, since a new one would take longer to compile Dash's scripts than most tests."""
    return watching.open(server.url)


@pytest.fixture
def watch(watching):
    """Fails the test on a console error or a request to another host. See `Watch.allow`."""
    kept = watching.pages()
    watching.forget()
    yield watching
    faults = watching.faults()
    for page in watching.pages():
        if page in kept:
            page.unroute_all(behavior="ignoreErrors")
            page.goto("about:blank")
            page.set_viewport_size(WINDOW)
            page.emulate_media(reduced_motion="null")
        else:
            page.close()
    assert faults == []


@pytest.fixture
def page(tab, watch):
    """A blank 1366 × 768 tab. `page.goto("/")` is the server's home page."""
    return tab


@pytest.fixture
def accessible():
    """`accessible(page)` fails if axe-core finds something serious."""
    return check_accessibility
