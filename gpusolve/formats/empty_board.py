"""A board that has no pieces yet: a size, a picture, or a TOML file that gives only a board."""

import os
import re
from contextlib import suppress
from dataclasses import replace

from gpusolve.formats import BARE_BOARD, read
from gpusolve.model import Board, InputError, Piece, Puzzle


def bare_board(source: str) -> Puzzle | None:
    """The board that `source` describes, or None if it is anything but a bare board."""
    from gpusolve.geometry.grids import GRIDS

    if not (puzzle := _from_file(source) if os.path.isfile(source) else _from_text(source)):
        return None
    template = Piece("", (), 0, 0, GRIDS[puzzle.grid].usual_mobility)  # what --flip sets
    return replace(puzzle, pieces=(template,))


def _from_text(source: str) -> Puzzle | None:
    if not re.fullmatch(BARE_BOARD, source):
        return None
    from gpusolve.formats.own.picture import SIZE, read_picture
    from gpusolve.geometry.grids import GRIDS

    size = SIZE.fullmatch(source)
    grid = "cube" if size and size[3] else "square"
    shape, optional = read_picture([source], GRIDS[grid], "PUZZLE")
    return Puzzle(source if size else "board", grid, Board(shape, optional=optional), ())


def _from_file(path: str) -> Puzzle | None:
    if path.lower().endswith(".toml"):
        with suppress(InputError):  # reading it as a whole puzzle will name the fault
            puzzle, *others = read(path, draft=True)
            if isinstance(puzzle, Puzzle) and puzzle.board.shape.cells and not (puzzle.pieces or others):
                return puzzle
    return None
