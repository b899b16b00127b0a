"""Backtracking on sparse sets, fewest placements first. It takes any problem, and sets up in linear time.

Its unfinished work is a list of paths, which searches.py defines.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, Problem
from gpusolve.search.headway import Headway
from gpusolve.search.method import Batch, Method
from gpusolve.search.methods.backtrack.launcher import CompiledSearches
from gpusolve.search.methods.backtrack.prices import Prices
from gpusolve.search.methods.backtrack.searches import EXCLUDED, OPEN, ROOT, TAKEN, Searches
from gpusolve.search.methods.runs import ENDLESS, RUN_COST, affordable_steps
from gpusolve.search.presolve.bounds import depth_bound, slack
from gpusolve.search.resources import Resources

# A step is about the removal of one placement from one item. Costs are in seconds.
STEP = 3.5e-9  # while the tables fit in the processor's cache
CACHED = 100_000  # entries that fit; with more, a step costs up to three times as much
NUMPY_STEP = 2.5e-8
NUMPY_ENTRY = 1e-7  # for each entry of the NumPy twin's tables, which are built in one step
ALONE = 0.002  # work before a count starts more threads


class Backtracking(Method):
    """What the complete search and the restarts share: their tables, and the price of their steps."""

    prices: Prices | None = None

    def __init__(self, problem: Problem, resources: Resources, seed: int = 0) -> None:
        super().__init__(problem, resources, seed)
        assert problem.weights is None
        if isinstance(resources.backend.host, CompiledBackend):
            self.step_cost = STEP * min(3, 1 + len(problem.covers) / CACHED / 4)
        else:
            self.step_cost, self.next_step = NUMPY_STEP, NUMPY_ENTRY * len(problem.covers)

    def prepare(self, listing: bool) -> Searches | None:
        """Idle searches, or None if the areas leave room for no solution."""
        problem, resources = self.problem, self.resources
        self.work, self.next_step = self.work + self.next_step, 0.0
        gaps = 0 if problem.required.all() else slack(problem)
        if gaps < 0:
            return None
        width = max(1, depth_bound(problem)) if listing else 0
        if isinstance(host := resources.backend.host, CompiledBackend):
            return CompiledSearches(host, problem, gaps, resources.memory, width, self.prices)
        from gpusolve.search.methods.backtrack.reference import NumpySearches

        return NumpySearches(problem, gaps, resources.memory, width, self.prices)


class Backtrack(Backtracking):
    """Counts on all threads or, with `listing`, lists on one. `saved` is what `save` gave, to go on from."""

    name = "backtrack"

    def __init__(
        self,
        problem: Problem,
        resources: Resources,
        seed: int = 0,
        listing: bool = False,
        saved: Sequence[Sequence[int]] | None = None,
    ) -> None:
        super().__init__(problem, resources, seed)
        self.listing = listing
        self._waiting = [ROOT]
        if saved is not None:
            self.resume(0, saved)
        self._searches: Searches | None = None
        self._headway = Headway()

    def steps(self) -> Iterator[Batch | float]:
        if not (running := self.prepare(self.listing)):
            self._waiting = []
            return
        self._searches, room, busy = running, 1, self._share_out(running, {})
        while busy:
            allowed = affordable_steps(self.budget / busy, self.step_cost)
            steps, found, listed = running.run(allowed, room if self.listing else ENDLESS)
            if listed is None:
                self.total += found
            elif found:
                room = min(8 * room, 2**30)  # the first solution is not held back for the sake of others
                yield listed
            paths = self._running()
            if paths or self._waiting:
                self.done = max(0.0, 1 - sum(map(_share, [*paths.values(), *self._waiting])))
                self._headway.note(self.work, self.done)
                yield steps * self.step_cost + RUN_COST
            else:
                self.work += steps * self.step_cost  # not yielded, so that it ends within this turn
            busy = self._share_out(running, self._running())
        self.done = 1.0

    @property
    def remaining(self) -> float | None:
        return self._headway.remaining(self.work, self.done)

    def _running(self) -> dict[int, Array]:
        """The path of each search that is not idle."""
        if not self._searches:
            return {}
        paths = map(self._searches.path, range(self._searches.count))
        return {search: path for search, path in enumerate(paths) if path is not None}

    def _share_out(self, running: Searches, paths: dict[int, Array]) -> int:
        """Give each idle search a waiting path, or a branch of a busy search. Returns how many are busy."""
        for search in range(running.count if self.work >= ALONE else 1):
            if search in paths:
                continue
            if not self._waiting:
                self._branch_off(running, paths)
            if not self._waiting:
                break
            paths[search] = self._waiting.pop()
            running.start(search, paths[search])
        return len(paths)

    def _branch_off(self, running: Searches, paths: dict[int, Array]) -> None:
        """Take the earliest open branch from the search that has most to do, and let it wait."""
        divisible = [search for search, path in paths.items() if (path[:, 1] == OPEN).any()]
        if divisible:
            search = max(divisible, key=lambda search: _share(paths[search]))
            paths[search], branch = _divide(paths[search])
            running.close(search, len(branch) - 1)
            self._waiting.append(branch)

    def resume(self, total: int, saved: Sequence[Sequence[int]]) -> None:
        """Before its first turn: go on from what `save` gave, and from the total that went with it."""
        self.total, self._waiting = total, [_checked_path(flat, self.problem) for flat in saved]

    def save(self) -> list[list[int]]:
        """The unfinished work, between turns. The solutions that it leaves out are those in `total`."""
        return [path.ravel().tolist() for path in (*self._waiting, *self._running().values())]


def _divide(path: Array) -> tuple[Array, Array]:
    """Two paths that share the work of one, at its first open move: with that placement, and without."""
    first = int(np.argmax(path[:, 1] == OPEN))
    taken, excluded = path.copy(), path[: first + 1].copy()
    taken[first, 1], excluded[first, 1] = TAKEN, EXCLUDED
    return taken, excluded


def _share(path: Array) -> float:
    """Knuth's estimate of the fraction of the whole search that a path stands for: branches are equal."""
    verb, taken = path[:, 1], 1 / path[:, 2]
    reached = np.append(1, np.where(verb == EXCLUDED, 1 - taken, taken)).cumprod()
    return float(reached[-1] + (reached[:-1] * (1 - taken))[verb == OPEN].sum())


def _checked_path(flat: Sequence[int], problem: Problem) -> Array:
    """A saved path. The kernel trusts its placements, so one that cannot be of this problem is refused."""
    placements, verbs, degrees = flat[0::3], flat[1::3], flat[2::3]
    if (
        len(flat) % 3
        or not all(type(number) is int and 0 <= number < 2**31 for number in flat)
        or max(placements, default=-1) >= problem.placements
        or len(set(placements)) < len(placements)
        or not set(verbs) <= {EXCLUDED, TAKEN, OPEN}
        or 0 in degrees
    ):
        raise ValueError("a saved path of the backtracker does not belong to this problem")
    return np.array(flat, np.int32).reshape(-1, 3)
