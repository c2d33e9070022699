"""Chromium as a user has it, and the mouse on a canvas."""

import csv
import io
import random
import re
import shutil
from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe

from tests.support.processes import program

PATIENCE_MS = 60_000
WINDOW = {"width": 1366, "height": 768}


def launch(playwright):
    """The headless shell is the same engine, and spends no time on a window's own controls."""
    path = shutil.which("chromium-headless-shell") or program("chromium")
    return playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


class Watch:
    """Opens pages, each as its own user, and notes what goes wrong in them."""

    def __init__(self, browser):
        self._browser = browser
        self._faults = []
        self._allowed = []

    def open(self, url):
        context = self._browser.new_context(base_url=url, viewport=WINDOW)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._on_console)
        context.on("weberror", lambda error: self._faults.append(str(error.error.stack)))
        context.on("request", lambda request: self._on_request(request, url))
        return context.new_page()

    def allow(self, pattern):
        """Chromium logs each refused request, so a test of a refusal says "status of 422"."""
        self._allowed.append(pattern)

    def faults(self):
        return [
            fault
            for fault in self._faults
            if not any(re.search(pattern, fault) for pattern in self._allowed)
        ]

    def forget(self):
        self._faults, self._allowed = [], []

    def pages(self):
        return [page for context in self._browser.contexts for page in context.pages]

    def _on_console(self, message):
        if message.type == "error":
            self._faults.append(f"{message.text} ({message.location['url']})")

    def _on_request(self, request, own):
        address = urlsplit(request.url)
        if address.scheme not in ("data", "blob") and address.netloc != urlsplit(own).netloc:
            self._faults.append(f"request to an outside host: {request.url}")


def check_accessibility(page, part="html"):
    """`part` selects what is new, where the rest has been checked."""
    # Colours are judged as they are once a dialog has faded in.
    page.wait_for_function(
        "document.getAnimations().every(a => a.playState !== 'running'"
        " || a.effect.getTiming().iterations === Infinity)"
    )
    violations = Axe().run(page, part).response["violations"]
    serious = [
        f"{violation['id']}: {node['html'][:200]} {node['failureSummary']}"
        for violation in violations
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert serious == []


def new_project(server, content, name="table.csv", knowledge=None):
    """The id of a project that holds this table."""
    project = server.call("POST", "/projects", json={"name": name.rsplit(".", 1)[0]})["id"]
    server.upload(content, name, project_id=project)
    if knowledge:
        revision = server.call("GET", f"/projects/{project}")["revision"]
        body = {"revision": revision, "knowledge": knowledge}
        server.call("PUT", f"/projects/{project}/knowledge", json=body)
    return project


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue().encode()


def noise_table(names, rows=40):
    """A CSV of independent normal columns."""
    draw = random.Random(0)
    return as_csv([names, *([round(draw.gauss(), 3) for _ in names] for _ in range(rows))])


def open_knowledge(page, server, content, knowledge=None):
    page.goto(f"/projects/{new_project(server, content, knowledge=knowledge)}/knowledge")
    return KnowledgeCanvas(page)


def saved_project(page, server):
    """The open project as the server has it, once the page has saved."""
    page.evaluate("nedag.saved()")
    return server.call("GET", re.search(r"/projects/\w+", page.url)[0])


def saved_knowledge(page, server):
    return saved_project(page, server)["knowledge"]


def choose_file(page, button, name, content):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name=button).click()
    chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})


def drop_file(page, name, content):
    """Drop a file on the window, as from a file manager."""
    transfer = page.evaluate_handle(
        """([name, bytes]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(bytes)], name));
            return transfer;
        }""",
        [name, list(content)],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": transfer})


class Canvas:
    """Finds nodes and edges on the screen by name, and works them with the real mouse."""

    def __init__(self, page, canvas_id):
        self.page = page
        self._id = canvas_id

    def ask(self, expression, argument=None):
        """Evaluate JavaScript that may use `cy`, `arg`, `node(name)` and `onScreen(point)`.

        It waits for the next frame, because Cytoscape applies styles only when it draws.
        """
        return self.page.evaluate(
            f"""async (arg) => {{
                await new Promise(requestAnimationFrame);
                const element = document.getElementById("{self._id}");
                const cy = element._cyreg.cy;
                const box = element.getBoundingClientRect();
                const node = (name) => cy.nodes().filter((each) => each.data("name") === name);
                const onScreen = ({{x, y}}) => [box.left + x, box.top + y];
                return {expression};
            }}""",
            argument,
        )

    def node(self, name):
        return self.ask("onScreen(node(arg).renderedPosition())", name)

    def edge(self, source, target):
        between = "node(arg[0]).edgesTo(node(arg[1]))"
        return self.ask(f"onScreen({between}.renderedMidpoint())", [source, target])

    def click(self, point):
        self.page.mouse.move(*point, steps=2)
        self.page.mouse.click(*point)

    def drag(self, start, end, steps=4):
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=steps)
        self.page.mouse.up()


class KnowledgeCanvas(Canvas):
    """Waits until the Knowledge step is ready for the mouse."""

    def __init__(self, page):
        super().__init__(page, "knowledge-canvas")
        page.wait_for_selector(".knowledge[data-view]")

    def draw(self, source, target, kind=None):
        """`kind` is a button's label, such as "Initial guess"."""
        if kind:
            kinds = self.page.get_by_role("group", name="Kind of edge to draw")
            kinds.get_by_role("button", name=kind).click()
        self.drag(self.node(source), self.node(target))

    def add_tiers(self, count):
        for _ in range(count):
            self.page.get_by_role("button", name="Add tier").click()

    def put_in_tier(self, name, index):
        """Drag to a free spot of a lane, counted from 0. The last lane is "No tier"."""
        lane = self.page.locator(".lane").nth(index).bounding_box()
        y = lane["y"] + lane["height"] / 2
        xs = self.ask(
            "cy.nodes().map((each) => onScreen(each.renderedPosition()))"
            ".filter(([, y]) => Math.abs(y - arg) < 45).map(([x]) => x)",
            y,
        )
        spots = range(int(lane["x"]) + 290, int(lane["x"] + lane["width"]) - 70, 10)
        x = max(spots, key=lambda spot: min((abs(spot - taken) for taken in xs), default=0))
        self.drag(self.node(name), (x, y))

    def edges(self):
        """What is drawn, as sorted (source, target, kind)."""
        self.saved()
        drawn = self.ask("cy.edges().not('.suggested').map((edge) => edge.data('edge'))")
        return sorted((edge["source"], edge["target"], edge["kind"]) for edge in drawn)

    def suggested(self):
        """The preview's edges, once it has caught up."""
        self.page.wait_for_selector("[data-previewing=done]")
        drawn = self.ask("cy.edges('.suggested').map((edge) => edge.data('suggestion'))")
        return {(edge["source"], edge["target"]) for edge in drawn}

    def saved(self):
        self.page.evaluate("nedag.saved()")
