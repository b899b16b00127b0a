"""The backtracker's entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.methods.backtrack.corner import ROOM, Corner
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.question import Question, Size
from gpusolve.search.relay import Refutation


def counts(question: Question) -> Iterator[Entrant]:
    yield Entrant(Backtrack(question.problem, question.resources), 1 - question.size.dive_share)


def lists(question: Question) -> Iterator[Entrant]:
    """It stays near its last move, so its tree is not the tightest rule's, and always gets a fair share."""
    method = Backtrack(question.problem, question.resources, question.seed, listing=True)
    yield Entrant(method, max(0.3, 1 - question.size.dive_share))


def refutes_by_restarts(question: Question) -> Iterator[Entrant]:
    method = Refutation(Restarts(question.problem, question.resources))
    yield Entrant(method, tuning.LEAST_PRIOR, question.head_start)


def lists_by_restarts(question: Question) -> Iterator[Entrant]:
    method, size = Restarts(question.problem, question.resources, question.seed), question.size
    yield Entrant(method, 1.0 if size.on_grid else 1.5, size.one_descent)


def very_loose(size: Size) -> bool:
    return size.loose and size.on_grid and size.cells > 2 * ROOM * size.pieces * size.length


def lists_in_a_corner(question: Question) -> Iterator[Entrant]:
    method = Corner(question.problem, question.resources, question.seed)
    yield Entrant(method, 1.0, 0.0, question.size.one_descent / 2)
