"""Which methods enter a count and a listing. A new method needs a line here and its terms in priors.py."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gpusolve.search import tuning
from gpusolve.search.levels.listers import OnePerClass, SweepLister, TightestLister
from gpusolve.search.levels.space import slowness, table_work
from gpusolve.search.levels.study import Study, hopeless_work
from gpusolve.search.method import Method
from gpusolve.search.methods.backtrack.corner import Corner
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.sweep.counter import Sweep
from gpusolve.search.methods.tightest.counter import Tightest
from gpusolve.search.presolve.recast import find_pieces
from gpusolve.search.race.priors import Size, Terms, counting_terms, favours_beam, listing_terms
from gpusolve.search.race.race import Entrant
from gpusolve.search.relay import Deferred, Refutation
from gpusolve.search.resources import Resources

Field = list[tuple[str, Entrant]]  # each with the name of its method

# What `Resources.only` may name. In a listing, "count" is the counts that may prove there is no solution.
NAMES = {
    "count": ("sweep", "tightest", "backtrack", "proofs", "skyline", "cells", "restarts"),
    "solve": (
        *("restarts", "backtrack", "proofs", "beam", "skyline", "skyline-restarts"),
        *("corner", "blocks", "tightest", "sweep", "count"),
    ),
}
REFUTERS = ("proofs", "count")
ON_THE_DEVICE = ("sweep", "tightest", "count")


def chosen(field: Field, resources: Resources) -> list[Entrant]:
    """The entrants that `resources.only` lets into a count or a listing."""
    return [entrant for name, entrant in field if resources.only in (None, name)]


def admitted(field: Sequence[Entrant], resources: Resources) -> list[Entrant]:
    """The same for a race that has counts or listings inside it, which are left open to all.

    Each entrant must have a part of the resources to itself.
    """
    named = [each for each in field if each.method.name == resources.only]
    for each in named:
        each.method.resources.only = None
    return named or list(field)


def _entered(rows: list[tuple[str, Callable[[], Method]]], terms: dict[str, Terms], on_gpu: bool) -> Field:
    """Those of the methods that have terms. A GPU that the user has asked for goes first."""
    field = []
    for name, make in rows:
        if name in terms:
            prior, delay, credit = terms[name]
            if on_gpu:
                delay = delay * (name != "sweep") if name in ON_THE_DEVICE else delay + tuning.DEVICE_START
            field.append((name, Entrant(make(), prior, delay, refutes=name in REFUTERS, credit=credit)))
    return field


# These are imported when they first run, which on most small problems is never.
def _proofs(study: Study, quick: bool = True) -> Method:
    from gpusolve.search.methods.proofs.method import Disproof
    from gpusolve.search.presolve.proofs.prover import Prover

    return Disproof(study.given, study.resources, Prover.quick if quick else Prover.slow)


def _proofs_again(study: Study) -> Method | None:
    """The proofs again, without the placements that leave some cell or piece nowhere to go."""
    from gpusolve.search.methods.proofs.method import Disproof

    if study.hopeful.sum() == study.usable.sum():
        return None
    return Disproof(study.given.select(study.hopeful.nonzero()[0]), study.resources)


def _blocks(study: Study, seed: int) -> Method:
    from gpusolve.search.methods.blocks.method import Blocks

    return Blocks(study.given, study.resources, seed)


def _skyline(study: Study, seed: int = 0, listing: bool = False, restarts: bool = False) -> Method:
    from gpusolve.search.methods.skyline.method import Skyline, SkylineRestarts

    problem, host = study.given, study.resources.part(0.2)
    return SkylineRestarts(problem, host, seed) if restarts else Skyline(problem, host, seed, listing)


def _cells(study: Study) -> Method | None:
    from gpusolve.search.methods.cells.counter import CellCount, suits

    return CellCount(study.given, study.resources.part(0.5)) if suits(study.given) else None


def _beam(study: Study, resources: Resources, seed: int) -> Method | None:
    from gpusolve.search.methods.beam.method import Beam, suits

    problem = find_pieces(study.given, tuning.BEAM_MOST_PIECES)
    return Beam(problem, resources.part(0.5), seed) if suits(problem) else None


def _with_more_proofs(field: Field, study: Study) -> Field:
    """The field has the quick proofs. Add the slow ones, and all again without the hopeless placements."""
    problem, host, quick = study.given, study.resources, dict(field)["proofs"]
    slow = Deferred(problem, host, lambda: _proofs(study, quick=False))
    field = [*field, ("proofs", replace(quick, method=slow, credit=tuning.SLOW_PROOFS))]
    if work := hopeless_work(problem, host):
        again = Deferred(problem, host, lambda: _proofs_again(study), work := work + table_work(problem))
        delay = quick.delay + 3 * work + tuning.HEAD_START
        field.append(("proofs", replace(quick, method=again, delay=delay, credit=work + tuning.SLOW_PROOFS)))
    return field


def counting_field(study: Study, resources: Resources) -> Field:
    problem, host, on_gpu = study.given, study.resources, resources.requested == "cuda"
    loop = resources if on_gpu else host
    rows: list[tuple[str, Callable[[], Method]]] = [
        ("backtrack", lambda: Backtrack(problem, host)),
        ("sweep", lambda: Sweep(study, loop.part(0.9))),
        ("tightest", lambda: Tightest(study, loop.part(0.25))),
        ("restarts", lambda: Refutation(Restarts(problem, host))),
        ("proofs", lambda: Deferred(problem, host, lambda: _proofs(study))),
        ("skyline", lambda: Deferred(problem, host, lambda: _skyline(study))),
        ("cells", lambda: Deferred(problem, host, lambda: _cells(study), table_work(problem))),
    ]
    terms = counting_terms(Size.of(problem), slowness(host))
    return _with_more_proofs(_entered(rows, terms, on_gpu), study)


def listing_field(study: Study, resources: Resources, distinct: bool, seed: int) -> Field:
    problem, host, on_gpu = study.given, study.resources, resources.requested == "cuda"
    whole = resources if on_gpu else host
    loop = whole.part(0.2)

    def by_class(method: Method) -> Method:
        return OnePerClass(method, study) if distinct else method

    def deferred(make: Callable[[], Method | None], work: float = 0.0) -> Method:
        return by_class(Deferred(problem, host, make, work))

    def beam() -> Method | None:
        """An exact cover's pieces are not known before this, so its prior is settled here."""
        method = _beam(study, whole, seed)
        if method and not study.on_grid and favours_beam(Size.of(method.problem)):
            dict(field)["beam"].prior = tuning.BEAM_PRIOR
        return method

    finding_pieces = 0.0 if study.on_grid else tuning.FINDING_PIECES * table_work(problem)
    rows: list[tuple[str, Callable[[], Method]]] = [
        ("backtrack", lambda: by_class(Backtrack(problem, host, seed, listing=True))),
        ("restarts", lambda: by_class(Restarts(problem, host, seed))),
        ("corner", lambda: by_class(Corner(problem, host, seed))),
        ("blocks", lambda: deferred(lambda: _blocks(study, seed))),
        ("proofs", lambda: deferred(lambda: _proofs(study))),
        ("beam", lambda: deferred(beam, finding_pieces)),
        ("skyline", lambda: deferred(lambda: _skyline(study, seed, listing=True))),
        ("skyline-restarts", lambda: deferred(lambda: _skyline(study, seed, restarts=True))),
        ("tightest", lambda: TightestLister(study, loop, distinct)),
        ("sweep", lambda: SweepLister(study, loop, distinct)),
        ("count", lambda: Refutation(Sweep(study, loop))),
    ]
    field = _with_more_proofs(_entered(rows, listing_terms(Size.of(problem)), on_gpu), study)
    if distinct:
        # A method that holds no piece meets every class as often as there are symmetries.
        for _, entrant in field:
            if isinstance(entrant.method, OnePerClass):
                entrant.prior *= tuning.LEAST_PRIOR
    else:
        # It holds a piece, and so has a far smaller tree than a search for any solution.
        like, tightest = dict(field)["count"], Refutation(Tightest(study, loop))
        first_turn = tightest.next_step + tuning.SAMPLING
        credit = first_turn if hopeless_work(problem, host) else 0.0  # a larger one is too large to sample
        field.append(("count", replace(like, method=tightest, delay=4 * first_turn, credit=credit)))
        dive, sweep = (lister(study, loop, holds=True) for lister in (TightestLister, SweepLister))
        field.append(("tightest", Entrant(dive, after_solutions=tuning.FLOWING)))
        field.append(
            ("sweep", Entrant(sweep, after_solutions=tuning.SWEEP_FLOWING, credit=tuning.SWEEP_LEAD))
        )
    return field
