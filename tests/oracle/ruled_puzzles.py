"""Seeded puzzles under each rule and each pair of rules, with amounts, gaps, wrapping and placed pieces."""

from dataclasses import replace

import brute
from brute_rules import CHOICES, ONLY_ON
from larger_puzzles import AMOUNTS, any_shape, box

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, Piece, Puzzle, Shape


def rules_for(seed):
    return CHOICES[seed % len(CHOICES)]


def with_rules(puzzle, rules):
    return replace(puzzle, rules=rules, gaps=puzzle.gaps or any("touching" in rule for rule in rules))


def grids_for(rules):
    return [name for name in GRIDS if all(name in ONLY_ON.get(rule, GRIDS) for rule in rules)]


def some_pieces(rng, grid, sizes):
    return tuple(
        Piece(
            name, (any_shape(rng, grid, size),), *rng.choice(AMOUNTS[3:-1]), rng.choice(["mirror", "rotate"])
        )
        for name, size in zip("ABC", rng.sample(sizes, rng.randint(1, 3)))
    )


def _draw(rng, rules, grid):
    wrap = rng.choice(["", "", "", "x", "xy"]) if not (grid.even or grid.sticks) else ""
    for _ in range(100):
        cells = box(grid, [rng.randint(1, 5) for _ in range(2 + grid.solid)])
        if 8 <= len(cells) <= 24:
            break
    else:
        cells = box(grid, (1, 1, 1)[: 2 + grid.solid])
    if not wrap and rng.random() < 0.2:
        cells.remove(rng.choice(cells))
    optional = frozenset(rng.sample(cells, rng.randint(1, len(cells))) if rng.random() < 0.2 else ())
    labels = {"open": rng.choice(cells)} if rng.random() < 0.15 else {}
    board = Board(Shape(tuple(cells)), optional=optional, labels=labels, opened=tuple(labels), wrap=wrap)
    pieces = some_pieces(rng, grid, [1, 2, 2, 3, 3, 4, 5])
    if grid.name == "square" and rng.random() < 0.2:  # it has two corners at one point
        pieces = (*pieces[:2], Piece("D", (Shape(((0, 0), (1, 1))),), 0, 2))
    puzzle = with_rules(Puzzle("", grid.name, board, pieces, rng.random() < 0.3), rules)
    if puzzle.gaps and rng.random() < 0.5:
        loose = any("touching" in rule for rule in rules)
        puzzle = replace(
            puzzle, max_gaps=rng.randint(len(cells) // 2, len(cells)) if loose else rng.randint(0, 3)
        )
    return puzzle


def ruled(rng, seed):
    """Most have solutions, and fewer than they would without any one of their rules."""
    rules = rules_for(seed)
    grids = grids_for(rules)
    grid = GRIDS[grids[seed // 2 % len(grids)] if seed % 2 else "square"]
    for attempt in range(60):
        puzzle = _draw(rng, rules, grid)
        plain = replace(puzzle, rules=())
        try:
            every = brute.solutions(plain, 1_200)
        except brute.TooManyError:
            continue
        if every and rng.random() < 0.25:
            placed = rng.choice(every)[: rng.randint(1, 2)]
            puzzle, every = replace(puzzle, placed=placed), [s for s in every if set(placed) <= set(s)]
        kept = sum(brute.obeys(puzzle, solution) for solution in every)
        if kept < len(every) and (kept > 1 or attempt > 15):
            return puzzle
    raise brute.TooManyError
