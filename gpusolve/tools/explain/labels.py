"""Proofs that labelled edges cannot match, which need no placements."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from gpusolve.geometry.edges import labels_of
from gpusolve.geometry.position import reading_order
from gpusolve.geometry.wrapping import surface
from gpusolve.model import Cell, Placed, Puzzle, printable
from gpusolve.model.wording import at, listed, many
from gpusolve.rules.edges import label_supply, may_meet, settled


def _quoted(label: str) -> str:
    return f"'{printable(label)}'"


def _named(placed: Placed) -> str:
    return f"{printable(placed.piece)} at {at(min(placed.cells, key=reading_order))}"


def clashes(puzzle: Puzzle) -> Iterator[str]:
    """The labels of placed pieces that do not match each other, or the border."""
    on, cells = surface(puzzle), set(puzzle.board.shape.cells)
    shown: dict[tuple[Cell, Cell], tuple[str, Placed]] = {}
    for placed in settled(puzzle):
        for cell, near, label in placed.edges:
            there = on.home(near)
            back = tuple(a + b - c for a, b, c in zip(there, cell, near))
            if there not in cells and puzzle.border not in (None, label):
                wanted = _quoted(str(puzzle.border))
                yield f"{_named(placed)} has {_quoted(label)} on the border, which must be {wanted}"
            elif (there, back) in shown and not may_meet(puzzle, label, (met := shown[there, back])[0]):
                yield f"{_quoted(met[0])} on {_named(met[1])} meets {_quoted(label)} on {_named(placed)}"
            shown[cell, near] = label, placed


def counts(puzzle: Puzzle) -> Iterator[str]:
    """Labels that do not add up. It takes pieces that are labelled all round, and that fill the board."""
    if (supply := label_supply(puzzle)) is None:
        return
    on, cells = surface(puzzle), set(puzzle.board.shape.cells)
    outline = sum(near not in cells for cell in cells for near in on.neighbours(cell))
    border, room = puzzle.border, f"the outline has only {many(outline, 'edge')}"
    if border is not None:
        if (have := supply[border]) < outline:
            yield f"the border needs {outline:,} of {_quoted(border)}, and the pieces have {have:,}"
            return
        supply[border], outline, room = have - outline, 0, "the border has no room"
    spare = dict(_unpaired(puzzle, supply))
    if (total := sum(spare.values())) > outline:
        yield f"at least {many(total, 'edge')} can have no partner ({listed(list(spare))}), and {room}"


def _unpaired(puzzle: Puzzle, supply: Counter[str]) -> Iterator[tuple[str, int]]:
    """For each label or pair that matches no other: in words, and how many edges are left over."""
    partners = defaultdict(set)
    for a, b in ((label, label) for label in labels_of(puzzle)) if puzzle.matches is None else puzzle.matches:
        partners[a].add(b)
        partners[b].add(a)
    for label, count in sorted(supply.items()):
        other = min(partners[label], default=None)
        if other is None and count:
            yield f"{_quoted(label)} matches nothing", count
        elif other is None or len(partners[label]) > 1 or len(partners[other]) > 1:
            continue
        elif other == label and count % 2:
            yield f"{_quoted(label)} is on an odd number", 1
        elif count > supply[other]:
            yield (
                f"{count:,} of {_quoted(label)} for {supply[other]:,} of {_quoted(other)}",
                count - supply[other],
            )
