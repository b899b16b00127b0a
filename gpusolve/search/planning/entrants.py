"""Which methods enter a count and a listing. A new method needs a line here and a prior."""

from gpusolve.search import tuning
from gpusolve.search.methods.backtrack import Backtrack
from gpusolve.search.methods.base import Method
from gpusolve.search.methods.relay import Refutation
from gpusolve.search.methods.restarts import Restarts
from gpusolve.search.planning.listers import OnePerClass, SweepLister, TightestLister
from gpusolve.search.planning.priors import Size, counting_priors, listing_priors
from gpusolve.search.planning.race import Entrant
from gpusolve.search.planning.study import Study
from gpusolve.search.planning.sweep import Sweep
from gpusolve.search.planning.tightest import Tightest
from gpusolve.search.resources import Resources

Field = list[tuple[str, Entrant]]  # each with the name of its method


def chosen(field: Field, resources: Resources) -> list[Entrant]:
    return [entrant for name, entrant in field if resources.only in (None, name)]


def _start(resources: Resources) -> tuple[Resources, float, float]:
    """The resources of the level loop, when it starts, and when the methods that only a CPU has do."""
    if resources.requested == "cuda":
        return resources, 0.0, tuning.DEVICE_START
    return resources.on_host(), tuning.OPENING, 0.0


def counting_field(study: Study, resources: Resources) -> Field:
    problem, host, priors = study.given, study.resources, counting_priors(Size.of(study.given))
    loop, loop_start, host_start = _start(resources)
    later = tuning.HEAD_START if study.on_grid else tuning.HEAD_START / 4
    rows: list[tuple[str, Method, float]] = [
        ("backtrack", Backtrack(problem, host), host_start),
        ("sweep", Sweep(study, loop.part(0.9)), loop_start),
        ("tightest", Tightest(study, loop.part(0.25)), later),
        ("restarts", Refutation(Restarts(problem, host)), host_start + later),
    ]
    return [(name, Entrant(method, priors[name], delay)) for name, method, delay in rows]


def listing_field(study: Study, resources: Resources, distinct: bool, seed: int) -> Field:
    problem, host, priors = study.given, study.resources, listing_priors(Size.of(study.given))
    loop, loop_start, host_start = _start(resources)
    loop, later = loop.part(0.2), tuning.HEAD_START
    on_host: list[tuple[str, Method, float]] = [
        ("backtrack", Backtrack(problem, host, seed, listing=True), 0.0),
        ("restarts", Restarts(problem, host, seed), tuning.OPENING),
    ]
    rows = [
        (name, OnePerClass(method, study) if distinct else method, host_start + delay)
        for name, method, delay in on_host
    ]
    rows += [
        ("tightest", TightestLister(study, loop, distinct), 3 * loop_start),
        ("sweep", SweepLister(study, loop, distinct), 10 * loop_start),
        ("count", Refutation(Sweep(study, loop)), later),
    ]
    if not distinct:  # it holds a piece, and so has a far smaller tree than a search for any solution
        rows.append(("count", Refutation(Tightest(study, loop)), 4 * later))
    field = [(name, Entrant(method, priors[name], delay)) for name, method, delay in rows]
    if not distinct:
        for lister in (SweepLister, TightestLister):
            many = Entrant(lister(study, loop, holds=True), after_solutions=tuning.FLOWING)
            field.append((lister.name, many))
    return field
