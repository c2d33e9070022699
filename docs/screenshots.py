"""Retakes the pictures in docs/images by doing the analysis of docs/guide.md in Chromium.

Run `python -m docs.screenshots` in the repository's root, once scripts/test has set it up.
"""

import io
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from nedag.examples import load_example
from tests.support.ask_page import AskPage
from tests.support.browser import KnowledgeCanvas, Watch, launch
from tests.support.result_page import ResultPage
from tests.support.server import Server

IMAGES = Path(__file__).parent / "images"
SETTLING_MS = 700
EXPECTED = b"""source,target
Age,Exercise
Age,BMI
Age,Blood pressure
Age,eGFR
BMI,Exercise
BMI,CRP
BMI,HDL
BMI,Glucose
BMI,Blood pressure
Smoker,CRP
Smoker,HDL
Glucose,eGFR
Blood pressure,eGFR
"""


def save(page, name, parts=()):
    """Save the window, or the given pictures side by side."""
    pictures = parts or [picture(page)]
    sheet = Image.new("RGB", (sum(p.width for p in pictures), pictures[0].height), "white")
    for index, each in enumerate(pictures):
        sheet.paste(each, (index * each.width, 0))
    sheet.save(IMAGES / f"{name}.png", optimize=True)


def picture(page, part=None):
    page.mouse.move(440, 28)
    page.evaluate("document.querySelector('.toasts')?.replaceChildren()")
    page.wait_for_timeout(SETTLING_MS)
    return Image.open(io.BytesIO((part or page).screenshot()))


def prepare(page, server, folder):
    name, content, knowledge = load_example("simulated", folder)
    (folder / name).write_bytes(content)
    page.goto("/")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Choose a file").click()
    chooser.value.set_files(folder / name)
    page.get_by_role("gridcell", name="Blood pressure").first.wait_for()
    page.wait_for_load_state("networkidle")
    save(page, "data")

    project = server.call("GET", "/projects/" + page.url.split("/")[-2])
    stated = {"revision": project["revision"], "knowledge": knowledge.model_dump()}
    server.call("PUT", f"/projects/{project['id']}/knowledge", json=stated)
    page.get_by_role("navigation", name="Steps").get_by_role("link", name="Knowledge").click()
    KnowledgeCanvas(page).draw("Sleep", "HDL", "Initial guess")
    save(page, "knowledge")


def look(page, results):
    results.press("Run")
    results.wait(1)
    save(page, "summary")
    results.click_edge("Age", "BMI")
    results.plot("null")
    save(page, "results")
    results.press("Back to the summary")


def doubt(page, results):
    def side():
        return picture(page, results.side)

    results.topic("What to settle next")
    settle = side()
    results.topic("Stability")
    results.press("Check stability")
    results.side.get_by_text("Least stable first").wait_for(timeout=900_000)
    stability = side()
    results.topic("Where the data disagree with you")
    save(page, "trust", [settle, stability, side()])

    absent = results.topic("Why is there no edge?")
    results.choose("From", "Exercise")
    results.choose("To", "Glucose")
    absent.locator(".notice").wait_for()
    absence = side()
    checks = results.topic("Model checks")
    listing = side()
    checks.get_by_role("button", name="CRP").click()
    results.plot("null")
    save(page, "checks", [absence, listing, side()])
    results.press("Back to the summary")


def conclude(page, results):
    results.topic("What to settle next").locator(".result-answers").get_by_role(
        "button", name="BMI → Blood pressure"
    ).click()
    results.wait(2).tab("History")
    with page.expect_file_chooser() as chooser:
        results.press("Compare with a graph file")
    chooser.value.set_files({"name": "expected.csv", "mimeType": "text/csv", "buffer": EXPECTED})
    results.wait(phase="comparing")
    save(page, "compare")
    results.press("Stop comparing")


def ask(page, results):
    step = AskPage.visit(page)
    step.ask("HDL", "Glucose")
    save(page, "checklist")
    step.press("Confirm")
    save(page, "question")

    page.get_by_role("navigation", name="Steps").get_by_role("link", name="Results").click()
    page.set_content(results.wait().download("Report")[1].decode())
    save(page, "report")


def main():
    with tempfile.TemporaryDirectory() as name, Server(name) as server, sync_playwright() as tools:
        retake(launch(tools), server, Path(name))


def retake(browser, server, folder):
    page = Watch(browser).open(server.url)
    prepare(page, server, folder)
    for step in (look, doubt, conclude, ask):
        step(page, ResultPage(page))


if __name__ == "__main__":
    main()
