"""Labelled edges on the page: painted, stored, shared, placed by hand and solved."""

import pytest
from driving import (
    area,
    cell,
    click,
    download,
    enter,
    expect,
    field,
    keys,
    link_to,
    notice,
    outcome,
    pick,
    press,
    share,
    solve,
    state,
    total,
)

import gpusolve
from gpusolve.render.figure import labelling_of
from gpusolve.render.labels.styles import styles

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

ARROW = {"0,0": {"mark": "", "sides": {"-1,0": "tail", "1,0": "head"}}}
ARROWS = {
    "version": 1,
    "name": "arrows",
    "board": {"cells": {"0,0": "", "1,0": ""}},
    "pieces": [{"name": "A", "shapes": [ARROW], "low": 2, "high": 2, "mobility": "rotate"}],
    "matches": [["head", "tail"]],
}


def paint(page, label, side):
    enter(page, "Label", label)
    page.locator(f'#canvas [data-side="{side}"]').click()


def labels(page):
    return page.locator("#canvas .label:not(.bare)")


def test_labels_are_painted_stored_and_shared(page, visit, tmp_path):
    click(page, "0,0", "1,0")
    press(page, "Add piece")
    click(page, "0,0")
    enter(page, "Copies", 2)
    press(page, "Edge")
    paint(page, "head", "1,0")
    paint(page, "tail", "-1,0")
    paint(page, "tail", "0,1")
    paint(page, "tail", "0,1")
    assert state(page, "puzzle.pieces[0].shapes") == [ARROW]
    enter(page, "Border", "head")
    total(page, 1)
    enter(page, "Border", "")
    enter(page, "Matches", "head = tail")
    total(page, 14)
    page.reload()
    expect(field(page, "Matches")).to_have_value("head = tail")
    total(visit(share(page)), 14)
    assert gpusolve.count(download(page, "TOML", tmp_path)) == 14


def test_the_keyboard_paints_clockwise_and_a_new_cell_covers_a_label(page):
    press(page, "Add piece")
    click(page, "0,0")
    press(page, "Edge")
    page.locator("#canvas").focus()
    keys(page, "Space", "Space")
    assert state(page, "puzzle.pieces[0].shapes[0]") == {
        "0,0": {"mark": "", "sides": {"0,-1": "a", "1,0": "a"}}
    }
    press(page, "Cell")
    click(page, "1,0")
    assert state(page, "puzzle.pieces[0].shapes[0]['0,0'].sides") == {"0,-1": "a"}


def test_a_piece_is_placed_by_hand_only_where_its_labels_match(visit, page_server):
    page = visit(page_server.url + link_to(ARROWS))
    area(page, "They match")
    page.locator("#tray button").first.click()
    click(page, "0,0")
    press(page, "Turn", "Turn")
    click(page, "1,0")
    expect(notice(page)).to_contain_text("head may not meet head")
    total(page, 3)
    press(page, "Turn", "Turn")
    click(page, "1,0")
    expect(page.locator("#guide")).to_contain_text("solved")
    enter(page, "Matches", "head = head")
    expect(page.locator("#guide")).not_to_contain_text("solved")
    press(page, "Hint")
    expect(page.locator("#outcome")).to_contain_text("cannot be finished")


@pytest.mark.parametrize(("name", "edges"), [("nine-fish", 36), ("macmahon-triangles", 72)])
def test_hints_and_solutions_show_the_labels_in_the_colours_of_pictures(page, name, edges):
    pick(page, name)
    press(page, "Hint")
    outcome(page, "Hint")
    expect(labels(page)).to_have_count(edges // (9 if edges == 36 else 24))
    solve(page)
    expect(labels(page)).to_have_count(edges)
    expect(cell(page, state(page, "puzzle.placed[0].cells[0]"))).to_be_attached()
    fills = {each.get_attribute("fill") for each in labels(page).all()}
    assert fills == {style.fill for style in styles(labelling_of(gpusolve.load(name))).values()}
