"""What is handed to a person can be built: solutions, hints and generated puzzles on solids."""

from collections import Counter
from dataclasses import replace
from random import Random

import pytest
import sliding_brute as brute
from sliding_brute import LINK, RING, cage, fixed_puzzle, scattered, solid
from slips import copies

from gpusolve.compile.verify.solution import verify
from gpusolve.formats import read
from gpusolve.formats.adjust import adjust
from gpusolve.formats.empty_board import bare_board
from gpusolve.model import Piece, Shape
from gpusolve.motion import building
from gpusolve.motion.building import buildable
from gpusolve.motion.peeling import peel
from gpusolve.motion.search import disassemble, take_apart
from gpusolve.solver import Solver
from gpusolve.tools.generate.puzzles import generate
from gpusolve.tools.hint import INTERLOCKED, hint

LINKED = fixed_puzzle("cube", [RING, LINK, [(0, 0, 0)]])[0]


@pytest.fixture(scope="module")
def burr():
    """One of its ten assemblies comes apart."""
    return read("burr")[0]


def locked_assemblies(puzzle):
    return [s for s in Solver().solutions(puzzle, distinct=True) if not disassemble(puzzle, s, Solver())]


def goes_straight_in(grid, placed, others):
    """By the definition: it can slide for ever in some direction."""
    fixed = {cell for each in others for cell in each.cells}

    def is_free(step):
        cells = placed.cells
        for _ in range(brute.REACH):
            if any(brute.swept(grid, cell, step) & fixed for cell in cells):
                return False
            cells = [brute.GRIDS[grid].shift(cell, step) for cell in cells]
        return True

    return any(is_free([sign * part for part in axis]) for axis in brute.AXES[grid] for sign in (1, -1))


def follow(puzzle):
    """The hints from a position to the end."""
    hints = []
    while (found := hint(puzzle, Solver())).pieces:
        hints.append(found)
        puzzle = replace(puzzle, placed=(*puzzle.placed, *found.pieces))
    return hints, puzzle.placed, found


@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_peeling_keeps_to_the_definition(grid):
    sizes = Counter()
    for seed in range(40):
        random, cells = Random(seed), solid(grid, 3, 3, 3)
        cells = random.sample(cells, random.randint(10, 26))
        _, solution = fixed_puzzle(grid, [cells[at::6] for at in range(6)])
        fixed = solution[: seed % 3]
        core, order = peel(grid, solution[seed % 3 :], fixed)
        assert sorted((*fixed, *core, *order), key=solution.index) == list(solution)
        assert all(goes_straight_in(grid, p, (*fixed, *core, *order[:at])) for at, p in enumerate(order))
        assert not any(goes_straight_in(grid, p, {*fixed, *core} - {p}) for p in core)
        sizes[bool(core)] += 1
    assert len(sizes) == 2


@pytest.mark.slow
@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_verdicts_are_those_of_the_definition(backend, grid):
    verdicts = set()
    for seed in range(25):
        puzzle, solution = scattered(seed, grid)
        expected = brute.level(grid, [placed.cells for placed in solution]) is not None
        assert buildable(puzzle, Solver(backend)).separable is expected, seed
        verdicts.add(expected)
    assert verdicts == {True, False}


@pytest.mark.parametrize("few", [1, building.FIRST_FEW])
def test_the_one_assembly_that_comes_apart_is_found(cpu, burr, few, monkeypatch):
    monkeypatch.setattr(building, "FIRST_FEW", few)
    found = buildable(burr, Solver(cpu))
    assert (found.separable, found.remark) == (True, "")
    assert disassemble(burr, found.solution, Solver(cpu)).level == 9
    assert found == buildable(burr, Solver(cpu))


def test_when_none_comes_apart_one_is_shown(backend):
    found = buildable(LINKED, Solver(backend))
    verify(LINKED, found.solution)
    assert found.separable is False
    assert "no assembly comes apart by straight slides" in found.remark


def test_a_search_that_is_given_up_claims_nothing(cpu, monkeypatch):
    """Dominoes beside two linked rings have billions of assemblies, all locked."""
    monkeypatch.setattr(building, "LEAST_COMPLETE_WORK", 0)
    monkeypatch.setattr(building, "FURTHER_WORK", 0)
    rings = [[(x + 20, y, z) for x, y, z in cells] for cells in (RING, LINK)]
    linked = fixed_puzzle("cube", [*rings, solid("cube", 4, 4, 4)])[0]
    domino = Piece("domino", (Shape(((0, 0, 0), (1, 0, 0))),), 32, 32)
    found = buildable(replace(linked, pieces=(*linked.pieces[:2], domino)), Solver(cpu))
    assert (found.separable, found.doubt, found.locked) == (None, "effort", True)
    assert "this assembly does not come apart" in found.remark


def test_what_cannot_be_decided(cpu, monkeypatch):
    monkeypatch.setattr(building, "SEARCH_BYTES", 1 << 20)
    assert buildable(read("lonpos-pyramid")[0], Solver()).doubt == "grid"
    assert buildable(copies("2x2x2", "##", 4, 'wrap = "x"'), Solver()).doubt == "grid"
    found = buildable(cage(grouped=True), Solver(cpu))
    assert (found.separable, found.doubt, found.locked) == (None, "size", False)


def test_more_pieces_than_a_plan_can_have():
    assert buildable(copies("6x6x6", "##", 108), Solver()).separable is True


def test_no_solution_is_no_assembly():
    assert buildable(copies("3x3x3", "##", 13), Solver()) is None


def test_hints_lead_to_the_assembly_that_comes_apart(cpu, burr):
    hints, placed, last = follow(burr)
    assert disassemble(burr, placed, Solver()).level == 9
    assert [each.solves for each in hints] == [False] * 5 + [True]
    assert all(each.remark == INTERLOCKED for each in hints)
    assert last.text == "The puzzle is already solved."


@pytest.mark.parametrize("name", ["soma", pytest.param("bedlam", marks=pytest.mark.slow)])
def test_each_hinted_piece_slides_in(name):
    hints, placed, _ = follow(read(name)[0])
    assert all(goes_straight_in("cube", each, placed[:at]) for at, each in enumerate(placed))
    assert not any(each.remark for each in hints)


def test_a_box_is_filled_before_its_lid_goes_on():
    box = sorted(set(solid("cube", 3, 3, 3)) - {(1, 1, 0), (1, 1, 1)})
    puzzle, (box, lid, filling) = fixed_puzzle("cube", [box, [(1, 1, 0)], [(1, 1, 1)]])
    assert follow(puzzle)[1] == (box, filling, lid)
    assert hint(replace(puzzle, placed=(box, lid)), Solver()).remark == INTERLOCKED


@pytest.mark.parametrize("count", [5, 6])
def test_a_position_that_can_only_end_locked_is_a_dead_end(cpu, burr, count):
    puzzle = replace(burr, placed=locked_assemblies(burr)[0][:count])
    found = hint(puzzle, Solver(cpu))
    assert not found.possible and "straight slides" in found.reasons[0]
    for pieces in found.lifts:
        rest = replace(puzzle, placed=tuple(each for each in puzzle.placed if each not in pieces))
        assert take_apart(rest, Solver(cpu)).separable
    assert found.lifts


def test_hints_never_claim_to_solve_what_is_locked():
    hints, _, last = follow(LINKED)
    assert len(hints) == 3 and not any(each.solves for each in hints)
    assert all(each.separable is False and "straight slides" in each.remark for each in (*hints, last))
    assert "solved" not in last.text


@pytest.mark.parametrize(
    ("board", "number", "more"),
    [
        ("3x3x3", 3, {"unique": True}),
        ("4x4x4", 4, {}),
        pytest.param("4x4x4", 4, {"unique": True}, marks=pytest.mark.slow),
        pytest.param("6x6x6", 5, {}, marks=pytest.mark.slow),
    ],
)
def test_new_pieces_can_be_put_together_without_mirroring(cpu, board, number, more):
    for seed in (5, 6, 7):
        (made,) = generate(bare_board(board), Solver(cpu), seed, "pieces", number=number, **more)
        assert made.separable and take_apart(made.puzzle, Solver(cpu)).separable
        assert {piece.mobility for piece in made.puzzle.pieces} == {"rotate"}


def test_new_solids_do_not_inherit_the_flipping_of_flat_pieces():
    (made,) = generate(copies("3x2x2", "##", 6, 'mobility = "mirror"'), Solver(), 1, "pieces", number=3)
    assert {piece.mobility for piece in made.puzzle.pieces} == {"rotate"}


def test_new_solids_that_may_be_mirrored_need_not_be():
    for seed in range(4):
        (made,) = generate(adjust(read("soma")[0], flip=True), Solver(), seed, "pieces", number=3)
        assert {piece.mobility for piece in made.puzzle.pieces} == {"mirror"}
        assert buildable(adjust(made.puzzle, flip=False), Solver()).separable


@pytest.mark.slow
@pytest.mark.parametrize("unique", [False, True])
def test_a_challenge_starts_from_the_assembly_that_comes_apart(cpu, burr, unique):
    for seed in range(4):
        (made,) = generate(burr, Solver(cpu), seed, "challenge", number=None if unique else 4, unique=unique)
        assert made.separable and take_apart(made.puzzle, Solver(cpu)).separable


@pytest.mark.slow
@pytest.mark.parametrize("unique", [False, True])
def test_a_challenge_is_finished_without_moving_its_pieces(unique):
    for seed in range(3):
        (made,) = generate(
            read("soma")[0], Solver(), seed, "challenge", number=None if unique else 4, unique=unique
        )
        hints, placed, _ = follow(made.puzzle)
        start = len(made.puzzle.placed)
        assert all(goes_straight_in("cube", placed[at], placed[:at]) for at in range(start, 7))
        assert hints[-1].solves


def test_a_new_board_has_a_solution_that_comes_apart(cpu, burr):
    marked = [
        replace(piece, shapes=(Shape(piece.shapes[0].cells, {piece.shapes[0].cells[0]: "o"}),))
        for piece in burr.pieces
    ]
    (made,) = generate(replace(burr, pieces=tuple(marked)), Solver(cpu), 1, "board")
    assert take_apart(made.puzzle, Solver(cpu)).separable


def test_locked_pieces_are_never_graded_easy():
    (made,) = generate(LINKED, Solver(), 1, "challenge")
    assert (made.separable, made.difficulty.grade) == (False, "locked")
    assert "straight slides" in made.puzzle.description


def test_a_generated_solid_of_spheres_says_what_is_not_known():
    (made,) = generate(read("lonpos-pyramid")[0], Solver(), 1, "challenge", number=9)
    assert made.separable is None and "not decided" in made.puzzle.description
