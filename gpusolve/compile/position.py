"""A puzzle part way through, under all of its rules."""

from collections.abc import Iterable
from dataclasses import replace

from gpusolve.compile.verify.solution import passes
from gpusolve.geometry.position import remainder
from gpusolve.model import Placed, Puzzle
from gpusolve.rules import are_local
from gpusolve.rules.gaps import finished


def left_to_do(puzzle: Puzzle, more: Iterable[Placed] = ()) -> Puzzle:
    """The puzzle whose solutions finish the position, once `more` are placed too.

    That is the remainder, unless a rule ties the other pieces to those that are placed. They then stay.
    """
    return remainder(puzzle, more) if are_local(puzzle) else replace(puzzle, placed=(*puzzle.placed, *more))


def is_solved(puzzle: Puzzle) -> bool:
    """Whether the placed pieces are seen to be a solution by themselves."""
    return finished(remainder(puzzle)) and (are_local(puzzle) or passes(puzzle, puzzle.placed))
