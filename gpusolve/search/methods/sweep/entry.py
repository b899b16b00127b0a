"""The sweep's entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.methods.question import Question
from gpusolve.search.methods.sweep.counter import Sweep
from gpusolve.search.relay import Refutation

FLOWING = 64  # solutions, after which a wide sweep that holds a piece joins a listing
TILING_DOUBT = 4.0  # a tiling's levels grow longer than forecast, and clause learning can refute it too
WIDE_LEAD = 0.22  # work in which that sweep can reach its last level


def counts(question: Question) -> Iterator[Entrant]:
    lead = question.head_start if question.size.on_grid else 0.0
    yield Entrant(Sweep(question.study, question.resources.part(0.9)), 1.0, tuning.OPENING, lead)


def lists(question: Question) -> Iterator[Entrant]:
    from gpusolve.search.methods.sweep.lister import SweepLister

    study, resources = question.study, question.resources.part(0.2)
    yield Entrant(SweepLister(study, resources, question.distinct), 0.4, 10 * tuning.OPENING)
    if not question.distinct:
        yield Entrant(SweepLister(study, resources, holds=True), credit=WIDE_LEAD, after_solutions=FLOWING)


def refutes(question: Question) -> Iterator[Entrant]:
    doubt = TILING_DOUBT if question.size.tiling else 1.0
    method = Refutation(Sweep(question.study, question.resources.part(0.2)), doubt)
    yield Entrant(method, 0.2, tuning.HEAD_START, tuning.SAMPLING / 2, refutes=True)
