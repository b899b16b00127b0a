"""Proofs by counting, which need no placements: the pieces have too many or too few cells, or marks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gpusolve.geometry.position import remainder
from gpusolve.model import Message, Piece, Puzzle, printable
from gpusolve.model.wording import many
from gpusolve.rules.gaps import most_gaps
from gpusolve.search.presolve.proofs.sums import Supply, extremes, reachable


def sizes(piece: Piece) -> set[int]:
    return {len(shape.cells) for shape in piece.shapes if shape.cells}


def _areas(rest: Puzzle) -> list[Supply]:
    return [(sizes(piece), piece.low, piece.high) for piece in rest.pieces if sizes(piece)]


def area(puzzle: Puzzle) -> Iterator[str]:
    rest = remainder(puzzle)
    cells, supplies = len(rest.board.shape.cells), _areas(rest)
    needed, (least, most) = cells - most_gaps(rest), extremes(supplies)
    left = " left" if puzzle.placed else ""
    if least > cells:
        yield f"{_amount(least, most, 'at least', 'cell')} of pieces{left}, {cells:,} of board"
    elif most < needed:
        board = f"{needed:,} of board to be covered" if needed < cells else f"{needed:,} of board"
        unopened = puzzle.board.groups and not puzzle.board.opened
        fact = f"{_amount(most, least, 'at most', 'cell')} of pieces{left}, {board}"
        yield Message(fact, "open" if unopened else None)
    elif least < most and not reachable(supplies, needed, cells, cells):
        span = f"{needed:,} to " if needed < cells else ""
        yield f"no choice of the pieces{left} has an area of {span}{many(cells, 'cell')}, as the board needs"


def _amount(bound: int, other_bound: int, qualifier: str, noun: str) -> str:
    """Such as "8 cells", or "at least 8 cells" if the two bounds differ."""
    return many(bound, noun) if bound == other_bound else f"{qualifier} {many(bound, noun)}"


def marks(puzzle: Puzzle) -> dict[str, str]:
    """A proof for each mark that does not add up. Under `fits` none has to: it may lie on a plain cell."""
    if puzzle.fits is not None:
        return {}
    rest = remainder(puzzle)
    board, gaps = rest.board, most_gaps(rest)
    on_board = Counter(board.shape.marks.values())
    optional = Counter(m for cell, m in board.shape.marks.items() if rest.gaps or cell in board.optional)
    supplies: defaultdict[str, list[Supply]] = defaultdict(list)
    for piece in rest.pieces:
        counts = [Counter(shape.marks.values()) for shape in piece.shapes]
        for mark in set[str]().union(*counts):
            supplies[mark].append(({count[mark] for count in counts}, piece.low, piece.high))
    found, left = {}, " left" if puzzle.placed else ""
    for mark in sorted({*on_board, *supplies}):
        least, most = extremes(supplies[mark])
        there, needed = on_board[mark], on_board[mark] - min(optional[mark], gaps)
        name = f"'{printable(mark)}' on the pieces{left}"
        if least > there:
            found[mark] = f"{_amount(least, most, 'at least', 'mark')} {name}, {there:,} on the board"
        elif most < needed:
            wanted = "on the board to be covered" if needed < there else "on the board"
            found[mark] = f"{_amount(most, least, 'at most', 'mark')} {name}, {needed:,} {wanted}"
    return found


def too_small(rest: Puzzle) -> bool:
    """Whether all the pieces of a remainder together cover fewer cells than must be covered."""
    return extremes(_areas(rest))[1] < len(rest.board.shape.cells) - most_gaps(rest)


def miscounted(puzzle: Puzzle) -> bool:
    return any(area(puzzle)) or bool(marks(puzzle))
