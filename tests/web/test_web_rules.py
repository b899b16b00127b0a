"""The rules that the page keeps, however it is used. docs/web.md states them."""

import json
import re
from pathlib import Path
from random import Random

import pytest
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
    enter,
    expect,
    field,
    hold,
    keys,
    line,
    listed,
    middle,
    notice,
    open_file,
    outcome,
    pick,
    press,
    release,
    solve,
    state,
    total,
    touch,
    upload,
)
from served import ENDLESS

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

# Links and browser storage that the first release wrote.
STORED = json.loads((Path(__file__).parent / "stored" / "work-1.json").read_text("utf-8"))


def name_it(page, name):
    enter(page, "Puzzle name", name)


# Work is never lost.


def test_the_first_release_s_links_open(visit, page_server):
    page = visit(page_server.url + STORED["drawn"]["link"])
    expect(page.locator("#tray .title")).to_have_text(["domino ×3–4", "A"])
    assert state(page, "puzzle") == json.loads(STORED["drawn"]["localStorage"]["gpusolve.work.v1"])["puzzle"]
    expect(total(page, 3)).to_contain_text("Without A, not yet drawn")
    page.goto(page_server.url + STORED["boards"]["link"])
    area(page, "Board: 60 cells")
    total(page, 8)


def test_the_first_release_s_storage_opens(page):
    stores = {"localStorage": STORED["drawn"], "sessionStorage": STORED["boards"]}
    for store, work in stores.items():
        page.evaluate(f"(items) => Object.assign({store}, items)", work[store])
    page.reload()
    page.get_by_role("combobox", name="Board").select_option("4x15")
    expect(cell(page, "3,3")).to_be_attached()
    page.reload()
    listed(page, ["My pentominoes", "Dominos à trois"])
    press(page, "My puzzles")
    page.locator("#kept").get_by_text("Dominos à trois").click()
    [old] = STORED["drawn"]["localStorage"].values()
    assert state(page, "puzzle") == json.loads(old)["puzzle"]
    assert page.evaluate("localStorage['gpusolve.work.v1']") == old


def test_a_link_in_another_tab_leaves_my_puzzle(page, visit, page_server):
    click(page, "0,0")
    name_it(page, "mine")
    other = visit(page_server.url + STORED["drawn"]["link"], beside=page)
    expect(field(other, "Puzzle name")).to_have_value("Dominos à trois")
    other.close(), page.close()
    again = visit(beside=page)
    expect(field(again, "Puzzle name")).to_have_value("mine")
    listed(again, ["Dominos à trois", "mine"])


def test_two_tabs_keep_both_puzzles(page, visit):
    click(page, "0,0")
    name_it(page, "first")
    other = visit(beside=page)
    press(other, "Clear")
    click(other, "1,1", "2,1")
    name_it(other, "second")
    other.close()
    press(page, "Place by hand")
    listed(visit(beside=page), ["second", "first"])


def test_my_puzzles_reopens_deletes_and_restores(page):
    pick(page, "soma")  # which is in the catalogue, and so is not listed
    for name in ("one", "two"):
        press(page, "New", "Squares", "Fill the board")
        name_it(page, name)
    press(page, "My puzzles", "Delete one", "Delete two", "Restore one")
    page.locator("#kept").get_by_text("one").click()
    area(page, "Board: 30 cells")
    page.reload()
    listed(page, ["one"])


def test_unfinished_drawings_reopen(page, tmp_path):
    def reopens():
        drawn = state(page, "puzzle")
        path = download(page, "TOML", tmp_path)
        open_file(page, path.name, path.read_bytes())
        assert state(page, "puzzle") == drawn

    press(page, "Add piece", "Mark")
    click(page, "0,0")
    press(page, "Add piece")
    reopens()
    press(page, "New", "Squares", "Fill the board")
    reopens()


def test_the_later_action_wins(page):
    held = hold(page, "open")
    upload(page, "d.toml", MANY_DOMINOES)
    expect(notice(page)).to_contain_text("Opening d.toml")
    with page.expect_event("requestfailed"):
        press(page, "New", "Squares", "Fill the board")
    expect(notice(page)).to_be_hidden()
    held.clear()
    upload(page, "d.toml", MANY_DOMINOES)
    press(page, "Count")  # meant for the puzzle that is on its way
    release(page, held)
    outcome(page, "281 solutions in total")


def test_what_cannot_be_stored_or_shared_is_said(page):
    names = [Random(number).randbytes(40).hex() * 5 for number in range(15_000)]
    open_file(page, "large.dlx", " ".join(names) + "\n" + names[0] + "\n")
    expect(page.locator("#unsaved")).to_be_visible()
    press(page, "Share")
    expect(notice(page)).to_contain_text("too large for a link")
    expect(page.locator("#unsaved")).to_be_visible()
    page.reload()
    expect(notice(page)).to_contain_text("large was too large for the browser to store")


def test_placed_pieces_stay_while_they_may(page):
    open_file(page, "p.toml", 'board = "8x4"\n[pieces]\nL = "####/#..."\nN = "###./..##"\n')
    press(page, "Piece L")
    click(page, "1,0")
    press(page, "Piece N", "Flip")
    click(page, "5,2")
    press(page, "Draw", "Piece L")
    enter(page, "Name", "Ell")
    enter(page, "Copies", 2)
    page.get_by_role("switch", name="Pieces may flip").click()
    expect(notice(page)).to_contain_text("N was lifted")
    assert [placed["piece"] for placed in state(page, "puzzle.placed")] == ["Ell"]


def test_another_board_keeps_my_pieces_and_my_changes(page):
    pick(page, "pentominoes")
    name_it(page, "eleven")
    press(page, "Draw")
    click(page, "0,0")
    assert state(page, "puzzle.board.name") == "1"  # so no picture bears the old board's name
    press(page, "Piece F", "Remove piece")
    boards = page.get_by_role("combobox", name="Board")
    boards.select_option("5x12")
    area(page, "Pieces: 55 cells. Board: 60 cells")
    expect(field(page, "Puzzle name")).to_have_value("eleven")
    expect(field(page, "Description")).to_have_value("Based on pentominoes, from the catalogue.")
    boards.select_option("6x10")
    area(page, "Pieces: 55 cells. Board: 59 cells")
    page.route("**/api/open?*", lambda route: route.abort())
    boards.select_option("3x20")
    expect(notice(page)).to_contain_text("does not answer")
    expect(boards).to_have_value("0")


def test_a_repair_keeps_the_name_and_outlasts_the_board(page):
    pick(page, "coincidix-faulty")
    press(page, "Solve")
    repair = outcome(page, "Impossible").get_by_role("listitem").filter(has_text="Replace").first
    expect(repair).to_be_visible()
    name_it(page, "mended")
    repair.get_by_role("button", name="Apply").click()
    outcome(page, "Applied")
    pieces = state(page, "puzzle.pieces")
    page.get_by_role("combobox", name="Board").select_option("2")
    expect(page.locator("#outcome")).to_be_hidden()
    assert (state(page, "puzzle.name"), state(page, "puzzle.pieces")) == ("mended", pieces)


@pytest.mark.parametrize(("label", "text"), [("Puzzle name", "typed"), ("Copies", "12"), ("Time limit", "7")])
def test_typing_outlasts_a_reload(page, label, text):
    press(page, "Add piece")
    box = page.get_by_label(re.compile(f"^{label}"))
    box.select_text()
    page.keyboard.type(text)
    page.reload()
    expect(box).to_have_value(text)


def test_fingers_move_the_grid_and_erase_nothing(visit):
    page = visit(**PHONE)
    press(page, "Fill the board")
    before = cell(page, "2,2").bounding_box()
    touch(page, line(middle(cell(page, "2,2")), 0, -60))
    assert cell(page, "2,2").bounding_box()["y"] < before["y"] - 30
    x, y = middle(page.locator("#canvas"))
    touch(page, line((x - 20, y), -30, 0), line((x + 20, y), 30, 0))
    assert state(page, "camera.scale") > 2 * before["width"]
    area(page, "Board: 30 cells")
    press(page, "Show the whole")
    stroke = line(middle(cell(page, "0,0")), 2 * before["width"], 0)
    touch(page, stroke, rest=lambda: area(page, "Board: 29 cells"))
    area(page, "Board: 27 cells")


def test_clear_takes_one_layer(page):
    press(page, "New", "Cubes (a box)", "Fill the board", "Clear layer")
    area(page, "Board: 60 cells")


# The count is for the puzzle that the user meant.


def test_undo_brings_back_the_flip_switch_and_the_view(page):
    press(page, "New", "Cubes (a box)", "New", "Squares", "Undo")
    expect(page.get_by_role("switch", name="Pieces may be mirrored")).not_to_be_checked()
    click(page, "0,0,0")
    before = cell(page, "0,0,0").bounding_box()
    enter(page, "Width", 60), enter(page, "Height", 50)
    press(page, "Fill the board", "Undo")
    assert cell(page, "0,0,0").bounding_box() == before


def test_fill_makes_a_plain_board(page):
    press(page, "Optional")
    click(page, "0,0")
    press(page, "Mark")
    click(page, "0,0")
    expect(cell(page, "0,0")).to_have_class(re.compile("optional"))
    press(page, "Fill the board")
    area(page, "Board: 30 cells")


# One action does not spoil another.


def test_a_count_outlasts_everything_but_a_change(page):
    open_file(page, "d.toml", MANY_DOMINOES)
    solve(page)
    held = hold(page, "total")
    press(page, "Count")
    keys(page, *["n"] * 35)
    expect(page.locator("#position")).to_have_text("Solution 36")
    press(page, "Piece D ×12")
    keys(page, "Escape")
    field(page, "Puzzle name").press("Escape")
    name_it(page, "renamed")
    release(page, held)
    outcome(page, "281 solutions in total")
    press(page, "Solution")
    expect(page.locator("#position")).to_have_text("Solution 36 of 281")
    press(page, "Count", "Piece D ×12")
    click(page, "0,0")
    expect(outcome(page, "Stopped")).to_contain_text("ended the count")


def test_next_never_replaces_the_total(page):
    open_file(page, "d.toml", MANY_DOMINOES)
    total(page, 281)
    expect(page.locator("#chart")).to_contain_text("The most is")
    expect(page.locator("#chart")).to_be_in_viewport(ratio=1)
    press(page, "Step through them")
    expect(page.locator("#position")).to_have_text("Solution 1 of 281")
    page.route("**/api/solve?*", lambda route: route.fulfill(status=503, json={"message": "busy"}))
    keys(page, *["n"] * 30)
    expect(page.locator("#position")).to_contain_text("finding 31")
    keys(page, "Escape")
    expect(notice(page)).to_contain_text("You stopped")
    outcome(page, "281 solutions in total")
    keys(page, *["n"] * 30)
    page.unroute("**/api/solve?*")  # a busy server is asked again
    expect(page.locator("#position")).to_have_text(re.compile(r"Solution \d\d of 281"))


def test_a_bad_time_limit_is_only_a_complaint(page):
    open_file(page, "uux.toml", U_U_X)
    solve(page)
    page.get_by_label("Time limit").fill("0")
    press(page, "Solve")
    expect(notice(page)).to_contain_text("time limit")
    outcome(page, "Solved")
    expect(covered(page)).to_have_count(15)


def test_a_double_click_is_one_action(page):
    requests = []
    page.on("request", lambda request: requests.extend(re.findall(r"api/(hint|download)", request.url)))
    press(page, "New")
    button(page, "Squares").dblclick()
    cell(page, "0,0").dblclick()
    area(page, "Board: 1 cell.")
    open_file(page, "uux.toml", U_U_X)
    button(page, "Piece X").dblclick()
    expect(button(page, "Piece X")).to_have_attribute("aria-pressed", "true")
    button(page, "Hint").dblclick()
    outcome(page, "Hint")
    press(page, "Download")
    with page.expect_download():
        button(page, "TOML").dblclick()
    press(page, "Draw", "Piece X")
    button(page, "Remove piece").dblclick()
    assert [piece["name"] for piece in state(page, "puzzle.pieces")] == ["U"]
    assert requests == ["hint", "download"]


# What the page says is true now, in its own words.


def test_messages_go_when_they_are_out_of_date(page, page_server):
    page.goto(page_server.url + "#v1.damaged")
    expect(notice(page)).to_contain_text("damaged")
    page.reload()
    press(page, "Add piece")
    assert "#" not in page.url
    enter(page, "Copies", -1)
    expect(notice(page)).to_contain_text("It stays 1")
    field(page, "Copies").fill("2")
    expect(notice(page)).to_be_hidden()
    press(page, "Download", "DLX")
    expect(notice(page)).to_contain_text("no board")
    press(page, "New")
    expect(notice(page)).to_be_hidden()


def test_a_long_count_gives_an_estimate_and_advice(page):
    progress = """import('./search/jobs.js').then(({ start }) =>
        start('count', { title: 'Counting…', advice: 'Wait.' }, (job) => new Promise(() => {
        job.started = 0;
        job.showProgress({ stage: "counting", fraction: 0 });
        job.began.now -= 10;
        job.showProgress({ stage: "counting", fraction: 0.001 });
    })) && 0)"""
    page.evaluate(progress)
    expect(page.locator(".working")).to_contain_text("about 3 hours more. That is past the time limit. Wait.")


def test_cells_and_copies_that_are_named_light_up(page):
    open_file(page, "d.toml", 'board = "4x2"\n[pieces]\nD = { shape = "##", amount = 4 }\n')
    press(page, "Piece D ×4")
    click(page, "0,0", "2,1")
    assert state(page, "puzzle.placed[1].cells") == ["2,1", "3,1"]
    click(page, "2,1")
    click(page, "1,1")
    press(page, "Hint")
    answer = outcome(page, "Cannot be finished")
    expect(answer.get_by_role("button", name=re.compile("^Lift D at"))).to_be_visible()
    answer.get_by_role("button", name="(1,1)", exact=True).first.click()
    expect(page.locator("#canvas .marked.line")).to_have_count(2)
    expect(page.locator("#canvas .coordinates")).to_have_text("1,1")


def test_a_word_on_what_happened(page):
    open_file(page, "g.toml", 'board = "3x1"\ngaps = true\n[pieces]\nD = "##"\n')
    press(page, "Piece D")
    click(page, "0,0")
    expect(page.locator("#guide")).to_contain_text("solved, with 1 cell left empty")
    open_file(page, "odd.toml", ENDLESS.replace("10x6x5", "10x6x6").replace("60", "71"))
    hold(page, "explain")
    press(page, "Solve")
    expect(outcome(page, "Impossible")).to_contain_text("355")
    expect(page.locator(".working")).to_contain_text("repairs")
    press(page, "Cancel")
    expect(outcome(page, "Impossible")).to_contain_text("You stopped the search for repairs")


def test_pieces_are_told_apart_and_coloured_alike(page):
    pieces = "".join(f'"Piece {number}" = "#"\n' for number in range(1, 10))
    open_file(page, "nine.toml", f'board = "3x3"\n[pieces]\n{pieces}')
    solve(page)
    assert sorted(page.locator("#canvas text").all_text_contents()) == [f"P{n}" for n in range(1, 10)]
    fills = "polygons => polygons.map((polygon) => polygon.getAttribute('fill'))"
    in_tray = page.locator("#tray .piece").evaluate_all(fills)
    assert len(set(in_tray)) == 9
    for placed in state(page, "gallery.items[0].pieces"):
        expect(cell(page, placed["cells"][0])).to_have_attribute(
            "fill", in_tray[int(placed["piece"][-1]) - 1]
        )


# Hands and eyes.


def test_the_grid_stays_under_the_pointer(page):
    places = page.locator("#canvas .blank").evaluate_all(
        "cells => cells.slice(0, 3).map((cell) => [cell.dataset.cell, cell.getBoundingClientRect().toJSON()])"
    )
    for _, box in places:
        page.mouse.click(box["x"] + 9, box["y"] + 9)
    assert list(state(page, "puzzle.board.cells")) == [name for name, _ in places]


def test_keys_work_wherever_the_focus_is(page):
    button(page, "New").press("Enter")
    button(page, "Squares").press("Enter")
    expect(page.locator(".cursor.line")).to_be_visible()
    press(page, "Fill the board", "Add piece")
    keys(page, "ArrowRight", "Space", *["Shift+ArrowRight"] * 14)  # on past the edge of the view
    area(page, "Pieces: 15 cells")
    press(page, "Place by hand", "Piece A")
    keys(page, "r")
    assert "0,14" in state(page, "held.shape")
    keys(page, "Escape")
    assert state(page, "held") is None


def test_a_phone_shows_the_control_the_board_and_the_answer(visit):
    page = visit(**PHONE)

    def together(*controls):
        for part in (*(button(page, name) for name in controls), page.locator("#stage")):
            expect(part).to_be_in_viewport(ratio=1)
        expect(page.locator("#outcome h2")).to_be_in_viewport(ratio=1)
        assert page.evaluate("document.documentElement.scrollWidth") <= 390

    press(page, "Random", "Generate")
    outcome(page, "Not searched")
    together("Random")
    for name in ("coincidix", "soma"):
        pick(page, name)
        button(page, "Solve").tap()
        outcome(page, "Solved")
        together("Solve", "Next")
        button(page, "Hint").tap()
        outcome(page, "Hint")
        together("Hint", "Turn", "Undo")


def test_the_catalogue_puts_the_name_typed_first(page):
    press(page, "Catalogue")
    page.keyboard.type("pentominoes\n")
    expect(field(page, "Puzzle name")).to_have_value("pentominoes")


def test_the_layer_below_is_tinted_for_spheres(page):
    press(page, "New", "Spheres")
    click(page, "0,0,0", "1,1,0")
    press(page, "Layer above")
    expect(page.locator("#canvas .below")).to_have_count(2)
    click(page, "1,0,1")
    area(page, "Board: 3 cells")
