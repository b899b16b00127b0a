"""A board that has no pieces yet, given in place of a file."""

import os
import re

from gpusolve.model import Board, Piece, Puzzle

BARE_BOARD = re.compile(r"\d+[xX×]\d+([xX×]\d+)?|[?./\s]*[#*xo][#*xo?./\s]*")


def bare_board(source: str) -> Puzzle | None:
    """The board that a size or a picture describes; None for a file's name or anything else."""
    if os.path.isfile(source) or not BARE_BOARD.fullmatch(source):
        return None
    from gpusolve.formats.picture import SIZE, read_picture
    from gpusolve.geometry.grids import GRIDS

    size = SIZE.fullmatch(source)
    grid = "cube" if size and size[3] else "square"
    shape, optional = read_picture([source], GRIDS[grid], "PUZZLE")
    template = Piece("", (), 0, 0, "rotate" if GRIDS[grid].solid else "mirror")  # holds what --flip sets
    return Puzzle(source if size else "board", grid, Board(shape, optional=optional), (template,))
