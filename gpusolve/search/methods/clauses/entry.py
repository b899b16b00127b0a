"""The entrants that learn clauses."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question, Size
from gpusolve.search.relay import Refutation

FAVOURITE = 10.0  # its prior for flat tilings by a few shapes, which is over half of the work
IN_SOLIDS = 1.5  # where it does about as well as restarts
DELAY = 0.12  # most puzzles are settled by then, and need not load the library
LEAD = 0.1  # its first turn as the favourite, in which it can state a board of some hundred cells
LOADING = 0.005
MOST_ENTRIES = 500_000  # with more, a single call of the solver can take too long to stop in time


def suits(size: Size) -> bool:
    return size.entries <= MOST_ENTRIES


def lists(question: Question) -> Iterator[Entrant]:
    prior = _listing_prior(question.size)
    yield Entrant(_clauses(question), prior, DELAY + question.size.one_descent, LEAD * prior / FAVOURITE)


def _listing_prior(size: Size) -> float:
    if size.tiling:
        return IN_SOLIDS if size.solid else FAVOURITE
    return 0.4 if size.on_grid else 1.0


def refutes(question: Question) -> Iterator[Entrant]:
    """It leaves a count as soon as any entrant has met a solution."""
    prior = 1.0 if question.size.tiling else tuning.LEAST_PRIOR
    yield Entrant(Refutation(_clauses(question)), prior, DELAY + question.head_start, refutes=True)


def _clauses(question: Question) -> Method:
    def make() -> Method | None:
        try:
            from gpusolve.search.methods.clauses.method import Clauses
        except ImportError:
            return None
        return Clauses(question.problem, question.resources.part(0.25))

    return question.deferred(make, LOADING)
