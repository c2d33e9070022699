"""The Results step, worked with the real mouse."""

from pathlib import Path

from tests.support.browser import Canvas


def finished_run(server, project, **settings):
    """The id of a run on the project's own table and knowledge, once it has its result."""
    dataset = server.call("GET", f"/projects/{project}")["dataset"]["id"]
    run = server.call("POST", "/runs", json={"dataset_id": dataset, "settings": settings})
    assert server.wait(run["id"])["status"] == "succeeded"
    return run["id"]


def pairs(result):
    return sorted((edge["source"], edge["target"]) for edge in result["edges"])


class ResultPage(Canvas):
    def __init__(self, page):
        super().__init__(page, "result-canvas")
        self.side = page.get_by_role("region", name="About this run")

    @classmethod
    def open(cls, page, project):
        page.goto(f"/projects/{project}/results")
        return cls(page).wait()

    def wait(self, number=None, phase="ready"):
        """Until a graph is drawn: that of the run with this number, if one is given."""
        if number:
            self.side.get_by_role("heading", name=f"Run {number}", exact=True).wait_for()
        self.page.wait_for_selector(f".results[data-phase={phase}]")
        return self

    def run_id(self):
        return self.page.url.split("?run=")[1]

    def edges(self, selector="edge:visible"):
        drawn = self.ask("cy.edges(arg).map((edge) => edge.data('pair'))", selector)
        return sorted(map(tuple, drawn))

    def edge_style(self, source, target, name):
        return self.ask("node(arg[0]).edgesTo(node(arg[1])).style(arg[2])", [source, target, name])

    def click_edge(self, source, target):
        self.click(self.edge(source, target))
        self.side.get_by_role("heading", name=f"{source} → {target}", exact=True).wait_for()

    def click_node(self, name):
        self.click(self.node(name))
        self.side.get_by_role("heading", name=name, exact=True).wait_for()

    def press(self, label, **options):
        self.page.get_by_role("button", name=label, **{"exact": True} | options).click()

    def tab(self, label):
        self.side.get_by_role("tab", name=label).click()
        return self.side.get_by_role("tabpanel", name=label)

    def topic(self, title):
        """Open a part of the Trust tab."""
        control = self.tab("Trust").locator(".result-topic > summary", has_text=title)
        if not control.evaluate("(summary) => summary.parentElement.open"):
            control.click()
        return self.side.get_by_role("region", name=title)

    def choose(self, label, option):
        self.side.get_by_role("textbox", name=label, exact=True).click()
        self.page.get_by_role("option", name=option, exact=True).click()

    def plot(self, expression):
        """Evaluate JavaScript on `plot`, the side panel's Plotly element."""
        self.side.locator(".js-plotly-plot .point").first.wait_for(state="attached")
        return self.side.locator(".js-plotly-plot").evaluate(f"(plot) => {expression}")

    def download(self, label):
        """The file's name and content."""
        menu = self.page.locator(".result-toolbar .menu")
        if menu.get_attribute("open") is None:
            menu.get_by_text("Download", exact=True).click()
        item = menu.locator("button", has_text=label).first
        if not item.is_visible():
            menu.get_by_text("Other formats").click()
        with self.page.expect_download() as saved:
            item.click()
        return saved.value.suggested_filename, Path(saved.value.path()).read_bytes()
