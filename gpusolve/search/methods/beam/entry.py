"""The beam's entrant."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.space import table_work
from gpusolve.search.method import Method
from gpusolve.search.methods.question import PACKING_LENGTH, Question, Size
from gpusolve.search.presolve.recast import find_pieces

FAVOURITE = 12.0  # its prior for many different pieces, which is four fifths of the work
FEWEST_PIECES = 15  # with fewer, depth-first search is not stuck for long
MOST_PIECES = 200  # items of an exact cover that may be taken for its pieces


def suits(size: Size) -> bool:
    return size.varied or size.pieces >= FEWEST_PIECES or not size.on_grid


def lists(question: Question) -> Iterator[Entrant]:
    def make() -> Method | None:
        from gpusolve.search.methods.beam import method

        if not method.suits(problem := find_pieces(question.problem, MOST_PIECES)):
            return None
        if not size.on_grid and Size.of(problem).varied:  # an exact cover's pieces were not known before
            entrant.prior = FAVOURITE
        return method.Beam(problem, question.resources.part(0.5), question.seed)

    size, later = question.size, 2 * tuning.HEAD_START
    beam = question.deferred(
        make, 0.0 if size.on_grid else tuning.FINDING_PIECES * table_work(question.problem)
    )
    if size.varied:
        entrant = Entrant(beam, FAVOURITE, tuning.OPENING)
    elif size.on_grid:
        entrant = Entrant(beam, 1.0, later)
    else:
        entrant = Entrant(beam, 2.0 if size.length > PACKING_LENGTH else 0.4, later)
    yield entrant
