"""Checkpoints: what each method has done of a count, in a file that is replaced whole.

The file is the line "gpusolve checkpoint 2", a line with the SHA-256 of the rest, and a NumPy .npz archive.
Its member `index` is JSON: the puzzle's fingerprint, and a record for each problem met, by fingerprint.
A record has the `total` and its `plan` if known, the backtracker's `branches`, and the `ledgers`. Each ledger
has its subtotal, its plan, its key format and its pending chunks, and names the members that hold their
arrays. Totals are in hexadecimal.

Format 1 had one ledger in place of each record, and no key format. It is read as format 2.
"""

import hashlib
import io
import json
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gpusolve.backends.base import DeviceError
from gpusolve.model import Array, InputError, Problem
from gpusolve.model.record import value_record
from gpusolve.search.levels.counting.graph import Part
from gpusolve.search.levels.counting.ledger import Chunk, Ledger
from gpusolve.search.levels.counting.method import Stored
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import Frontier

MAGIC, VERSION = b"gpusolve checkpoint ", b"2"
INTERVAL = 2.0  # seconds between writes, at least
PATIENCE = 15  # and at least this many times as long as the last write took


def fingerprint(problems: Iterable[Problem]) -> str:
    """A digest of everything that decides the solutions of some problems."""
    digest = hashlib.sha256()
    for p in problems:
        colours = [] if p.colours is None else p.colours
        sizes = [p.items, -1 if p.max_gaps is None else p.max_gaps]
        quotas = [] if p.quotas is None else [p.quotas]
        for part in (sizes, p.required, p.starts, p.covers, p.kind, p.uses, p.low, p.high, colours, *quotas):
            array = np.ascontiguousarray(part, "<i8")
            digest.update(str(array.shape).encode())
            digest.update(array.reshape(-1).data)
    return digest.hexdigest()


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """A block in which no other count can use this checkpoint.

    The lock is on an empty file beside it. SQLite takes it, which works on every system, and the system gives
    it up if the process is killed.
    """
    beside = Path(f"{path.resolve()}.lock")
    try:
        lock = sqlite3.connect(beside, timeout=0)
    except sqlite3.OperationalError:  # no count can write in this folder, and one that needs to will say so
        yield
        return
    with closing(lock):
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            cause = "another count is using this checkpoint" if is_busy else f"cannot lock {beside}: {error}"
            raise InputError(f"{path}: {cause}") from None
        try:
            yield
        finally:
            lock.close()
            with suppress(OSError):
                beside.unlink()


@value_record
class Saved:
    """What is known of one problem."""

    total: int | None = None
    ledgers: tuple[Stored, ...] = ()
    branches: tuple[int, list[list[int]]] | None = None  # the backtracker's subtotal, and what it saved
    plan: str = ""  # that found the total, in words


class Checkpoint:
    def __init__(self, path: Path, puzzle: str, write: Callable[[Path, bytes], None]) -> None:
        """Read the file, or make it. `puzzle` is a fingerprint, and `write` must be atomic."""
        self.path, self.puzzle, self.write = path, puzzle, write
        self.records: dict[str, Saved] = {}
        self.unsaved: dict[str, Saved] = {}
        try:
            self._read()
        except FileNotFoundError:
            self._write()
        except OSError as error:
            raise InputError(f"{path}: cannot read: {error.strerror}") from None
        self.due = time.monotonic() + INTERVAL

    def known(self, problem: str) -> Saved:
        return self.unsaved.get(problem) or self.records.get(problem) or Saved()

    def offer(self, records: dict[str, Saved]) -> None:
        """Note what is now known of some problems, and write the file if that is due."""
        self.unsaved |= records
        if time.monotonic() >= self.due:
            self.flush()

    def flush(self) -> None:
        unsaved, self.unsaved = self.unsaved, {}
        if unsaved:
            began = time.monotonic()
            for key, record in unsaved.items():
                with suppress(DeviceError):  # what was on a failed GPU is lost, and the last record stands
                    self.records[key] = replace(record, ledgers=tuple(map(Stored.on_host, record.ledgers)))
            self._write()
            self.due = time.monotonic() + max(INTERVAL, PATIENCE * (time.monotonic() - began))

    def _write(self) -> None:
        arrays: dict[str, Any] = {}

        def store(array: Array) -> str:
            arrays[name := f"array{len(arrays)}"] = array
            return name

        records = {
            key: {
                "total": None if record.total is None else hex(record.total),
                "plan": record.plan,
                "ledgers": [_ledger_json(stored, store) for stored in record.ledgers],
                "branches": record.branches and [hex(record.branches[0]), record.branches[1]],
            }
            for key, record in self.records.items()
        }
        index = json.dumps({"puzzle": self.puzzle, "records": records}).encode()
        archive = io.BytesIO()
        np.savez(archive, index=np.frombuffer(index, np.uint8), **arrays)
        body = archive.getbuffer()
        self.write(self.path, b"\n".join([MAGIC + VERSION, hashlib.sha256(body).hexdigest().encode(), body]))

    def refusal(self, cause: str) -> InputError:
        self.unsaved = {}
        return InputError(f"{self.path}: {cause}. It is left as it is; name another file to start afresh.")

    def _read(self) -> None:
        with self.path.open("rb") as file:
            title, digest = file.readline(64), file.readline(80)
            if not title.startswith(MAGIC):
                raise self.refusal("this is not a gpusolve checkpoint")
            body = file.read()
        if title not in (MAGIC + b"1\n", MAGIC + VERSION + b"\n"):
            raise self.refusal("this checkpoint is damaged, or is from a later version of gpusolve")
        if digest != hashlib.sha256(body).hexdigest().encode() + b"\n":
            raise self.refusal("this checkpoint is damaged: its checksum is wrong")
        arrays = np.load(io.BytesIO(body))
        index = json.loads(arrays["index"].tobytes())
        if index["puzzle"] != self.puzzle:
            raise self.refusal("this checkpoint is of another puzzle, board or choice of options")
        for key, record in (index["records"] if "records" in index else _from_format_1(index)).items():
            total, branches = record["total"], record["branches"]
            self.records[key] = Saved(
                total and int(total, 16),
                tuple(_stored(ledger, arrays) for ledger in record["ledgers"]),
                branches and (int(branches[0], 16), branches[1]),
                record.get("plan", ""),
            )


def _from_format_1(index: dict[str, Any]) -> dict[str, Any]:
    records = {}
    for key, ledger in index["ledgers"].items():
        ledger["plan"]["first_item"], ledger["key_format"] = ledger["plan"].pop("root"), None
        records[key] = {"total": None, "ledgers": [ledger], "branches": None}
    return records


def _ledger_json(stored: Stored, store: Callable[[Array], str]) -> dict[str, Any]:
    def chunk(c: Chunk) -> dict[str, Any]:
        if isinstance(c, Part):
            return {"low": c.low, "high": c.high}
        return {"level": c.level, "keys": store(c.keys), "ways": store(c.ways), "share": c.share}

    ledger, plan = stored.ledger, stored.ledger.plan
    return {
        "total": hex(ledger.total),
        "plan": vars(plan) | {"order": store(plan.order), "weights": store(plan.weights)},
        "key_format": stored.key_format,
        "pending": [chunk(c) for c in ledger.pending],
    }


def _stored(ledger: dict[str, Any], arrays: Any) -> Stored:
    def chunk(c: dict[str, Any]) -> Chunk:
        return (
            Part(**c)
            if "low" in c
            else Frontier(c["level"], arrays[c["keys"]], arrays[c["ways"]], c["share"])
        )

    plan = ledger["plan"]
    plan |= {
        "order": arrays[plan["order"]],
        "weights": arrays[plan["weights"]],
        "below": tuple(plan["below"]),
        "held": tuple(plan.get("held", ())),
    }
    pending = [chunk(c) for c in ledger["pending"]]
    return Stored(Ledger(Plan(**plan), int(ledger["total"], 16), pending), ledger["key_format"])
