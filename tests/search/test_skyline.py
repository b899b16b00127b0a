"""Filling the narrowest gap first, against the backtracker, which is tested against brute force."""

import random
from dataclasses import replace

import pytest
from sketches import problem_of, sketch
from test_backtrack import finish, resources  # noqa: F401

from gpusolve.model import Placed
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.skyline.method import Skyline, SkylineRestarts
from gpusolve.search.presolve.rectangles import seems_rectangular
from gpusolve.search.resources import Resources

# ruff: noqa: F811


def rectangles(seed):
    """A box cut into rectangles. Some become holes or spare pieces, and some boards may have gaps."""
    rng = random.Random(seed)
    width, height = rng.randint(2, 5), rng.randint(2, 4)
    parts = [(0, 0, width, height)]
    for _ in range(rng.randint(2, 4)):
        parts.sort(key=lambda part: part[2] * part[3])
        x, y, w, h = parts.pop()
        k = rng.randint(1, max(w, h, 2) - 1)
        parts += [(x, y, k, h), (x + k, y, w - k, h)] if w >= h else [(x, y, w, k), (x, y + k, w, h - k)]
    parts = [part for part in parts if part[2]]
    rng.shuffle(parts)
    x, y, w, h = parts.pop() if seed % 3 == 1 else (0, 0, 0, 0)
    hole = "#" if seed % 2 else "."
    rows = [[hole if x <= i < x + w and y <= j < y + h else "#" for i in range(width)] for j in range(height)]
    pieces = [(f"{w}x{h}", rng.choice([1, 1, 1, [0, 2], [1, 2]])) for _, _, w, h in parts]
    top = "gaps = true" if hole == "#" and w else 'mobility = "translate"' * (seed % 5 == 0)
    return sketch("/".join(map("".join, rows)), *pieces, top=top)


@pytest.mark.parametrize("seed", range(48))
def test_it_finds_what_the_backtracker_does(resources, cpu, seed):
    problem = problem_of(rectangles(seed))
    every = finish(Backtrack(problem, Resources(cpu), listing=True))
    listing, counting = Skyline(problem, resources, listing=True), Skyline(problem, resources)
    listed = finish(listing)
    assert finish(counting) == [] and listed and len(listed) == len(set(listed))
    if problem.required.all():
        assert listing.exhaustive and counting.exhaustive
    if listing.exhaustive:
        assert sorted(listed) == sorted(every) and counting.total == len(every)
    else:
        assert set(listed) <= set(every) and not counting.exhaustive and not counting.total
    assert set(finish(SkylineRestarts(problem, resources, seed))) == set(listed)


def test_a_placed_piece_may_have_any_shape(resources):
    puzzle = sketch("5x5", ("##", 11), "##/#.")
    problem = problem_of(replace(puzzle, placed=(Placed("P1", ((2, 2), (3, 2), (2, 3))),)))
    assert not seems_rectangular(problem_of(puzzle))
    every = finish(Backtrack(problem, resources, listing=True))
    assert sorted(finish(Skyline(problem, resources, listing=True))) == sorted(every)
    problem = problem_of(replace(puzzle, placed=(Placed("P1", ((1, 1), (2, 1), (2, 2))),)))
    every = finish(Backtrack(problem, resources, listing=True))
    assert every and sorted(finish(Skyline(problem, resources, listing=True))) == sorted(every)


def test_a_piece_whose_ends_look_like_a_rectangle_is_turned_away(resources):
    problem = problem_of(sketch("4x4", (".#/##/.#", [0, 1]), ("#", [0, 16]), top='mobility = "translate"'))
    method = Skyline(problem, resources)
    assert seems_rectangular(problem) and finish(method) == [] and not method.exhaustive and not method.total


@pytest.mark.slow
def test_the_partridge_puzzle(cpu):
    problem = problem_of(sketch("36x36", *[(f"{n}x{n}", n) for n in range(1, 9)]))
    chosen = problem.select(next(SkylineRestarts(problem, Resources(cpu)).run(20))[0])
    assert sorted(chosen.covers.tolist()) == list(range(36 * 36))
    assert sorted(chosen.kind.tolist()) == [n - 1 for n in range(1, 9) for _ in range(n)]
