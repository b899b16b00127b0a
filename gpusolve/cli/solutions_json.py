"""The "solutions" of a JSON line, written a batch at a time from text made once for each placement."""

import json

import click
import numpy as np

from gpusolve.cli.progress import ProgressBar
from gpusolve.cli.report import solution_json
from gpusolve.model import Array
from gpusolve.solver import Listing

OPENING = b'{"solutions": ['
AT_ONCE = 1 << 12  # placements to a write, so that the text stays in the cache


class SolutionsJson:
    def __init__(self, listing: Listing) -> None:
        self.listing, self.begun = listing, False
        # For each of the verifier's records: its text as a later piece of a solution, and as the first.
        self.later, self.first = np.array([b""], object), np.array([b"], ["], object)

    def write(self, numbers: Array) -> None:
        self._prepare()
        numbers = numbers if numbers.shape[1] else np.zeros((len(numbers), 1), np.int32)
        step = max(1, AT_ONCE // numbers.shape[1])
        ProgressBar.clear()
        for begin in range(0, len(numbers), step):
            some = numbers[begin : begin + step]
            parts = self.later.take(some)
            parts[:, 0] = self.first.take(some[:, 0])
            text = b"".join(parts.ravel().tolist())
            click.echo(text if self.begun else OPENING + text.removeprefix(b"], "), nl=False)
            self.begun = True

    @property
    def ending(self) -> str:
        """What closes the list, ready for the line's other keys."""
        return "]], " if self.begun else OPENING.decode() + "], "

    def _prepare(self) -> None:
        fresh = tuple(filter(None, self.listing.verifier.records[len(self.later) :]))
        texts = np.array(
            [json.dumps(row).encode() for row in solution_json(self.listing.puzzle, fresh)], object
        )
        if len(texts):
            self.later = np.concatenate([self.later, b", " + texts])
            self.first = np.concatenate([self.first, b"], [" + texts])
