"""One pass of the beam: a placement more at each level, until a state is full or none is left."""

from collections.abc import Generator

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.model import Array
from gpusolve.search.methods.beam import tuning
from gpusolve.search.methods.beam.launcher import on_backend
from gpusolve.search.methods.beam.reference import BeamSteps
from gpusolve.search.methods.beam.tensors import (
    BEST_LOSS,
    INDEX_BITS,
    LOSS_SHIFT,
    NO_RANK,
    WORST_LOSS,
    BeamScores,
    BeamStates,
    Branching,
)

NONE = np.uint64(NO_RANK)


class Pass:
    """It starts with these copies in hand, and with the cells before `start` filled."""

    def __init__(
        self,
        backend: Backend,
        kernels: BeamSteps,
        scores: BeamScores,
        copies: Array,
        spare: int,
        start: int = 0,
    ) -> None:
        self.backend, self.kernels, self.scores = backend, kernels, on_backend(backend, scores)
        filled = np.ones(64 * kernels.tables.words, bool)
        filled[start : kernels.tables.cells] = False
        first = BeamStates(
            footprints=np.packbits(filled, bitorder="little").view(np.uint64)[None],
            left=copies[None],
            spare=np.array([spare], np.int32),
            losses=np.array([BEST_LOSS], np.int32),
            hashes=np.zeros(1, np.uint64),
        )
        self.states: BeamStates = on_backend(backend, first)  # of the deepest level so far, best first
        self.trails: list[Array] = []  # for each level, the parent and the slot of each state
        self._earlier: list[BeamStates] = []  # the best few states of each level before the deepest
        self.finished: int | None = None  # a state that has no open cell
        self._chunk = 16  # states to rank in one step

    def advance(self, width: int, how: Branching) -> Generator[float, None, bool]:
        """Go on to the best `width` children, yielding work. Returns False if the pass has ended."""
        ranks, slots = yield from self.rank(width, how)
        return self.keep(ranks, slots, how)

    def rank(self, width: int, how: Branching) -> Generator[float, None, tuple[Array, Array]]:
        """The ranks of the best `width` different children, ascending, and the slots that ranks refer to."""
        xp, count = self.backend.xp, len(self.states)
        slots = xp.empty(count * how.brood, np.int32)
        found, waiting, cut, begin = [], 0, WORST_LOSS, 0
        while begin < count:
            which = range(begin, min(count, begin + self._chunk))
            ranked = self.kernels.rank(self.states, which, self.scores, how, cut, slots)
            yield ranked.work
            if ranked.finished is not None:
                self.finished = ranked.finished
                return ranked.ranks[:0], slots
            # Dropping the empty places makes a GPU wait, so a level ranked at once leaves it to `_best`.
            at_once = self.backend.lanes > 1 and len(which) == count
            found.append(ranked.ranks if at_once else self._chosen(ranked.ranks, ranked.ranks != NONE))
            begin, waiting = which.stop, waiting + len(found[-1])
            if len(which) == self._chunk or ranked.work > tuning.STEP:
                self._chunk = 1 + int(len(which) * tuning.STEP * max(1, self.backend.teams) / ranked.work)
            # A child that is worse than the last one kept so far need not be checked or sorted.
            if waiting >= width and begin < count:
                found, waiting = [self._best(found, width)], 0
                if len(found[0]) == width:
                    cut = int(self.backend.to_host(found[0][-1])) >> LOSS_SHIFT
        return self._best(found, width), slots

    def keep(self, ranks: Array, slots: Array, how: Branching) -> bool:
        """Make these children the next level. Returns whether there are any."""
        if len(ranks):
            best = (array[: tuning.LEAST_WIDTH].copy() for array in vars(self.states).values())
            self._earlier.append(BeamStates(*best) if len(self.states) > tuning.LEAST_WIDTH else self.states)
            self.states, trail = self.kernels.make(self.states, ranks, self.scores, how.brood, slots)
            self.trails.append(trail)
        return len(ranks) > 0

    def rewind(self, level: int) -> None:
        """Go back to the best few states of an earlier level."""
        self.states = self._earlier[level]
        del self._earlier[level:], self.trails[level:]

    def _best(self, found: list[Array], width: int) -> Array:
        xp = self.backend.xp
        ranks = xp.sort(found[0] if len(found) == 1 else xp.concatenate(found))
        states, fresh = ranks >> np.uint64(INDEX_BITS), ranks != NONE
        fresh[1:] = fresh[1:] & (states[1:] != states[:-1])
        return self._chosen(ranks, fresh)[:width]

    def _chosen(self, ranks: Array, flags: Array) -> Array:
        return ranks.take(self.backend.flatnonzero(flags))

    def slots(self, state: int) -> list[int]:
        """The placements that lead to a state of the deepest level."""
        xp, rows = self.backend.xp, []
        at = xp.asarray(np.array([state], np.int32))
        for trail in reversed(self.trails):
            rows.append(trail.take(at, axis=0))
            at = rows[-1][:, 0]
        return self.backend.to_host(xp.concatenate(rows))[:, 1].tolist() if rows else []
