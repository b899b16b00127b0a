"""Counts over a range of sizes, and their recurrences."""

from collections.abc import Callable, Iterable
from numbers import Integral
from typing import Unpack

from gpusolve.api.call import Call, Keywords, Source, Symmetry
from gpusolve.model import SearchTimeout
from gpusolve.operations.requests import Equivalence, wrong
from gpusolve.operations.searches import sequences
from gpusolve.operations.searches.sequences import Family, Recurrence


class Counts(list[int]):
    """A list of counts, one for each of `sizes`."""

    _family: Family

    @property
    def sizes(self) -> list[str]:
        return [self._family.size(length) for length in self._family.lengths[: len(self)]]

    @property
    def b_file(self) -> str:
        """The lines "n a(n)", as OEIS takes them."""
        return "".join(map(sequences.b_line, self._family.lengths, self))


def sequence(
    puzzle: Source,
    sizes: str,
    *,
    distinct: bool = False,
    symmetry: Symmetry | None = None,
    on_term: Callable[[str, int], None] | None = None,
    **settings: Unpack[Keywords],
) -> Counts:
    """The counts for the puzzle's pieces on each board of a range, such as "4x1..30".

    Out of time, the SearchTimeout has the terms found so far as `partial`.
    """
    if not isinstance(sizes, str):
        raise wrong("sizes", 'a range such as "4x1..30"', sizes)
    request, terms = Equivalence(distinct=distinct, symmetry=symmetry), Counts()
    with Call(settings) as call:
        terms._family = family = sequences.family(
            call.read(puzzle, "pieces", sizes), sizes, request, call.run
        )
        try:
            for length, result in zip(family.lengths, sequences.terms(family, call.run)):
                terms.append(family.term(result))
                if on_term:
                    on_term(family.size(length), terms[-1])
        except SearchTimeout as error:
            vars(error)["partial"] = terms
            raise
    return terms


def recurrence(terms: Iterable[int], **settings: Unpack[Keywords]) -> Recurrence | None:
    """The shortest linear recurrence of some integers, or None if they bear out none.

    It can be `proved` only for terms just as `sequence` returned them, since the proof needs their puzzle.
    """
    if not isinstance(terms, Iterable):
        raise wrong("terms", "a list of whole numbers", terms)
    listed = list(terms)
    for term in listed:
        if not isinstance(term, Integral):
            raise wrong("terms", "whole numbers", term)
    with Call(settings) as call:
        return sequences.recurrence(list(map(int, listed)), getattr(terms, "_family", None), call.run)
