"""A method in a race: the terms on which it enters, and how it has done. All work is in seconds."""

import math
from dataclasses import dataclass

from gpusolve.model.record import value_record
from gpusolve.search.method import Method

LAST_STEP = 1.1  # a step is taken for the last if the forecast is at most so many times as long
MEMORY_OF_TURNS = 0.75  # what is kept of an entrant's recent figures at each turn


@value_record
class Standing:
    """What the race knows of one entrant when it shares out the work."""

    prior: float
    spent: float = 0.0
    remaining: float | None = None  # its own forecast, if it has one
    rate: float = 0.0  # solutions listed in a second, lately


@dataclass(eq=False)
class Entrant:
    method: Method
    prior: float = 1.0  # before there is any evidence, its share of the work is in proportion to this
    delay: float = 0.0  # the race's work before which it stands by, unless no other is left
    lead: float = 0.0  # work that it may do at first, before the others go on
    after_solutions: int = 0  # the race's solutions before which it stands by
    refutes: bool = False  # whether all that it can do is prove that there is no solution
    name: str = ""  # of its row in the table of methods

    credit: float = 0.0  # the work that its shares have earned, less what it has spent
    spent: float = 0.0
    solutions: int = 0
    recent_spent: float = 0.0
    recent_work: float = 0.0
    recent_solutions: float = 0.0

    def record_turn(self, spent: float, work: float, solutions: int) -> None:
        """`spent` is what the race was charged for so much of the method's nominal work."""
        self.spent, self.solutions = self.spent + spent, self.solutions + solutions
        self.recent_spent = self.recent_spent * MEMORY_OF_TURNS + spent
        self.recent_work = self.recent_work * MEMORY_OF_TURNS + work
        self.recent_solutions = self.recent_solutions * MEMORY_OF_TURNS + solutions

    @property
    def pace(self) -> float:
        """What a nominal second of its work has lately cost the race."""
        return (self.recent_spent + 2e-3) / (self.recent_work + 2e-3)

    def wait(self, share: float) -> float:
        """The race's work until its credit pays for its next step.

        A third will do for a step that should be its last, which then goes before any other.
        """
        step, remaining = self.method.next_step, self.method.remaining
        is_last = remaining is not None and 0 < remaining <= LAST_STEP * step
        lacking = step * self.pace / (3 if is_last else 1) - self.lead - self.credit
        return -math.inf if is_last and lacking <= 0 else lacking / share

    @property
    def standing(self) -> Standing:
        remaining = self.method.remaining
        # A sweep gives its solutions in bursts, so a quiet spell does not count against it.
        rate = max(
            self.recent_solutions / max(self.recent_spent, 1e-6), self.solutions / max(self.spent, 1e-6)
        )
        return Standing(self.prior, self.spent, None if remaining is None else remaining * self.pace, rate)
