"""The main paths in Firefox and WebKit, which Selenium drives on a virtual screen."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import closing
from glob import glob

import pytest
from conftest import missing, need
from served import ENDLESS, built_site, eventually, hosting, serving

webdriver = need("selenium.webdriver")
errors = need("selenium.common.exceptions")
pytestmark = pytest.mark.slow

AREA_PAINTED = """
    const canvas = document.querySelector(".viewer canvas"), gl = canvas.getContext("webgl");
    const bytes = new Uint8Array(4 * canvas.width * canvas.height);
    gl.readPixels(0, 0, canvas.width, canvas.height, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    return new Uint32Array(bytes.buffer).filter(Boolean).length;
"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or missing(names[0])


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as screen:
        try:
            home = str(tmp_path_factory.mktemp("home"))
            yield {**os.environ, "DISPLAY": f":{screen.stdout.readline().strip()}", "HOME": home}
        finally:
            screen.terminate()


def firefox(environment, nowhere):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    # Whatever the browser would fetch for itself goes to a port that never answers.
    proxy = {"type": 1, "failover_direct": False, "allow_bypass": False}
    proxy |= {"http": "127.0.0.1", "http_port": nowhere, "ssl": "127.0.0.1", "ssl_port": nowhere}
    for name, value in proxy.items():
        options.set_preference(f"network.proxy.{name}", value)
    options.set_preference("network.dns.disabled", True)
    options.set_preference("webgl.force-enabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"), env=environment))


def webkit(environment, nowhere):
    options = webdriver.WebKitGTKOptions()
    options.binary_location = program("MiniBrowser", *glob("/usr/lib/*/webkit2gtk-*/MiniBrowser"))
    options.add_argument("--automation")
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=environment)
    return webdriver.WebKitGTK(options, service)


class Person:
    def __init__(self, driver):
        self.driver = driver

    def find(self, how, what):
        def found():
            try:
                return next(
                    (each for each in self.driver.find_elements(how, what) if each.is_displayed()), None
                )
            except errors.StaleElementReferenceException:
                return None
            except errors.WebDriverException as error:
                if error.msg != "Could not parse script result":  # WebKit's driver says so now and then
                    raise
                return None

        return eventually(found)

    def press(self, *names):
        for name in names:
            self.find("xpath", f"//button[.='{name}' or @aria-label='{name}' or strong='{name}']").click()

    def click(self, *cells):
        script = """
            const box = document.querySelector(`[data-cell="${arguments[0]}"]`).getBoundingClientRect();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        """
        for cell in cells:
            actions = webdriver.ActionChains(self.driver, duration=0)
            actions.w3c_actions.pointer_action.move_to_location(
                *self.driver.execute_script(script, cell)
            ).click()
            actions.perform()

    def reads(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        eventually(lambda: text in self.driver.execute_script(script, selector))


@pytest.fixture(params=[firefox, webkit])
def person(request, environment, monkeypatch):
    monkeypatch.setenv("SE_OFFLINE", "true")
    with closing(socket.socket()) as nowhere:
        nowhere.bind(("127.0.0.1", 0))
        with request.param(environment, nowhere.getsockname()[1]) as driver:
            driver.set_window_size(1300, 950)
            yield Person(driver)


def cancel_a_count(person, folder):
    """In the site, the worker that is cancelled must stop by itself, and so not be ended."""
    person.driver.execute_script("window.ended = 0; Worker.prototype.terminate = () => ended++")
    (folder / "endless.toml").write_text(ENDLESS)
    person.driver.execute_script("document.getElementById('file').hidden = false")
    person.find("id", "file").send_keys(str(folder / "endless.toml"))
    person.reads("#area", "300 cells")
    person.press("Count")
    time.sleep(1)
    person.press("Cancel")
    person.reads("#outcome", "Cancelled")
    time.sleep(2.5)
    assert person.driver.execute_script("return ended") == 0


@pytest.mark.parametrize("form", ["serve", "site"])
def test_the_main_paths(person, form, cli, tmp_path):
    driver = person.driver
    with serving() if form == "serve" else hosting(built_site()) as server:
        driver.get(server.url)
        person.reads("#guide", "draw the board")
        person.click("0,0", "1,0", "2,0", "0,1", "1,1", "2,1")
        person.press("Add piece")
        person.click("0,0", "1,0")
        person.find("id", "piece-high").send_keys(webdriver.Keys.BACKSPACE, "3")
        driver.refresh()
        person.press("Count")
        person.reads("#outcome", "3 solutions in total")
        person.press("Solve")
        person.reads("#outcome h2", "Solved")
        person.press("Next")
        person.reads("#position", "Solution 2 of 3")
        person.press("Share")
        link = person.find("id", "link").get_property("value")
        person.press("Close", "Catalogue", "soma")
        person.reads("#area", "27 cells")
        person.press("Solve")
        person.reads(".chips", "V")
        eventually(lambda: driver.execute_script(AREA_PAINTED) > 10_000)
        person.press("Take apart", "Next move")
        person.reads(".move", "Move 1 of")
        person.press("My puzzles")
        person.reads("#kept", "6 cells, 1 piece")
        driver.get(link)
        person.reads("#area", "Pieces: 6 cells. Board: 6 cells")
        if form == "site":
            return cancel_a_count(person, tmp_path)
    assert cli("apart", "soma", "--limit", 1, "-o", tmp_path / "plan.html").exit_code == 0
    driver.get((tmp_path / "plan.html").as_uri())
    person.press("Next move")
    person.reads(".move", "Move 1 of")
    eventually(lambda: driver.execute_script(AREA_PAINTED) > 10_000)
