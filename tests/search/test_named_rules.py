"""The named rules: known answers, and the questions that tests/oracle does not ask."""

import io
import random
from dataclasses import replace

import brute
import pytest
from brute_rules import CHOICES, NAMES

import gpusolve
from gpusolve.compile.strips import strip
from gpusolve.compile.verify.solution import passes
from gpusolve.formats.adjust import resize
from gpusolve.model import InputError, Placed
from gpusolve.solver import Solver

slow = pytest.mark.slow
DOMINOES = {"D": {"shape": "##", "amount": "any"}}
TROMINOES = {"set": "trominoes", "amount": "any"}
LOOSE = {"L": {"shape": "##/#.", "amount": 2}, "T": "###/.#."}


def make(board, pieces, *rules, **keys):
    return gpusolve.puzzle(board, pieces, rules=list(rules), **keys)


@slow
@pytest.mark.parametrize(
    ("rule", "classes"),
    [("no-crossroads", [563, 325, 238]), ("fault-free", [2323, 746, 328]), ("on-border", [2, 40, 272])],
)
def test_pentominoes(cpu, rule, classes):
    puzzles = [make(size, "pentominoes", rule) for size in ("10x6", "12x5", "15x4")]
    assert [Solver(cpu).count(puzzle, distinct=True).distinct for puzzle in puzzles] == classes


@pytest.mark.parametrize(
    ("size", "pieces", "rule", "total"),
    [
        *[(size, DOMINOES, "no-crossroads", 2) for size in ("6x5", "6x6", "7x6")],
        ("6x5", DOMINOES, "fault-free", 6),
        ("6x6", DOMINOES, "fault-free", 0),
        ("7x6", DOMINOES, "fault-free", 124),
        ("8x8", DOMINOES, "fault-free", 25_506),
        ("6x6", TROMINOES, "no-crossroads", 5_304),
        ("6x6", TROMINOES, "fault-free", 6_312),
        ("6x6", TROMINOES, "on-border", 1_296),
        ("6x6", TROMINOES, "copies-apart", 0),
        ("6x5", LOOSE, "no-touching", 12_542),
        ("6x5", LOOSE, "no-touching-corners", 4_206),
    ],
)
def test_known_totals(any_backend, size, pieces, rule, total):
    solver = Solver(any_backend)
    solver.resources.only = "sweep" if any_backend == "cuda" else None  # or the CPU's lane would answer
    assert solver.count(make(size, pieces, rule)).count == total


@slow
def test_fault_free_dominoes_are_counted_and_not_filtered(cpu):
    assert Solver(cpu).count(make("12x12", DOMINOES, "fault-free")).count == 854_818_404_562_894


@slow
def test_the_most_pentominoes_that_do_not_touch(cpu):
    found = Solver(cpu).fullest(make("8x8", {"set": "pentominoes", "amount": [0, 1]}, "no-touching"))
    assert (len(found.solution), found.proved) == (8, True)


@pytest.mark.parametrize("pieces", [3, 4, 5])
def test_prices_settle_a_loose_exact_cover(backend, pieces):
    """The cover has a secondary item for each side between two cells, and none for the cells."""
    table = brute.kinds(make("5x4", {"set": "tetrominoes"}))
    rows = [
        [
            "n",
            name,
            *{
                f"{2 * x + a},{2 * y + b}"
                for (x, y), _ in spot
                for a, b in [(1, 0), (-1, 0), (0, 1), (0, -1)]
            },
        ]
        for name, spots, _, _ in table
        for spot in sorted(spots, key=sorted)
    ]
    cover = gpusolve.exact_cover(
        rows, optional={item for row in rows for item in row[1:]}, amounts={"n": pieces}
    )
    on_grid = make("5x4", {"set": "tetrominoes", "amount": [0, 1]}, "no-touching")
    groups = Solver(backend).count_by_pieces(on_grid)
    solver = Solver(backend)
    solver.resources.only = "thrifty"
    total = solver.count(cover).count
    assert total == sum(total for choice, total in groups if len(choice) == pieces)
    assert (total > 0) == (pieces == 3) == (solver.solve(cover) is not None)


@pytest.mark.parametrize(
    "seed", [pytest.param(seed, marks=slow if seed > 4 else ()) for seed in range(2 * len(CHOICES))]
)
def test_one_sweep_counts_every_length(backend, seed):
    rules, rng = CHOICES[seed % len(CHOICES)], random.Random(seed)
    shapes = rng.sample(["#", "##", "##", "##/#.", "###"], 2)
    pieces = {
        name: {"shape": shape, "amount": rng.choice(["any", "any", [0, 2]])}
        for name, shape in zip("AB", shapes)
    }
    puzzle = make("3x3", pieces, *rules, gaps=rng.random() < 0.4, wrap=rng.choice(["", "", "y"]))

    def board(length):
        return resize(puzzle, f"{length}x{2 + seed % 2}")

    assert (strip(board, 0) is None) == ("on-border" in rules)
    solver, lengths = Solver(backend), range(1, 8)
    solver.resources.only = None if "on-border" in rules else "strip"
    totals = [result.count for result in solver.count_lengths(board, 0, lengths)]
    assert totals[:3] == [brute.count(board(length)) for length in lengths[:3]]
    assert totals[-1] == Solver(backend).count(board(lengths[-1])).count


def test_a_recurrence_is_proved():
    """Dominoes in 2xn with no crossroads are counted by Narayana's cows sequence."""
    found = gpusolve.recurrence(gpusolve.sequence(make("2x2", DOMINOES, "no-crossroads"), "2x1..12"))
    assert (found.coefficients, found.proved) == ((1, 0, 1), True)


@pytest.mark.parametrize("rule", NAMES)
def test_the_verifier_agrees_with_the_plain_tests(rule):
    tiling = rule in ("no-crossroads", "fault-free", "on-border")
    pieces = TROMINOES if tiling else {"L": {"shape": "##/#.", "amount": 2}}
    for wrap in ("", "x"):
        puzzle = make("4x3" if wrap or not tiling else "6x4", pieces, rule, wrap=wrap, gaps=not tiling)
        every = brute.solutions(replace(puzzle, rules=()))[::3]
        assert [passes(puzzle, each) for each in every] == [brute.obeys(puzzle, each) for each in every]


def test_hints_and_explanations_name_the_rule():
    touching = (Placed("L", ((0, 0), (0, 1), (1, 0))), Placed("L", ((2, 0), (3, 0), (3, 1))))
    position = replace(make("6x5", {"L": LOOSE["L"]}, "no-touching"), placed=touching)
    hint = gpusolve.hint(position)
    assert not hint.possible and len(hint.lifts) == 2
    assert hint.reasons[0] == "L at (0,0) touches L at (2,0), which the rule no-touching forbids"
    found = gpusolve.explain(make("4x2", DOMINOES, "fault-free"))
    assert "as the rule fault-free asks" in found.reasons[0]
    assert "drop the rule fault-free" in str(found)


def test_a_challenge_keeps_the_rules():
    puzzle = make("6x6", TROMINOES, "no-crossroads")
    made = gpusolve.generate(puzzle, challenge=True, seed=1).puzzle
    assert made.rules == puzzle.rules and made.placed and gpusolve.count(made) > 0


def test_a_checkpoint_knows_the_rules(tmp_path):
    path, puzzle = tmp_path / "count.ckpt", make("6x5", DOMINOES, "fault-free")
    assert [gpusolve.count(puzzle, checkpoint=path) for _ in range(2)] == [6, 6]
    with pytest.raises(InputError):
        gpusolve.count(replace(puzzle, rules=()), checkpoint=path)


def test_rules_are_read_as_people_type_them():
    puzzle = gpusolve.load(make("6x5", LOOSE, "On_Border"), rule=["fault free, no-touching", "on-border"])
    assert (puzzle.rules, puzzle.gaps) == (("no-touching", "fault-free", "on-border"), True)
    with pytest.raises(InputError, match="did you mean 'no-touching'"):
        make("6x5", LOOSE, "no-tuching")
    with pytest.raises(InputError, match="no-crossroads needs the square grid"):
        gpusolve.load("soma", rule="no-crossroads")
    with pytest.raises(InputError, match="move rules above"):
        gpusolve.load(io.StringIO('board = "2x1"\n[pieces]\nD = "##"\nrules = ["on-border"]'), format="toml")


@pytest.mark.parametrize("form", ["json", "xmpuzzle"])
def test_a_format_that_cannot_hold_a_rule_refuses(form):
    with pytest.raises(InputError, match="the rule on-border"):
        gpusolve.save(make("10x6", "pentominoes", "on-border"), io.BytesIO(), format=form)
