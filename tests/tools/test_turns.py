"""Taking apart with turns: what must come apart, what never may, and the proof of each path."""

import json
import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from conftest import need
from sliding_brute import LINK, RING, fixed_puzzle, scattered

import gpusolve
from gpusolve.compile.verify.replay import BadPlan, replay
from gpusolve.compile.verify.turns import fault_in_turn
from gpusolve.geometry.bevels import poses
from gpusolve.model import Placed
from gpusolve.model.disassembly import UNTURNED, Move, Turn, carried
from gpusolve.motion.search import disassemble
from gpusolve.motion.turning.search import plan_with_turns
from gpusolve.render.turning.words import turn_in_words
from gpusolve.solver import Solver

pytestmark = pytest.mark.usefixtures("cpu")

# A domino lies in a box of 2x2x1. The hole is at the front of its left end, so it must turn to go out.
HATCH = """
grid = "cube"
board = "2x2x1"
gaps = true
opening = [[0, 2, 0]]
[pieces]
D = { shape = "##", mobility = "translate" }
"""
QUARTER = ((0, -1, 0), (1, 0, 0), (0, 0, 1))  # about z


@pytest.fixture
def hatch(tmp_path):
    (path := tmp_path / "hatch.toml").write_text(HATCH)
    return path


def solution_of(*pieces):
    return tuple(Placed(f"P{at}", tuple(cells)) for at, cells in enumerate(pieces))


def hollow(*sides):
    return [cell for cell in np.ndindex(*sides) if any(at in (0, n - 1) for at, n in zip(cell, sides))]


def printed(cells, bevel):
    """The solid as manifold3d makes it, by shrinking and growing. It shares nothing with the proof."""
    manifold = need("manifold3d")

    def cubes(places, side):
        each = [manifold.Manifold.cube([side] * 3, True).translate(place) for place in places]
        return manifold.Manifold.batch_boolean(each, manifold.OpType.Add)

    around = {tuple(np.add(cell, step)) for cell in cells for step in product((-1, 0, 1), repeat=3)}
    core = cubes(cells, 1.01) - cubes(around - set(cells), 1.04 + 2 * bevel)
    tips = np.vstack([np.eye(3), -np.eye(3)]) * bevel
    return core.minkowski_sum(manifold.Manifold.hull_points(tips)) if bevel else core


def overlap(plan, moments=41):
    solids, most = [printed(placed.cells, plan.bevel) for placed in plan.solution], 0
    for stage, share in product(plan.stages(), np.linspace(0, 1, moments)):
        if stage.move.turn:
            now = {piece: solids[piece].transform(pose) for piece, pose in poses(stage, share).items()}
            pairs = product(stage.move.pieces, now.keys() - stage.move.pieces)
            most = max(most, *((now[a] ^ now[b]).volume() for a, b in pairs))
    return most


def spin(pivot, waypoints=2):
    """A steady quarter turn about z."""
    angles = np.linspace(0, math.pi / 2, waypoints + 1)
    path = tuple((math.cos(angle / 2), 0, 0, math.sin(angle / 2), 0, 0, 0) for angle in angles)
    by = np.rint(pivot - np.array(QUARTER) @ pivot).astype(int)
    return Move((0,), tuple(by.tolist()), False, Turn(QUARTER, pivot, path))


def test_a_cube_spins_beside_another_just_when_its_bevel_is_enough():
    # Its corners are hypot(0.48, 0.48 - bevel) from the axis, and the other's face is 0.52 from it.
    least = 0.48 - math.sqrt(0.52**2 - 0.48**2)
    for bevel, is_clear in ((least - 0.002, False), (least + 0.002, True), (0, False), (0.4, True)):
        fault = fault_in_turn(spin((0, 0, 0)), [[(0, 0, 0)]], [[(1, y, 0) for y in (-1, 0, 1)]], bevel)
        assert (not fault) == is_clear, bevel


def test_a_collision_between_clear_waypoints_is_found():
    bar = [[(x, 0, 0) for x in range(7)]]
    assert "not clear" in fault_in_turn(spin((0, 0, 0)), bar, [[(5, 2, 0)]], 0.4)
    assert not fault_in_turn(spin((0, 0, 0)), bar, [[(5, 2, 1), (7, 3, 0)]], 0)
    jump = Move(
        (0,), (4, 0, 0), False, Turn(UNTURNED, (0, 0, 0), ((1, 0, 0, 0, 0, 0, 0), (1, 0, 0, 0, 4, 0, 0)))
    )
    assert "not clear" in fault_in_turn(jump, [[(0, 0, 0)]], [[(2, 0, 0)]], 0.4)


def test_a_piece_turns_out_of_a_box(hatch):
    with pytest.warns(gpusolve.NoteWarning, match="turns=True"):
        assert gpusolve.apart(hatch).separable == 0
    found = gpusolve.apart(hatch, turns=True, bevel=0.4)
    assert found.separable == found.assemblies == 2
    for plan in found.plans:
        assert plan.turns and 0 < plan.bevel < 0.4
        for stage in plan.stages():
            after = poses(stage, 1)[0]
            rotation = stage.move.turn.rotation if stage.move.turn else UNTURNED
            for cell in plan.solution[0].cells:
                before = carried(stage.rotations[0], stage.offsets[0], cell)
                assert np.allclose(after @ (*cell, 1), carried(rotation, stage.move.by, before))
    again = gpusolve.apart(found.plans[0].solution, turns=True, bevel=0.4, threads=3)
    assert again.plans[0].moves == found.plans[0].moves


def test_a_false_turn_is_refused(hatch):
    puzzle = gpusolve.load(hatch)
    plan = gpusolve.apart(puzzle, turns=True, bevel=0.4).plans[0]
    at, move = next(each for each in enumerate(plan.moves) if each[1].turn)
    path = move.turn.path
    turns = [
        replace(move.turn, path=path[:-1]),
        replace(move.turn, path=path[1:]),
        replace(move.turn, path=(*path[:5], (*path[5][:4], 0, 0, 0.5), *path[6:])),
        replace(move.turn, path=(*path[:5], (math.nan,) * 7, *path[6:])),
        replace(move.turn, rotation=UNTURNED),
    ]
    moves = [
        replace(move, removes=True),
        replace(move, by=(9, 9, 9)),
        *(replace(move, turn=t) for t in turns),
    ]
    plans = [replace(plan, moves=(*plan.moves[:at], each, *plan.moves[at + 1 :])) for each in moves]
    for false in (*plans, replace(plan, bevel=None), replace(plan, bevel=0.0)):
        with pytest.raises(BadPlan):
            replay(puzzle, false)


WIDE_RING = [(x, y, 0) for x, y in np.ndindex(5, 5) if {x, y} & {0, 4}]
NEVER = {
    "tight rings": (RING, LINK),
    "loose rings": (WIDE_RING, [(x + 2, 2, z - 2) for x, z, _ in WIDE_RING]),
    "a sealed cube": (hollow(4, 4, 4), [(1, 1, 1)]),
    "sealed elbows": (hollow(5, 4, 4), [(1, 1, 1), (2, 1, 1), (1, 2, 1)], [(3, 2, 2), (3, 1, 2), (2, 2, 2)]),
    "too large for its hole": (
        [cell for cell in hollow(5, 5, 5) if cell != (2, 2, 0)],
        list(product((1, 2), repeat=3)),
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", NEVER)
def test_linked_and_sealed_pieces_never_come_apart(name):
    pieces = solution_of(*NEVER[name])
    puzzle, _ = fixed_puzzle("cube", NEVER[name])
    assert plan_with_turns(puzzle, pieces, Solver("cpu"), 0.4, 100_000) is None


@pytest.mark.slow
def test_random_assemblies_keep_their_slides_and_turn_without_overlap():
    turned = 0
    for seed in range(30):
        puzzle, solution = scattered(seed, "cube")
        slid = disassemble(puzzle, solution, Solver("cpu"))
        plan = plan_with_turns(puzzle, solution, Solver("cpu"), 0.3, 20_000)
        if slid:
            assert (plan.level, plan.turns, plan.bevel) == (slid.level, 0, 0), seed
        elif plan:
            assert plan.turns and overlap(plan) < 1e-9, seed
            turned += 1
    assert turned >= 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "bevel"), [("sliproad", 0.07), ("wedlock", 0.08), ("roughhouse", 0.14), ("convolution", 0.05)]
)
def test_published_cubes_come_apart_as_printed(samples, name, bevel):
    [plan] = gpusolve.apart(samples / f"turning/{name}.toml", turns=True, bevel=bevel).plans
    assert plan.turns and plan.bevel <= bevel and overlap(plan) < 1e-9


def test_the_command(cli, hatch, tmp_path):
    slides = cli("apart", hatch)
    assert slides.exit_code == 1 and "--turns" in slides.stderr
    found = cli("apart", hatch, "--turns", "--bevel", 0.4, "--json", "-o", tmp_path / "plan.svg")
    plan = json.loads(found.stdout)["plans"][0]
    assert found.exit_code == 0 and 0 < plan["bevel"] <= 0.4
    assert {"turn" in move for move in plan["moves"]} == {True, False}
    assert "proved clear" in (tmp_path / "plan.svg").read_text()
    assert "a quarter turn" in cli("apart", hatch, "--turns", "--bevel", 0.4).stdout


def test_a_piece_turns_out_of_a_tray(cli, tmp_path):
    flat = HATCH.replace("cube", "square").replace("2x2x1", "2x2").replace("0, 2, 0", "0, 2")
    (path := tmp_path / "tray.toml").write_text(flat)
    found = cli("apart", path, "--turns", "--bevel", 0.4, "-o", tmp_path / "plan.svg")
    assert found.exit_code == 0 and "a quarter turn" in (tmp_path / "plan.svg").read_text()


def test_no_way_found_is_not_impossible(cli, hatch):
    failed = cli("apart", hatch, "--turns", "--bevel", 0, "--json")
    assert (failed.exit_code, json.loads(failed.stdout)["status"]) == (4, "not-found")
    assert "The moves tried were" in cli("apart", hatch, "--turns", "--bevel", 0).stdout


def test_slides_alone_keep_their_levels(cli):
    slid, turned = (json.loads(cli("apart", "soma", "--json", *more).stdout) for more in ((), ["--turns"]))
    assert turned["levels"] == slid["levels"] and "bevel" not in slid["plans"][0]
    assert turned["plans"] == [plan | {"bevel": 0} for plan in slid["plans"]]


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        (["--bevel", "0.1"], "--bevel goes with --turns"),
        (["--turns", "--bevel", "0.41"], "from 0 to 0.4"),
        (["--turns", "--bevel", "nan"], "from 0 to 0.4"),
        (["--turns", "--by", "pieces"], "does not go with --turns"),
        (["--turns", "--backend", "numpy"], "needs the cpu backend"),
    ],
)
def test_wrong_options(cli, hatch, options, fault):
    refused = cli("apart", hatch, *options)
    assert refused.exit_code == 2 and fault in refused.stderr


def test_the_words_of_a_turn():
    # It takes the right to the front, and the front is at the foot of a layer seen from above.
    turn = spin((0, 0, 0)).turn
    assert turn_in_words(turn) == ("give", "a quarter turn clockwise seen from above")
    shifted = replace(turn, path=(*turn.path[:-1], (*turn.path[-1][:4], 2, 0, -1)))
    assert turn_in_words(shifted, backwards=True)[1] == (
        "a quarter turn anticlockwise seen from above, with a shift of 2 to the left and 1 up"
    )
    twist = replace(turn, rotation=UNTURNED, path=(*turn.path[:2], (1, 0, 0, 0, 0, 0, 1)))
    assert turn_in_words(twist) == ("twist", "about 45° clockwise seen from above, move 1 up, and twist back")
