"""Keeping the time limit during a call that cannot look at the clock, such as a read from a pipe."""

import sys
from collections.abc import Callable
from typing import TypeVar

from gpusolve.model.allowance import tick

T = TypeVar("T")


def wait_for(call: Callable[[], T]) -> T:
    """The result of `call`, which runs on a thread that is abandoned if the time runs out."""
    if sys.platform == "emscripten":  # a browser has no threads, and ends the whole worker instead
        return call()
    import threading

    results: list[T] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(call())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(0.1)
    while thread.is_alive():
        tick()
        thread.join(0.05)
    if errors:
        raise errors[0]
    return results[0]
