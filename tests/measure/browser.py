"""Times the page in Chromium against a real server: a run, edits, the preview and an import.

python -m tests.measure.browser
"""

import argparse
import random
import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.figures import Figure, figure, save
from benchmarks.simulate import simulate
from tests.support.browser import (
    Watch,
    as_csv,
    launch,
    noise_table,
    open_knowledge,
    saved_knowledge,
)
from tests.support.server import Server

ROOT = Path(__file__).resolve().parents[2]
SACHS = ROOT.parent / "shared" / "data" / "sachs" / "observational.csv"
NAMES = [f"gene {number}" for number in range(100)]

METHOD = (
    "Headless Chromium at 1366 × 768 with real mouse events, against `nedag serve` and its worker "
    "on the same machine, timed by the page's clock. A run is timed from the click on Run to the "
    "first frame that holds the final graph, less the `seconds` that the result records; an "
    "edit from the release of the mouse to the frame after the canvas has drawn it; a "
    "preview from there to the frame after its new edges, on additive GP data with 1,000 rows. The "
    "database is made up, in OmniPath's columns."
)

# Each resolves window.elapsed with the milliseconds from the next mouse release to the event.
TIME_EDIT = """() => {
    const cy = document.getElementById("knowledge-canvas")._cyreg.cy;
    window.elapsed = new Promise((done) => addEventListener("mouseup", ({timeStamp}) => {
        cy.one("add", () => cy.one("render", () =>
            requestAnimationFrame(() => done(performance.now() - timeStamp))));
    }, {once: true, capture: true}));
}"""
TIME_PREVIEW = """() => {
    const root = document.querySelector("[data-previewing]");
    window.elapsed = new Promise((done) => addEventListener("mouseup", ({timeStamp}) => {
        new MutationObserver(() => root.dataset.previewing === "done" &&
            requestAnimationFrame(() => done(performance.now() - timeStamp))
        ).observe(root, {attributeFilter: ["data-previewing"]});
    }, {once: true, capture: true}));
}"""
TIME_RUN = """() => {
    const ended = () => document.querySelector("[data-phase=ready], [data-phase=failed]");
    window.elapsed = new Promise((done) => addEventListener("mouseup", ({timeStamp}) => {
        const look = () => requestAnimationFrame(
            ended() ? () => done(performance.now() - timeStamp) : look);
        look();
    }, {once: true, capture: true}));
}"""


def run_overheads(page: Page, server: Server, table: bytes, repeats: int) -> list[float]:
    """Seconds from Run to the graph, beyond the learner's own."""
    overheads = []
    for _ in range(repeats):
        open_knowledge(page, server, table)
        project = page.url.split("/")[-2]
        page.evaluate(TIME_RUN)
        page.get_by_role("button", name="Run", exact=True).click()
        seconds = page.evaluate("window.elapsed") / 1000
        [run] = server.call("GET", "/runs", params={"project_id": project})
        if run["status"] != "succeeded":
            raise RuntimeError(f"The run is {run['status']}: {run['error']}")
        result = server.call("GET", f"/runs/{run['id']}/result")
        overheads.append(seconds - result["graph"]["seconds"])
    return overheads


def large_canvas_figures(page: Page, server: Server) -> list[Figure]:
    """100 nodes and 200 edges; then 20 timed edits, 20 rapid ones, and a zoom."""
    every_pair = [[a, b] for index, a in enumerate(NAMES) for b in NAMES[index + 1 :]]
    pairs = random.Random(0).sample(every_pair, 240)
    knowledge = {"required": pairs[:70], "initial": pairs[70:140], "forbidden": pairs[140:200]}
    canvas = open_knowledge(page, server, noise_table(NAMES, rows=500), knowledge)
    at = {name: canvas.node(name) for name in NAMES}

    delays = []
    for source, target in pairs[200:220]:
        page.evaluate(TIME_EDIT)
        canvas.drag(at[source], at[target])
        delays.append(page.evaluate("window.elapsed"))
        canvas.saved()

    for source, target in pairs[220:]:
        canvas.drag(at[source], at[target], steps=2)
    saved = saved_knowledge(page, server)["required"]
    lost = sum(pair not in saved for pair in pairs[220:])

    label = "Math.min(...cy.nodes().map((each) => each.numericStyle('font-size'))) * cy.zoom()"
    fitted = canvas.ask(label)
    page.get_by_role("button", name="Zoom in").click()
    return [
        figure(
            "An edit shown at 100 nodes: median of 20",
            statistics.median(delays),
            "ms",
            at_most=200,
        ),
        figure("An edit shown at 100 nodes: slowest", max(delays), "ms", at_most=200),
        figure("An edit shown at 100 nodes: lost", lost, "", at_most=0),
        figure("Label size at 100 nodes: all in view", fitted, "px"),
        figure("Label size at 100 nodes: after one zoom", canvas.ask(label), "px", at_least=11),
    ]


def preview_figure(page: Page, server: Server, variables: int, target: float) -> Figure:
    """Each edit requires the reverse of a previewed edge."""
    table = simulate("gp", variables, 2 * variables, 1000, 0).frame.to_csv(index=False).encode()
    canvas, delays = open_knowledge(page, server, table), []
    for source, effect in random.Random(0).sample(sorted(canvas.suggested()), 9):
        start, end = canvas.node(effect), canvas.node(source)
        page.evaluate(TIME_PREVIEW)
        canvas.drag(start, end)
        delays.append(page.evaluate("window.elapsed") / 1000)
    name = f"Edit to redrawn preview, median of 9: {variables} variables"
    return figure(name, statistics.median(delays), "s", at_most=target)


def database_figures(page: Page, server: Server) -> list[Figure]:
    """19,807 signed interactions among 6,124 genes, against a table of 100 of them."""
    draw, genes = random.Random(0), [f"GENE{number}" for number in range(6124)]
    ends = ["source", "target"]
    rows = [[*ends, *(f"{end}_genesymbol" for end in ends), "is_directed", "is_stimulation"]]
    for _ in range(19_807):
        a, b = (genes[int(len(genes) * draw.random() ** 3)] for _ in "ab")
        rows.append([f"P{a[4:]:0>5}", f"P{b[4:]:0>5}", a, b, 1, draw.randrange(2)])
    open_knowledge(page, server, noise_table([*genes[:97], "pAKT", "pERK", "IL-6"])).suggested()
    page.get_by_role("button", name="Import").click()
    file = {"name": "omnipath.tsv", "mimeType": "", "buffer": as_csv(rows, "\t")}
    page.get_by_label("From a file").set_input_files(file)
    started = time.perf_counter()
    page.get_by_role("dialog").get_by_role("button", name="Import").click()
    page.get_by_text("join two of the table's variables").wait_for()
    page.locator(".change-lists").wait_for()
    seconds, dialog = time.perf_counter() - started, page.get_by_role("dialog")
    return [
        figure(
            "Review of 19,807 interactions: time",
            seconds,
            "s",
            at_most=2,
        ),
        figure(
            "Review of 19,807 interactions: height",
            dialog.evaluate("(d) => d.scrollHeight"),
            "px",
            at_most=768,
        ),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sachs", type=Path, default=SACHS, help="the 853 observational rows")
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--out", type=Path, default=ROOT / "benchmarks/results/browser.json")
    options = parser.parse_args()
    if not options.sachs.is_file():
        parser.error(f"{options.sachs} is missing. Give the Sachs table with --sachs.")

    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder) as server,
        sync_playwright() as playwright,
    ):
        watch = Watch(launch(playwright))
        page = watch.open(server.url)
        server.wait(server.submit(server.upload(noise_table(["a", "b"]))))  # all is compiled
        figures = large_canvas_figures(page, server)
        figures += [preview_figure(page, server, *own) for own in ((20, 0.3), (100, 1.5))]
        figures += database_figures(page, server)
        overheads = run_overheads(page, server, options.sachs.read_bytes(), options.runs)
        if watch.faults():
            raise RuntimeError(f"The page reported errors: {watch.faults()}")

    name = f"Run to graph on Sachs, beyond the learner: median of {options.runs}"
    figures[:0] = [
        figure(name, statistics.median(overheads), "s", at_most=2),
        figure(
            "Run to graph on Sachs, beyond the learner: slowest", max(overheads), "s", at_most=2
        ),
    ]
    save(options.out, "The page in a browser", "python -m tests.measure.browser", METHOD, figures)


if __name__ == "__main__":
    main()
