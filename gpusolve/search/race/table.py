"""The one table of the methods that count and list. A new method is a folder in methods/, and a row here."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal, get_args

from gpusolve.model.problem import Feature, Problem
from gpusolve.model.record import value_record
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant
from gpusolve.search.levels.listers import Lister, OnePerClass
from gpusolve.search.levels.study import Study
from gpusolve.search.methods.backtrack import entry as backtrack
from gpusolve.search.methods.beam import entry as beam
from gpusolve.search.methods.blocks import entry as blocks
from gpusolve.search.methods.cells import entry as cells
from gpusolve.search.methods.clauses import entry as clauses
from gpusolve.search.methods.proofs import entry as proofs
from gpusolve.search.methods.question import Question, Size
from gpusolve.search.methods.skyline import entry as skyline
from gpusolve.search.methods.sweep import entry as sweep
from gpusolve.search.methods.symmetric import entry as symmetric
from gpusolve.search.methods.tightest import entry as tightest
from gpusolve.search.methods.weights import entry as weights
from gpusolve.search.race.race import Race
from gpusolve.search.race.shares import by_solutions
from gpusolve.search.resources import Resources

Query = Literal["counts", "lists"]
Entry = Callable[[Question], Iterator[Entrant]]  # gives a method's entrants, each with its prior
EVERY: frozenset[Feature] = frozenset(get_args(Feature))


@value_record
class Row:
    name: str  # by which `Resources.only` picks it
    counts: Entry | None = None
    lists: Entry | None = None
    needs: Callable[[Size], bool] = lambda size: True
    on_gpu: bool = False  # whether it has kernels for a GPU, as well as for a CPU
    obeys: frozenset[Feature] = frozenset()  # it enters only if a problem has no others, so it breaks no rule


def _listing(problem: Problem, resources: Resources, seed: int) -> Race:
    field = entrants("lists", Study(problem, resources), resources, seed=seed)
    return Race(problem, resources, field, by_solutions)


METHODS = (
    Row("backtrack", backtrack.counts, backtrack.lists, obeys=EVERY),
    Row("restarts", backtrack.refutes_by_restarts, backtrack.lists_by_restarts, obeys=EVERY),
    Row("thrifty", backtrack.counts_thriftily, backtrack.lists_thriftily, backtrack.is_sparse, obeys=EVERY),
    Row("corner", None, backtrack.lists_in_a_corner, backtrack.very_loose, obeys=EVERY),
    Row("blocks", None, blocks.lists, blocks.suits),
    Row("proofs", proofs.counts, proofs.lists, obeys=EVERY),  # no feature adds a solution
    Row("weights", weights.counts, weights.lists, weights.suits, obeys=EVERY),
    Row("clauses", clauses.refutes, clauses.lists, clauses.suits, obeys=EVERY),
    Row("symmetric", None, partial(symmetric.lists, _listing), symmetric.suits, obeys=EVERY - {"colours"}),
    Row("beam", None, beam.lists, beam.suits, on_gpu=True),
    Row("skyline", skyline.counts, skyline.lists, skyline.suits),
    Row("skyline-restarts", None, skyline.lists_by_restarts, skyline.suits),
    Row("sweep", sweep.counts, sweep.lists, on_gpu=True, obeys=EVERY),
    Row("tightest", tightest.counts, tightest.lists, on_gpu=True, obeys=EVERY),
    Row("cells", cells.counts, None, cells.suits, on_gpu=True, obeys=EVERY),
    # In a listing, these are counts that may prove that there is no solution.
    Row("sweep-count", None, sweep.refutes, on_gpu=True, obeys=EVERY),
    Row("tightest-count", None, tightest.refutes, on_gpu=True, obeys=EVERY),
)


def names(query: Query) -> list[str]:
    return [row.name for row in METHODS if getattr(row, query)]


def entrants(
    query: Query, study: Study, resources: Resources, distinct: bool = False, seed: int = 0
) -> list[Entrant]:
    """Those of a count or a listing in one lane."""
    size, features, field = Size.of(study.given), study.given.features, []
    for row in METHODS:
        entry: Entry | None = getattr(row, query)
        if entry is None or not row.needs(size) or resources.only not in (None, row.name):
            continue
        if not features <= row.obeys or (resources.in_device_lane and not row.on_gpu):
            continue
        question = Question(study, size, resources if row.on_gpu else study.resources, distinct, seed)
        for entrant in entry(question):
            if resources.on_gpu and not row.on_gpu and not entrant.refutes:
                entrant.delay = math.inf  # it runs only if the GPU has too little memory for every method
            if distinct and not entrant.refutes and not isinstance(entrant.method, Lister):
                # It holds no piece, so it meets every class as often as there are symmetries.
                entrant.method = OnePerClass(entrant.method, study)
                entrant.prior *= tuning.LEAST_PRIOR
            entrant.name = row.name
            field.append(entrant)
    return field


def admitted(field: Sequence[Entrant], resources: Resources) -> list[Entrant]:
    """The entrants that `resources.only` lets into a race that has counts or listings inside it.

    If it names one of them, those inner races are left open to all. Each entrant must therefore have a part
    of the resources to itself.
    """
    named = [each for each in field if each.method.name == resources.only]
    for each in named:
        each.method.resources.only = None
    return named or list(field)
