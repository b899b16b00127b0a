"""The entrant that looks for a symmetric solution."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from gpusolve.search.entrant import Entrant
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question, Size

if TYPE_CHECKING:
    from gpusolve.search.methods.symmetric.method import Listing

PRIOR, IN_SOLIDS = 4.0, 1.5
DELAY = 0.15  # most puzzles are settled by then


def suits(size: Size) -> bool:
    """A piece that has no copy would have to lie on an axis."""
    return size.tiling


def lists(listing: "Listing", question: Question) -> Iterator[Entrant]:
    def make() -> Method:
        from gpusolve.search.methods.symmetric.method import Symmetric

        resources = question.resources.part(0.25)
        resources.only = None
        return Symmetric(question.problem, resources, question.seed, listing)

    if question.problem.symmetries is not None:
        prior = IN_SOLIDS if question.size.solid else PRIOR
        yield Entrant(question.deferred(make), prior, DELAY + question.size.one_descent)
