"""Choosing among the readings of a file, by how well the pieces fit the board."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

from gpusolve.formats.text.readings import Reading
from gpusolve.formats.text.shapes import surplus
from gpusolve.model import InputError, Puzzle

MOST_CELLS_TIMES_KINDS = 20_000  # a larger puzzle is judged by its areas alone
TRIES = 200_000  # of a placement: about 0.03 s


@dataclass(frozen=True)
class Candidate:
    reading: Reading
    puzzle: Puzzle

    @property
    def exact(self) -> bool:
        return 0 <= -surplus(self.puzzle) <= len(self.puzzle.board.optional)

    @cached_property
    def fit(self) -> tuple[bool, bool | None]:
        """Whether each piece can lie on the board, and whether all can together. None is not known."""
        from gpusolve.compile.puzzle import compile_puzzle

        cells, pieces, slack = len(self.puzzle.board.shape.cells), self.puzzle.pieces, -surplus(self.puzzle)
        if cells * len(pieces) > MOST_CELLS_TIMES_KINDS:
            return True, False if slack < 0 else None
        single = tuple(replace(piece, low=0, high=1) for piece in pieces)
        problem = compile_puzzle(replace(self.puzzle, pieces=single, gaps=True)).problem
        covers, starting = problem.covers.tolist(), [list[tuple[int, int]]() for _ in range(cells + 1)]
        for kind, (start, end) in zip(problem.kind.tolist(), pairwise(problem.starts.tolist())):
            starting[covers[start]].append((kind, sum(1 << cell for cell in covers[start:end])))
        each_lies = len(set(problem.kind.tolist())) == len(pieces)
        return each_lies, each_lies and slack >= 0 and _packs(
            starting, tuple(each.high for each in pieces), slack
        )

    @property
    def rank(self) -> tuple[bool, bool, bool]:
        return self.fit[1] is not False, self.exact, self.fit[0]


def _packs(starting: list[list[tuple[int, int]]], amounts: tuple[int, ...], slack: int) -> bool | None:
    """Cover the first free cell with each placement that starts there, or else leave it empty."""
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


def best_of(candidates: list[Candidate], filename: str) -> Puzzle | None:
    """On a tie the plain reading wins, then one with a size, and then the earliest."""
    candidates.sort(key=lambda each: (any(each.reading.notes), not each.reading.board.block.size))
    if len(candidates) == 1 and not any(candidates[0].reading.notes):
        return candidates[0].puzzle
    believed: list[Candidate] = []
    for each in candidates:
        reading, board = each.reading, each.reading.board
        whole = (other for other in believed if other.reading.board is board and not other.reading.split)
        if (reading.needs_exact and not each.exact) or (reading.last_resort and any(w.fit[0] for w in whole)):
            continue
        first = believed and board.block.line == candidates[0].reading.board.block.line
        if (
            first
            or board.block.size
            or each.exact
            or not any(reading.notes)
            or (reading.pieces[1:] and each.fit[0])
        ):
            believed.append(each)
    if not (best := max(believed, key=lambda each: each.rank, default=None)):
        return None
    for rival in believed:
        joined, apart = len(best.reading.pieces), len(rival.reading.pieces)
        tied = rival.reading.board is best.reading.board and rival.rank == best.rank and best.fit[1] is None
        if tied and not best.reading.split and 2 * apart > 3 * joined:
            raise InputError(
                f"{filename}: this may be {apart} pieces side by side, or {joined} pieces in separate parts; "
                "put blank lines between the pieces, or else draw the gaps within a piece with '.'"
            )
        if not any(best.rank[:2]) and rival.reading.sheet and surplus(rival.puzzle) > 0 and rival.fit[0]:
            note = f"{filename}: there are {areas(rival.puzzle)}, so any piece may be left over"
            spare = tuple(replace(piece, low=0) for piece in rival.puzzle.pieces)
            return replace(rival.puzzle, pieces=spare, notes=(*rival.puzzle.notes, note))
    return best.puzzle


def areas(puzzle: Puzzle) -> str:
    cells = len(puzzle.board.shape.cells)
    return f"{cells + surplus(puzzle):,} cells of pieces, {cells:,} of board"
