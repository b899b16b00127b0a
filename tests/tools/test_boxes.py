"""Boxes and trays, against the same walls typed as a piece."""

import json
import random
from dataclasses import replace
from itertools import product

import pytest
import sliding_brute as brute

import gpusolve
from gpusolve.compile.verify.replay import BadPlan, replay
from gpusolve.formats import parse, write
from gpusolve.model import InputError
from gpusolve.motion.search import disassemble, take_apart
from gpusolve.rules.opening import bodies, touching
from gpusolve.solver import Solver

BOX = """
board = "3x3x2"
gaps = true
opening = [[0, 0, 2], [1, 0, 2], [2, 0, 2], [0, 1, 2], [1, 1, 2], [2, 1, 2]]
[pieces]
T = "###/.#."
L = "###/#.."
P = "###/##."
C = ["##/#.", "#./.."]
"""
TRAY = """
board = "4x3"
gaps = true
opening = [[0, -1], [1, -1]]
[pieces]
O = "##/##"
V = "##/#."
I = "###"
"""


def read(text):
    return parse(text.encode(), "box.toml")[0]


def with_opening(puzzle, opening):
    return replace(puzzle, board=replace(puzzle.board, opening=frozenset(opening)))


@pytest.fixture
def box_file(tmp_path):
    (tmp_path / "box.toml").write_text(BOX)
    return tmp_path / "box.toml"


def test_symmetries_keep_the_opening(cpu):
    counted = Solver(cpu).count(read(BOX), distinct=True)
    assert (counted.count, counted.distinct) == (192, 96)
    assert Solver(cpu).count(with_opening(read(BOX), []), distinct=True).distinct == 12


def test_a_box_is_as_the_piece_that_burrtools_is_given(cpu):
    found = take_apart(read(BOX), Solver(cpu), limit=4)
    assert (found.assemblies, found.separable) == (96, 4)
    assert all(len(plan.solution) == 4 == sum(move.removes for move in plan.moves) for plan in found.plans)
    [walled] = parse(write.encode([read(BOX)], "box.xmpuzzle"), "box.xmpuzzle")
    assert take_apart(walled, Solver(cpu)).levels == found.levels


@pytest.mark.slow
@pytest.mark.parametrize("text", [BOX.replace('P = "###/##."', ""), TRAY], ids=["box", "tray"])
def test_levels_are_those_of_the_definition(cpu, text):
    chance, seen = random.Random(1), set()
    solutions = sorted(Solver(cpu).solutions(puzzle := read(text)), key=repr)
    for solution in chance.sample(solutions, 16):
        around = sorted(touching(puzzle.board.shape.cells))
        changed = with_opening(puzzle, {*puzzle.board.opening, *chance.sample(around, 3)})
        plan = disassemble(changed, solution, Solver(cpu))
        expected = brute.level("cube", [each.cells for each in reversed(bodies(changed, solution))])
        assert (plan and plan.level) == expected
        seen.add(expected)
    assert len(seen) > 1


@pytest.mark.parametrize("text", [BOX, TRAY], ids=["box", "tray"])
def test_nothing_leaves_a_sealed_box(cpu, text):
    sealed = with_opening(read(text), [])
    assert take_apart(sealed, Solver(cpu)).separable == 0
    with pytest.raises(BadPlan, match="blocked"):
        replay(sealed, take_apart(read(text), Solver(cpu)).plans[0])


def test_a_plan_must_empty_the_box(cpu):
    plan = take_apart(read(BOX), Solver(cpu)).plans[0]
    with pytest.raises(BadPlan, match="left in the box"):
        replay(read(BOX), replace(plan, moves=plan.moves[:-1]))


@pytest.mark.parametrize("text", [BOX, TRAY.replace("[0, -1], ", "[2, -1], ")], ids=["box", "tray"])
def test_a_solution_and_the_hints_can_be_put_in(cpu, text):
    puzzle = read(text)
    assert disassemble(puzzle, tuple(gpusolve.solve(puzzle)), Solver(cpu))
    assert disassemble(puzzle, tuple(gpusolve.hint(puzzle, count=9).pieces), Solver(cpu))


def test_one_piece_that_cannot_go_in_is_reported(cli, tmp_path):
    (tmp_path / "tray.toml").write_text('board = "2x2"\nopening = [[0, -1]]\n[pieces]\nO = "##/##"')
    assert json.loads(cli("solve", tmp_path / "tray.toml", "--json").stdout)["separable"] is False


def test_an_opening_is_written_or_refused():
    for puzzle in (read(BOX), read(TRAY), with_opening(read(BOX), [])):
        assert parse(write.encode([puzzle], "a.toml"), "a.toml")[0].board.opening == puzzle.board.opening
    for name in ("a.json", "a.dlx", "a.xmpuzzle"):
        with pytest.raises(InputError, match="opening"):
            write.encode([read(TRAY)], name)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (TRAY.replace("[0, -1]", "[0, 0]"), "no cell of the walls"),
        (TRAY.replace("[0, -1]", "[0, 0, 1]"), "no cell of the walls"),
        (TRAY.replace("[0, -1]", "[0, -2]"), "no cell of the walls"),
        ('wrap = "x"' + TRAY, "does not wrap"),
        ('grid = "hexagon"' + TRAY.split("O =")[0] + 'I = "# #"', "cubes or squares"),
        (TRAY + "opening = [[0, -1]]", "move opening above"),
    ],
)
def test_a_wrong_opening_is_refused(text, fault):
    with pytest.raises(InputError, match=fault):
        read(text)


def test_the_walls_touch_at_corners_too():
    assert touching([(0, 0)]) == set(product((-1, 0, 1), repeat=2)) - {(0, 0)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "level"),
    [('board = "3x3x3"\nopening = [[0,0,3], [1,0,3], [0,1,3], [1,1,3]]', 2), (TRAY.split("[pieces]")[0], 1)],
)
def test_a_design_for_a_box_has_its_level_in_every_assembly(cpu, tmp_path, text, level):
    (tmp_path / "empty.toml").write_text(text)
    made = gpusolve.design(tmp_path / "empty.toml", pieces=4, level=level, seed=1, threads=1)
    assert made.puzzle.board.opening and min(gpusolve.apart(made.puzzle).levels) == made.level >= level


def test_pictures_show_the_walls(cli, box_file, tmp_path):
    assert "# = walls" in cli("show", box_file).stdout
    for command in ("solve", "apart"):
        cli(command, box_file, "-o", tmp_path / "box.svg")
        assert "fill-opacity" in (tmp_path / "box.svg").read_text()
