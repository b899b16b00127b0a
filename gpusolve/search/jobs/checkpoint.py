"""Checkpoints: the ledgers of a count, in a file that is replaced whole.

Format 1 is the line "gpusolve checkpoint 1", a line with the SHA-256 of the rest, and a NumPy .npz archive.
Its member `index` is JSON: the puzzle's fingerprint, and a ledger for each problem met so far, by
fingerprint. A ledger has its total in hexadecimal, its plan, its referee and its pending chunks, and names
the members that hold their arrays.

Keys and tally codes mean what `open_space` makes of the plan, so a change there needs a new format.
"""

import hashlib
import io
import json
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.model import Array, InputError, Problem
from gpusolve.search.jobs.job import Chunk, Ledger, on_host
from gpusolve.search.methods.graph import Part
from gpusolve.search.methods.levels import Frontier
from gpusolve.search.methods.space import Plan
from gpusolve.search.planning.planner import Referee

MAGIC, VERSION = b"gpusolve checkpoint ", b"1"
INTERVAL = 2.0  # seconds between writes, at least
PATIENCE = 15  # and at least this many times as long as the last write took


def fingerprint(problems: Iterable[Problem]) -> str:
    """A digest of everything that decides the solutions of some problems."""
    digest = hashlib.sha256()
    for p in problems:
        colours = [] if p.colours is None else p.colours
        sizes = [p.items, -1 if p.max_gaps is None else p.max_gaps]
        for part in (sizes, p.required, p.starts, p.covers, p.kind, p.uses, p.low, p.high, colours):
            array = np.ascontiguousarray(part, "<i8")
            digest.update(str(array.shape).encode() + array.tobytes())
    return digest.hexdigest()


class Checkpoint:
    def __init__(self, path: Path, puzzle: str, write: Callable[[Path, bytes], None]) -> None:
        """Read the file, or make it. `puzzle` is a fingerprint, and `write` must be atomic."""
        self.path, self.puzzle, self.write = path, puzzle, write
        self.ledgers: dict[str, Ledger] = {}
        self.current, self.due = "", 0.0
        self.unsaved: Backend | None = None  # the backend that holds the newest ledger's arrays
        try:
            self._read()
        except FileNotFoundError:
            self._write()
        except OSError as error:
            raise InputError(f"{path}: cannot read: {error.strerror}") from None
        self.due = time.monotonic() + INTERVAL

    def begin(self, problem: Problem) -> Ledger | None:
        """Turn to a problem. Returns what is already known of it."""
        self.current = fingerprint([problem])
        known = self.ledgers.get(self.current)
        return known and replace(known, pending=list(known.pending))

    def offer(self, ledger: Ledger, backend: Backend) -> None:
        """Note the current problem's ledger, and write the file if that is due."""
        self.ledgers[self.current], self.unsaved = replace(ledger, pending=list(ledger.pending)), backend
        if time.monotonic() >= self.due:
            self.flush()

    def flush(self) -> None:
        backend, self.unsaved = self.unsaved, None
        if backend:
            began, ledger = time.monotonic(), self.ledgers[self.current]
            ledger.pending = [on_host(chunk, backend) for chunk in ledger.pending]
            self._write()
            self.due = time.monotonic() + max(INTERVAL, PATIENCE * (time.monotonic() - began))

    def _write(self) -> None:
        arrays: dict[str, Any] = {}

        def store(array: Array) -> str:
            arrays[name := f"array{len(arrays)}"] = array
            return name

        def chunk(c: Chunk) -> dict[str, Any]:
            if isinstance(c, Part):
                return {"low": c.low, "high": c.high}
            return {"level": c.level, "keys": store(c.keys), "ways": store(c.ways), "share": c.share}

        ledgers = {
            key: {
                "total": hex(ledger.total),
                "plan": vars(ledger.plan)
                | {name: store(getattr(ledger.plan, name)) for name in ("order", "weights")},
                "referee": ledger.referee and vars(ledger.referee),
                "pending": [chunk(c) for c in ledger.pending],
            }
            for key, ledger in self.ledgers.items()
        }
        index = json.dumps({"puzzle": self.puzzle, "ledgers": ledgers}).encode()
        archive = io.BytesIO()
        np.savez(archive, index=np.frombuffer(index, np.uint8), **arrays)
        body = archive.getbuffer()
        self.write(self.path, b"\n".join([MAGIC + VERSION, hashlib.sha256(body).hexdigest().encode(), body]))

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}. It is left as it is; name another file to start afresh.")

    def _read(self) -> None:
        with self.path.open("rb") as file:
            title, digest = file.readline(64), file.readline(80)
            if not title.startswith(MAGIC):
                raise self._refusal("this is not a gpusolve checkpoint")
            body = file.read()
        if title != MAGIC + VERSION + b"\n":
            raise self._refusal("this checkpoint is damaged, or is from a later version of gpusolve")
        if digest != hashlib.sha256(body).hexdigest().encode() + b"\n":
            raise self._refusal("this checkpoint is damaged: its checksum is wrong")
        arrays = np.load(io.BytesIO(body))
        index = json.loads(arrays["index"].tobytes())
        if index["puzzle"] != self.puzzle:
            raise self._refusal("this checkpoint is of another puzzle, board or choice of options")

        def chunk(c: dict[str, Any]) -> Chunk:
            return (
                Part(**c)
                if "low" in c
                else Frontier(c["level"], arrays[c["keys"]], arrays[c["ways"]], c["share"])
            )

        for key, ledger in index["ledgers"].items():
            plan = ledger["plan"]
            plan |= {
                "order": arrays[plan["order"]],
                "weights": arrays[plan["weights"]],
                "below": tuple(plan["below"]),
            }
            total, pending = int(ledger["total"], 16), [chunk(c) for c in ledger["pending"]]
            referee = ledger["referee"] and Referee(**ledger["referee"])
            self.ledgers[key] = Ledger(Plan(**plan), total, pending, referee)
