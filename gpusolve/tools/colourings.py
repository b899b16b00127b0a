"""Proofs by colouring: the board has more dark cells than light, or fewer, than the pieces can cover.

What each piece can cover is read from its placements on this board, so the proof holds for any grid,
mobility and marks.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import cell_rows
from gpusolve.model import Array, Cell, Problem, Puzzle
from gpusolve.tools.counting import Supply, areas, extremes, reachable, sizes
from gpusolve.tools.position import most_gaps
from gpusolve.tools.wording import many

LONGEST_PERIOD = 8


def colourings(grid: Grid, rows: Array, periods: list[int]) -> Iterator[tuple[str, Array]]:
    """A description and int8[cells]: 1 for dark, -1 for light, 0 for neither. The familiar ones are first."""
    tile, points = rows[:, 0], rows[:, 1:]
    axes = dict(zip("xyz", points.T))

    def halves(dark: Array) -> Array:
        return np.where(dark, 1, -1).astype(np.int8)

    if grid.name == "octagon":
        yield "by colouring the octagons dark and the squares light", halves(tile == 0)
    elif grid.tiles > 1:
        yield "by chessboard colouring of the triangles", halves((tile + axes.get("z", 0)) % 2 == 0)
    if grid.name in ("square", "cube"):
        yield "by chessboard colouring", halves(points.sum(axis=1) % 2 == 0)
    for name, axis in axes.items():
        yield f"by colouring in stripes, dark where {name} is even", halves(axis % 2 == 0)
    for parity, word in enumerate(("even", "odd")):
        dark = (points % 2 == parity).all(axis=1)
        yield f"by colouring dark where {' and '.join(axes)} are {word}", halves(dark)
    total = points.sum(axis=1)
    diagonals = {" + ".join(axes): total, " + ".join(axes).replace("+ y", "- y"): total - 2 * axes["y"]}
    for period in periods:
        for name, values in diagonals.items():
            for dark, light in combinations(range(period), 2):
                weights = (values % period == dark).astype(np.int8) - (values % period == light)
                yield (
                    f"by colouring dark where ({name}) mod {period} is {dark} and light where it is {light}",
                    weights,
                )


def kind_values(problem: Problem, values: Array, placements: Array | slice = slice(None)) -> list[Supply]:
    """For each kind, the different values that its placements have, and its bounds."""
    found: list[set[int]] = [set() for _ in problem.low]
    span = 2 * problem.cells + 1
    keys = problem.kind[placements].astype(np.int64) * span + values[placements] + problem.cells
    for key in np.unique(keys).tolist():
        found[key // span].add(key % span - problem.cells)
    return list(zip(found, problem.low.tolist(), problem.high.tolist()))


def attempts(rest: Puzzle, problem: Problem, cells: tuple[Cell, ...], left: str) -> Iterator[str]:
    """For each colouring in turn, the proof that it gives, or "" so that the caller can watch the time."""
    grid = GRIDS[rest.grid]
    lengths = {3, 4}.union(*map(sizes, rest.pieces))
    periods = sorted(length for length in lengths if 2 < length <= LONGEST_PERIOD)
    gaps = min(most_gaps(rest), len(cells) - extremes(areas(rest))[0])
    for name, weights in colourings(grid, cell_rows(grid, cells), periods):
        covered = np.add.reduceat(weights[problem.covers], problem.starts[:-1], dtype=np.int16)
        supplies = kind_values(problem, covered)
        dark, light = int((weights > 0).sum()), int((weights < 0).sum())
        optional = weights[~problem.required]
        least = dark - light - min(gaps, int((optional > 0).sum()))
        most = dark - light + min(gaps, int((optional < 0).sum()))
        if reachable(supplies, least, most, len(cells)):
            yield ""
            continue
        if not any(any(values) for values, _, _ in supplies):
            pieces = "every piece covers as many dark as light"
        elif dark == light:
            pieces = "the pieces cannot cover as many dark as light"
        else:
            more, fewer = ("dark", "light") if dark > light else ("light", "dark")
            pieces = f"the pieces cannot cover just {abs(dark - light):,} more {more} than {fewer}"
        spare = f", and {many(gaps, 'gap')} cannot make up for it" if gaps else ""
        board = f"the board has {many(dark, 'dark cell')} and {light:,} light{left}"
        yield f"{name}, {board}, but {pieces}{spare}"
