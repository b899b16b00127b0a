"""One set of pieces on boards of growing size: the counts, and their linear recurrence."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import islice
from typing import TYPE_CHECKING

from gpusolve.formats.adjust import resize
from gpusolve.formats.fields import quoted
from gpusolve.model import InputError, Puzzle, Result, SearchTimeout
from gpusolve.operations.recurrence import formula, holds, shortest

if TYPE_CHECKING:
    from gpusolve.solver import Solver

SIDE = re.compile(r"\s*([0-9]{1,9})\s*(?:\.\.\s*([0-9]{1,9})\s*)?")


@dataclass(frozen=True)
class Family:
    """The boards of a range of sizes, and what is counted on them."""

    puzzle: Puzzle
    sides: tuple[int, ...]  # of the first board
    growing: tuple[int, ...]  # the axes along which each board is one longer than the last
    lengths: range  # the first of those sides; the n of a(n)
    distinct: bool
    reflections: bool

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
        return self.growing[0] if len(self.growing) == 1 and not self.distinct else None


@dataclass(frozen=True)
class Recurrence:
    """a(n) = c1 a(n-1) + ... + ck a(n-k), for each term that has k before it."""

    coefficients: tuple[int, ...]
    proved: bool
    reason: str = field(compare=False)  # why it is proved, or why it is not

    def __str__(self) -> str:
        return f"{formula(self.coefficients)}\n{self.reason}"

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        printer.text(str(self))  # type: ignore[attr-defined]


def family(puzzle: Puzzle, sizes: str, distinct: bool = False, reflections: bool = True) -> Family:
    """Read a range such as 4x1..30, 2x2x1..9, or 1..8x1..8 for squares."""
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
    made = Family(
        puzzle, tuple(low for low, _ in ends), growing, range(first, last + 1), distinct, reflections
    )
    made.board(last)  # a range that passes a limit is refused before its first term
    return made


def terms(family: Family, solver: "Solver") -> Iterator[Result]:
    """The count of each board, as it is found."""
    if family.axis is not None:
        return solver.count_lengths(family.board, family.axis, family.lengths)
    return (solver.count(family.board(n), family.distinct, family.reflections) for n in family.lengths)


def b_line(length: int, term: int) -> str:
    return f"{length} {Decimal(term)}\n"  # str() refuses an int of over 4,300 digits


def recurrence(terms: Sequence[int], family: Family | None, solver: "Solver") -> Recurrence | None:
    """The shortest recurrence of the terms. With their family, it is proved or refuted if that is quick.

    Suppose that the counts obey some recurrence of order d. So do the errors of a guessed one, and if d of
    those in a row are 0, they all are. The sweep gives d, and as many more terms as that takes.
    """
    found = shortest(terms, solver.check)
    if found is None:
        return None
    order, reason = len(found), "no bound on its order is known for these boards"
    if family and family.axis is not None:
        known, reason = list(terms), "the time ran out before the proof was done"
        with suppress(SearchTimeout):
            bound, counts = solver.strip_terms(family.board, family.axis, family.lengths)
            needed = max(len(terms), order + (bound or 0))
            for at, count in enumerate(islice(counts, needed)):
                if at < len(terms) and count != terms[at]:  # the caller has changed the list
                    return recurrence(terms, None, solver)
                known += [count] * (at >= len(terms))
                if at >= len(terms) and not holds(found, known, at):
                    return None
                if bound is not None and at + 1 == needed:
                    why = (
                        f"the sweep's states bound the order by {bound:,}, and it holds for {needed:,} terms"
                    )
                    return Recurrence(found, True, f"Proved: {why}.")
            reason = (
                "no bound on its order was found"
                if bound is None
                else f"a proof needs {needed:,} terms, and a range that long would give it"
            )
    # Unproved, it must have foretold two terms. A run of zeros bears out nothing but a run of zeros.
    foretold = terms[2 * order :]
    if len(foretold) < 2 or any(found) != any(foretold):
        return None
    return Recurrence(found, False, f"Not proved: it fits all {len(terms):,} terms, but {reason}.")
