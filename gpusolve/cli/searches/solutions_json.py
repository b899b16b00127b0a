"""The "solutions" of a JSON line, written a batch at a time from text made once for each placement."""

import json

import numpy as np

from gpusolve.cli.console import solution_json
from gpusolve.cli.terminal import put
from gpusolve.model import Cover, Puzzle
from gpusolve.operations.searches.solving import Batch

OPENING = b'{"solutions": ['
AT_ONCE = 1 << 12  # placements to a write, so that the text stays in the cache


class SolutionsJson:
    def __init__(self, puzzle: Puzzle | Cover) -> None:
        self.puzzle, self.begun = puzzle, False
        # For each placement: its text as a later piece of a solution, and as the first.
        self.later, self.first = np.array([b""], object), np.array([b"], ["], object)

    def write(self, batch: Batch) -> None:
        self._learn(batch)
        rows = batch.rows if batch.rows.shape[1] else np.zeros((len(batch.rows), 1), np.int32)
        step = max(1, AT_ONCE // rows.shape[1])
        for begin in range(0, len(rows), step):
            some = rows[begin : begin + step]
            parts = self.later.take(some)
            parts[:, 0] = self.first.take(some[:, 0])
            text = b"".join(parts.ravel().tolist())
            put(text if self.begun else OPENING + text.removeprefix(b"], "))
            self.begun = True

    @property
    def ending(self) -> str:
        """What closes the list, ready for the line's other keys."""
        return "]], " if self.begun else OPENING.decode() + "], "

    def _learn(self, batch: Batch) -> None:
        fresh = tuple(filter(None, batch.placements[len(self.later) :]))
        texts = np.array([json.dumps(row).encode() for row in solution_json(self.puzzle, fresh)], object)
        if len(texts):
            self.later = np.concatenate([self.later, b", " + texts])
            self.first = np.concatenate([self.first, b"], [" + texts])
