"""The cell-by-cell sweep's entrant."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.space import table_work
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question, Size

PRIOR = 4.0  # it declines a problem unless it is likely to win


def suits(size: Size) -> bool:
    return size.on_grid


def counts(question: Question) -> Iterator[Entrant]:
    def make() -> Method | None:
        from gpusolve.search.methods.cells import counter

        return counter.CellCount(problem, question.resources.part(0.5)) if counter.suits(problem) else None

    problem, size = question.problem, question.size
    many_copies = size.pieces >= 4 * size.kinds  # without which it seldom has anything to offer
    delay = tuning.HEAD_START if many_copies else question.head_start
    yield Entrant(question.deferred(make, table_work(problem)), PRIOR, delay)
