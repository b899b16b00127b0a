"""The process that does one job. Its events go out through a socket, a line each."""

import json
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from pydantic import ValidationError

from gpusolve.model import Error, Progress, SearchTimeout
from gpusolve.solver import Solver
from gpusolve.web import files, making, searches
from gpusolve.web.request import Emit, Request
from gpusolve.web.wording import reworded

TASKS: dict[str, Callable[[Request, Solver, Emit], None]] = {
    "catalogue": files.list_catalogue,
    "open": files.open_puzzle,
    "download": files.download,
    "set": making.piece_set,
    "generate": making.make_puzzle,
    "design": making.design_puzzle,
    "solve": searches.solve,
    "random": searches.draw_solutions,
    "fullest": searches.fullest,
    "total": searches.total,
    "count": searches.count_by_levels,
    "hint": searches.give_hint,
    "apart": searches.take_apart,
}


@dataclass(frozen=True)
class Order:
    task: str
    body: bytes
    seconds: float
    backend: str
    threads: int | None
    memory: int  # past which the process ends itself; the search plans for half of it


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.writing = threading.RLock()
        self.quiet_until = time.monotonic() + 0.3

    def emit(self, event: str, **fields: Any) -> None:
        self._write(json.dumps({"event": event, **fields}) + "\n")

    def progress(self, progress: Progress) -> None:
        if time.monotonic() > self.quiet_until:
            self.quiet_until = time.monotonic() + 0.2
            self.emit("progress", stage=progress.stage, fraction=progress.fraction)

    def finish(self, event: str, **fields: Any) -> NoReturn:
        """The last event, and the empty line that says so."""
        with self.writing:
            self.emit(event, **fields)
            self._write("\n")
            os._exit(0)

    def end_with_server(self) -> None:
        """The other end closes however the server ends, even if it is killed."""
        with suppress(OSError):
            self.connection.recv(1)
        os._exit(0)

    def _write(self, text: str) -> None:
        with self.writing, suppress(ConnectionError):
            self.connection.sendall(text.encode())


def work(order: Order, connection: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    sys.set_int_max_str_digits(200_000)
    channel = Channel(connection)
    threading.Thread(target=channel.end_with_server, daemon=True).start()
    threading.Thread(target=_end_if_too_large, args=(channel, order.memory), daemon=True).start()
    try:
        request = Request.model_validate_json(order.body)
        solver = Solver(order.backend, order.threads, order.memory // 2, order.seconds, channel.progress)
        TASKS[order.task](request, solver, channel.emit)
    except SearchTimeout:
        channel.finish("timeout", seconds=solver.seconds, backend=solver.backend)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))[:200] or "request"
        channel.finish("error", message=f"{place}: {first['msg']}")
    except Error as error:
        channel.finish("error", message=reworded(str(error)))
    except MemoryError:
        channel.finish("error", message="The machine ran out of memory.")
    channel.finish("done")


def _end_if_too_large(channel: Channel, most: int) -> None:
    """Watch the memory in use. A limit on address space would be firmer, but CUDA reserves far more."""
    while _peak_memory() <= most:
        time.sleep(0.05)
    message = f"This needs more than the page's {most // 2**20:,} MB of memory. Use the command line."
    channel.finish("error", message=message)


def _peak_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
