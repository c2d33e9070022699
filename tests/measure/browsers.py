"""The main journey in Firefox and WebKit: upload, draw, tiers, run, download.

    xvfb-run python -m tests.measure.browsers [firefox] [webkit]

It needs Debian's firefox-esr, webkit2gtk-driver and xvfb, and conda-forge's geckodriver.
"""

import json
import shutil
import sys
import tempfile
from importlib.resources import files
from pathlib import Path

from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.by import By

from tests.support.processes import wait_for
from tests.support.server import Server

# WebDriver cannot answer a file dialog, nor see a download, so the page's own calls are watched.
WATCH = """
    window.faults = [];
    addEventListener("error", (event) => faults.push(event.message));
    addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
    HTMLInputElement.prototype.click = function () { window.chooser = this; };
    const make = URL.createObjectURL;
    URL.createObjectURL = (blob) => (blob.text().then((text) => (window.saved = text)), make(blob));
    HTMLAnchorElement.prototype.click = function () { window.savedAs = this.download; };
"""
NODE = """
    const element = document.getElementById("knowledge-canvas");
    const box = element.getBoundingClientRect();
    const node = element._cyreg.cy.nodes().filter((each) => each.data("name") === arguments[0]);
    return [box.left + node.renderedPosition().x, box.top + node.renderedPosition().y];
"""


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit():
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
    options.add_argument("--automation")
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


def journey(driver, server):
    script = driver.execute_script

    def find(selector, how=By.CSS_SELECTOR):
        return wait_for(lambda: driver.find_elements(how, selector), selector, 120)[0]

    def press(text):
        element = find(
            f"//*[self::button or self::a or self::summary][contains(., '{text}')]", By.XPATH
        )
        ActionChains(driver).click(element).perform()

    def drag(start, end):
        actions = ActionBuilder(driver)
        mouse = actions.pointer_action.move_to_location(*map(round, start)).pointer_down()
        for share in (0.3, 0.7, 1):
            mouse.move_to_location(
                *(round(a + share * (b - a)) for a, b in zip(start, end, strict=True))
            )
        mouse.pointer_up()
        actions.perform()

    driver.set_window_size(1366, 900)
    driver.get(server.url)
    find("//button[contains(., 'Choose a file')]", By.XPATH)
    script(WATCH)
    press("Choose a file")
    assert script("return chooser.isConnected")
    script("return chooser").send_keys(str(files("nedag.examples") / "simulated.csv"))
    find(".ag-row")
    press("Next: Knowledge")
    find("[data-previewing=done]")

    drag(script(NODE, "BMI"), script(NODE, "Glucose"))
    for _ in range(2):
        press("Add tier")
    for place, name in enumerate(("Age", "BMI")):
        lane = script(
            "return document.querySelectorAll('.lane')[arguments[0]].getBoundingClientRect()", place
        )
        drag(script(NODE, name), (lane["x"] + 400, lane["y"] + lane["height"] / 2))

    press("Run")
    find(".results[data-phase=ready]")
    assert script("return document.getElementById('result-canvas')._cyreg.cy.edges().length") > 8
    press("Download")
    press("Other formats")
    press("Full result")
    result = json.loads(wait_for(lambda: script("return window.saved"), "the download", 60))
    knowledge = result["graph"]["knowledge"]
    assert (knowledge["required"], knowledge["tiers"]) == ([["BMI", "Glucose"]], [["Age"], ["BMI"]])
    assert script("return savedAs").endswith(".json")
    assert script("return faults") == []


def main(names):
    with tempfile.TemporaryDirectory() as folder, Server(folder) as server:
        for name in names:
            with {"firefox": firefox, "webkit": webkit}[name]() as driver:
                try:
                    journey(driver, server)
                finally:
                    driver.save_screenshot(picture := f"{tempfile.gettempdir()}/nedag-{name}.png")
                print(f"{name} {driver.capabilities['browserVersion']} passed; see {picture}")


if __name__ == "__main__":
    main(sys.argv[1:] or ["firefox", "webkit"])
