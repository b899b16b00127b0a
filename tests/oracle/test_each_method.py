"""Each method alone, and the whole race, against brute force. The names come from the search's table."""

import math
import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import count, islice, product

import brute
import larger_puzzles
import pytest
from forcing import Trials, each_method
from known_answers import STEPS, case, cases

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, Cover, Puzzle

PACKINGS = ("small", "wrapped", "box", "rings", "rectangles", "sticks", "ruled")


@pytest.fixture(
    params=[("cpu", "quick"), ("numpy", "quick"), pytest.param(("cpu", "slow"), marks=pytest.mark.slow)],
    ids="-".join,
)
def setting(request):
    """NumPy takes only the quick tier's cases, as it is several times slower."""
    if request.param[0] == "cpu":
        request.getfixturevalue("cpu")
    return request.param


@pytest.fixture
def tier(setting):
    return setting[1]


@pytest.fixture
def trials(setting, method):
    return Trials(setting[0], method, setting[1])


@each_method("count")
def test_totals_and_classes(trials, tier):
    for at, each in enumerate(cases(tier)):
        with trials.solver(each.puzzle.name) as solver:
            assert solver().count(each.puzzle).count == each.total
            if each.listed and each.total:
                reflections = at % 3 > 0
                result = solver().count(each.puzzle, distinct=True, reflections=reflections)
                assert (result.count, result.distinct) == (each.total, len(each.classes(reflections)))
    assert trials.answered


@each_method("solve")
def test_first_solutions(trials, tier):
    for each in cases(tier):
        with trials.solver(each.puzzle.name) as solver:
            first = solver().solve(each.puzzle)
            assert (first is None) == (each.total == 0)
            assert first is None or not each.listed or brute.key(first) in each.solutions
    assert trials.answered


@each_method("solve")
def test_listings(trials, tier):
    """A method that cannot list them all must still give no wrong solution, and none twice."""
    for at, each in enumerate(each for each in cases(tier) if each.listed and each.total <= 100):
        distinct, reflections, seed = at % 2 == 1, at % 3 > 0, at % 5 or None
        if distinct:
            left = Counter(map(frozenset, each.classes(reflections)))
            entry = {key: orbit for orbit in left for key in orbit}
        else:
            left, entry = each.solutions.copy(), {key: key for key in each.solutions}
        with trials.solver(each.puzzle.name) as solver:
            for solution in solver().solutions(each.puzzle, distinct, seed, reflections):
                left[found := entry[brute.key(solution)]] -= 1
                assert left[found] >= 0
                trials.answered += 1
            assert not left.total()
    assert trials.answered


@pytest.mark.parametrize("method", [None])
def test_traces(trials, tier):
    options = [("auto", None, False), ("sweep", 2, False), ("tightest", 1, False), ("tightest", None, True)]
    for each in cases(tier, "small", "wrapped", "cover", "sticks", "ruled"):
        by_pieces = (
            [] if isinstance(each.puzzle, Cover) else [("pieces", None, False), ("pieces", None, True)]
        )
        for option in options + by_pieces:
            with trials.solver(f"{each.puzzle.name} {option}") as solver:
                result = solver().trace(each.puzzle, *option)
                assert result.count == each.total
                assert [level.level for level in result.levels] == list(range(1, len(result.levels) + 1))


def is_fair(drawn, kinds):
    """Chi-squared, by Wilson and Hilferty's approximation, at four and a half standard deviations."""
    mean, freedom = drawn.total() / len(kinds), len(kinds) - 1
    spread, variance = sum((drawn[kind] - mean) ** 2 / mean for kind in kinds) / freedom, 2 / (9 * freedom)
    return set(drawn) <= kinds and spread ** (1 / 3) < 1 - variance + 4.5 * math.sqrt(variance)


@each_method("draw")
def test_draws_are_uniform(trials, tier):
    for at, each in enumerate(cases(tier, "small", "wrapped", "cover", "box", "sticks", "ruled")):
        if each.listed and 2 <= each.total == len(each.solutions) <= 16:
            distinct = at % 2 == 1 and len(each.classes()) > 1
            groups = each.classes() if distinct else [[key] for key in each.solutions]
            group_of = {key: number for number, group in enumerate(groups) for key in group}
            with trials.solver(each.puzzle.name) as solver:
                drawn = islice(solver().draws(each.puzzle, at, distinct), 15 * len(groups))
                assert is_fair(Counter(group_of[brute.key(s)] for s in drawn), set(group_of.values()))
    assert trials.answered


@cache
def loosened(name):
    """A case with some of its pieces, in most of them optional; and its fewest gaps, if it has a packing."""
    family, seed = name.split("-")
    puzzle, rng = case(family, int(seed)).puzzle, random.Random(name)
    if rng.random() < 0.7:
        pieces = tuple(replace(piece, low=0) for piece in puzzle.pieces[: rng.randint(1, 3)])
        puzzle = replace(puzzle, pieces=pieces, placed=())
    table = brute.kinds(puzzle)
    bounds = range(len(puzzle.board.shape.cells) + 1)
    able = (most for most in bounds if brute.total(replace(puzzle, gaps=True, max_gaps=most), table, 10**8))
    return puzzle, next(able, None)


@each_method("fullest")
def test_the_fullest_packing(trials, tier):
    """A method that runs out of time, or can only raise one bound, must still bracket the truth."""
    for each in cases(tier, "small", "wrapped", "sticks", "ruled"):
        puzzle, fewest = loosened(each.puzzle.name)
        with trials.solver(puzzle.name) as solver:
            found = solver().fullest(puzzle)
            assert found.proved or trials.method
            if found.proved or fewest is None:
                assert found.gaps == fewest
            else:
                assert found.least <= fewest and (found.gaps is None or fewest <= found.gaps)
    assert trials.answered


@each_method("by pieces")
def test_totals_by_pieces(trials, tier):
    for each in cases(tier, *PACKINGS):
        if each.listed:
            tallies = (Counter(piece for piece, _ in key) for key in each.solutions.elements())
            with trials.solver(each.puzzle.name) as solver:
                groups = solver().count_by_pieces(each.puzzle)
                found = {frozenset(pieces.items()): total for pieces, total in groups}
                assert len(found) == len(groups)
                assert found == Counter(frozenset(tally.items()) for tally in tallies)
    assert trials.answered


@cache
def challenges(name):
    """A case with groups of labels, and the total of each challenge."""
    family, seed = name.split("-")
    puzzle = larger_puzzles.with_challenges(random.Random(name), case(family, int(seed)).puzzle)
    board, totals = puzzle.board, {}
    for labels in product(*board.groups):
        one = replace(puzzle, board=replace(board, opened=(*board.opened, *labels)))
        clash = len({board.labels[label] for label in labels}) < len(labels)
        totals[labels] = 0 if clash else brute.total(one, brute.kinds(one), 10**8)
    return puzzle, totals


@each_method("challenges")
def test_every_challenge(trials, tier):
    for each in cases(tier, "small", "sticks", "ruled"):
        if each.puzzle.board.wrap:  # it cannot gain a cell
            continue
        puzzle, totals = challenges(each.puzzle.name)
        with trials.solver(puzzle.name) as solver:
            assert solver().count_openings(puzzle) == totals
            assert solver().decide_openings(puzzle) == {labels: total > 0 for labels, total in totals.items()}
    assert trials.answered


@cache
def strips(seed):
    """The puzzle for each length, some lengths, and their totals."""
    grids = [grid for grid in GRIDS.values() if not (grid.round or grid.sticks)]
    grid = grids[seed % len(grids)]
    for attempt in count():
        rng = random.Random(f"strips {seed} {attempt}")
        across = rng.randint(1, 3 if grid.tiles == 1 else 2 if grid.tiles == 2 else 1)
        pieces, gaps = larger_puzzles.repeated_pieces(rng, grid), rng.random() < 0.3
        max_gaps, wrap = (
            rng.choice([None, None, 0, 1, 3]) if gaps else None,
            rng.choice(["", "", "", "x", "y"]),
        )

        def of_length(n, across=across, wrap=wrap, rules=(pieces, gaps, max_gaps)):
            return Puzzle("strip", grid.name, Board(larger_puzzles.strip(grid, across, n), wrap=wrap), *rules)

        lengths = range(rng.choice([1, 1, 2]), 2 + max(2, rng.randint(16, 40) // across // grid.tiles))
        try:
            totals = [brute.total(each, brute.kinds(each), STEPS) for each in map(of_length, lengths)]
        except brute.TooManyError:
            continue
        if any(totals):
            return of_length, lengths, totals


@each_method("lengths")
def test_totals_by_length(trials, tier):
    for seed in range(4) if tier == "quick" else range(4, 27):
        of_length, lengths, totals = strips(seed)
        with trials.solver(f"strips-{seed}") as solver:
            assert [result.count for result in solver().count_lengths(of_length, 0, lengths)] == totals
    assert trials.answered
