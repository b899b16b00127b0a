"""One job in a browser's worker, which has a single thread and cannot be interrupted from outside."""

import json
import re
import sys
from collections.abc import Callable
from typing import Any

from gpusolve.operations.run import Settings
from gpusolve.web.tasks import OUT_OF_MEMORY, failure, perform

TOO_LARGE = re.compile("array is too big|Maximum allowed")  # NumPy's words, there for an array of 2 GB
ELSEWHERE = (
    "Download the puzzle, install the Python package gpusolve on a computer, and run `gpusolve serve`."
)


class Cancelled(BaseException):
    """No search catches it."""


def work(
    task: str, body: str, seconds: float, memory: int, post: Callable[[str], None], wanted: Callable[[], bool]
) -> str:
    """Post the events as lines of JSON, but for the last, which is returned. A search often has an event."""
    sys.set_int_max_str_digits(200_000)

    def send(event: dict[str, Any]) -> None:
        if not wanted():
            raise Cancelled
        post(json.dumps(event))

    try:
        last = perform(
            task, body.encode(), Settings(backend="cpu", threads=1, memory=memory, timeout=seconds), send
        )
    except Cancelled:
        last = {"event": "done"}
    except ModuleNotFoundError as error:
        last = failure(f"This needs {error.name}, which does not run in a browser. {ELSEWHERE}")
    except OverflowError:
        last = failure(f"This needs larger numbers than the solver has in a browser. {ELSEWHERE}")
    except ValueError as error:
        if not TOO_LARGE.match(str(error)):
            raise
        last = failure(OUT_OF_MEMORY)
    if last == failure(OUT_OF_MEMORY):
        last = failure(f"The browser ran out of memory. Your puzzle is safe. {ELSEWHERE}")
    return json.dumps(last)
