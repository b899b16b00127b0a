"""The words and the pictures of a plan."""

import io
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from conftest import need
from sliding_brute import fixed_puzzle, solid

from gpusolve.geometry.grids import GRIDS
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.render import blocks, steps
from gpusolve.render.directions import WAYS, kept_together, plan_in_words

PUZZLE, ROW = fixed_puzzle("cube", [[(x, 0, 0)] for x in range(5)])
PLAN = Disassembly(
    ROW,
    2,
    (
        Move((1,), (0, -2, 0), False),
        Move((3, 4), (1, 0, 0), True),
        Move((3,), (0, 0, 1), True),
        Move((0,), (-1, 0, 0), True),
    ),
)


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iter() if each.tag.endswith("text")]


def test_words_say_when_another_set_is_picked_up():
    assert plan_in_words(PUZZLE, PLAN) == [
        "Slide B to the back by 2.",
        "Take D and E together out to the right.",
        "In the set of D and E, take D out upwards.",
        "In the set of A, B and C, take A out to the left.",
    ]
    assert kept_together(PUZZLE, PLAN) == ["B and C are one group, and stay together."]
    assert PLAN.notation == "2"


@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_directions_point_on_the_page_as_they_are_named(grid):
    for step, name in WAYS[grid].items():
        x, y = blocks.project(GRIDS[grid], GRIDS[grid].place(step))
        signs = {"right": x, "left": -x, "front": y, "back": -y, "down": y, "up": -y}
        assert all(signs[word] > 0.3 for word in name.split()), name


def test_hidden_faces_are_left_out():
    need("PIL")
    grid, core = GRIDS["cube"], (1, 1, 1)
    shell = [cell for cell in solid("cube", 3, 3, 3) if cell != core]
    shown = blocks.visible({0: blocks.faces_of(grid, shell), 1: blocks.faces_of(grid, [core])})
    assert [piece for piece, _, _ in shown] == [0] * 27


def test_the_picture_has_a_panel_for_each_move_and_keeps_names_as_text(monkeypatch):
    need("PIL")
    puzzle = replace(PUZZLE, name="<b>&")
    shown = texts(steps.plan_picture(".svg", puzzle, PLAN))
    assert shown[0].startswith("<b>&: level 2")
    assert [text[0] for text in shown if text[0].isdigit()] == list("1234")
    monkeypatch.setattr(steps, "MOST_STEPS", 2)
    assert "These are the first 2 moves." in texts(steps.plan_picture(".svg", puzzle, PLAN))


@pytest.mark.slow
def test_the_command_writes_each_kind_of_file(cli, tmp_path):
    image = need("PIL.Image")
    for name in ("plan.png", "plan.svg", "plan.html"):
        assert cli("apart", "burr", "-o", tmp_path / name).exit_code == 0
    assert min(image.open(io.BytesIO((tmp_path / "plan.png").read_bytes())).size) > 1000
    assert "Assembled." in texts((tmp_path / "plan.svg").read_bytes())
    assert b"<script" in (tmp_path / "plan.html").read_bytes()
    assert cli("apart", "burr", "-o", tmp_path / "plan.pdf").exit_code == 2
