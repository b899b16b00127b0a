"""A forecast of a sweep from the growth of its levels. No sample can tell how well its states will merge."""

from gpusolve.model.record import value_record
from gpusolve.search import tuning


@value_record
class Growth:
    level: int = 0
    children: int = 1  # that made this level
    rate: float = 1.0  # next to the level before, and at least 1
    peak: int = 1  # the most children of a level so far

    def after(self, level: int, children: int) -> "Growth":
        rate = max(1.0, children / self.children) if level >= tuning.FIRST_LEVELS else 1.0
        return Growth(level, max(children, 1), rate, max(self.peak, children))

    @property
    def next_level(self) -> float:
        """Its children. Growth slows down towards the middle levels."""
        return self.children * self.rate**0.5

    def rows(self, tallies: float) -> float:
        """The work of a grouped sweep's rows, if a level has up to so many tallies."""
        return self.peak * self.rate * tuning.LIVE_EDGES * tallies * tuning.ALL_ROWS

    def to_come(self, depth: int) -> float:
        """The children of all the later levels."""
        return self.children * self.rate**tuning.SWEEP_GROWTH * max(1, depth - self.level) / 2
