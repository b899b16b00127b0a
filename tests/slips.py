"""Puzzles for the tests of explain, hint and generate: typed ones, and random ones with a slip in them."""

import json
import random
from dataclasses import replace
from functools import cache

import brute
from random_puzzles import STEPS, random_puzzle

from gpusolve.compile.validate import validate
from gpusolve.formats import parse
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import InputError, Placed, Shape

UUX = 'board = "5x3"\n[pieces]\nU = { shape = "#.#/###", amount = 2 }\nX = ".#./###/.#."\n'


def toml(text):
    return parse(text.encode(), "test.toml")[0]


def copies(board, shape, amount, more=""):
    return toml(f'{more}\nboard = "{board}"\npieces = {{ D = {{ shape = "{shape}", amount = {amount} }} }}')


def records(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def move_cell(rng, grid, shape):
    if not shape.cells:
        return shape
    gone = rng.choice(shape.cells)
    new = rng.choice(
        [n for cell in shape.cells for n in GRIDS[grid].neighbours(cell) if n not in shape.cells]
    )
    cells = tuple(new if cell == gone else cell for cell in shape.cells)
    return Shape(cells, {new if cell == gone else cell: mark for cell, mark in shape.marks.items()})


def slip(rng, puzzle):
    """One mistake of the kinds that people make."""
    board, pieces = puzzle.board, list(puzzle.pieces)
    piece = pieces[at := rng.randrange(len(pieces))]
    match rng.randrange(8):
        case 0 | 1:
            pieces[at] = replace(piece, shapes=tuple(move_cell(rng, puzzle.grid, s) for s in piece.shapes))
        case 2:
            amount = max(piece.low + rng.choice([-1, 1]), 0)
            pieces[at] = replace(piece, low=amount, high=amount)
        case 3:
            pieces = [
                replace(p, mobility="rotate" if p.mobility == "mirror" else "translate") for p in pieces
            ]
        case 4:
            marks = dict(
                zip(rng.sample(board.shape.cells, len(board.shape.cells)), board.shape.marks.values())
            )
            board = replace(board, shape=Shape(board.shape.cells, marks or {board.shape.cells[0]: "a"}))
        case 5:
            return replace(puzzle, max_gaps=rng.randrange(2))
        case 6:
            _, spots, _, _ = brute.kinds(puzzle)[at]
            if spots:
                cells = rng.choice(sorted(sorted(cell for cell, _ in spot) for spot in spots))
                return replace(puzzle, placed=(*puzzle.placed, Placed(piece.name, tuple(cells))))
        case 7:
            board = replace(board, shape=move_cell(rng, puzzle.grid, board.shape))
    return replace(puzzle, board=board, pieces=tuple(pieces))


@cache
def slipped(seed):
    """A random puzzle with a slip, and whether brute force can still solve it."""
    rng = random.Random(seed)
    while True:
        puzzle = slip(rng, random_puzzle(seed))
        try:
            validate(puzzle)
            return puzzle, bool(brute.solutions(puzzle, 5 * STEPS))
        except (InputError, brute.TooManyError):
            continue
