"""The process that does one job. Its events go out through a socket, a line each."""

import json
import os
import signal
import socket
import sys
import threading
import time
from contextlib import suppress
from typing import Any, NoReturn

from gpusolve.model.record import value_record
from gpusolve.operations.run import Settings
from gpusolve.web.tasks import failure, perform


@value_record
class Errand:
    task: str
    body: bytes
    settings: Settings
    memory: int  # past which the process ends itself; the search plans for half of it


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self.writing = threading.RLock()

    def send(self, event: dict[str, Any]) -> None:
        self._write(json.dumps(event) + "\n")

    def finish(self, event: dict[str, Any]) -> NoReturn:
        """The last event, and the empty line that says so."""
        with self.writing:
            self.send(event)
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


def work(errand: Errand, connection: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    sys.set_int_max_str_digits(200_000)
    channel = Channel(connection)
    threading.Thread(target=channel.end_with_server, daemon=True).start()
    threading.Thread(target=_end_if_too_large, args=(channel, errand.memory), daemon=True).start()
    channel.finish(perform(errand.task, errand.body, errand.settings, channel.send))


def _end_if_too_large(channel: Channel, most: int) -> None:
    """Watch the memory in use. A limit on address space would be firmer, but CUDA reserves far more."""
    while _peak_memory() <= most:
        time.sleep(0.05)
    message = f"This needs more than the page's {most // 2**20:,} MB of memory. Use the command line."
    channel.finish(failure(message))


def _peak_memory() -> int:
    if sys.platform == "win32":
        import psutil

        return psutil.Process().memory_info().peak_wset
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
