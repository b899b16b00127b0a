"""The backtracker's entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.methods.backtrack.corner import ROOM, Corner
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.question import Question, Size
from gpusolve.search.relay import Refutation

SPARSE_LENGTH = 3  # items of a mean placement, from which it takes up room
RESTARTS_LEAD = 0.028  # their first turn in a count
TILING_LEAD = 0.04  # more work in a listing of a tiling, most of which they settle before clauses are tried
THRIFTY_PRIORS = 4.0, 16.0  # in a listing, of the complete search and its restarts; both leave if prices fail


def counts(question: Question) -> Iterator[Entrant]:
    yield Entrant(Backtrack(question.problem, question.resources), 1 - question.size.dive_share)


def lists(question: Question) -> Iterator[Entrant]:
    """It stays near its last move, so its tree is not the tightest rule's, and always gets a fair share."""
    method = Backtrack(question.problem, question.resources, question.seed, listing=True)
    yield Entrant(method, max(0.3, 1 - question.size.dive_share))


def refutes_by_restarts(question: Question) -> Iterator[Entrant]:
    """It goes before the proofs, since a solution, which it often finds at once, spares all of those."""
    method = Refutation(Restarts(question.problem, question.resources))
    yield Entrant(method, tuning.LEAST_PRIOR, question.head_start, RESTARTS_LEAD, refutes=True)


def lists_by_restarts(question: Question) -> Iterator[Entrant]:
    method, size = Restarts(question.problem, question.resources, question.seed), question.size
    yield Entrant(method, 1.0 if size.on_grid else 1.5, size.one_descent, TILING_LEAD * size.tiling)


def is_sparse(size: Size) -> bool:
    """Whether pieces compete mostly for items that no solution needs."""
    needs_little = 2 * size.required < size.items if not size.on_grid else not size.required
    return needs_little and size.length >= SPARSE_LENGTH and (size.items > size.cells or not size.on_grid)


def counts_thriftily(question: Question) -> Iterator[Entrant]:
    return _thrifty_entrants(question, listing=False)


def lists_thriftily(question: Question) -> Iterator[Entrant]:
    return _thrifty_entrants(question, listing=True)


def _thrifty_entrants(question: Question, listing: bool) -> Iterator[Entrant]:
    from gpusolve.search.methods.backtrack.thrifty import Pricing, Thrifty, ThriftyRestarts

    problem, resources, seed = question.problem, question.resources, question.seed
    pricing, delay = Pricing(problem), question.size.one_descent + tuning.HEAD_START
    methods: list[Thrifty | ThriftyRestarts] = [Thrifty(problem, resources, seed, listing)]
    methods += [ThriftyRestarts(problem, resources, seed)] if listing else []
    for method, prior in zip(methods, THRIFTY_PRIORS if listing else (1.0,)):
        method.pricing = pricing
        yield Entrant(method, prior, delay)


def very_loose(size: Size) -> bool:
    return size.loose and size.on_grid and size.cells > 2 * ROOM * size.pieces * size.length


def lists_in_a_corner(question: Question) -> Iterator[Entrant]:
    method = Corner(question.problem, question.resources, question.seed)
    yield Entrant(method, 1.0, 0.0, question.size.one_descent / 2)
