"""The entrant that builds a large box of small ones."""

from collections.abc import Iterator

from gpusolve.search.entrant import Entrant
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question, Size

FEWEST_PIECES = 64  # on the board, from which it may pay to make it of small boxes


def suits(size: Size) -> bool:
    return (
        size.on_grid and not size.loose and size.pieces >= size.cells // max(1, size.length) >= FEWEST_PIECES
    )


def lists(question: Question) -> Iterator[Entrant]:
    def make() -> Method:
        from gpusolve.search.methods.blocks.method import Blocks

        return Blocks(question.problem, question.resources, question.seed)

    yield Entrant(question.deferred(make), 1.0, question.size.one_descent)
