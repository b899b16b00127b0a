"""The entrant that looks for a proof by weights."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question, Size

PRIOR = 0.3
BESIDE_BEAM = 1.5  # its prior where the beam leads, which can prove nothing
DELAY = 0.12  # most puzzles are settled by then, and need not load the library
LOADING = 0.015
LEAD = 0.06  # its first turn, which is enough for most boards of a few hundred cells
MOST_ENTRIES = 3_000_000  # with more, a single step would take too long to stop in time


def suits(size: Size) -> bool:
    return size.entries <= MOST_ENTRIES


def counts(question: Question) -> Iterator[Entrant]:
    yield _entrant(question, PRIOR)


def lists(question: Question) -> Iterator[Entrant]:
    yield _entrant(question, BESIDE_BEAM if question.size.varied else PRIOR)


def _entrant(question: Question, prior: float) -> Entrant:
    def make() -> Method | None:
        try:
            from gpusolve.search.methods.weights.method import Weights
        except ImportError:
            return None
        return Weights(question.problem, question.resources.part(0.25))

    method = question.deferred(make, LOADING + tuning.ENTRY * question.size.entries)
    return Entrant(method, prior, DELAY + question.size.one_descent, LEAD, refutes=True)
