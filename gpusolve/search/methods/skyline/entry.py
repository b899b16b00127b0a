"""The skyline's entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question, Size

FAVOURITE = 4.0  # its prior for large rectangles, where a node of the other methods costs much


def suits(size: Size) -> bool:
    return size.rectangles


def counts(question: Question) -> Iterator[Entrant]:
    method = question.deferred(lambda: _skyline(question))
    if question.size.large_rectangles:
        yield Entrant(method, FAVOURITE, tuning.OPENING, question.head_start)
    else:
        yield Entrant(method, tuning.LEAST_PRIOR, question.head_start)


def lists(question: Question) -> Iterator[Entrant]:
    method = question.deferred(lambda: _skyline(question, listing=True))
    yield Entrant(method, _listing_prior(question.size), tuning.OPENING)


def lists_by_restarts(question: Question) -> Iterator[Entrant]:
    method = question.deferred(lambda: _skyline(question, restarts=True))
    yield Entrant(method, 2 * _listing_prior(question.size), tuning.OPENING)


def _listing_prior(size: Size) -> float:
    return FAVOURITE if size.large_rectangles else tuning.LEAST_PRIOR


def _skyline(question: Question, listing: bool = False, restarts: bool = False) -> Method:
    from gpusolve.search.methods.skyline.method import Skyline, SkylineRestarts

    problem, resources, seed = question.problem, question.resources.part(0.2), question.seed
    return (
        SkylineRestarts(problem, resources, seed) if restarts else Skyline(problem, resources, seed, listing)
    )
