"""The proofs as an entrant: they find the famous arguments, and never deny a solution."""

from collections import Counter
from dataclasses import replace

import brute
import numpy as np
import pytest
from random_puzzles import random_cover, random_puzzle
from sketches import problem_of, sketch
from slips import slipped

import gpusolve
from gpusolve.formats import parse
from gpusolve.model import Cover, Item, Problem
from gpusolve.search.methods.proofs.method import Disproof
from gpusolve.search.presolve.proofs.prover import (
    Crowded,
    Holed,
    Indivisible,
    Proof,
    Prover,
    Unbalanced,
    Unfillable,
)
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver
from gpusolve.tools.explain.reasons import proofs

RESOURCES = Resources("numpy")
MUTILATED = "/".join([".#######", *["########"] * 6, "#######."])


def proof_of(problem):
    method = Disproof(problem, RESOURCES)
    assert list(method.run(60)) == [] and method.ended
    assert method.exhaustive == (method.proof is not None)
    return method.proof


def every_proof(problem):
    return [step for step in Prover(problem, 2**30).everything() if isinstance(step, Proof)]


def langford(n):
    options = [(d, n + i, n + i + d + 2) for d in range(n) for i in range(2 * n - d - 2)]
    return Cover("langford", tuple(Item(str(i)) for i in range(3 * n)), tuple(options))


@pytest.mark.parametrize(
    "puzzle",
    [
        sketch(MUTILATED, ("##", 31)),
        sketch("10x10", ("###/.#.", 25)),
        sketch("10x10", ("####", 25)),
        sketch(".#######" + "/########" * 7, ("###", 21)),
        parse(b'board = "5x4"\npieces = "tetrominoes"', "sketch.toml")[0],
        pytest.param(parse(b'board = "15x14"\npieces = "hexominoes"', "a.toml")[0], marks=pytest.mark.slow),
    ],
)
def test_a_colouring_is_found_with_the_geometry_and_without(puzzle):
    problem = problem_of(puzzle)
    assert any(isinstance(step, Unbalanced) for step in Prover(problem, 2**30).colourings())
    assert proof_of(replace(problem, points=None))
    assert any(isinstance(step, Indivisible) for step in Prover(problem, 2**30).congruences())


def test_pairs_give_a_chessboard_to_a_problem_without_geometry():
    proof = proof_of(replace(problem_of(sketch(MUTILATED, ("##", 31))), points=None))
    assert proof.colouring.pattern == "pairs" and abs(proof.colouring.shades.sum()) == 2


@pytest.mark.parametrize("n", range(3, 15))
def test_langford_pairs_need_a_remainder_of_0_or_3(n):
    assert (proof_of(problem_of(langford(n))) is None) == (n % 4 in (0, 3))


def test_regions_are_found_from_the_placements():
    proof = proof_of(replace(problem_of(sketch("####.#####", ("###", 3))), points=None))
    assert isinstance(proof, Unfillable) and proof.cells.tolist() == [0, 1, 2, 3]


@pytest.mark.slow
def test_no_proof_for_a_puzzle_or_a_cover_that_can_be_solved():
    kinds = Counter()
    for seed in range(100):
        plain = [(puzzle, brute.count(puzzle) > 0) for puzzle in (random_puzzle(seed), random_cover(seed))]
        for puzzle, solvable in (slipped(seed), *plain):
            found = every_proof(problem_of(puzzle))
            assert not (found and solvable), (seed, found)
            kinds.update(map(type, found))
    assert kinds.keys() | {Holed, Crowded} == set(Proof.__args__)  # the next tests cover those two


@pytest.mark.slow
def test_crowding_denies_no_solution():
    outcomes = Counter()
    for seed in range(200):
        random = np.random.default_rng(seed)
        shapes = random.choice(["2x2", "3x3", "2x3", "1x4", "###/.#.", ".#./###/.#."], 2, replace=False)
        pieces = {f"P{n}": {"shape": str(s), "amount": int(random.integers(4))} for n, s in enumerate(shapes)}
        pieces["M"] = {"shape": "#", "amount": "any"}
        puzzle = gpusolve.puzzle("{}x{}".format(*random.integers(4, 7, 2)), pieces)
        proved = any(isinstance(step, Crowded) for step in Prover(problem_of(puzzle), 2**30).crowding())
        solvable = swept(puzzle) > 0
        assert not (proved and solvable), seed
        outcomes[proved, solvable] += 1
    assert outcomes[True, False] > 10 and outcomes[False, True] > 10


def test_too_many_large_pieces_are_explained():
    puzzle = gpusolve.puzzle("5x5", {"Q": {"shape": "2x2", "amount": 5}}, gaps=True)
    assert proofs(puzzle, Solver()) == [
        "wherever piece Q lies it covers one of the 4 cells (1,1), (3,1), (1,3) and (3,3), "
        "so there is no room for 5 of them"
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "pieces"),
    [
        ("29x29", [("5x5", 26), ("#", "any")]),
        ("18x18", [("###/#..", "any")]),
        ("24x24", [("###/#.#/###", 2), ("##", "any")]),
        ("24x24", [("####/#..#/#..#/####", 3), ("###", "any"), ("#####", "any")]),
    ],
)
def test_the_proofs_alone_settle_what_no_search_can(board, pieces):
    puzzle = gpusolve.puzzle(board, {f"P{n}": {"shape": s, "amount": a} for n, (s, a) in enumerate(pieces)})
    solver = Solver()
    solver.resources.only = "proofs"
    assert solver.solve(puzzle) is None and solver.count(puzzle).count == 0


def swept(puzzle):
    solver = Solver()
    solver.resources.only = "sweep"
    return solver.count(puzzle).count


RING = "###/#.#/###"


def holed(problem):
    return [step for step in Prover(problem, 2**30).holes() if isinstance(step, Holed)]


@pytest.mark.slow
def test_holes_deny_no_solution():
    outcomes = Counter()
    for seed in range(300):
        random = np.random.default_rng(seed)
        rows = [["#"] * 6 for _ in range(random.integers(3, 5))]
        for x, y in zip(random.integers(0, 6, random.integers(3)), random.integers(0, 3, 2)):
            rows[y][x] = "."
        rings, gaps = int(random.integers(1, 3)), int(random.integers(3))
        others = ["##", "###", "##/#.", "#", "#.#"]
        pieces = {
            f"P{n}": {"shape": others[n], "amount": [0, 1 if n > 2 else 12]}
            for n in random.permutation(5)[:3].tolist()
        }
        pieces["O"] = {"shape": [RING, "###/#.#/##."][seed % 2], "amount": rings}
        keys = {"max_gaps": gaps} if gaps else {}
        puzzle = gpusolve.puzzle("/".join(map("".join, rows)), pieces, **keys)
        proved, solvable = bool(holed(problem_of(puzzle))), swept(puzzle) > 0
        assert not (proved and solvable), seed
        outcomes[proved, solvable] += 1
    assert outcomes[True, False] > 10 and outcomes[False, True] > 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("board", "pieces", "grid"), [("21x36", "heptominoes", "square"), ("12x41", "hexahexes", "hexagon")]
)
def test_a_whole_set_with_a_hole_fills_no_plain_board(board, pieces, grid):
    puzzle = gpusolve.puzzle(board, pieces, grid=grid)
    assert [(proof.copies, proof.room) for proof in holed(problem_of(puzzle))] == [(1, 0)]
    assert gpusolve.solve(puzzle, timeout=120) is None
    assert "has a hole, which cannot be filled" in proofs(puzzle, Solver())[0]


def test_each_hole_of_the_board_serves_one_piece():
    pieces = {"O": {"shape": RING, "amount": 2}, "T": {"set": "tetrominoes", "amount": "any"}}
    one, two = "#" * 9 + "/#.#######" + "/#########" * 7, "#" * 10 + "/#.##.#####" + "/##########" * 7
    assert holed(problem_of(gpusolve.puzzle(one, pieces))) == [Holed([0], 2, 1)]
    assert holed(problem_of(gpusolve.puzzle(two, pieces))) == []


@pytest.mark.slow
def test_no_proof_for_a_problem_with_a_planted_solution():
    """With counters that kinds share, and amounts above one, as in a count of symmetric solutions."""
    random = np.random.default_rng(0)
    for _ in range(150):
        cuts = np.flatnonzero(random.random(9) < 0.5) + 1
        planted = np.split(random.permutation(10), cuts)[: len(cuts) + random.integers(2) or 1]
        others = [random.permutation(10)[: random.integers(1, 4)] for _ in range(random.integers(4))]
        rows = [np.sort(row) for row in planted + others]
        kind, uses = random.integers(0, 3, len(rows), np.int32), random.integers(0, 3, (3, 2), np.int32)
        used, covered = uses[kind[: len(planted)]].sum(axis=0), np.isin(range(10), np.concatenate(planted))
        problem = Problem(
            items=10,
            required=covered & (random.random(10) < 0.8),
            starts=np.cumsum([0, *map(len, rows)]),
            covers=np.concatenate(rows).astype(np.int32),
            kind=kind,
            uses=uses,
            low=np.maximum(used - random.integers(0, 2, 2), 0),
            high=used + random.integers(0, 2, 2),
            max_gaps=10 - int(covered.sum()),
            points=random.integers(0, 2, (10, 3)),
        )
        assert every_proof(problem) == []
