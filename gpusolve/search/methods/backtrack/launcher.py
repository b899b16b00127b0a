"""The launcher of the backtracker's kernel. reference.py is its twin in NumPy."""

import numpy as np

from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, Problem
from gpusolve.search.methods.backtrack.prices import Prices
from gpusolve.search.methods.backtrack.searches import TAKEN, Searches, Style
from gpusolve.search.methods.runs import ENDLESS, LISTED_WORDS, Round

# The first members of a Control in the kernel, its size, and the values of its status.
STATUS, DEPTH, GIVEN, BUDGET, ROOM, PATIENCE, STYLE, STEPS, FOUND, RANDOM = range(10)
CONTROL_WORDS = 24
IDLE, STARTING = 0, 1


class CompiledSearches(Searches):
    def __init__(
        self,
        host: CompiledBackend,
        problem: Problem,
        gaps: int,
        memory: int,
        width: int,
        prices: Prices | None = None,
    ) -> None:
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
        # The items that have quotas go last, and the kernel takes them for its first counters.
        tidy, quotas = (
            np.ascontiguousarray,
            np.zeros((0, 3), int) if problem.quotas is None else problem.quotas,
        )
        order = np.append(np.delete(np.arange(problem.items), quotas[:, 0]), quotas[:, 0])
        covers = np.argsort(order)[problem.covers] if len(quotas) else problem.covers
        self.values = {  # kept, since the packed arguments point into these arrays
            "cells": problem.cells,
            "items": int(problem.items) - len(quotas),
            "counters": len(quotas) + counters,
            "placements": placements,
            "size": size,
            "gaps": gaps,
            "width": width,
            "allowance": prices.allowance if prices else 0,
            "pace": prices.pace if prices else 0,
            "prices": prices
            and tidy(np.append(prices.items[order], prices.items[problem.items :]), np.int32),
            "excess": prices and tidy(prices.excess, np.int32),
            "required": tidy(problem.required).view(np.uint8),
            "starts": tidy(problem.starts, np.int64),
            "covers": tidy(covers, np.int32),
            "colours": None if problem.colours is None else tidy(problem.colours, np.int32),
            "kind": tidy(problem.kind, np.int32),
            "use_starts": use_starts,
            "use_counters": tidy(len(quotas) + use_counters),
            "use_amounts": tidy(problem.uses[kinds, use_counters], np.int32),
            "low": tidy(np.append(quotas[:, 1], problem.low), np.int64),
            "high": tidy(np.append(quotas[:, 2], problem.high), np.int64),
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
