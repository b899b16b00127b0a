"""Boxes, trays and choices of pieces on the page."""

import pytest
from driving import click, download, expect, field, open_file, outcome, press, solve, state

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

PIECES = '[pieces]\nT = "###/.#."\nL = "###/#.."\nP = "###/##."\nC = ["##/#.", "#./.."]\n'
STOCK = 'board = "3x2"\nopening = [[0, -1], [1, -1]]\n[pieces]\nO = { shape = "##/##", amount = [0, 1] }\n'
STOCK += 'I = { shape = "##", amount = [0, 3] }\n'


def test_a_box_is_drawn_and_emptied(page, visit, tmp_path):
    open_file(page, "box.toml", f'board = "3x3x2"\ngaps = true\n{PIECES}')
    field(page, "In a box with an opening").check()
    click(page, *(f"{x},{y},2" for x in range(3) for y in range(2)), "0,2,2", "0,2,2")
    assert len(state(page, "puzzle.board.opening")) == 6
    assert "opening = [[0, 0, 2], [0, 1, 2]," in download(page, "TOML", tmp_path).read_text()
    press(page, "More", "Take apart")
    outcome(page, "4 of 96 assemblies come apart")
    press(page, "Next move")
    expect(page.locator(".player .move")).to_contain_text("out upwards")
    expect(page.locator(".chips").get_by_role("button", name="Show box")).to_be_visible()
    offline = visit(download(page, "A viewer that works offline", tmp_path).as_uri())
    expect(offline.locator(".chips").get_by_role("button", name="Show box")).to_be_visible()


def test_pieces_are_chosen_for_a_tray(page):
    open_file(page, "stock.toml", STOCK)
    press(page, "More", "Choose pieces")
    outcome(page, "2 choices with a solution").get_by_role("button", name="Use these").first.click()
    assert state(page, "puzzle.pieces.every(({ low, high }) => low === high)")
    solve(page)
    press(page, "Take apart", "Next move")
    expect(page.locator(".player .move")).to_contain_text("Move 1")
