"""The entries of the catalogue that the first screen offers, each with a picture of it solved."""

from dataclasses import replace
from functools import cache

from gpusolve.operations import reading
from gpusolve.operations.run import Run, Settings
from gpusolve.operations.searches import solving
from gpusolve.render import pictures
from gpusolve.render.figure import solution_figure

TOYS = {
    "kanoodle": "Kanoodle",
    "iq-puzzler-pro": "IQ Puzzler Pro",
    "calendar": "A-Puzzle-A-Day",
    "genius-square": "Genius Square",
    "katamino": "Katamino",
    "soma": "Soma cube",
    "kanoodle-pyramid": "Kanoodle pyramid",
    "iq-puzzler-pro-pyramid": "IQ Puzzler pyramid",
    "calendar-weekdays": "Calendar with days",
    "pentominoes": "Pentominoes",
    "tangram": "Tangram",
    "burr": "Six-piece burr",
}


@cache
def picture(name: str) -> bytes:
    """An SVG."""
    puzzle = reading.entry(name)[0]
    board = puzzle.board
    puzzle = replace(puzzle, board=replace(board, opened=tuple(group[0] for group in board.groups)))
    any_assembly = solving.Solve(all=True)
    solution = next(iter(solving.solve(puzzle, any_assembly, Run(Settings(backend="numpy")))))
    return pictures.bare(solution_figure(puzzle, solution)).encode()
