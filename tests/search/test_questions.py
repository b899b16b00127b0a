"""Random draws, the fullest packing, and counts by pieces and by length: each method against brute force."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import islice, pairwise

import brute
import pytest
from random_puzzles import grow, random_cover, random_puzzle, random_wrapped

import gpusolve
from gpusolve.formats.adjust import resize
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Board, Piece, Puzzle, Shape
from gpusolve.search.methods.cells import counter as cell_count
from gpusolve.search.methods.draws import scatter
from gpusolve.search.queries.totals import finish
from gpusolve.solver import Solver

pytestmark = pytest.mark.slow

ANY_DOMINOES = {"D": {"shape": "##", "amount": "any"}}


def only(method, backend="auto"):
    """A solver whose outermost race has just this method."""
    solver = Solver(backend, threads=1)
    solver.resources.only = method
    return solver


def few(backend, seeds):
    """The emulated GPU and NumPy are slow, so they take every third case."""
    return seeds if backend == "cpu" else seeds[::3]


@cache
def solutions(puzzle_of, seed):
    return brute.solutions(puzzle_of(seed))


def is_uniform(seen, kinds):
    """Chi-squared, at four standard deviations."""
    mean = seen.total() / kinds
    return (
        len(seen) == kinds
        and sum((n - mean) ** 2 / mean for n in seen.values()) < kinds + 4 * (2 * kinds) ** 0.5
    )


@pytest.mark.parametrize("make", [random_puzzle, random_cover])
def test_every_method_draws_the_same_solutions(any_backend, monkeypatch, make):
    monkeypatch.setattr("gpusolve.search.queries.sample.FEW_SOLUTIONS", 2)
    monkeypatch.setattr(scatter, "THROWS", 0)
    for seed in few(any_backend, range(24)):
        puzzle, truth = make(seed), Counter(map(brute.key, solutions(make, seed)))
        expected = list(islice(Solver("numpy").draws(puzzle, seed), 3))
        assert all(brute.key(each) in truth for each in expected) and len(expected) == 3 * bool(truth)
        for method in ("kept sweep", "sorted list", "descent"):
            assert list(islice(only(method, any_backend).draws(puzzle, seed), 3)) == expected, (seed, method)
        total, one = Solver(any_backend).sample(puzzle, seed)
        assert total == truth.total() and (brute.key(one) in truth if total else one is None)


@pytest.mark.parametrize(
    "keys",
    [
        {"board": "5x5", "pieces": {"all": {"set": "pentominoes", "amount": [0, 1]}}},
        {
            "board": "4x4",
            "pieces": {"all": {"set": "tetrominoes", "amount": [0, 2]}, "D": "##"},
            "max_gaps": 2,
        },
        {
            "board": "4x3",
            "pieces": ANY_DOMINOES | {"M": "#", "L": {"shape": "##/#.", "amount": [0, 3]}, "I": "###"},
        },
        {"board": "3x3x3", "pieces": "soma"},
    ],
)
def test_grouped_rows_draw_the_same_solutions(backend, keys):
    puzzle = gpusolve.puzzle(**keys)
    drawn = [
        list(islice(only(method, backend).draws(puzzle, 5), 200)) for method in ("kept rows", "kept sweep")
    ]
    assert drawn[0] == drawn[1] and len(set(drawn[0])) > 20


@pytest.mark.parametrize("throws", [0, scatter.THROWS])
@pytest.mark.parametrize(
    "keys",
    [
        {"board": "4x4", "pieces": ANY_DOMINOES},
        {"board": "3x3", "pieces": {"M": "#", "D": {"shape": "##", "amount": 4}}},
        {"board": "3x3", "pieces": ANY_DOMINOES | {"I": {"shape": "###", "amount": "any"}}},
        {"board": "3x2", "pieces": {"D": {"shape": "##", "amount": 2}}, "gaps": True},
        {"board": "3x2", "pieces": {"L": {"shape": "##/#.", "amount": [0, 1]}, "M": "#"}, "gaps": True},
        {"board": "4x2", "pieces": ANY_DOMINOES, "wrap": "x"},
    ],
)
def test_draws_are_uniform_and_independent(monkeypatch, keys, throws):
    monkeypatch.setattr(scatter, "THROWS", throws)
    puzzle = gpusolve.puzzle(**keys)
    total, classes = brute.count(puzzle), brute.classes(puzzle)
    drawn = list(map(brute.key, islice(gpusolve.samples(puzzle, seed=1), 60 * total)))
    assert is_uniform(Counter(drawn), total)
    repeats = sum(a == b for a, b in pairwise(drawn))
    assert 30 < repeats < 95  # 60 are expected
    class_of = {brute.key(each): at for at, members in enumerate(classes) for each in members}
    drawn = islice(gpusolve.samples(puzzle, seed=2, distinct=True), 40 * len(classes))
    assert is_uniform(Counter(class_of[brute.key(each)] for each in drawn), len(classes))


def test_draws_from_more_solutions_than_a_word_can_count(backend):
    """Of the 5.7e20 tilings of 100x2, a share of 1/phi start with an upright domino."""
    strip = gpusolve.puzzle("100x2", ANY_DOMINOES)
    drawn = list(islice(gpusolve.samples(strip, seed=3, backend=backend), 600))
    assert len(set(drawn)) == 600
    for x in (0, 99):
        upright = sum(any(set(placed.cells) == {(x, 0), (x, 1)} for placed in each) for each in drawn)
        assert abs(upright / 600 - 0.618) < 0.07


def test_a_loose_packing_is_drawn_without_a_count():
    loose = gpusolve.load("pentominoes", size="25x25", gaps=True)
    assert len(gpusolve.sample(loose, seed=1, timeout=60)) == 12


def test_a_draw_that_cannot_be_uniform_in_time_is_not_given():
    with pytest.raises(gpusolve.SearchTimeout):
        gpusolve.sample(gpusolve.puzzle("60x60", ANY_DOMINOES), timeout=0.3)


@pytest.mark.parametrize("method", [None, "fewest gaps", "from below"])
def test_fullest(any_backend, monkeypatch, method):
    monkeypatch.setattr("gpusolve.search.methods.fullest.method.FIRST_WIDTH", 1)
    for seed in few(any_backend, range(45)):
        puzzle, gaps = loosened(seed)
        found = only(method, any_backend).fullest(puzzle)
        assert (found.gaps, found.least, found.proved) == (gaps, gaps, True), seed
        assert (found.solution is None) == (gaps is None)


@cache
def loosened(seed):
    """A random puzzle, every other time with its pieces optional, and its fewest gaps."""
    puzzle = random_puzzle(seed)
    if seed % 2:
        puzzle = replace(
            puzzle, pieces=tuple(replace(piece, low=0) for piece in puzzle.pieces[: 1 + seed % 3]), placed=()
        )
    cells = len(puzzle.board.shape.cells) - len(puzzle.board.opened)
    try:
        packings = brute.solutions(replace(puzzle, gaps=True, max_gaps=None), 5_000)
    except brute.TooManyError:
        return loosened(seed + 45)
    return puzzle, min((cells - sum(len(placed.cells) for placed in each) for each in packings), default=None)


def test_the_most_x_pentominoes(backend):
    for side, most in zip(range(3, 11), [1, 1, 2, 4, 6, 8, 10, 13]):
        puzzle = gpusolve.puzzle(f"{side}x{side}", {"X": {"shape": ".#./###/.#.", "amount": "any"}})
        found = gpusolve.fullest(puzzle, backend=backend)
        assert (len(found.solution), found.gaps, found.proved) == (most, side * side - 5 * most, True)


def test_a_proof_shows_that_no_more_squares_fit():
    puzzle = gpusolve.puzzle("50x50", {"Q": {"shape": "3x3", "amount": "any"}})
    found = gpusolve.fullest(puzzle, timeout=300)
    assert (len(found.solution), found.proved) == (16 * 16, True)


def test_fullest_out_of_time_gives_the_best_so_far():
    puzzle, seen = gpusolve.puzzle("40x40", {"X": {"shape": ".#./###/.#.", "amount": "any"}}), []
    found = gpusolve.fullest(puzzle, timeout=1.5, on_better=seen.append)
    assert not found.proved and found.least < found.gaps == 1600 - 5 * len(found.solution) < 500
    assert [each.gaps for each in seen] == sorted({each.gaps for each in seen}, reverse=True)
    assert seen[-1].solution == found.solution


@pytest.mark.parametrize("method", ["tally sweep", "each choice"])
def test_counts_by_pieces(any_backend, method):
    for seed in few(any_backend, range(60)):
        tallies = (
            frozenset(Counter(p.piece for p in each).items()) for each in solutions(random_puzzle, seed)
        )
        groups = only(method, any_backend).count_by_pieces(random_puzzle(seed))
        assert len(groups) == len(truth := Counter(tallies))
        assert {frozenset(pieces.items()): total for pieces, total in groups} == truth, seed


@pytest.mark.parametrize("make", [random_puzzle, random_wrapped])
def test_classes_under_rotations(any_backend, make):
    for seed in few(any_backend, range(24)):
        puzzle, solver, classes = (
            make(seed),
            Solver(any_backend),
            brute.distinct(make(seed), reflections=False),
        )
        assert solver.count(puzzle, distinct=True, reflections=False).distinct == classes, seed
        assert len(list(solver.solutions(puzzle, distinct=True, reflections=False))) == classes, seed


def test_boards_that_wrap(any_backend):
    for seed in few(any_backend, range(18)):
        puzzle, solver, truth = random_wrapped(seed), Solver(any_backend), solutions(random_wrapped, seed)
        assert solver.count(puzzle, distinct=True).distinct == brute.distinct(puzzle), seed
        assert sum(total for _, total in solver.count_by_pieces(puzzle)) == len(truth), seed
        assert {brute.key(each) for each in islice(solver.draws(puzzle, seed), 5)} <= set(
            map(brute.key, truth)
        )


def counted_by_cells(puzzle, backend):
    solver = Solver(backend)
    method = cell_count.CellCount(solver.compile(puzzle).problem, solver.resources)
    finish(method, "counting")
    return method.total


def test_counting_cell_by_cell(any_backend):
    for seed in few(any_backend, range(60)):
        if solutions(random_puzzle, seed):
            assert counted_by_cells(random_puzzle(seed), any_backend) == len(solutions(random_puzzle, seed))
    # Monomers and dimers in 2xn obey a(n) = 3 a(n-1) + a(n-2) - a(n-3).
    terms = [1, 2, 7]
    while len(terms) <= 60:
        terms.append(3 * terms[-1] + terms[-2] - terms[-3])
    assert counted_by_cells(gpusolve.puzzle("2x60", ANY_DOMINOES, gaps=True), any_backend) == terms[60]


def test_only_mixed_sizes_are_counted_cell_by_cell():
    suited = [gpusolve.puzzle("6x6", ANY_DOMINOES, gaps=gaps) for gaps in (True, False)] + [
        gpusolve.load("soma")
    ]
    assert [cell_count.suits(Solver().compile(each).problem) for each in suited] == [True, False, False]


def test_any_six_pentominoes_in_6x5(backend):
    puzzle = gpusolve.puzzle("6x5", {"all": {"set": "pentominoes", "amount": [0, 1]}})
    totals = [group.total for group in gpusolve.count_by_pieces(puzzle, backend=backend)]
    assert (sum(totals), len(totals), totals.count(4)) == (2164, 172, 68)


@cache
def random_strip(seed):
    """Some pieces, a range of sizes, the count for each size, and whether one sweep should give them all."""
    dice = random.Random(seed)
    grid = GRIDS[["square", "square", "cube", "hexagon", "triangle", "square", "tan", "prism"][seed % 8]]
    start, pieces = (0,) * (grid.first_axis + 2 + grid.solid), []
    for name in "AB"[: dice.randint(1, 2)]:
        shape = Shape(tuple(grow(dice, grid, start, dice.randint(2, 3))))
        low, high = dice.choice([(0, ANY), (0, ANY), (0, ANY), (1, ANY), (0, 2), (1, 1), (0, 50)])
        pieces.append(
            Piece(name, (shape,), low, high, dice.choice(["mirror", "mirror", "rotate", "translate"]))
        )
    across = dice.randint(1, 3 if grid.tiles == 1 and not grid.solid else 1 + (grid.tiles < 4))
    gaps, longest = dice.choice([None, None, 1, 2, 99]), max(2, 12 // across // grid.tiles)
    sides = [str(across), *["1"] * grid.solid]
    sides.insert(axis := dice.randrange(2), "{}")
    wrap = dice.choice(["", "", "x", "y"]) if grid.name == "square" else ""
    board = Board(Shape(()), wrap=wrap)
    puzzle = Puzzle("strip", grid.name, board, tuple(pieces), gaps is not None, None if gaps == 99 else gaps)
    size, first = "x".join(sides).format, dice.randint(1, 2)
    counts = [brute.count(resize(puzzle, size(n))) for n in range(first, longest + 1)]
    fits = any(
        brute.placements(long := resize(puzzle, size(6)), piece, set(long.board.shape.cells))
        for piece in pieces
    )
    return puzzle, size, first, longest, counts, fits and "xy"[axis] not in wrap


def test_counts_by_length(any_backend):
    for seed in few(any_backend, range(64)):
        puzzle, size, first, longest, counts, shared = random_strip(seed)
        axis, lengths = size("n").split("x").index("n"), range(first, longest + 1)
        solver = only("strip" if shared else None, any_backend)
        found = list(solver.count_lengths(lambda n: resize(puzzle, size(n)), axis, lengths))  # noqa: B023
        assert [result.count for result in found] == counts, seed
        assert ("every length" in found[0].plan) == shared, seed


def test_proved_recurrences_go_on_holding():
    proved = 0
    for seed in range(24):
        puzzle, size, first, *_ = random_strip(seed)
        found = gpusolve.recurrence(gpusolve.sequence(puzzle, size(f"{first}..20")))
        if found and found.proved:
            proved += 1
            order = len(found.coefficients)
            later = gpusolve.sequence(puzzle, size(f"{300 - order}..300"), timeout=60)
            assert later[-1] == sum(c * term for c, term in zip(found.coefficients, later[-2::-1])), seed
    assert proved >= 8
