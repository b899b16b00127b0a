"""Where puzzles come from: files, the catalogue, and the one entry of it that is derived by search."""

import os
from pathlib import Path

from gpusolve import formats
from gpusolve.model import Cover, InputError, Puzzle

ORCHARD = "Dr Wood's Orchard: four varieties of tree, each in five lines of four"


def read(
    source: str | Path,
    format: str | None = None,
    *,
    placed: bool = False,
    draft: bool = False,
    size: str | None = None,
) -> tuple[Puzzle | Cover, ...]:
    if isinstance(source, str) and source.lower() == "orchard" and not os.path.isfile(source):
        from gpusolve.tools.orchard.fields import orchard_puzzle

        return (orchard_puzzle(),)
    return formats.read(source, format, placed=placed, draft=draft, size=size)


def read_pieces(
    source: str | Path, format: str | None, board: str | None, size: str | None = None
) -> tuple[Puzzle | Cover, ...]:
    """The chosen puzzles of a source whose board is about to be replaced, and so may be missing.

    The name of a set of pieces, such as "hexominoes", is such a source.
    """
    from gpusolve.formats.adjust import select
    from gpusolve.formats.own import catalogue

    puzzles = catalogue.bare_set(source) or read(source, format, draft=True, size=size)
    packings = [puzzle for puzzle in puzzles if isinstance(puzzle, Puzzle)]
    if board is None and packings and all(puzzle.pieces == packings[0].pieces for puzzle in packings):
        board = packings[0].board.name  # there is no choice to tell of
    chosen = select(puzzles, board)
    for puzzle in (puzzle for puzzle in chosen if isinstance(puzzle, Puzzle)):
        if not puzzle.pieces:
            raise InputError(f"{source}: there are no pieces")
        if undrawn := [piece.name for piece in puzzle.pieces if not any(s.cells for s in piece.shapes)]:
            raise InputError(f"{source}: piece {undrawn[0]} has no cells; draw them with '#'")
    return chosen
