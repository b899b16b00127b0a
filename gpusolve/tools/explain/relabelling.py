"""Which other labels on one piece would give a puzzle a solution: the likely slips in typing it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from gpusolve.geometry.edges import clockwise, has_sides, labels_of, ways_to_lie
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Edge, Piece, Puzzle, Shape, printable
from gpusolve.model.wording import at
from gpusolve.solver import Solver
from gpusolve.tools.explain import labels
from gpusolve.tools.explain.repairs import Change, Repair, Trial, exchanged, loose_pieces, one_copy, stand_in


def relabelling_trials(puzzle: Puzzle) -> Iterator[Trial]:
    for piece in loose_pieces(puzzle):
        if piece.labelled and len(piece.shapes) == 1:
            yield Trial(f"relabelling piece {printable(piece.name)}", partial(_relabelled, puzzle, piece))


def _relabelled(puzzle: Puzzle, piece: Piece, solver: Solver) -> Iterator[Repair]:
    """One search is given a stand-in that may have any of the changes, and each solution names one."""
    changes, name = [], stand_in(puzzle, piece)
    for change in _changes(puzzle, piece):
        solver.check()
        if not any(labels.counts(exchanged(puzzle, piece.name, _shapes([change])))):
            changes.append(change)
    while changes and (solution := solver.solve(exchanged(puzzle, piece.name, _shapes(changes)))):
        # The puzzle has no solution as it is, so even an optional stand-in is always used.
        placed = next(placed for placed in solution if placed.piece == name)
        fitting = (
            c for c in changes if any(ways_to_lie(puzzle, replace(piece, shapes=_shapes([c])), placed))
        )
        changes.remove(change := next(fitting))
        yield Repair(change, exchanged(puzzle, piece.name, _shapes([change])), solution)


def _shapes(changes: list[Change]) -> tuple[Shape, ...]:
    return tuple(change.shape for change in changes if change.shape)


def _changes(puzzle: Puzzle, piece: Piece) -> Iterator[Change]:
    (old,), known = (
        piece.shapes,
        sorted({*labels_of(puzzle), *(each for pair in puzzle.matches or () for each in pair)}),
    )
    for number, edge in enumerate(old.edges):
        for label in (label for label in known if label != edge[2]):
            edges = (*old.edges[:number], (edge[0], edge[1], label), *old.edges[number + 1 :])
            where = f"{_where(puzzle, old, edge)} of {one_copy(piece)}"
            text = f"change '{printable(edge[2])}' to '{printable(label)}' {where}"
            yield Change("change-label", text, piece.name, old=old, shape=replace(old, edges=edges))


def _where(puzzle: Puzzle, shape: Shape, edge: Edge) -> str:
    grid, (cell, near, _) = GRIDS[puzzle.grid], edge
    if len(shape.cells) > 1 or not has_sides(grid):
        return f"between {at(cell)} and {at(near)}"
    tile, point = grid.split(cell)
    return f"on side {[grid.shift(step, point) for step in clockwise(grid, tile)].index(near) + 1}"
