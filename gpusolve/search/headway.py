"""The forecast of a depth-first search."""


class Headway:
    """The share that a search has done takes all branches as equal, so after a few short ones it is far too
    hopeful. The forecast therefore goes by the headway of the latest half of the work."""

    def __init__(self) -> None:
        self._marks = [(0.0, 0.0), (0.0, 0.0)]  # the work and the share done at two earlier times

    def note(self, work: float, done: float) -> None:
        if work > 1.5 * self._marks[1][0]:
            self._marks = [self._marks[1], (work, done)]

    def remaining(self, work: float, done: float | None) -> float | None:
        work_then, done_then = self._marks[0]
        if done is None or done <= done_then:
            return None
        return max((work - work_then) * (1 - done) / (done - done_then), work)
