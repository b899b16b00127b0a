"""One set of pieces on boards of growing size: the counts, and their linear recurrence."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field
from decimal import Decimal
from itertools import islice

from gpusolve.formats.adjust import resize
from gpusolve.formats.fields import quoted
from gpusolve.model import Cover, InputError, Puzzle, Result, SearchTimeout
from gpusolve.model.record import public_record
from gpusolve.operations.requests import Equivalence
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import note_assemblies, note_reasons, packing
from gpusolve.operations.searches.recurrence import formula, holds, shortest

SIDE = re.compile(r"\s*([0-9]{1,9})\s*(?:\.\.\s*([0-9]{1,9})\s*)?")


@public_record
class Family:
    """The boards of a range of sizes, and what is counted on them."""

    puzzle: Puzzle
    sides: tuple[int, ...]  # of the first board
    growing: tuple[int, ...]  # the axes along which each board is one longer than the last
    lengths: range  # the first of those sides; the n of a(n)
    classes: Equivalence

    def size(self, length: int) -> str:
        more = length - self.lengths.start
        return "x".join(str(side + more * (axis in self.growing)) for axis, side in enumerate(self.sides))

    def board(self, length: int) -> Puzzle:
        return resize(self.puzzle, self.size(length))

    def term(self, result: Result) -> int:
        return result.count if result.distinct is None else result.distinct

    @property
    def axis(self) -> int | None:
        """The one axis along which the boards grow, if a single sweep along it could count them all."""
        return self.growing[0] if len(self.growing) == 1 and not self.classes.classed else None


@public_record
class Recurrence:
    """a(n) = c1 a(n-1) + ... + ck a(n-k), for each n from `start` on."""

    coefficients: tuple[int, ...]  # the last are 0 if the first terms are exceptions
    start: int
    proved: bool
    reason: str = field(compare=False)  # why it is proved, or why it is not

    def __str__(self) -> str:
        reach = max((back for back, value in enumerate(self.coefficients, 1) if value), default=0)
        # Without a limit, a formula is read as holding wherever the terms a(1), a(2)... give it a value.
        limit = f" for n >= {self.start}" if self.start > reach + 1 else ""
        return f"{formula(self.coefficients)}{limit}\n{self.reason}"

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]


def family(puzzle: Puzzle | Cover, sizes: str, request: Equivalence, run: Run) -> Family:
    """Read a range such as 4x1..30, 2x2x1..9, or 1..8x1..8 for squares."""
    puzzle = packing(puzzle, "board to give a size")
    matches = [SIDE.fullmatch(side) for side in re.split("[xX×]", sizes)]
    ends = [(int(match[1]), int(match[2] or match[1])) for match in matches if match]
    growing = tuple(axis for axis, match in enumerate(matches) if match and match[2])
    if not all(matches) or len(ends) not in (2, 3) or not growing:
        raise InputError(f"{quoted(sizes)} is not a range of sizes such as 4x1..30 or 2x2x1..9")
    if not all(0 < low <= high for low, high in ends):
        raise InputError(f"the range {quoted(sizes)} must go upwards, and its sides must be 1 or more")
    if len({ends[axis][1] - ends[axis][0] for axis in growing}) > 1:
        raise InputError(f"the sides of {quoted(sizes)} grow together, so their ranges must be equally long")
    first, last = ends[growing[0]]
    made = Family(puzzle, tuple(low for low, _ in ends), growing, range(first, last + 1), request)
    largest = made.board(last)  # a range that passes a limit is refused before its first term
    for text in largest.notes:
        if text not in puzzle.notes:
            run.note(text)
    if not puzzle.gaps and all(piece.low == piece.high for piece in puzzle.pieces):
        run.note(
            f'{puzzle.name}: the amounts are fixed, so few sizes can be filled; amount = "any" frees them.'
        )
    return made


def terms(family: Family, run: Run) -> Iterator[Result]:
    """The count of each board, as it is found. If all are 0, the last comes with its reasons."""
    classes, last, solved = family.classes, family.lengths[-1], False
    if family.axis is not None:
        results = run.solver.count_lengths(family.board, family.axis, family.lengths)
    else:
        boards = map(family.board, family.lengths)
        results = (run.solver.count(board, classes.classed, classes.reflections) for board in boards)
    for length, result in zip(family.lengths, results):
        if result.count and not solved:
            solved = True
            note_assemblies(family.board(last), run)
        elif length == last and not solved:
            note_reasons(family.board(length), run, f"{family.size(length)}: ")
        yield result


def b_line(length: int, term: int) -> str:
    return f"{length} {Decimal(term)}\n"  # str() refuses an int of over 4,300 digits


def recurrence(terms: Sequence[int], family: Family | None, run: Run) -> Recurrence | None:
    """The shortest recurrence of the terms. With their family, it is proved or refuted if that is quick.

    Suppose that the counts obey some recurrence of order d. So do the errors of a guessed one, and if d of
    those in a row are 0, they all are. The sweep gives d, and as many more terms as that takes.
    """
    found = shortest(terms, run.solver.check)
    if found is None:
        return None
    order, reason = len(found), "no bound on its order is known for these boards"
    start = order + (family.lengths.start if family else 1)
    if family and family.axis is not None:
        known, reason = list(terms), "the time ran out before the proof was done"
        with suppress(SearchTimeout):
            bound, counts = run.solver.strip_terms(family.board, family.axis, family.lengths)
            needed = max(len(terms), order + (bound or 0))
            for at, count in enumerate(islice(counts, needed)):
                if at < len(terms) and count != terms[at]:  # the caller has changed the list
                    return recurrence(terms, None, run)
                known += [count] * (at >= len(terms))
                if at >= len(terms) and not holds(found, known, at):
                    return None
                if bound is not None and at + 1 == needed:
                    why = (
                        f"the sweep's states bound the order by {bound:,}, and it holds for {needed:,} terms"
                    )
                    return Recurrence(found, start, True, f"Proved: {why}.")
            reason = (
                "no bound on its order was found"
                if bound is None
                else f"a proof needs {needed:,} terms, and a range that long would give it"
            )
    # Unproved, it must have foretold two terms. A run of zeros bears out nothing but a run of zeros.
    foretold = terms[2 * order :]
    if len(foretold) < 2 or any(found) != any(foretold):
        return None
    return Recurrence(found, start, False, f"Not proved: it fits all {len(terms):,} terms, but {reason}.")
