"""The page, driven in Chromium as a person would drive it."""

import base64
import json
import re
import shutil
import zlib

import pytest
from conftest import missing, need
from served import ENDLESS, eventually, serving

from gpusolve import count, load

playwright = need("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
THREE_BY_TWO = ["0,0", "1,0", "2,0", "0,1", "1,1", "2,1"]
U_U_X = 'board = "5x3"\n[pieces]\nU = { shape = "#.#/###", amount = 2 }\nX = ".#./###/.#."\n'
# A link of version 1, which must open for good.
OLD_LINK = (
    "#v1.eJxdjTEOwjAQBP-y9RU2dK75BUphwglbcnxRLEFh3d-5RJgi3Whntdvx5q1lqQieUOPCCLjJkqtwA-EhcXsidM"
    "xcStvBkbOKKT_gMsCRH8oPdYAqYc0822S49_-NFVqK6y89D-tEKPJBuBJSfiUDnfQLcQIuNA"
)


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or missing("chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--no-proxy-server"]
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=[*quiet, offline])


@pytest.fixture
def visit(server, browser):
    """Open the page in a fresh profile. No script may fail, and no request may go elsewhere."""
    contexts, faults = [], []

    def watch(request):
        if not request.url.startswith((server.url, "data:", "blob:")):
            faults.append(request.url)

    def open_page(url=server.url, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", faults.append)
        page.on("dialog", faults.append)
        page.on("request", watch)
        page.goto(url)
        expect(page.locator("main")).to_be_visible()
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def page(visit):
    return visit()


def press(page, *names):
    for name in names:
        page.get_by_role("button", name=name, exact=True).click()


def cell(page, key):
    return page.locator(f'#canvas [data-cell="{key}"]')


def click(page, *keys):
    for key in keys:
        cell(page, key).click()


def covered(page):
    return page.locator("#canvas .piece")


def enter(page, label, value):
    field = page.get_by_label(label, exact=True)
    field.fill(str(value))
    field.blur()


def pick(page, name):
    press(page, "Catalogue")
    page.locator("#entries").get_by_text(name, exact=True).click()
    expect(page.get_by_label("Puzzle name")).to_have_value(name)


def upload(page, name, content):
    with page.expect_file_chooser() as chooser:
        press(page, "Open file")
    data = content if isinstance(content, bytes) else content.encode()
    chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def open_file(page, name, content):
    upload(page, name, content)
    expect(page.get_by_role("button", name="Undo")).to_be_enabled()


def outcome(page, title):
    expect(page.locator("#outcome h2")).to_have_text(title)
    return page.locator("#outcome")


def total(page, number):
    press(page, "Count")
    outcome(page, f"{number} solution{'s' * (number != 1)} in total")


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


def link_to(text, version=1):
    return f"#v{version}." + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def test_draw_count_reload_and_share(page, visit):
    draw_dominoes(page)
    expect(page.locator("#area")).to_have_text("Pieces: 6 cells. Board: 6 cells. They match.")
    total(page, 3)
    page.reload()
    total(page, 3)
    press(page, "Share")
    expect(page.get_by_label("Link")).to_be_visible()
    elsewhere = visit(page.get_by_label("Link").input_value())
    expect(elsewhere.locator("#area")).to_contain_text("They match")
    total(elsewhere, 3)
    press(elsewhere, "Draw")
    click(elsewhere, "3,0")
    elsewhere.reload()  # the link must not come back over the change
    expect(elsewhere.locator("#area")).to_contain_text("Board: 7 cells. 1 too few.")


def test_old_links_open_and_bad_ones_lose_nothing(page, server):
    page.goto(server.url + OLD_LINK)
    expect(page.locator("#area")).to_contain_text("They match")
    for link, message in (
        (OLD_LINK[:-9], "damaged"),
        (link_to("{}", version=2), "newer gpusolve"),
        (link_to(json.dumps({"version": 1, "name": "x", "pieces": 7})), "pieces"),
        (link_to(" " * 2**25), "too large"),
    ):
        page.goto(server.url + link)
        expect(page.get_by_role("alert")).to_contain_text(message)
    total(page, 3)


def test_a_click_straight_after_typing_loses_neither(page):
    press(page, "Add piece")
    page.get_by_label("Copies").fill("3")
    click(page, "0,0")
    page.get_by_label("Name", exact=True).fill("dot")
    press(page, "Add piece")
    expect(page.locator("#tray button")).to_have_text(["Board", "dot ×3", "A", "Add piece"])


def test_a_drag_is_one_stroke_to_undo(page):
    cell(page, "0,1").drag_to(cell(page, "5,1"))
    expect(page.locator("#area")).to_contain_text("Board: 6 cells")
    cell(page, "5,1").drag_to(cell(page, "4,1"))
    expect(page.locator("#area")).to_contain_text("Board: 4 cells")
    for action, cells in (("Undo", 6), ("Undo", 0), ("Redo", 6)):
        press(page, action)
        expect(page.locator("#area")).to_contain_text(f"Board: {cells} cells")


@pytest.mark.parametrize(
    ("grid", "board", "piece"),
    [
        ("Hexagons", ["1,1", "2,1", "2,2", "3,2"], ["1,1", "2,2"]),
        ("Triangles", ["0,1,1", "1,1,1", "0,2,1", "1,2,1"], ["0,1,1", "1,1,1"]),
        ("Tans (tangram)", ["0,1,1", "1,1,1", "2,1,1", "3,1,1"], ["0,0,0", "1,0,0"]),
        ("Octagons", ["0,0,0", "1,0,0", "0,1,0", "1,1,0"], ["0,1,1", "1,0,0"]),
    ],
)
def test_drawing_on_the_other_flat_grids(page, grid, board, piece):
    press(page, "New", grid)
    click(page, *board)
    press(page, "Add piece")
    click(page, *piece)
    enter(page, "Copies", 2)
    press(page, "Solve")
    outcome(page, "Solved")
    expect(covered(page)).to_have_count(4)


def test_drawing_a_box_layer_by_layer(page):
    press(page, "New", "Cubes (a box)")
    click(page, "0,0,0", "1,0,0", "0,1,0", "1,1,0")
    press(page, "Layer above")
    click(page, "0,0,1", "1,0,1", "0,1,1", "1,1,1")
    press(page, "Add piece")
    click(page, "0,0,0", "1,0,0")
    enter(page, "Copies", 4)
    total(page, 9)
    press(page, "Step through them")
    expect(page.locator("#canvas figcaption")).to_have_text(["Layer 0", "Layer 1"])
    expect(page.get_by_alt_text("The solution as a whole")).not_to_have_js_property("naturalWidth", 0)


def test_marks_optional_cells_and_amounts(page):
    draw_dominoes(page)
    press(page, "Board", "Optional")
    click(page, "3,0", "3,1")
    press(page, "Piece A ×3")
    enter(page, "Copies", 4)
    enter(page, "At least", 3)
    total(page, 3 + 5)
    press(page, "Board", "Mark")
    click(page, "0,0")
    total(page, 0)
    press(page, "Add piece")
    click(page, "0,0")
    press(page, "Cell")
    click(page, "1,0")
    total(page, 5)


def test_the_flip_switch_and_its_repair(page):
    open_file(page, "s.toml", 'mobility = "rotate"\nboard = "##./.##"\n[pieces]\nS = ".##/##."\n')
    switch = page.get_by_role("switch", name="Pieces may flip")
    expect(switch).not_to_be_checked()
    press(page, "Solve")
    expect(outcome(page, "Impossible")).to_contain_text("Flipping would solve it")
    page.get_by_role("button", name="Apply").first.click()
    expect(switch).to_be_checked()
    total(page, 1)
    switch.click()
    total(page, 0)


def test_catalogue_boards_and_stepping(page):
    pick(page, "coincidix")
    page.get_by_role("combobox", name="Board").select_option("17")
    expect(cell(page, "0,0").locator("xpath=../*[@class='mark'][@cx='0.5'][@cy='0.5']")).to_have_count(1)
    press(page, "Solve")
    expect(outcome(page, "Solved")).to_contain_text(re.compile(r"\d m?s on the (cpu|numpy|cuda) backend"))
    expect(page.locator("#canvas .mark")).to_have_count(10)
    seen = set()
    for number in range(1, 6):
        expect(page.locator("#position")).to_contain_text(f"Solution {number}")
        seen.add(page.locator("#canvas").inner_html())
        if number < 5:
            press(page, "Next")
    assert len(seen) == 5
    expect(page.locator("#position")).to_have_text("Solution 5 of 5")
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    press(page, "Previous")
    expect(page.locator("#position")).to_have_text("Solution 4 of 5")


def test_stepping_past_the_first_batch(page):
    open_file(page, "d.toml", 'board = "4x4"\n[pieces]\nD = { shape = "##", amount = 8 }\n')
    press(page, "Solve")
    outcome(page, "Solved")
    seen = set()
    for number in range(1, 37):
        expect(page.locator("#position")).to_have_text(re.compile(rf"Solution {number}\b"))
        seen.add(page.locator("#canvas .wall").get_attribute("d"))
        page.locator("#canvas").press("n")
    assert len(seen) == 36
    expect(page.locator("#position")).to_have_text("Solution 36 of 36")


def test_impossible_with_its_reason_and_repairs(page):
    open_file(page, "m.toml", 'board = ".###/####/####/###."\n[pieces]\nD = { shape = "##", amount = 7 }\n')
    press(page, "Solve")
    expect(outcome(page, "Impossible")).to_contain_text("chessboard")
    pick(page, "coincidix-faulty")
    press(page, "Solve")
    repairs = outcome(page, "Impossible").get_by_role("listitem").filter(has_text="Replace")
    expect(repairs).to_have_count(3)
    repairs.first.get_by_role("button", name="Apply").click()
    press(page, "Solve")
    outcome(page, "Solved")


def test_a_slip_is_not_called_impossible(page):
    press(page, "Solve")
    expect(outcome(page, "Not searched")).to_contain_text("no board")


def test_out_of_time(page):
    expect(page.get_by_label("Time limit")).to_have_value("120")
    page.get_by_label("Time limit").fill("0.1")
    open_file(page, "endless.toml", ENDLESS)
    press(page, "Count")
    expect(outcome(page, "Out of time")).to_contain_text("backend")


def test_the_chart_grows_and_cancel_ends_the_search(page, server):
    open_file(page, "endless.toml", ENDLESS)
    press(page, "Count")
    expect(page.locator("#chart rect").nth(2)).to_be_attached()
    outcome(page, "Counting…")
    [search] = server.searches()
    press(page, "Cancel")
    outcome(page, "Cancelled")
    eventually(lambda: not search.is_running())


@pytest.mark.parametrize("leave", ["close", "edit"])
def test_leaving_ends_the_search(page, server, leave):
    open_file(page, "endless.toml", ENDLESS)
    press(page, "Count")
    expect(page.locator("#chart")).to_be_visible()
    [search] = server.searches()
    page.close() if leave == "close" else page.get_by_role("switch", name="Cells may stay empty").click()
    eventually(lambda: not search.is_running())


def test_a_huge_count_is_exact(page):
    pick(page, "dominoes-14x14")
    total(page, "112,202,208,776,036,178,000,000")


def test_placing_by_hand_with_turns_and_flips(page):
    open_file(page, "l.toml", 'board = "###/#.."\n[pieces]\nL = "#./#./##"\n')
    press(page, "Piece L")
    click(page, "1,0")
    expect(page.get_by_role("alert")).to_contain_text("does not fit")
    press(page, "Turn", "Turn", "Turn")
    click(page, "1,0")
    expect(page.locator("#guide")).to_contain_text("solved")
    click(page, "1,0")
    press(page, "Flip")
    click(page, "1,0")
    expect(covered(page)).to_have_count(0)
    press(page, "Flip")
    click(page, "0,1")
    expect(covered(page)).to_have_count(4)


def test_a_solid_piece_can_be_tipped_over(page):
    open_file(page, "i.toml", 'grid = "cube"\nboard = "1x1x2"\n[pieces]\nI = "##"\n')
    press(page, "Piece I", "Tip over")
    click(page, "0,0,0")
    expect(page.locator("#guide")).to_contain_text("solved")


def test_hints_come_one_at_a_time_and_name_the_piece_to_lift(page):
    open_file(page, "uux.toml", U_U_X)
    press(page, "Piece X")
    click(page, "1,1")
    press(page, "Hint")
    outcome(page, "Cannot be finished")
    press(page, "Lift X")
    for cells in (5, 10, 15):
        press(page, "Hint")
        expect(covered(page)).to_have_count(cells)
    expect(page.locator("#guide")).to_contain_text("solved")


def test_labels_are_opened_by_a_click(page):
    pick(page, "calendar")
    press(page, "Count")
    expect(outcome(page, "Not searched")).to_contain_text("Jan to Dec")
    click(page, "1,0", "0,0", "3,5")
    total(page, 216)


def test_a_random_set(page):
    press(page, "Fill the board", "Random")
    page.get_by_label("Seed").fill("1")
    press(page, "Generate")
    expect(outcome(page, "A new puzzle")).to_contain_text("Difficulty")
    expect(page.locator("#area")).to_have_text("Pieces: 30 cells. Board: 30 cells. They match.")
    press(page, "Solve")
    outcome(page, "Solved")


@pytest.mark.parametrize(
    ("name", "number"),
    [
        ("polysolve/tangram.json", 8),
        ("polysolve/hex.psv", 1),
        ("burrtools/Prisgon.xmpuzzle", 6),
        ("burrtools/BallRoom.xmpuzzle", 8),
        ("dlx/xcover_langford8.txt", 150),
        ("polycube/pentomino_N_stationary.txt", 159),
    ],
)
def test_other_programs_files(page, samples, name, number):
    open_file(page, (samples / name).name, (samples / name).read_bytes())
    total(page, number)
    press(page, "Solve")
    outcome(page, "Solved")
    expect(page.locator("#canvas :is(.piece, pre)").first).to_be_visible()


def test_a_bad_file_loses_nothing(page):
    open_file(page, "good.txt", "3x2\n\n**\n\n**\n\n**\n")
    upload(page, "bad.toml", 'bord = "3x2"')
    expect(page.get_by_role("alert")).to_contain_text("bad.toml")
    total(page, 3)


def test_far_apart_cells(page):
    board = {"coords": [[0, 0], [10**15, -(10**15)]]}
    piece = {"morphs": [{"coords": [[0, 0]]}], "amount": 2}
    open_file(page, "far.json", json.dumps({"grid": "square", "board": board, "shapes": [piece]}))
    press(page, "Draw", "Solve")
    expect(page.get_by_alt_text("The solution as a whole")).to_be_visible()


def test_downloads(page, tmp_path):
    draw_dominoes(page)
    for kind in ("TOML", "polysolve JSON", "DLX"):
        assert count(load(download(page, kind, tmp_path))) == 3
    press(page, "Solve")
    outcome(page, "Solved")
    assert download(page, "SVG", tmp_path).read_text().count(">A</text>") == 3
    assert download(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")


def test_a_piece_named_script_stays_text(page):
    name = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    draw_dominoes(page)
    enter(page, "Name", name)
    enter(page, "Puzzle name", name)
    press(page, "Hint")
    expect(outcome(page, "Hint")).to_contain_text(name)
    page.reload()
    expect(page.locator("#tray")).to_contain_text(name)
    expect(page.locator("main script, main img")).to_have_count(0)


def test_everything_from_the_keyboard(page):
    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(":focus").and_(name).count():
                return
        raise AssertionError(f"Tab never reaches {name}")

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    def button(name):
        tab_to(page.get_by_role("button", name=name, exact=True))
        keys("Enter")

    tab_to(page.get_by_role("application"))
    keys("Space", *["Shift+ArrowRight"] * 2, "Shift+ArrowDown", *["Shift+ArrowLeft"] * 2)
    button("Add piece")
    keys("Space", "ArrowUp", "Space", "ArrowRight", "Space", "Control+z")
    tab_to(page.get_by_label("Copies"))
    keys("ArrowUp", "ArrowUp")
    button("Count")
    outcome(page, "3 solutions in total")
    button("Place by hand")
    button("Piece A ×3")
    keys("r", "Space")
    expect(covered(page)).to_have_count(2)
    button("Count")
    outcome(page, "1 solution in total")


def test_on_a_phone(visit):
    page = visit(**PHONE)
    for key in THREE_BY_TWO:
        cell(page, key).tap()
    page.get_by_role("button", name="Add piece").tap()
    cell(page, "0,0").tap()
    cell(page, "1,0").tap()
    enter(page, "Copies", 3)
    page.get_by_role("button", name="Solve").tap()
    outcome(page, "Solved")
    expect(page.locator("#canvas")).to_be_in_viewport()
    for name in ("pentominoes-3x4x5", "one-sided-3x30", "coincidix"):
        pick(page, name)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
