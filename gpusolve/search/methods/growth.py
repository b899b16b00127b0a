"""A forecast of a sweep from the growth of its levels. No sample can tell how well its states will merge."""

from dataclasses import dataclass

from gpusolve.search import tuning


@dataclass(frozen=True)
class Growth:
    level: int = 0
    children: int = 1  # that made this level
    rate: float = 1.0  # next to the level before, and at least 1

    def after(self, level: int, children: int) -> "Growth":
        rate = max(1.0, children / self.children) if level >= 3 else 1.0  # any search's first levels soar
        return Growth(level, max(children, 1), rate)

    @property
    def next_level(self) -> float:
        """Its children. Growth slows down towards the middle levels."""
        return self.children * self.rate**0.5

    def to_come(self, depth: int) -> float:
        """The children of all the later levels."""
        return self.children * self.rate**tuning.SWEEP_GROWTH * max(1, depth - self.level) / 2
