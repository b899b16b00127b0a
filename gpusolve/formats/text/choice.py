"""Choosing among the readings of a file, by how well the pieces fit the board."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from gpusolve.formats.text.readings import Reading
from gpusolve.formats.text.shapes import surplus
from gpusolve.model import InputError, Problem, Puzzle

MOST_PLACED = 20_000  # cells times kinds of piece; a larger puzzle is judged by its areas alone
MOST_SEARCHED = 1_000  # cells
TRIES = 200_000  # of a placement, in the search


class Fit(NamedTuple):
    """The larger is the better."""

    may_pack: bool  # a short search did not rule out that the pieces all lie on the board, gaps or not
    exact: bool  # they have its area
    each_lies: bool  # each alone can lie on it


def _fit(puzzle: Puzzle) -> tuple[Fit, bool]:
    """The fit, and whether the search came to an end."""
    from gpusolve.compile.puzzle import compile_puzzle

    cells, pieces, slack = len(puzzle.board.shape.cells), puzzle.pieces, -surplus(puzzle)
    exact, each_lies, packs = 0 <= slack <= len(puzzle.board.optional), True, None
    if cells * len(pieces) <= MOST_PLACED:
        single = tuple(replace(piece, low=0, high=1) for piece in pieces)
        problem = compile_puzzle(replace(puzzle, pieces=single, gaps=True)).problem
        each_lies = len(set(problem.kind.tolist())) == len(pieces)
        if each_lies and slack >= 0 and cells <= MOST_SEARCHED:
            packs = _packs(problem, tuple(piece.high for piece in pieces), slack)
    return Fit(each_lies and slack >= 0 and packs is not False, exact, each_lies), packs is not None


def _packs(problem: Problem, amounts: tuple[int, ...], slack: int) -> bool | None:
    """Cover the first free cell with each placement that starts there, or else leave it empty."""
    covers, starting = problem.covers.tolist(), [list[tuple[int, int]]() for _ in range(problem.cells)]
    for kind, (start, end) in zip(problem.kind.tolist(), pairwise(problem.starts.tolist())):
        starting[covers[start]].append((kind, sum(1 << cell for cell in covers[start:end])))
    stack, tries = [(0, amounts, slack)], TRIES
    while stack and tries > 0:
        covered, left, slack = stack.pop()
        if not any(left):
            return True
        first = (~covered & (covered + 1)).bit_length() - 1
        tries -= 10 + len(starting[first])
        if slack:
            stack.append((covered | 1 << first, left, slack - 1))
        for kind, mask in starting[first]:
            if left[kind] and not covered & mask:
                stack.append((covered | mask, (*left[:kind], left[kind] - 1, *left[kind + 1 :]), slack))
    return None if stack else False


def best_of(proposals: list[tuple[Reading, Puzzle]], filename: str) -> Puzzle | None:
    """On a tie the plain reading wins, then one whose board is a size, and then the earliest."""
    proposals.sort(key=lambda each: (any(each[0].notes), not each[0].board.block.size))
    if len(proposals) == 1 and not any(proposals[0][0].notes):
        return proposals[0][1]
    believed: list[tuple[Fit, bool, Reading, Puzzle]] = []
    for reading, puzzle in proposals:
        (fit, settled), board = _fit(puzzle), reading.board
        whole = any(was.each_lies and one.board is board and not one.split for was, _, one, _ in believed)
        usual = not any(reading.notes) or (believed and board.block.line == proposals[0][0].board.block.line)
        plausible = usual or board.block.size or fit.exact or (fit.each_lies and reading.pieces[1:])
        if plausible and (fit.exact or not reading.needs_exact) and not (reading.last_resort and whole):
            believed.append((fit, settled, reading, puzzle))
    if not believed:
        return None
    fit, settled, best, puzzle = max(believed, key=lambda each: each[0])
    for made, _, rival, other in believed:
        joined, apart = len(best.pieces), len(rival.pieces)
        tied = rival.board is best.board and made == fit and fit.may_pack and not settled
        if tied and not best.split and 2 * apart > 3 * joined:
            raise InputError(
                f"{filename}: this may be {apart} pieces side by side, or {joined} pieces in separate parts; "
                "put blank lines between the pieces, or else draw the gaps within a piece with '.'"
            )
        hopeless = not (fit.may_pack or fit.exact or best.board.block.size)
        if hopeless and rival.sheet and surplus(other) > 0 and made.each_lies:
            note = f"{filename}: there are {areas(other)}, so any piece may be left over"
            spare = tuple(replace(piece, low=0) for piece in other.pieces)
            return replace(other, pieces=spare, notes=(*other.notes, note))
    return puzzle


def areas(puzzle: Puzzle) -> str:
    cells = len(puzzle.board.shape.cells)
    return f"{cells + surplus(puzzle):,} cells of pieces, {cells:,} of board"
