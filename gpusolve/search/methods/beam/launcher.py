"""The launchers of the beam's kernels. reference.py has the same two steps in NumPy."""

from dataclasses import replace
from typing import Any

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.signatures import members, pack
from gpusolve.model import Array
from gpusolve.search.methods.beam.reference import BeamSteps
from gpusolve.search.methods.beam.tensors import (
    BLOCK_SLOTS,
    BeamScores,
    BeamStates,
    BeamTables,
    Branching,
    Ranked,
)

NOT_FINISHED = 2**32 - 1
# Seconds on one core: for a launch and its set-up, a state, a row read, and a side of a child's cell.
LAUNCH_COST, STATE_COST, ROW_COST, SIDE_COST = 2e-4, 1e-6, 2e-9, 3e-9
WORTH_A_TEAM = 1e-4  # seconds of work


def beam_steps(backend: Backend, tables: BeamTables) -> BeamSteps:
    """The beam's steps on this backend, for tables that are on the host."""
    return CompiledSteps(backend, tables) if isinstance(backend, CompiledBackend) else BeamSteps(tables)


def on_backend(backend: Backend, record: Any) -> Any:
    """A record of tensors.py with its arrays where the backend wants them."""
    arrays = {name: value for name, value in vars(record).items() if isinstance(value, np.ndarray)}
    return replace(record, **{name: backend.xp.asarray(array) for name, array in arrays.items()})


def _most_children(tables: BeamTables) -> int:
    """The most slots whose blocks have a row for one cell."""
    begun, ended = (np.bincount(tables.blocks[:, end], minlength=tables.cells + 1) for end in (1, 2))
    return BLOCK_SLOTS * int(np.cumsum(begun - ended).max())


class CompiledSteps(BeamSteps):
    def __init__(self, backend: CompiledBackend, tables: BeamTables) -> None:
        super().__init__(on_backend(backend, tables))
        self.backend = backend
        self.packed = self._pack("BeamTables", self.tables)
        self.most_children = _most_children(tables)
        # As `Desk` lays it out, with a cache line at each end.
        words = 16 + 11 * len(tables.blocks) + self.most_children + 2 * (tables.cells + 1)
        teams = max(1, min(backend.teams, backend.scratch_room // (8 * words)))
        self.scratch = backend.xp.empty((teams, words), np.uint64)
        self.state_cost = STATE_COST  # as last seen

    def _pack(self, struct: str, record: object) -> list[int]:
        return pack(struct, {name: getattr(record, name) for name in members(struct)}, self.backend.address)

    def rank(
        self, states: BeamStates, which: range, scores: BeamScores, how: Branching, cut: int, slots: Array
    ) -> Ranked:
        backend, tables = self.backend, self.tables
        ranks = backend.xp.empty(len(which) * how.brood, np.uint64)
        tally = backend.xp.asarray(np.array([0, 0, 0, NOT_FINISHED], np.uint64))
        values = {
            "tables": self.packed,
            "states": self._pack("BeamStates", states),
            "scores": self._pack("BeamScores", scores),
            "begin": which.start,
            "end": which.stop,
            "focus": how.focus,
            "lean": how.lean,
            "brood": how.brood,
            "cut": cut,
            "most_blocks": len(tables.blocks),
            "most_children": self.most_children,
            "scratch_words": self.scratch.shape[1],
            "scratch": self.scratch,
            "tally": tally,
            "ranks": ranks,
            "slots": slots,
        }
        wanted = len(which) if backend.lanes > 1 else 1 + int(len(which) * self.state_cost / WORTH_A_TEAM)
        backend.launch_teams("beam_rank", backend.args("beam_rank", values), min(wanted, len(self.scratch)))
        _, rows, children, finished = backend.to_host(tally).tolist()
        work = len(which) * STATE_COST + rows * ROW_COST + children * tables.size * tables.degree * SIDE_COST
        self.state_cost = work / len(which)
        return Ranked(ranks, None if finished == NOT_FINISHED else finished, LAUNCH_COST + work)

    def make(
        self, states: BeamStates, ranks: Array, scores: BeamScores, brood: int, slots: Array
    ) -> tuple[BeamStates, Array]:
        backend, count = self.backend, len(ranks)
        made = BeamStates(*(backend.xp.empty((count, *a.shape[1:]), a.dtype) for a in vars(states).values()))
        trail = backend.xp.empty((count, 2), np.int32)
        values = {
            "tables": self.packed,
            "states": self._pack("BeamStates", states),
            "scores": self._pack("BeamScores", scores),
            "made": self._pack("BeamStates", made),
            "brood": brood,
            "ranks": ranks,
            "slots": slots,
            "trail": trail,
        }
        backend.each("beam_make", backend.args("beam_make", values), count, 100 + self.tables.words)
        return made, trail
