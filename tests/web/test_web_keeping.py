"""The page loses no work, and keeps the puzzle's meaning."""

import json
import re
from pathlib import Path

import pytest
from driving import (
    area,
    begin_generating,
    choose_board,
    click,
    covered,
    download,
    draw_dominoes,
    enter,
    expect,
    field,
    generate,
    keys,
    listed,
    notice,
    open_file,
    outcome,
    pick,
    press,
    share,
    state,
    total,
)
from served import ENDLESS

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

# A link and browser storage that the second release wrote.
STORED = json.loads((Path(__file__).parent / "stored" / "work-2.json").read_text("utf-8"))
TWO_BOARDS = '[boards]\na = "4x2"\nb = "2x4"\n[pieces]\nA = "###/#.."\nB = "###/..#"\n'
FILL_STORAGE = """for (let size = 2 ** 22, key = 0; size >= 1; ) {
    try { localStorage.setItem(key++, "x".repeat(size)); } catch { size = Math.floor(size / 2); }
}"""


def reopen(page, name, at=0):
    press(page, "My puzzles")
    page.locator("#kept strong").get_by_text(name, exact=True).nth(at).click()


def placed(page):
    return [each["piece"] for each in state(page, "puzzle.placed")]


def box(page, side):
    press(page, "New", "Cubes (a box)")
    for label in ("Width", "Height", "Layers"):
        enter(page, label, side)
    press(page, "Fill the board")


def test_the_second_release_s_work_keeps_its_meaning(page):
    for store in ("localStorage", "sessionStorage"):
        page.evaluate(f"(items) => Object.assign({store}, items)", STORED[store])
    page.reload()
    expect(page.get_by_label("Time limit")).to_have_value("45")
    choose_board(page, "a")
    assert placed(page) == ["Ell"]
    reopen(page, "screws")  # whose pieces that release mirrored unasked
    total(page, 24)
    reopen(page, "Mirrored, with no pieces yet")
    press(page, "Add piece")
    assert state(page, "puzzle.pieces[0].mobility") == "mirror"


def test_the_second_release_s_link_keeps_its_meaning(visit, page_server):
    page = visit(page_server.url + STORED["links"]["screws"])
    area(page, "Board: 8 cells")
    total(page, 24)


@pytest.mark.parametrize("again", ["file", "link"])
def test_an_equal_puzzle_does_not_replace_changes_to_another_board(page, again):
    open_file(page, "two.toml", TWO_BOARDS)
    choose_board(page, "b")
    press(page, "Draw")
    click(page, "0,0")
    choose_board(page, "a")
    if again == "file":
        open_file(page, "two.toml", TWO_BOARDS)
    else:
        with page.expect_response("**/api/open*"):
            page.goto(share(page))
        expect(page.locator("#boards")).to_be_hidden()
    enter(page, "Puzzle name", "the copy")
    reopen(page, "two")
    choose_board(page, "b")
    area(page, "Board: 7 cells")


def test_a_changed_board_of_a_large_file_is_kept(page):
    open_file(page, "two.toml", TWO_BOARDS + "# a remark\n" * 40_000)
    press(page, "Draw")
    click(page, "0,0")
    choose_board(page, "b")
    page.reload()
    reopen(page, "two", 1)
    area(page, "Board: 7 cells")


def test_a_board_with_other_pieces_does_not_undo_a_change(page):
    boards = (("a", "##"), ("b", "##"), ("c", "#"))
    text = "".join(
        f'[boards.{name}]\nshape = "2x1"\npieces = {{ D = "{shape}" }}\n' for name, shape in boards
    )
    open_file(page, "three.toml", text)
    press(page, "Draw", "Piece D")
    enter(page, "Copies", 5)
    for name in "cba":
        choose_board(page, name)
    area(page, "Pieces: 10 cells")


def test_a_placed_piece_follows_its_name_on_another_board(page):
    open_file(page, "two.toml", TWO_BOARDS)
    press(page, "Piece A")
    click(page, "1,0")
    choose_board(page, "b")
    press(page, "Draw", "Piece A")
    enter(page, "Name", "Ell")
    press(page, "Piece B")
    enter(page, "Name", "A")
    choose_board(page, "a")
    assert placed(page) == ["Ell"]
    choose_board(page, "b")
    press(page, "Piece Ell", "Remove piece")
    choose_board(page, "a")
    expect(notice(page)).to_contain_text("Ell was lifted")


def test_an_unstored_puzzle_is_left_only_after_a_question(visit):
    replies = [False, False, True]
    page = visit(replies=replies)
    page.evaluate(FILL_STORAGE)
    press(page, "Fill the board")
    expect(page.locator("#unsaved")).to_be_visible()
    press(page, "New", "Squares")
    area(page, "Board: 30 cells")
    press(page, "Random", "Generate")
    assert replies == [True] and not state(page, "puzzle.pieces")
    pick(page, "soma")
    assert not replies


def test_a_limit_that_is_raised_holds_for_the_running_search(page):
    page.clock.install()
    open_file(page, "endless.toml", ENDLESS)
    page.get_by_label("Time limit").fill("250")
    with page.expect_response("**/api/total*") as asked:
        press(page, "Count")
    assert "seconds=3600" in asked.value.url
    page.clock.fast_forward(20_000)
    page.get_by_label("Time limit").select_text()
    for digit in "600":  # on the way it is 6, which has passed
        page.keyboard.type(digit)
        page.clock.run_for(200)
    page.get_by_label("Time limit").blur()
    page.clock.fast_forward(300_000)
    page.clock.run_for(200)
    outcome(page, "Counting…")
    page.clock.fast_forward(300_000)
    expect(outcome(page, "Out of time")).to_contain_text("during the count")


def test_a_design_that_is_cancelled_gives_its_best(page):
    box(page, 4)
    begin_generating(page, "Interlocking", 1, Level=999)
    expect(page.locator(".working")).to_contain_text(re.compile(r"level \d+ so far"))
    press(page, "Cancel")
    expect(outcome(page, "The level was not reached")).to_contain_text(
        re.compile("You stopped.*Its level is")
    )
    assert len(state(page, "puzzle.pieces")) == 3


def test_taking_apart_that_is_cancelled_gives_its_plans(page):
    open_file(
        page, "many.toml", 'grid = "cube"\nboard = "4x4x4"\n[pieces]\nD = { shape = "##", amount = 32 }'
    )
    press(page, "More", "Take apart")
    expect(page.locator(".working")).to_contain_text(re.compile(r"[1-9][\d,]* of .* so far"))
    press(page, "Cancel")
    expect(outcome(page, "Cancelled")).to_contain_text("apart so far")
    expect(page.locator(".player .move")).to_contain_text("Assembled")


def test_playing_and_renaming_keep_what_the_description_claims(page):
    description = field(page, "Description")
    box(page, 3)
    for kind, claim, fields in (("Interlocking", "of level", {"Level": 1}), ("New pieces", "Difficulty", {})):
        generate(page, kind, 1, **fields)
        press(page, "Hint")
        outcome(page, "Hint")
        press(page, "Lift all", "Draw", "Piece A")
        enter(page, "Name", "first")
        page.reload()
        expect(description).to_have_value(re.compile(claim))
    generate(page, "A challenge", 1)
    page.reload()
    press(page, "Lift all")
    expect(covered(page)).to_have_count(0)
    expect(description).not_to_have_value(re.compile("Difficulty"))


@pytest.mark.parametrize(
    ("grid", "switch", "mobility"),
    [("Squares", True, "rotate"), ("Cubes (a box)", False, "rotate"), ("Cubes (a box)", True, "mirror")],
)
def test_new_pieces_obey_the_flip_switch(page, grid, switch, mobility):
    press(page, "New", grid)
    enter(page, "Width", 2), enter(page, "Height", 3)
    press(page, "Fill the board")
    if switch:
        page.locator("#flip").click()
    generate(page, "New pieces", 1)
    press(page, "Draw", "Add piece", "Add a set", "tetrominoes" if grid == "Squares" else "soma")
    expect(notice(page)).to_be_hidden()
    assert {piece["mobility"] for piece in state(page, "puzzle.pieces")} == {mobility}


def test_a_number_after_any_is_exact(page):
    press(page, "Add piece")
    for label, text, amount in (
        ("Copies", "any", [0, 10**15]),
        ("Copies", 1, [1, 1]),
        ("Copies", "any", [0, 10**15]),
        ("At least", 2, [2, 10**15]),
        ("Copies", 5, [2, 5]),
    ):
        enter(page, label, text)
        assert [state(page, f"puzzle.pieces[0].{end}") for end in ("low", "high")] == amount


def test_the_download_of_an_unfinished_drawing_has_a_warning(page, tmp_path, cli):
    download(page, "TOML", tmp_path)
    expect(notice(page)).to_contain_text("no board and no pieces")
    draw_dominoes(page)
    download(page, "TOML", tmp_path)
    expect(notice(page)).to_be_hidden()
    press(page, "Add piece")
    path = download(page, "TOML", tmp_path)
    expect(notice(page)).to_contain_text("Not yet drawn: B")
    assert cli("count", path).stdout.startswith("3 solutions")


def test_a_reload_keeps_the_layer(page):
    box(page, 3)
    keys(page, "PageUp", "PageUp")
    page.reload()
    expect(page.locator("#layer")).to_have_text("Layer 2")


def test_challenges_can_be_told_apart(page):
    pick(page, "tangram")
    for seed in (1, 2):
        generate(page, "A challenge", seed)
    listed(page, ["tangram"] * 2)
    press(page, "My puzzles")
    expect(page.locator("#kept li")).to_contain_text(["with seed 2", "with seed 1"])
