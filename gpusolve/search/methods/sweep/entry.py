"""The sweep's entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.methods.question import Question
from gpusolve.search.methods.sweep.counter import Sweep
from gpusolve.search.relay import Refutation

FLOWING = 64  # solutions, after which a wide sweep that holds a piece joins a listing
IN_TILINGS = 2.5  # the prior of its count in a listing of a flat tiling
WIDE_LEAD = 0.22  # work in which that sweep can reach its last level


def counts(question: Question) -> Iterator[Entrant]:
    lead = question.head_start if question.size.on_grid else 0.0
    yield Entrant(Sweep(question.study, question.resources.part(0.9)), 1.0, tuning.OPENING, lead)


def lists(question: Question) -> Iterator[Entrant]:
    from gpusolve.search.methods.sweep.lister import SweepLister

    study, resources = question.study, question.resources.part(0.2)
    yield Entrant(SweepLister(study, resources, question.distinct), 0.4, 10 * tuning.OPENING)
    if not question.distinct:
        yield Entrant(SweepLister(study, resources, holds=True), lead=WIDE_LEAD, after_solutions=FLOWING)


def refutes(question: Question) -> Iterator[Entrant]:
    """A flat tiling's count nearly always seems near its end, and would take half of the race. So it gives
    no forecast, and has a fixed share beside clause learning, which can refute the tiling too."""
    fixed = question.size.tiling and not question.size.solid
    method = Refutation(Sweep(question.study, question.resources.part(0.2)), forecasts=not fixed)
    prior = IN_TILINGS if fixed else 0.2
    yield Entrant(method, prior, tuning.HEAD_START, tuning.SAMPLING / 2, refutes=True)
