"""What the page answers is right for the real puzzle, says what it is about, and is in view."""

import json
import re
from itertools import combinations

import pytest
from driving import (
    PHONE,
    area,
    button,
    cell,
    click,
    covered,
    download,
    expect,
    field,
    hold,
    keys,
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
    upload,
)
from served import ENDLESS

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

# A cube that a hollow one encloses.
SEALED = 'board = "3x3x3"\n[pieces]\nshell = ["###/###/###", "###/#.#/###", "###/###/###"]\ncore = "#"\n'
# The core lies in the shell, or beside it.
EITHER = """gaps = true
board = ["###./###./###.", "###./####/###.", "###./###./###."]
[pieces]
shell = ["###/###/###", "###/#.#/###", "###/###/###"]
core = "#"
"""


def move(page):
    return page.locator(".player .move")


def test_solve_and_hint_choose_an_assembly_that_comes_apart(page):
    open_file(page, "either.toml", EITHER)
    press(page, "Solve")
    expect(outcome(page, "Solved")).to_contain_text("The first one comes apart")
    assert ["3,1,1"] in state(page, "gallery.items[0].pieces.map((piece) => piece.cells)")
    press(page, "Next", "Take apart")
    outcome(page, "It does not come apart by straight slides")
    for cells in (1, 2):
        press(page, "Hint")
        page.wait_for_function(
            f"() => document.querySelector('#cancel').disabled && {cells} === "
            "document.querySelectorAll('#tray .used').length"
        )
    assert ["3,1,1"] in state(page, "puzzle.placed.map((piece) => piece.cells)")


def test_solve_and_hint_say_when_none_comes_apart(page):
    open_file(page, "sealed.toml", SEALED)
    for action, title in (("Solve", "Solved"), ("Hint", "Hint")):
        press(page, action)
        expect(outcome(page, title)).to_contain_text("straight slides")
    expect(total(page, 1)).to_contain_text("assemblies")


def test_a_zero_comes_with_its_reason(page):
    open_file(page, "odd.toml", 'board = "3x2x2"\n[pieces]\nD = { shape = "##", amount = 7 }\n')
    expect(total(page, 0)).to_contain_text("14 cells")
    press(page, "More", "Take apart")
    expect(outcome(page, "There is no assembly")).to_contain_text("14 cells")


def test_a_set_takes_its_board_from_a_file(page):
    press(page, "New", "Cubes (a box)", "Add a set")
    page.get_by_role("switch", name="As a new puzzle").check()
    figure = b"*****\n*****\n*****\n*****\n\n**.**\n.***.\n.....\n.....\n"
    with page.expect_file_chooser() as chooser:
        press(page, "soma")
    chooser.value.set_files({"name": "figure.txt", "mimeType": "text/plain", "buffer": figure})
    area(page, "Board: 27 cells")
    total(page, 16)


def test_a_solution_s_own_plan_is_closed_up_and_keeps_its_move(page):
    pick(page, "soma")
    solve(page)
    press(page, "Next")
    expect(page.locator("#position")).to_have_text("Solution 2")
    keys(page, "e", "e")
    pieces = "gallery.items.at({}).pieces.map((piece) => piece.piece + piece.cells).sort()"
    shown = state(page, pieces.format(1))
    press(page, "Take apart")
    outcome(page, re.compile("It comes apart"))
    assert state(page, pieces.format(0)) == shown
    expect(page.get_by_role("slider", name="Explode")).to_have_value("0")
    field(page, "Moves made").fill("2")
    press(page, "Place by hand", "Solution")
    expect(move(page)).to_contain_text("Move 2 of")


def test_a_set_that_was_laid_aside_is_named(page, samples):
    open_file(page, "pelikan.xmpuzzle", (samples / "burrtools/PelikanBurr.xmpuzzle").read_bytes())
    press(page, "More", "Take apart")
    expect(page.get_by_role("button", name="Plan 1: level 98")).to_be_visible()
    said = []
    for number in range(99, int(field(page, "Moves made").get_attribute("max")) + 1):
        field(page, "Moves made").fill(str(number))
        said.append(move(page).inner_text())
    assert any(re.search(r"In the set of S\d S\d", text) for text in said)


def test_a_downloaded_plan_has_the_names_and_colours_of_the_page(page, tmp_path):
    pieces = 'S1 = "##"\nT3 = "##"\nslab = { shape = "##", amount = 2 }\n'
    open_file(page, "box.toml", f'grid = "cube"\nboard = "2x2x2"\n[pieces]\n{pieces}')
    solve(page)
    press(page, "Take apart")
    outcome(page, re.compile("It comes apart"))
    looks = page.evaluate("""async () => {
        const { state } = await import("./store/store.js"), { dressed } = await import("./editor/looks.js");
        return dressed(state.puzzle, state.gallery.items[0].pieces).map(({ tag, fill }) => [tag, fill]);
    }""")
    viewer = download(page, "A viewer that works offline", tmp_path).read_text("utf-8")
    [plan] = json.loads(re.search(r'type="application/json">(.*)</script>', viewer)[1])["plans"]
    assert [[part["tag"], part["fill"]] for part in plan["parts"]] == looks
    picture = download(page, "SVG", tmp_path).read_text("utf-8")
    assert all(f">{tag}</text>" in picture for tag, _ in looks)


def test_quick_presses_of_hint_add_up(page):
    pick(page, "pentominoes")
    held = hold(page, "hint")
    page.mouse.move(*middle(button(page, "Hint")))
    for count in range(1, 7):  # three double clicks, as the system counts them
        page.mouse.down(click_count=count), page.mouse.up(click_count=count)
    for _ in range(3):
        release(page, held)
    expect(covered(page)).to_have_count(15)


def test_each_deliberate_press_of_hint_counts(page):
    pick(page, "pentominoes")
    page.mouse.move(*middle(button(page, "Hint")))
    for count in range(1, 7):  # the system takes these for double clicks too
        page.mouse.down(click_count=count), page.mouse.up(click_count=count)
        page.wait_for_timeout(300)
    expect(covered(page)).to_have_count(30)


def test_all_seven_dice_are_named(page):
    press(page, "Genius Square")
    expect(notice(page)).to_contain_text("Then press Hint")
    click(page, "0,0", "0,1", "4,2", "0,4", "0,5", "3,3", "4,4")
    expect(total(page, "2,155")).to_contain_text("With A1, B1, C5, E1, F1, D4 and E5 left open.")


def test_a_picture_is_not_a_puzzle_file(page):
    upload(page, "photo.png", page.screenshot())
    expect(notice(page)).to_contain_text("not a puzzle file")


def test_a_card_names_the_search_that_was_stopped(page):
    open_file(page, "endless.toml", ENDLESS)
    hold(page, "*")
    press(page, "Count", "More", "Take apart")
    keys(page, "Escape", "Escape")
    expect(page.locator("#outcome section")).to_contain_text(["the count", "the taking apart"])


def test_a_stroke_goes_on_from_the_lowest_row_in_view(page):
    keys(page, *["ArrowDown"] * 12)
    button(page, "Add piece").press("Enter")
    keys(page, "Space", "Shift+ArrowDown")
    area(page, "Pieces: 2 cells")


def test_a_solved_calendar_takes_another_date(page):
    pick(page, "calendar")
    click(page, "0,0", "2,6")
    solve(page)
    page.mouse.click(*middle(cell(page, "1,0")))
    expect(notice(page)).to_contain_text("There is no Feb 31")
    expect(outcome(page, "Solved")).to_contain_text("Feb")


def test_a_hint_without_webgl_has_a_picture(visit, samples):
    page = visit(script="HTMLCanvasElement.prototype.getContext = () => null")
    open_file(page, "cube.xmpuzzle", (samples / "burrtools/DiagonalCube.xmpuzzle").read_bytes())
    press(page, "Hint")
    expect(page.locator("#solid img")).to_be_visible()


def test_a_phone_shows_the_answer_under_a_plan(visit):
    page = visit(**PHONE)
    open_file(page, "either.toml", EITHER)
    press(page, "More", "Take apart")
    expect(outcome(page, "1 of 2 assemblies comes apart")).to_be_in_viewport(ratio=0.7)
    total(page, 2)
    expect(page.locator("#outcome h2")).to_be_in_viewport(ratio=1)
    for width in (320, 360):
        page.set_viewport_size({"width": width, "height": 640})
        expect(button(page, "Share")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 720, "height": 360})
    press(page, "Next move", "Count")
    page.get_by_label("Time limit").scroll_into_view_if_needed()
    expect(page.locator(".viewer")).to_be_in_viewport(ratio=1)


def test_the_compass_s_labels_stand_apart(page, samples):
    open_file(page, "Prisgon.xmpuzzle", (samples / "burrtools/Prisgon.xmpuzzle").read_bytes())
    press(page, "More", "Take apart")
    expect(page.locator(".compass text")).to_have_count(6)
    boxes = page.locator(".compass text").evaluate_all(
        "all => all.map((e) => e.getBoundingClientRect().toJSON())"
    )
    for a, b in combinations(boxes, 2):
        assert abs(a["top"] - b["top"]) >= 9 or a["right"] <= b["left"] or b["right"] <= a["left"]
