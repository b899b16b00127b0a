"""Fixtures and gestures for driving the page in Chromium as a person would. PYTEST_DONT_REWRITE"""

import base64
import json
import re
import shutil
import zlib

import pytest
from conftest import missing, need
from served import serving

playwright = need("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

DESK = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 720}, "has_touch": True, "is_mobile": True}
THREE_BY_TWO = ["0,0", "1,0", "2,0", "0,1", "1,1", "2,1"]
U_U_X = 'board = "5x3"\n[pieces]\nU = { shape = "#.#/###", amount = 2 }\nX = ".#./###/.#."\n'
MANY_DOMINOES = 'board = "6x4"\n[pieces]\nD = { shape = "##", amount = 12 }\n'  # 281 solutions


@pytest.fixture(scope="module")
def page_server():
    with serving() as running:
        yield running


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*quiet, offline])


@pytest.fixture
def visit(page_server, chromium):
    """Open the page in a fresh profile, or in a new tab `beside` another.

    No script may fail, and no request may go elsewhere. Each question takes the first of the `replies`.
    """
    contexts, faults = [], []

    def open_page(url=page_server.url, beside=None, script=None, replies=None, **options):
        home = url.partition("#")[0]

        def watch(request):
            if not request.url.startswith((home, "data:", "blob:")):
                faults.append(request.url)

        def answer(dialog):
            if dialog.type == "confirm" and replies:
                return dialog.accept() if replies.pop(0) else dialog.dismiss()
            if dialog.type != "beforeunload":
                faults.append(dialog.message)
            dialog.accept()

        if beside is None:
            contexts.append(chromium.new_context(**{**DESK, **options}))
            contexts[-1].set_default_timeout(60_000)
        page = (beside.context if beside else contexts[-1]).new_page()
        if script:
            page.add_init_script(script)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", answer)
        page.on("request", watch)
        page.goto(url)
        expect(page.locator("main")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults, faults


@pytest.fixture
def page(visit):
    return visit()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def press(page, *names):
    for name in names:
        button(page, name).click()


def keys(page, *names):
    for name in names:
        page.keyboard.press(name)


def cell(page, key):
    return page.locator(f'#canvas [data-cell="{key}"]')


def click(page, *cells):
    for key in cells:
        cell(page, key).click()


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def covered(page):
    return page.locator("#canvas .piece")


def field(page, label):
    return page.get_by_label(label, exact=True)


def enter(page, label, value):
    field(page, label).fill(str(value))
    field(page, label).blur()


def notice(page):
    return page.locator("#notice")


def area(page, text):
    expect(page.locator("#area")).to_contain_text(text)


def state(page, expression):
    """A part of the page's own state, such as "puzzle.name"."""
    return page.evaluate(f"import('./store/store.js').then(({{ state }}) => state.{expression})")


def pick(page, name):
    press(page, "Catalogue")
    page.locator("#entries").get_by_text(name, exact=True).click()
    expect(notice(page)).not_to_have_class("waiting")
    expect(field(page, "Puzzle name")).to_have_value(name)


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Open file")
    data = content if isinstance(content, bytes) else content.encode()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def open_file(page, name, content):
    with page.expect_request("**/api/open*"):
        upload(page, name, content)
    expect(notice(page)).not_to_have_class(re.compile("waiting|bad"))


def outcome(page, title):
    """The newest answer, once it has this title."""
    expect(page.locator("#outcome h2")).to_have_text(title)
    return page.locator("#outcome section").first


def total(page, number):
    press(page, "Count")
    return outcome(page, f"{number} solution{'s' * (number != 1)} in total")


def solve(page):
    press(page, "Solve")
    outcome(page, "Solved")


def begin_generating(page, kind, seed, **fields):
    press(page, "Random")
    page.get_by_label(kind).check()
    for label, value in {"Seed": seed, **fields}.items():
        page.locator("#random-form").get_by_label(label, exact=True).fill(str(value))
    with page.expect_request("**/api/*"):
        press(page, "Generate")


def generate(page, kind, seed, **fields):
    begin_generating(page, kind, seed, **fields)
    return outcome(page, "A new puzzle")


def choose_board(page, name):
    with page.expect_request("**/api/open*"):
        page.get_by_role("combobox", name="Board").select_option(name)
    expect(notice(page)).not_to_have_class("waiting")


def listed(page, names):
    press(page, "My puzzles")
    expect(page.locator("#kept strong")).to_have_text(names)
    keys(page, "Escape")


def draw_dominoes(page):
    click(page, *THREE_BY_TWO)
    press(page, "Add piece")
    click(page, "0,0", "1,0")
    enter(page, "Copies", 3)


def download(page, kind, folder):
    press(page, "Download")
    with page.expect_download() as started:
        press(page, kind)
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path


def share(page):
    press(page, "Share")
    expect(field(page, "Link")).to_be_visible()
    link = field(page, "Link").input_value()
    keys(page, "Escape")
    return link


def link_to(content, version=1):
    text = content if isinstance(content, str) else json.dumps(content)
    return f"#v{version}." + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def hold(page, task):
    """Keep a task's requests from the server. The list holds them, to be continued or failed."""
    held = []
    page.route(f"**/api/{task}?*", lambda route: held.append(route))
    return held


def release(page, held):
    """Let the first request that is held go on, once there is one."""
    for _ in range(6000):
        if held:
            return held.pop(0).continue_()
        page.wait_for_timeout(10)
    raise AssertionError("no request came")


def touch(page, *paths, rest=0):
    """Move a finger along each path of places, all at once."""
    session = page.context.new_cdp_session(page)
    for step, places in enumerate(zip(*paths)):
        points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        if rest and not step:
            rest()
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def line(start, dx, dy):
    return [(start[0] + dx * step / 3, start[1] + dy * step / 3) for step in range(4)]
