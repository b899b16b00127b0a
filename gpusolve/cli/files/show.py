"""`gpusolve show`: a puzzle as it was understood, with no search."""

from typing import Any

import click

from gpusolve.cli.console import Console, names, placed_json, write_picture
from gpusolve.cli.options import PICTURE, as_command
from gpusolve.cli.terminal import colourful, put, say
from gpusolve.model import ANY, Cover, Piece, Puzzle, Shape
from gpusolve.model.wording import many
from gpusolve.operations.reading import Read
from gpusolve.operations.sketch import held, is_solid, rule_facts
from gpusolve.render.figure import labelling_of
from gpusolve.render.labels.styles import key_to_tags
from gpusolve.render.terminal import draw_board, draw_shapes

MOVES = {
    "mirror": "turns and flips",
    "rotate": "turns",
    "translate": "does not turn",
    "stationary": "does not move",
}


@as_command(PICTURE, searches=False)
@click.option("--brief", is_flag=True, help="Draw each piece once, not in every orientation.")
def command(console: Console, read: Read, brief: bool, output: str | None) -> None:
    """Draw the board, and the pieces in their orientations."""
    console.load_for(output, read)
    puzzles = console.puzzles
    if output:
        write_picture(output, puzzles[0], ())
    for number, puzzle in enumerate(puzzles):
        if console.as_json:
            console.line(names(puzzle) | _facts(puzzle))
            continue
        if number:
            say()
        _say_board(puzzle)
        following = puzzles[number + 1] if number + 1 < len(puzzles) else None
        if isinstance(puzzle, Puzzle) and not (
            isinstance(following, Puzzle) and following.pieces == puzzle.pieces
        ):
            _say_pieces(puzzle, brief)  # once, after all the boards that share them


def _say_board(puzzle: Puzzle | Cover) -> None:
    if isinstance(puzzle, Cover):
        secondary = sum(item.secondary for item in puzzle.items)
        items = f"{many(len(puzzle.items) - secondary, 'primary item')}, {secondary:,} secondary"
        say(f"{puzzle.name}: exact cover, {items}, {many(len(puzzle.options), 'option')}")
    else:
        board = puzzle.board
        facts = [f"{puzzle.grid} grid", many(len(board.shape.cells), "cell"), *rule_facts(puzzle)]
        say(f"{puzzle.name}, board {board.name}: {', '.join(facts)}")
        for line in puzzle.description.strip().splitlines():
            say(line)
    put(draw_board(puzzle, colourful()) + "\n")


def _say_pieces(puzzle: Puzzle, brief: bool) -> None:
    labelling = labelling_of(puzzle)
    for piece in puzzle.pieces:
        ways = held(puzzle, piece)
        sizes = " or ".join(map(str, sorted({len(shape.cells) for shape in piece.shapes}) or [0]))
        moves = (
            "turns and reflects" if piece.mobility == "mirror" and is_solid(puzzle) else MOVES[piece.mobility]
        )
        facts = f"{_amount(piece)}, {sizes} {'cell' if sizes == '1' else 'cells'}, {moves}"
        say()
        say(f"{piece.name}: {facts}, {many(len(ways), 'orientation')}")
        if shapes := [shape for shape in piece.shapes if shape.cells] if brief else ways:
            titled = [(str(number), shape) for number, shape in enumerate(shapes, 1)]
            put(draw_shapes(puzzle.grid, titled, colourful(), piece.colour, labelling) + "\n")
    if entries := key_to_tags(labelling):
        say()
        say("   ".join(entries))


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
        **({"edges": shape.edges} if shape.edges else {}),
    }


def _facts(puzzle: Puzzle | Cover) -> dict[str, Any]:
    if isinstance(puzzle, Cover):
        items = [{"name": i.name, "amount": [i.low, i.high], "secondary": i.secondary} for i in puzzle.items]
        return {"items": items, "options": puzzle.options, "colours": puzzle.colours}
    board = puzzle.board
    return {
        "grid": puzzle.grid,
        **_shape_facts(board.shape),
        "gaps": puzzle.gaps,
        "max_gaps": puzzle.max_gaps,
        "rules": puzzle.rules,
        "wrap": board.wrap or None,
        "opening": None if board.opening is None else sorted(board.opening),
        "optional": sorted(board.optional),
        "labels": dict(board.labels),
        "open": board.opened,
        "placed": list(map(placed_json, puzzle.placed)),
        "matches": None if puzzle.matches is None else sorted(puzzle.matches),
        "border": puzzle.border,
        "pieces": [
            {
                "name": piece.name,
                "amount": [piece.low, piece.high],
                "mobility": piece.mobility,
                "colour": piece.colour,
                "orientations": [_shape_facts(shape) for shape in held(puzzle, piece)],
            }
            for piece in puzzle.pieces
        ],
    }
