"""The race: methods take turns at one question, each resuming where it stopped, until one has the answer.

No estimate decides which method runs. Estimates only set each entrant's share of the work, and none gets
nothing. An entrant leaves only on evidence: it has ended without an answer, it has run out of memory, or it
holds much memory while another is measurably far ahead.
"""

import time
from collections.abc import Callable, Generator, Iterator, Sequence

from gpusolve.model import LimitError, Message, Problem
from gpusolve.search import tuning
from gpusolve.search.entrant import Entrant, Standing
from gpusolve.search.method import Batch, Method
from gpusolve.search.race.shares import HORIZON, SHORTEST_TURN, by_priors, trusted
from gpusolve.search.resources import Resources

Sharing = Callable[[Sequence[Standing], float], list[float]]
HOPELESS = 10  # times the leader's forecast. Past it, an entrant that holds much memory is dropped
MUCH_MEMORY = 1 << 27
BATCH = 1e-4  # the work of filtering and checking a batch, however few its solutions


class NoAnswerError(AssertionError):
    """It can only happen to a race that has no exhaustive entrant, as when `Resources.only` is set."""


class Race(Method):
    """A race is a method too, so it can run on a budget and enter another.

    A `clocked` race measures its entrants in real seconds, which is fairer. Otherwise it takes their nominal
    work, and so always runs the same way.
    """

    name = "race"

    def __init__(
        self,
        problem: Problem,
        resources: Resources,
        entrants: Sequence[Entrant],
        sharing: Sharing = by_priors,
        clocked: bool = False,
    ) -> None:
        super().__init__(problem, resources)
        self.entrants, self.sharing, self.clocked = list(entrants), sharing, clocked
        self.clock = time.perf_counter
        self.elapsed, self.solutions = 0.0, 0
        self.winner: Method | None = None
        self.leader: Entrant | None = None  # the entrant with the largest share
        self.leaders_share = 0.0
        self.running: Entrant | None = None
        self._short_of_memory, self._nearest_area = "", 0

    @property
    def remaining(self) -> float | None:
        remaining = self.leader.standing.remaining if self.leader else None
        return None if remaining is None else remaining / self.leaders_share

    def _field(self) -> list[Entrant]:
        able = [each for each in self.entrants if not each.method.waiting]
        if not able and self._short_of_memory:
            raise LimitError(Message(f"{self._short_of_memory}, which is past the memory budget", "memory"))
        if not able:
            raise NoAnswerError("every method has ended without an answer")
        if self.clocked and self.leader:  # a head start ends early, sooner than be passed by one long step
            step = self.leader.method.next_step * self.leader.pace
            for each in able:
                if 2 * each.delay < self.elapsed + step:
                    each.delay = 0.0
        ready = [e for e in able if e.delay <= self.elapsed and e.after_solutions <= self.solutions]
        return ready or [min(able, key=lambda each: (each.after_solutions, each.delay))]

    def steps(self) -> Iterator[Batch | float]:
        while self.winner is None:
            field = self._field()
            shares = self.sharing([each.standing for each in field], self.elapsed)
            self.leaders_share, self.leader = max(zip(shares, field), key=lambda pair: pair[0])
            # The turn goes to the entrant whose credit will soonest pay for its next step.
            share, entrant = min(zip(shares, field), key=lambda pair: pair[1].wait(pair[0]))
            spent = yield from self._turn(entrant, self._budget(share / self.leaders_share))
            for each, earned in zip(field, shares):
                # What an entrant has saved up while its prospects looked better is not kept.
                each.credit = min(each.credit, earned * self.elapsed) + earned * spent
            entrant.credit -= spent
            self.elapsed += spent
            self._take_stock(entrant)
            yield spent

    def _budget(self, share: float) -> float:
        length = min(max(self.elapsed / 8, SHORTEST_TURN), tuning.LONGEST_TURN)
        starts = [each.delay - self.elapsed for each in self.entrants if each.delay > self.elapsed]
        return min([length * max(share, 0.1), *starts])

    def _turn(self, entrant: Entrant, budget: float) -> Generator[Batch, None, float]:
        """Returns what the turn has cost."""
        method, found, self.running = entrant.method, 0, entrant
        began, before = self.clock(), method.work
        try:
            for batch in method.run(budget / entrant.pace):
                found, method.work = found + len(batch), method.work + BATCH
                self.found_on |= method.backends
                yield batch
        except MemoryError as error:
            self._short_of_memory = str(error) or "the search needs more memory"
            self.entrants.remove(entrant)
        spent = self.clock() - began if self.clocked else method.work - before
        entrant.record_turn(spent, method.work - before, found)
        self.solutions += found
        return spent

    def _take_stock(self, entrant: Entrant) -> None:
        method = entrant.method
        if method.nearest is not None and (area := self.problem.area(method.nearest)) > self._nearest_area:
            self.nearest, self._nearest_area = method.nearest, area
        if method.ended and method.exhaustive:
            self.winner, self.total, self.done = method, method.total, 1.0
            self.found_on = self.found_on or method.backends
            self.close()
            return
        if self.solutions or method.met_solution:
            self.drop_refuters()
        assert self.leader is not None
        self.done, ahead = self.leader.method.done, self.leader.standing
        self.held = sum(each.method.held for each in self.entrants)
        measured = (self.done or 0) > 0.02 and trusted(ahead, self.elapsed) < HORIZON * self.elapsed
        hopeless = HOPELESS * trusted(ahead, self.elapsed) if measured else float("inf")
        for each in list(self.entrants):
            hoards = each.method.held > MUCH_MEMORY and (each.standing.remaining or 0) > hopeless
            if each.method.ended or (hoards and each is not self.leader):
                each.method.close()
                self.entrants.remove(each)

    def keep(self, kept: Sequence[Entrant]) -> None:
        """Let the other entrants go, and their memory with them."""
        for each in self.entrants:
            if each not in kept:
                each.method.close()
        self.entrants = list(kept)

    def drop_refuters(self) -> None:
        """For when a solution is known to exist."""
        self.keep([each for each in self.entrants if not each.refutes])

    def close(self) -> None:
        while self.entrants:
            self.entrants.pop().method.close()
