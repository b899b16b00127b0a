"""The proofs' entrants."""

from collections.abc import Iterator

from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.space import table_work
from gpusolve.search.levels.study import hopeless_work
from gpusolve.search.method import Method
from gpusolve.search.methods.question import Question

PRIOR = 0.3  # they soon run out of things to try
QUICK_ENTRY = 4e-8  # seconds for each entry, which is about enough for all the quick proofs
SLOW_LEAD = 3e-3  # the first turn of the others, which is enough for dominoes on a mutilated board


def counts(question: Question) -> Iterator[Entrant]:
    size = question.size  # with many different pieces, the sweep will not end within its head start
    return _entrants(question, PRIOR, tuning.HEAD_START / 4 if size.varied else question.head_start)


def lists(question: Question) -> Iterator[Entrant]:
    if question.size.varied:  # the beam leads, which can prove nothing, and one descent will not settle it
        return _entrants(question, 1.0, 2 * tuning.HEAD_START)
    return _entrants(question, PRIOR, max(tuning.HEAD_START, question.size.one_descent))


def _entrants(question: Question, prior: float, delay: float) -> Iterator[Entrant]:
    """The quick proofs, the slow ones, and all of them again without the hopeless placements."""
    lead = tuning.HEAD_START + QUICK_ENTRY * question.size.entries
    yield Entrant(question.deferred(lambda: _proofs(question, quick=True)), prior, delay, lead, refutes=True)
    slow = question.deferred(lambda: _proofs(question, quick=False))
    yield Entrant(slow, prior, delay, SLOW_LEAD, refutes=True)
    if work := hopeless_work(question.problem, question.resources):
        work += table_work(question.problem)
        again = question.deferred(lambda: _proofs_again(question), work)
        yield Entrant(again, prior, delay + 3 * work + tuning.HEAD_START, work + SLOW_LEAD, refutes=True)


def _proofs(question: Question, quick: bool) -> Method:
    from gpusolve.search.methods.proofs.method import Disproof
    from gpusolve.search.presolve.proofs.prover import Prover

    return Disproof(question.problem, question.resources, Prover.quick if quick else Prover.slow)


def _proofs_again(question: Question) -> Method | None:
    from gpusolve.search.methods.proofs.method import Disproof

    study = question.study
    if study.hopeful.sum() == study.usable.sum():
        return None
    return Disproof(study.given.select(study.hopeful.nonzero()[0]), question.resources)
