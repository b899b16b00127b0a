"""The keys `sides`, `edges`, `matches` and `border` of a TOML file, read and written."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from gpusolve.formats.fields import quoted
from gpusolve.formats.own.toml_values import Value
from gpusolve.formats.spelling import suggest
from gpusolve.geometry.edges import edges_of_sides, has_sides, labels_of, sides_of
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import signature
from gpusolve.model import Cell, Edge, Puzzle, Shape, limits
from gpusolve.rules.edges import check_edges, may_meet

EDGE_KEYS = ("sides", "edges")


def lone_tile(sides: Value, grid: Grid) -> Cell:
    """The cell of a piece that has `sides` and no `shape`: the first tile with that many."""
    count = len(_sides(sides, grid))
    tile = next((tile for tile, steps in enumerate(grid.steps) if len(steps) == count), 0)
    return grid.join(tile, (0, 0))


def read_edges(keys: Mapping[str, Value], grid: Grid, cells: Sequence[Cell]) -> tuple[Edge, ...]:
    """The edges that a table gives to these cells."""
    if "sides" in keys:
        value = keys["sides"]
        sides = _sides(value, grid)
        if "edges" in keys:
            raise value.wrong("give either sides or edges, not both")
        if len(cells) != 1 or not grid.holds(cells[0]):
            raise value.wrong("sides is for a piece of one cell; for a larger one, give edges")
        if len(sides) != (wanted := len(grid.neighbours(cells[0]))):
            raise value.wrong(
                f'expected {wanted} labels, clockwise, not {len(sides)}; "" is a side with none'
            )
        return edges_of_sides(grid, cells[0], sides)
    if "edges" not in keys:
        return ()
    value = keys["edges"]
    limits.check("cells", len(value.expect(list, "a list of edges")), value.where)
    edges = tuple(sorted(edge for edge in map(_edge, value.items()) if edge[2]))
    if all(map(grid.holds, cells)):  # any other is reported as a cell
        check_edges(grid, Shape(tuple(cells), edges=edges), value.where)
    return edges


def _sides(value: Value, grid: Grid) -> list[str]:
    if not has_sides(grid):
        raise value.wrong(f"sides is for flat tiles; on the {grid.name} grid, give a shape and its edges")
    return [each.name() for each in value.items('a list of labels, such as ["a", "b", "a", "c"]')]


def _edge(value: Value) -> Edge:
    described = 'a cell, its neighbour outside the piece and a label, such as [[0, 0], [0, -1], "a"]'
    if len(parts := value.items(described)) != 3:
        raise value.wrong(f"expected {described}")
    return parts[0].cell(), parts[1].cell(), parts[2].name()


def with_matching(puzzle: Puzzle, keys: Mapping[str, Value]) -> Puzzle:
    """The puzzle with a board's `matches` and `border`."""
    matches = frozenset(map(_match, keys["matches"].items("a list of pairs"))) if "matches" in keys else None
    return replace(
        puzzle, matches=matches, border=(keys["border"].name() or None) if "border" in keys else None
    )


def _match(value: Value) -> tuple[str, str]:
    labels = sorted(each.name() for each in value.items('a pair of labels, as in [["head", "tail"]]'))
    if len(labels) != 2 or not labels[0]:
        raise value.wrong("expected two labels that may meet")
    return labels[0], labels[1]


def doubts(puzzle: Puzzle, states_mobility: bool) -> list[str]:
    """Notes on what is more likely a slip than meant."""
    labels, grid, notes = labels_of(puzzle), GRIDS[puzzle.grid], []
    named = {label for pair in puzzle.matches or () for label in pair}
    for key, given in (("matches", named), ("border", {puzzle.border} if puzzle.border else set())):
        if unknown := sorted(given.difference(labels)):
            advice = suggest(unknown[0], labels) if labels else "give the pieces sides or edges"
            notes.append(f"{key} has the label {quoted(unknown[0])}, which no piece has; {advice}")
    alone = (each for each in labels if each not in named and each != puzzle.border)
    if (label := next(alone, None)) and not may_meet(puzzle, label, label):
        notes.append(
            f"the label {quoted(label)} is in no pair of matches, so it can meet no label, even itself"
        )
    turning_over = (piece for piece in puzzle.pieces if piece.labelled and piece.mobility == "mirror")
    if not states_mobility and any(
        signature(grid, piece) != signature(grid, replace(piece, mobility="rotate")) for piece in turning_over
    ):
        notes.append(
            'the labelled pieces may be turned over; if they are printed on one side, add mobility = "rotate"'
        )
    return notes


def edge_keys(grid: str, cells: Sequence[Cell], edges: Sequence[Edge]) -> dict[str, Any]:
    """What `read_edges` reads."""
    if sides := sides_of(GRIDS[grid], cells, edges):
        return {"sides": sides}
    return {"edges": edges} if edges else {}
