"""The link between a counting race and a checkpoint."""

import weakref
from dataclasses import replace

from gpusolve.model import Problem
from gpusolve.search import tuning
from gpusolve.search.jobs.checkpoint import Checkpoint, Record, fingerprint
from gpusolve.search.levels.counting.graph import Part
from gpusolve.search.levels.counting.method import Counting, Stored
from gpusolve.search.levels.encoding.apply import apply_plan, key_format
from gpusolve.search.levels.study import Study
from gpusolve.search.method import Method
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.presolve.recast import label_copies
from gpusolve.search.race.entrants import Field
from gpusolve.search.race.race import Race

SPARE_BYTES = 1 << 24  # a larger ledger is stored only while its method leads


def _state(stored: Stored) -> object:
    """Enough to tell whether a ledger has changed, without keeping its arrays alive."""
    return stored.ledger.total, [
        chunk if isinstance(chunk, Part) else weakref.ref(chunk) for chunk in stored.ledger.pending
    ]


class Recorder:
    def __init__(self, checkpoint: Checkpoint, study: Study) -> None:
        self.checkpoint, self.study = checkpoint, study
        # A method may count the problem as given, or a restatement that has each solution some times over.
        forms = [(study.given, 1), (study.problem, 1), label_copies(study.given)]
        self._keys = {id(form): fingerprint([form]) for form in {id(f): f for f, _ in forms}.values()}
        self.forms = {self._keys[id(form)]: (form, repeats) for form, repeats in forms}
        self.key = self._keys[id(study.given)]
        self._ledgers: dict[Method, tuple[str, Stored]] = {}
        self._branches = checkpoint.known(self.key).branches
        self._seen: dict[Method, object] = {}

    def finished(self) -> tuple[int, str] | None:
        """The total and its plan, if the checkpoint has them."""
        for key, (_, repeats) in self.forms.items():
            record = self.checkpoint.known(key)
            if record.total is not None:
                return record.total // repeats, record.plan or "none: the checkpoint has the total"
            for stored in record.ledgers:
                if not stored.ledger.pending:
                    return stored.ledger.total // repeats, str(stored.ledger.plan)
        return None

    def resumed(self, field: Field) -> Field:
        """The field, with each method that has stored work carrying it on, and ahead of the others."""
        fresh, methods = dict(field), dict[str, Method]()
        for key, (form, repeats) in self.forms.items():
            for stored in self.checkpoint.known(key).ledgers:
                self._check(form, stored)
                name = stored.ledger.plan.rule
                methods[name] = Counting(form, fresh[name].method.resources, stored.on_host(), repeats)
                self._ledgers[methods[name]], self._seen[methods[name]] = (key, stored), _state(stored)
        if self._branches:
            methods["backtrack"] = Backtrack(self.study.given, self.study.resources, saved=self._branches[1])
            methods["backtrack"].total = self._branches[0]
        wait = tuning.RESUMED_START if self._ledgers else 0.0
        return [
            (
                name,
                replace(entrant, method=methods[name], delay=0.0 if name != "backtrack" else entrant.delay),
            )
            if name in methods
            else (name, replace(entrant, delay=entrant.delay + wait))
            for name, entrant in field
        ]

    def _check(self, form: Problem, stored: Stored) -> None:
        if stored.key_format is not None:
            applied = apply_plan(form, stored.ledger.plan, self.study.resources.table_room)
            if key_format(applied) != stored.key_format:
                raise self.checkpoint.refusal("this checkpoint's keys are of another version of gpusolve")

    def after_turn(self, race: Race) -> None:
        """Between turns every method's state is whole, which it need not be when Ctrl-C arrives."""
        assert race.running is not None
        method = race.running.method
        if isinstance(method, Backtrack) and method in [each.method for each in race.entrants]:
            self._branches = method.total, method.save()
        elif isinstance(method, Counting) and (stored := method.store()):
            if (state := _state(stored)) == self._seen.get(method):
                return
            self._seen[method] = state
            if id(method.problem) not in self._keys:
                self._keys[id(method.problem)] = fingerprint([method.problem])
            self._ledgers[method] = self._keys[id(method.problem)], stored
        else:
            return
        worth = {
            each.method for each in race.entrants if each is race.leader or each.method.held < SPARE_BYTES
        }
        self._ledgers = {method: pair for method, pair in self._ledgers.items() if method in worth}
        self.checkpoint.offer(
            {
                key: Record(
                    ledgers=tuple(stored for at, stored in self._ledgers.values() if at == key),
                    branches=self._branches if key == self.key else None,
                )
                for key in self.forms
            }
        )

    def finish(self, total: int, plan: str) -> None:
        self.checkpoint.offer(dict.fromkeys(self.forms, Record()) | {self.key: Record(total, plan=plan)})
