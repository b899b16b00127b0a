"""The page, driven in Chromium as a person would drive it."""

import json
import re
import shutil
import subprocess

import pytest
from conftest import need
from driving import (
    MANY_DOMINOES,
    PHONE,
    U_U_X,
    area,
    button,
    cell,
    click,
    covered,
    download,
    draw_dominoes,
    enter,
    expect,
    field,
    generate,
    keys,
    link_to,
    open_file,
    outcome,
    pick,
    press,
    solve,
    state,
    total,
    upload,
)
from served import ENDLESS, eventually, serving

from gpusolve import count, load

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

# A link of version 1, which must open for good.
OLD_LINK = (
    "#v1.eJxdjTEOwjAQBP-y9RU2dK75BUphwglbcnxRLEFh3d-5RJgi3Whntdvx5q1lqQieUOPCCLjJkqtwA-EhcXsidM"
    "xcStvBkbOKKT_gMsCRH8oPdYAqYc0822S49_-NFVqK6y89D-tEKPJBuBJSfiUDnfQLcQIuNA"
)


def test_draw_count_reload_and_share(page, visit):
    draw_dominoes(page)
    expect(page.locator("#area")).to_have_text("Pieces: 6 cells. Board: 6 cells. They match.")
    total(page, 3)
    page.reload()
    total(page, 3)
    press(page, "Share")
    expect(page.get_by_label("Link", exact=True)).to_be_visible()
    elsewhere = visit(page.get_by_label("Link", exact=True).input_value())
    expect(elsewhere.locator("#area")).to_contain_text("They match")
    total(elsewhere, 3)
    press(elsewhere, "Draw")
    click(elsewhere, "3,0")
    elsewhere.reload()  # the link must not come back over the change
    expect(elsewhere.locator("#area")).to_contain_text("Board: 7 cells. 1 too few.")


def test_old_links_open_and_bad_ones_lose_nothing(page, page_server):
    page.goto(page_server.url + OLD_LINK)
    expect(page.locator("#area")).to_contain_text("They match")
    for link, message in (
        (OLD_LINK[:-9], "damaged"),
        (link_to("{}", version=2), "newer gpusolve"),
        (link_to(json.dumps({"version": 1, "name": "x", "pieces": 7})), "pieces"),
        (link_to(" " * 2**25), "too large"),
    ):
        page.goto(page_server.url + link)
        expect(page.get_by_role("alert")).to_contain_text(message)
    total(page, 3)


def test_a_click_straight_after_typing_loses_neither(page):
    press(page, "Add piece")
    page.get_by_role("textbox", name="Copies").fill("3")
    click(page, "0,0")
    page.get_by_label("Name", exact=True).fill("dot")
    press(page, "Add piece")
    expect(page.locator("#tray button")).to_have_text(["Board", "dot ×3", "A", "Add piece", "Add a set"])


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
    expect(page.locator("#canvas .caption")).to_have_text(["Layer 0", "Layer 1"])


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


def test_the_chart_grows_and_says_when_it_is_partial(page, page_server):
    open_file(page, "endless.toml", ENDLESS)
    press(page, "More", "Chart the search")
    expect(page.locator("#chart rect").nth(2)).to_be_attached()
    expect(page.locator("#chart")).to_contain_text("so far")
    [search] = page_server.searches()
    press(page, "Cancel")
    expect(page.locator("#chart")).to_contain_text("Partial")
    eventually(lambda: not search.is_running())


@pytest.mark.parametrize("leave", ["close", "edit"])
def test_leaving_ends_the_search(page, page_server, leave):
    open_file(page, "endless.toml", ENDLESS)
    press(page, "Count")
    expect(page.locator(".working")).not_to_contain_text("Starting")
    [search] = page_server.searches()
    page.close() if leave == "close" else page.get_by_role("switch", name="Cells may stay empty").click()
    eventually(lambda: not search.is_running())


def test_a_huge_count_is_exact_and_breaks_only_at_commas(visit):
    page = visit(**{**PHONE, "viewport": {"width": 320, "height": 720}})
    pick(page, "dominoes-14x14")
    total(page, "112,202,208,776,036,178,000,000")
    lines_of_groups = """number => [...number.childNodes].filter((node) => node.data).map((node) => {
        const range = document.createRange();
        range.selectNode(node);
        return range.getClientRects().length;
    })"""
    assert page.locator("#outcome h2 .number").evaluate(lines_of_groups) == [1] * 8
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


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


def test_a_random_set_makes_no_stale_claim(page):
    press(page, "Fill the board")
    expect(generate(page, "New pieces", 1)).to_contain_text("Difficulty")
    expect(page.locator("#area")).to_have_text("Pieces: 30 cells. Board: 30 cells. They match.")
    solve(page)
    description = field(page, "Description")
    expect(description).to_have_value(re.compile("finds"))
    description.fill(description.input_value() + "\nDifficulty: hard for me")
    press(page, "Draw", "Piece A", "Remove piece")
    expect(description).to_have_value("Generated from My puzzle with seed 1.\nDifficulty: hard for me")


def test_each_challenge_is_a_new_one(page):
    pick(page, "tangram")
    seen = []
    for seed in (1, 2, 3):
        generate(page, "A challenge", seed)
        seen.append(state(page, "puzzle.placed"))
    assert [len(placed) for placed in seen] == [2, 2, 2]
    assert len(set(map(json.dumps, seen))) == 3
    press(page, "Random")
    page.get_by_label("Exactly one").check()
    press(page, "Close")
    generate(page, "A challenge", 1)
    assert len(state(page, "puzzle.placed")) == 1


def test_a_design_to_a_level(page):
    press(page, "New", "Cubes (a box)")
    for label in ("Width", "Height", "Layers"):
        enter(page, label, 4)
    press(page, "Fill the board")
    expect(generate(page, "Interlocking", 1)).to_contain_text("Its level is")
    press(page, "More", "Take apart")
    level = page.get_by_role("button", name=re.compile(r"^Plan \d")).last.inner_text()
    assert int(re.search(r"level (\d+)", level)[1]) >= 4


def test_sets_any_amount_and_distinct_counts(page):
    enter(page, "Width", 3), enter(page, "Height", 2)
    press(page, "Fill the board", "Add a set", "trominoes")
    for name in ("I3", "V3"):
        press(page, f"Piece {name}")
        enter(page, "Copies", "any")
    area(page, "0 or more cells")
    press(page, "More", "Count distinct solutions")
    expect(outcome(page, "3 solutions in total")).to_contain_text("2 distinct")
    press(page, "Add a set", "heptominoes")
    expect(page.locator("#tray .title")).to_have_count(2 + 108)


def test_a_random_solution_and_the_fullest_packing(page, tmp_path):
    open_file(page, "d.toml", MANY_DOMINOES)
    press(page, "More", "A random solution")
    outcome(page, "A random solution")
    press(page, "Next")
    expect(page.locator("#position")).to_have_text("Random solution 2")
    open_file(page, "t.toml", 'board = "3x3"\n[pieces]\nT = { shape = "###/.#.", amount = [0, 3] }\n')
    press(page, "More", "The fullest packing")
    expect(outcome(page, "5 cells left empty")).to_contain_text("No packing is fuller")
    expect(covered(page)).to_have_count(4)
    assert "5 cells" in download(page, "SVG", tmp_path).read_text()


def test_a_board_that_wraps(page):
    open_file(page, "ring.toml", 'wrap = "x"\nboard = "4x1"\n[pieces]\nI = "###"\no = "#"\n')
    expect(page.locator("#rules")).to_contain_text("edges are joined")
    total(page, 4)
    press(page, "Piece I")
    click(page, "0,0")
    assert sorted(state(page, "puzzle.placed[0].cells")) == ["0,0", "1,0", "3,0"]
    page.get_by_role("switch", name="Pieces may flip").click()
    total(page, 1)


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


def test_downloads_for_burrtools_and_printers(page, tmp_path):
    need("manifold3d")
    pick(page, "soma")
    assert count(load(download(page, "BurrTools", tmp_path))) == 11_520
    stl = download(page, "STL", tmp_path).read_bytes()
    assert len(stl) == 84 + 50 * int.from_bytes(stl[80:84], "little") > 84
    assert download(page, "3MF", tmp_path).read_bytes().startswith(b"PK")


def test_a_dlx_download_in_xcover(page, tmp_path):
    xcover = pytest.importorskip("xcover")
    from xcover.io import read_xcover_from_file

    open_file(
        page, "d.toml", 'board = "5x3"\npieces = { s = { set = "pentominoes", only = ["L", "Y", "T"] } }'
    )
    total(page, 4)
    options, primary, secondary, colored = read_xcover_from_file(download(page, "DLX", tmp_path))
    assert sum(1 for _ in xcover.covers(options, primary, secondary, colored)) == 4


@pytest.mark.skipif(not shutil.which("polysolve"), reason="polysolve is not installed")
def test_a_json_download_in_polysolve(page, tmp_path):
    open_file(page, "d.toml", MANY_DOMINOES)
    path = download(page, "polysolve JSON", tmp_path)
    said = subprocess.run(["polysolve", path], capture_output=True, text=True, check=True, timeout=60).stdout
    assert re.search(r"\b281\b", said)


def test_the_page_on_the_cuda_backend(visit, tmp_path):
    with serving(emulated_in=tmp_path) as server:
        page = visit(server.url)
        open_file(page, "uux.toml", U_U_X)
        expect(total(page, 1)).to_contain_text("on the cuda backend")
        expect(page.locator("#chart")).to_contain_text("The most is")
        press(page, "Solve")
        expect(outcome(page, "Solved")).to_contain_text("on the cuda backend")
        press(page, "Hint")
        expect(covered(page)).to_have_count(5)


def test_a_piece_named_script_stays_text(page):
    name = "<script>alert(1)</script><img src=x onerror=alert(1)>"
    draw_dominoes(page)
    enter(page, "Name", name)
    enter(page, "Puzzle name", name)
    press(page, "Hint")
    expect(outcome(page, "Hint")).to_contain_text(name)
    page.reload()
    expect(page.locator("#tray")).to_contain_text(name)
    expect(page.locator("main script, main img:not(#toy-choices img)")).to_have_count(0)


def test_everything_from_the_keyboard(page):
    def tab_to(name):
        for _ in range(60):
            page.keyboard.press("Tab")
            if page.locator(":focus").and_(name).count():
                return
        raise AssertionError(f"Tab never reaches {name}")

    def choose(name):
        tab_to(button(page, name))
        keys(page, "Enter")

    tab_to(page.get_by_role("application"))
    keys(page, "Space", *["Shift+ArrowRight"] * 2, "Shift+ArrowDown", *["Shift+ArrowLeft"] * 2)
    choose("Add piece")
    keys(page, "Space", "ArrowUp", "Space", "ArrowRight", "Space", "Control+z")
    tab_to(page.get_by_role("textbox", name="Copies"))
    keys(page, "ArrowUp", "ArrowUp")
    choose("Count")
    outcome(page, "3 solutions in total")
    choose("Place by hand")
    choose("Piece A ×3")
    keys(page, "r", "Space")
    expect(covered(page)).to_have_count(2)
    choose("Count")
    outcome(page, "1 solution in total")


def test_an_estimate_of_a_small_count_is_exact(page):
    open_file(page, "d.toml", MANY_DOMINOES)
    press(page, "More", "Estimate the count")
    outcome(page, "281 solutions in total, exactly")
