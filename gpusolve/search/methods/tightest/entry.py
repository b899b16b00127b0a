"""The tightest rule's entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.study import hopeless_work
from gpusolve.search.methods.question import Question
from gpusolve.search.methods.tightest.counter import Tightest
from gpusolve.search.relay import Refutation

SIFTING = 1.2  # its prior in a listing that sifts
FLOWING = 16  # solutions, after which a search that holds a piece joins a listing


def counts(question: Question) -> Iterator[Entrant]:
    method = Tightest(question.study, question.resources.part(0.25))
    yield Entrant(method, question.size.dive_share, question.head_start)


def lists(question: Question) -> Iterator[Entrant]:
    from gpusolve.search.levels.listing import sifts
    from gpusolve.search.methods.tightest.lister import TightestLister

    study, resources = question.study, question.resources.part(0.2)
    prior = SIFTING if sifts(question.problem, resources) else max(0.5, question.size.dive_share)
    yield Entrant(TightestLister(study, resources, question.distinct), prior, 3 * tuning.OPENING)
    if not question.distinct:
        yield Entrant(TightestLister(study, resources, holds=True), after_solutions=FLOWING)


def refutes(question: Question) -> Iterator[Entrant]:
    """A count uses the symmetry, and so has a far smaller tree than a search for any solution."""
    from gpusolve.search.levels.listing import sifts

    is_no_quicker = question.problem.symmetries is None and sifts(question.problem, question.resources)
    if not question.distinct and not is_no_quicker:
        method = Refutation(Tightest(question.study, question.resources.part(0.2)))
        first_turn = method.next_step + tuning.SAMPLING
        can_sample = hopeless_work(question.problem, question.study.resources) > 0
        yield Entrant(method, 0.2, 4 * first_turn, first_turn if can_sample else 0.0, refutes=True)
