"""Backtracking searches of one problem, and the launcher of kernels/backtrack.h.

A path is int32[moves, 3]: for each move its placement, its verb and its degree. The verb says that the
placement is EXCLUDED, or TAKEN, or OPEN: taken, with its exclusion still to be searched. The degree is the
number of branches that the move was one of, and serves only to estimate progress.

A path stands for the solutions that agree with all its moves and, for each open move, those that agree with
the moves before it and do not have its placement. So the empty path stands for every solution, and a path
means the same to every backend and to any later way of choosing moves.
"""

from abc import ABC, abstractmethod
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple, cast

import numpy as np

from gpusolve.model import Array, Problem

if TYPE_CHECKING:
    from gpusolve.backends.base import Backend
    from gpusolve.backends.compiled import CompiledBackend

EXCLUDED, TAKEN, OPEN = range(3)
ROOT = np.zeros((0, 3), np.int32)
ENDLESS = 2**62
LISTED_WORDS = 1 << 18  # in one batch of solutions

# The first members of a Control in kernels/backtrack.h, its size, and the values of its status.
STATUS, DEPTH, GIVEN, BUDGET, ROOM, PATIENCE, STYLE, STEPS, FOUND, RANDOM = range(10)
CONTROL_WORDS = 24
IDLE, STARTING = 0, 1


class Style(IntEnum):
    """How moves are chosen. All branch on an item with few placements left."""

    PLAIN = 0  # no chance
    SHUFFLED = 1  # ties and placements by chance
    SNUG = 2  # first the placement whose items have the fewest others
    WEIGHTED = 3  # shuffled, and an item counts for more each time that it runs out of placements


class Round(NamedTuple):
    """What one call of `run` did."""

    steps: int  # a step is about the removal of one placement from one item
    found: int
    listed: Array | None  # int32[found, width], padded with -1


class Searches(ABC):
    """Searches that run side by side, each on a thread. All are idle at first."""

    count: int
    compiled: bool

    @abstractmethod
    def start(self, search: int, path: Array, style: Style = Style.PLAIN, seed: int = 0) -> None:
        """Drop what a search was doing, and give it a path. Items keep their weights."""

    @abstractmethod
    def path(self, search: int) -> Array | None:
        """What a search has still to do, or None if it is idle."""

    @abstractmethod
    def close(self, search: int, move: int) -> None:
        """Turn an open move into a taken one, since its exclusion will be searched elsewhere."""

    @abstractmethod
    def run(self, steps: int, room: int = ENDLESS) -> Round:
        """Carry each search on for about so many steps, or until it has found `room` solutions."""

    @property
    @abstractmethod
    def patience(self) -> int:
        """The dead ends that the first search may still meet before it pauses. Endless unless it is set."""

    @patience.setter
    @abstractmethod
    def patience(self, dead_ends: int) -> None: ...


def searches(backend: "Backend", problem: Problem, gaps: int, memory: int, width: int = 0) -> Searches:
    """As many searches as there are threads and memory for, of solutions with at most `gaps` empty cells.

    With a `width`, the most placements in a solution, there is one search and it lists what it finds.
    Raises MemoryError if not even one fits.
    """
    if backend.host.teams:
        return CompiledSearches(cast("CompiledBackend", backend.host), problem, gaps, memory, width)
    from gpusolve.search.methods.backtrack.reference import NumpySearches

    return NumpySearches(problem, gaps, memory, width)


class CompiledSearches(Searches):
    compiled = True

    def __init__(self, host: "CompiledBackend", problem: Problem, gaps: int, memory: int, width: int) -> None:
        placements, counters = problem.placements, len(problem.low)
        kinds, use_counters = problem.uses.nonzero()
        use_starts = kinds.searchsorted(np.arange(len(problem.uses) + 1))
        size = len(problem.covers)
        if counters:
            size += int((use_starts[1:] - use_starts[:-1])[problem.kind].sum())
        longest = 2 * placements + 1
        words = 12 * (problem.items + counters) + 7 * size + placements + problem.cells + 8 * longest + 4
        # The pages of the trail and of the stack of moves cost nothing until they are written, and few are.
        fit = memory // (4 * (words - size - 8 * longest) + 4)
        if not fit or size >= 2**30:
            raise MemoryError
        self.host, self.count, self.busy = host, 1 if width else min(host.teams, fit), 0
        self.controls = np.zeros((self.count, CONTROL_WORDS), np.int64)
        self.controls[:, PATIENCE] = ENDLESS
        self.moves = np.empty((self.count, longest, 3), np.int32)
        self.listed = np.empty((LISTED_WORDS // width + 1, width), np.int32) if width else None
        tidy = np.ascontiguousarray
        self.values = {  # kept, since the packed arguments point into these arrays
            "cells": problem.cells,
            "items": int(problem.items),
            "counters": counters,
            "placements": placements,
            "size": size,
            "gaps": gaps,
            "width": width,
            "required": tidy(problem.required).view(np.uint8),
            "starts": tidy(problem.starts, np.int64),
            "covers": tidy(problem.covers, np.int32),
            "colours": None if problem.colours is None else tidy(problem.colours, np.int32),
            "kind": tidy(problem.kind, np.int32),
            "use_starts": use_starts,
            "use_counters": tidy(use_counters),
            "use_amounts": tidy(problem.uses[kinds, use_counters], np.int32),
            "low": tidy(problem.low, np.int64),
            "high": tidy(problem.high, np.int64),
            "listed": self.listed,
            "controls": self.controls,
            "moves": self.moves,
            "arena": np.empty((self.count, words), np.int32),
            "arena_words": words,
        }
        self.args = host.args("backtrack", self.values)

    def start(self, search: int, path: Array, style: Style = Style.PLAIN, seed: int = 0) -> None:
        self.moves[search, : len(path)] = path
        control = self.controls[search]
        control[STATUS], control[GIVEN], control[STYLE], control[RANDOM] = STARTING, len(path), style, seed
        self.busy = max(self.busy, search + 1)

    def path(self, search: int) -> Array | None:
        status, depth, given = self.controls[search, : GIVEN + 1].tolist()
        if status == IDLE:
            return None
        return self.moves[search, : given if status == STARTING else max(depth, given)].copy()

    def close(self, search: int, move: int) -> None:
        self.moves[search, move, 1] = TAKEN

    def run(self, steps: int, room: int = ENDLESS) -> Round:
        controls = self.controls[: self.busy]
        controls[:, BUDGET : ROOM + 1] = steps, room if self.listed is None else min(room, len(self.listed))
        self.host.launch_teams("backtrack", self.args, self.busy)
        spent, found = map(sum, controls[:, STEPS : FOUND + 1].T.tolist())
        return Round(spent, found, None if self.listed is None else self.listed[:found].copy())

    @property
    def patience(self) -> int:
        return int(self.controls[0, PATIENCE])

    @patience.setter
    def patience(self, dead_ends: int) -> None:
        self.controls[0, PATIENCE] = dead_ends
