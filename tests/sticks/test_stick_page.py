"""Sticks on the page."""

import pytest
from driving import click, enter, expect, open_file, press, state, total

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

CROSS = """
grid = "square-sticks"
board = "..+/..|/+-+-+/..|/..+"
pieces = { A = "+-+-+", B = "+-+-+" }
"""


@pytest.mark.parametrize(("tiles", "sticks"), [("squares", 12), ("triangles", 16), ("hexagons", 19)])
def test_a_board_and_a_piece_are_drawn_and_solved(page, tiles, sticks):
    press(page, "New", f"Sticks on {tiles}")
    for axis in "xy":
        page.locator(f"#size [name={axis}]").fill("2")
    page.locator("#size button").click()
    expect(page.locator("#canvas path.core.cell")).to_have_count(sticks)
    click(page, "0,0,0")
    expect(page.locator("#canvas path.core.cell")).to_have_count(sticks - 1)
    press(page, "Add piece")
    click(page, "0,0,0")
    enter(page, "Copies", sticks - 1)
    total(page, 1)


def test_a_piece_cannot_be_laid_across_another(page):
    open_file(page, "cross.toml", CROSS)
    press(page, "Piece A")
    click(page, "0,0,1")
    press(page, "Piece B", "Turn")
    click(page, "1,1,0")
    expect(page.get_by_role("alert")).to_contain_text("does not fit")
    assert len(state(page, "puzzle.placed")) == 1
