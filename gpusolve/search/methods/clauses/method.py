"""CaDiCaL as an entrant in the race. It cannot be interrupted, so it runs for a few conflicts at a time."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

# This is python-sat's binding. The classes around it take over the process's handler of Ctrl-C, and jump
# out of the solver from there.
import pysolvers

from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.clauses.formula import Formula
from gpusolve.search.presolve import bounds
from gpusolve.search.presolve.nearness import nearness_work

OPTIONS = {"lucky": 0}  # each call would otherwise begin with a few guesses at the whole answer
CLAUSES = 4096  # that are added in one step
SLICE = 0.03  # the work of one call
FIRST_CONFLICTS = 50  # in a call, until it is known what they cost
# Nominal seconds, fitted to tilings and exact covers.
ENTRY, CLAUSE, CONFLICT, VISIT = 5e-7, 8e-7, 2e-5, 1.2e-8
# Bytes. The learned clauses that are kept grow with the root of the conflicts.
ENTRY_BYTES, CLAUSE_BYTES, VARIABLE_BYTES, LEARNED_BYTES = 120, 140, 300, 60_000


class Clauses(Method):
    """It is exhaustive if it ends before it has found a solution."""

    name = "clauses"
    exhaustive = False

    def __str__(self) -> str:
        return "clause learning"

    def steps(self) -> Iterator[Batch | float]:
        solver = pysolvers.cadical195_new()
        try:
            for option, value in OPTIONS.items():
                pysolvers.cadical195_set(solver, option, value)
            yield from self._search(solver)
        finally:
            pysolvers.cadical195_del(solver, None)

    def _search(self, solver: Any) -> Iterator[Batch | float]:
        problem, entries = self.problem, len(self.problem.covers)
        self._hold(ENTRY_BYTES * entries)
        if problem.limits_gaps or bounds.slack(problem) <= bounds.FEW_GAPS:
            problem = bounds.with_blanks(problem)
        formula, size = Formula(bounds.without_idle_counters(problem)[0]), 0
        clauses = formula.clauses()
        yield ENTRY * entries + nearness_work(problem.cells, entries)
        while some := list(islice(clauses, CLAUSES)):
            size += len(some)
            self._hold(ENTRY_BYTES * entries + CLAUSE_BYTES * size + VARIABLE_BYTES * formula.variables)
            for clause in some:
                pysolvers.cadical195_add_cl(solver, clause)
            yield CLAUSE * len(some)

        given, propagation = self.held, VISIT * size / max(formula.variables, 1)
        conflicts, spent, found = FIRST_CONFLICTS, 0.0, 0
        while True:
            pysolvers.cadical195_cbudget(solver, conflicts)
            outcome = pysolvers.cadical195_solve_lim(solver, [], False)
            if outcome < 0:
                self.exhaustive = not found
                return
            if outcome > 0:
                model = np.array(pysolvers.cadical195_model(solver) or [], np.int32)[: problem.placements]
                chosen, found = model[model > 0], found + 1
                yield chosen[chosen <= self.problem.placements][None] - 1
                pysolvers.cadical195_add_cl(solver, (-chosen).tolist())
            counts = pysolvers.cadical195_acc_stats(solver)
            self._hold(given + LEARNED_BYTES * math.isqrt(counts["conflicts"]) + 8 * found * problem.cells)
            before, spent = spent, CONFLICT * counts["conflicts"] + propagation * counts["propagations"]
            work = spent - before + CLAUSE * formula.variables / 8
            conflicts = min(2 * conflicts, math.ceil(conflicts * SLICE / max(work, CONFLICT)), 5000)
            yield work

    def _hold(self, size: int) -> None:
        if size > self.resources.memory:
            raise MemoryError
        self.held = size
