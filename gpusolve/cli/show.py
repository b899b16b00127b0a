"""`gpusolve show`: a puzzle as it was understood, with no search."""

import json
from pathlib import Path
from typing import Any

import click

from gpusolve.cli.options import json_option, picture_option, with_puzzles
from gpusolve.cli.report import board_name, colourful, say
from gpusolve.model import ANY, Cover, InputError, Piece, Puzzle, Shape, printable

MOVES = {
    "mirror": "turns and flips",
    "rotate": "turns",
    "translate": "does not turn",
    "stationary": "does not move",
}


@click.command("show")
@with_puzzles
@click.option("--brief", is_flag=True, help="Draw each piece once, not in every orientation.")
@picture_option
@json_option
def command(puzzles: tuple[Puzzle | Cover, ...], brief: bool, output: str | None, as_json: bool) -> None:
    """Draw the board, and the pieces in their orientations."""
    if output:
        _write_picture(puzzles, Path(output))
    for number, puzzle in enumerate(puzzles):
        if as_json:
            say(json.dumps({"puzzle": puzzle.name, "board": board_name(puzzle), **_facts(puzzle)}))
            continue
        if number:
            say()
        _say_board(puzzle)
        following = puzzles[number + 1] if number + 1 < len(puzzles) else None
        if isinstance(puzzle, Puzzle) and not (
            isinstance(following, Puzzle) and following.pieces == puzzle.pieces
        ):
            _say_pieces(puzzle, brief)  # once, after all the boards that share them


def _write_picture(puzzles: tuple[Puzzle | Cover, ...], output: Path) -> None:
    from gpusolve.formats.files import write_atomic
    from gpusolve.render.pictures import picture

    if len(puzzles) > 1:
        raise InputError(f"{output}: a picture shows one board; choose it with --board")
    write_atomic(output, picture(output.suffix.lower(), puzzles[0], ()))


def _many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _say_board(puzzle: Puzzle | Cover) -> None:
    from gpusolve.render.terminal import draw_board

    if isinstance(puzzle, Cover):
        secondary = sum(item.secondary for item in puzzle.items)
        items = f"{_many(len(puzzle.items) - secondary, 'primary item')}, {secondary:,} secondary"
        say(printable(f"{puzzle.name}: exact cover, {items}, {_many(len(puzzle.options), 'option')}"))
    else:
        board = puzzle.board
        facts = [f"{puzzle.grid} grid", _many(len(board.shape.cells), "cell")]
        if puzzle.gaps or board.optional:
            facts.append(f"{'any' if puzzle.gaps else f'{len(board.optional):,}'} may stay empty")
        if puzzle.max_gaps is not None:
            facts.append(f"at most {_many(puzzle.max_gaps, 'gap')}")
        if board.wrap:
            facts.append("a torus" if board.wrap == "xy" else f"a cylinder that wraps along {board.wrap}")
        if board.opened:
            facts.append(f"{' and '.join(board.opened)} open")
        say(printable(f"{puzzle.name}, board {board.name}: {', '.join(facts)}"))
        for line in puzzle.description.strip().splitlines():
            say(printable(line))
    say(draw_board(puzzle, colourful()))


def _say_pieces(puzzle: Puzzle, brief: bool) -> None:
    from gpusolve.geometry.orientations import orientations
    from gpusolve.render.terminal import draw_shapes

    for piece in puzzle.pieces:
        held = orientations(puzzle.grid, piece)
        sizes = " or ".join(map(str, sorted({len(shape.cells) for shape in piece.shapes}) or [0]))
        moves = (
            "turns and reflects" if piece.mobility == "mirror" and _solid(puzzle) else MOVES[piece.mobility]
        )
        facts = f"{_amount(piece)}, {sizes} {'cell' if sizes == '1' else 'cells'}, {moves}"
        say(f"\n{printable(piece.name)}: {facts}, {_many(len(held), 'orientation')}")
        if shapes := [shape for shape in piece.shapes if shape.cells] if brief else held:
            titled = [(str(number), shape) for number, shape in enumerate(shapes, 1)]
            say(draw_shapes(puzzle.grid, titled, colourful(), piece.colour))


def _solid(puzzle: Puzzle) -> bool:
    from gpusolve.geometry.grids import GRIDS

    return GRIDS[puzzle.grid].solid


def _amount(piece: Piece) -> str:
    if piece.high >= ANY:
        return f"{piece.low:,} or more copies" if piece.low else "any number of copies"
    if piece.low != piece.high:
        return f"{piece.low:,} to {piece.high:,} copies"
    return "1 copy" if piece.low == 1 else f"{piece.low:,} copies"


def _shape_facts(shape: Shape) -> dict[str, Any]:
    return {
        "cells": shape.cells,
        "marks": [{"mark": mark, "cell": cell} for cell, mark in shape.marks.items()],
    }


def _facts(puzzle: Puzzle | Cover) -> dict[str, Any]:
    from gpusolve.geometry.orientations import orientations

    if isinstance(puzzle, Cover):
        items = [{"name": i.name, "amount": [i.low, i.high], "secondary": i.secondary} for i in puzzle.items]
        return {"items": items, "options": puzzle.options, "colours": puzzle.colours}
    board = puzzle.board
    return {
        "grid": puzzle.grid,
        **_shape_facts(board.shape),
        "gaps": puzzle.gaps,
        "max_gaps": puzzle.max_gaps,
        "wrap": board.wrap or None,
        "optional": sorted(board.optional),
        "labels": dict(board.labels),
        "open": board.opened,
        "placed": [{"piece": placed.piece, "cells": placed.cells} for placed in puzzle.placed],
        "pieces": [
            {
                "name": piece.name,
                "amount": [piece.low, piece.high],
                "mobility": piece.mobility,
                "colour": piece.colour,
                "orientations": [_shape_facts(shape) for shape in orientations(puzzle.grid, piece)],
            }
            for piece in puzzle.pieces
        ],
    }
