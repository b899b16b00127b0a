"""The link between a counting race and a checkpoint."""

import weakref
from collections.abc import Sequence

from gpusolve.model import Problem
from gpusolve.search.entrant import Entrant
from gpusolve.search.jobs.checkpoint import Checkpoint, Saved, fingerprint
from gpusolve.search.levels.counting.graph import Part
from gpusolve.search.levels.counting.method import Counting, Outset, Stored
from gpusolve.search.levels.encoding.apply import apply_plan, key_format
from gpusolve.search.levels.study import Study
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.presolve.needed import restated
from gpusolve.search.race.race import Race

SPARE_BYTES = 1 << 24  # a larger ledger is stored only while its method leads
RESUMED_START = 0.25  # stored work runs alone this long, so that short runs make headway


def _state(stored: Stored) -> object:
    """Enough to tell whether a ledger has changed, without keeping its arrays alive."""
    return stored.ledger.total, [
        chunk if isinstance(chunk, Part) else weakref.ref(chunk) for chunk in stored.ledger.pending
    ]


class Recorder:
    def __init__(self, checkpoint: Checkpoint, study: Study) -> None:
        self.checkpoint, self.study = checkpoint, study
        # A method may count the problem as given, or a restatement that has each solution some times over.
        forms = [(study.given, 1), (study.problem, 1), restated(study.given)]
        self._keys = {id(form): fingerprint([form]) for form in {id(f): f for f, _ in forms}.values()}
        self.forms = {self._keys[id(form)]: (form, repeats) for form, repeats in forms}
        self.key = self._keys[id(study.given)]
        self._branches = checkpoint.known(self.key).branches
        self._branches_done = 0.0  # of two backtrackers, the one that has got further is stored
        self._seen: list[object] = []  # the state of each ledger that the checkpoint has

    def finished(self) -> tuple[int, str] | None:
        """The total and its plan, if the checkpoint has them."""
        for key, (_, repeats) in self.forms.items():
            saved = self.checkpoint.known(key)
            if saved.total is not None:
                return saved.total // repeats, saved.plan or "none: the checkpoint has the total"
            for stored in saved.ledgers:
                if not stored.ledger.pending:
                    return stored.ledger.total // repeats, str(stored.ledger.plan)
        return None

    def resume(self, field: Sequence[Entrant]) -> None:
        """Have each method that has stored work carry it on, ahead of the others."""
        outsets: dict[str, Outset] = {}
        for key, (form, repeats) in self.forms.items():
            for stored in self.checkpoint.known(key).ledgers:
                self._check(form, stored)
                outsets[stored.ledger.plan.rule] = Outset(form, repeats, stored.ledger.plan, stored.on_host())
        self._seen = [_state(each.stored) for each in outsets.values() if each.stored]
        for entrant in field:
            if isinstance(entrant.method, Counting) and entrant.name in outsets:
                entrant.method, entrant.delay = entrant.method.resumed(outsets[entrant.name]), 0.0
            elif isinstance(entrant.method, Backtrack) and self._branches:
                entrant.method.resume(*self._branches)
            elif outsets:
                entrant.delay += RESUMED_START

    def _check(self, form: Problem, stored: Stored) -> None:
        if stored.key_format is not None:
            applied = apply_plan(form, stored.ledger.plan, self.study.resources.table_room)
            if key_format(applied) != stored.key_format:
                raise self.checkpoint.refusal("this checkpoint's keys are of another version of gpusolve")

    def after_turn(self, race: Race, from_device: tuple[Outset, float] | None) -> None:
        """Between turns every method's state is whole, which it need not be when Ctrl-C arrives.

        `from_device` is the work of the other lane, and how far that has got.
        """
        works = [from_device] if from_device else []
        for each in race.entrants:
            method, is_worth_room = each.method, each is race.leader or each.method.held < SPARE_BYTES
            if isinstance(method, Counting) and is_worth_room and (outset := method.store()):
                works.append((outset, method.done or 0.0))
        furthest = {outset.plan.rule: outset for outset, _ in sorted(works, key=lambda work: work[1])}
        ledgers = [(each.problem, each.stored) for each in furthest.values() if each.stored]
        seen, self._seen = self._seen, [_state(stored) for _, stored in ledgers]
        latest = race.running.method if race.running in race.entrants else None
        if isinstance(latest, Backtrack) and (latest.done or 0.0) >= self._branches_done:
            self._branches, self._branches_done = (latest.total, latest.save()), latest.done or 0.0
        elif seen == self._seen:
            return
        records = {
            key: Saved(
                ledgers=tuple(stored for problem, stored in ledgers if self._key(problem) == key),
                branches=self._branches if key == self.key else None,
            )
            for key in self.forms
        }
        self.checkpoint.offer(records)

    def _key(self, problem: Problem) -> str:
        if id(problem) not in self._keys:
            self._keys[id(problem)] = fingerprint([problem])
        return self._keys[id(problem)]

    def finish(self, total: int, plan: str) -> None:
        self.checkpoint.offer(dict.fromkeys(self.forms, Saved()) | {self.key: Saved(total, plan=plan)})
