"""The page's requests in, and events out. It uses no socket, process or thread, so a browser can run it."""

from collections.abc import Callable
from typing import Any

import msgspec

from gpusolve.model import Error, SearchTimeout
from gpusolve.model.messages import worded
from gpusolve.operations.run import Settings
from gpusolve.web import files, searches
from gpusolve.web.remedies import REMEDIES
from gpusolve.web.request import Posted, Reply, Send

OUT_OF_MEMORY = "The machine ran out of memory."
TASKS: dict[str, Callable[[Posted, Reply], None]] = {
    "catalogue": files.list_catalogue,
    "open": files.open_puzzle,
    "set": files.piece_set,
    "download": files.download,
    "solve": searches.solve,
    "random": searches.draw_solutions,
    "fullest": searches.fullest,
    "total": searches.total,
    "estimate": searches.estimate,
    "count": searches.count_by_levels,
    "explain": searches.explain,
    "hint": searches.give_hint,
    "apart": searches.take_apart,
    "choices": searches.rank_choices,
    "generate": searches.generate,
}


def perform(task: str, body: bytes, settings: Settings, send: Send) -> dict[str, Any]:
    """Send a task's events, but for the last, which is returned: "done", "timeout" or "error"."""
    try:
        request, reply = msgspec.json.decode(body, type=Posted), Reply(settings, send)
        TASKS[task](request, reply)
    except SearchTimeout:
        return {"event": "timeout", "seconds": reply.run.seconds, "backend": reply.run.backend}
    except msgspec.DecodeError as error:
        fault, _, place = str(error).partition(" - at ")
        return failure(f"{place.replace('`', '').replace('$.', '')[:200] or 'request'}: {fault[:200]}")
    except Error as error:
        return failure(worded(error, REMEDIES))
    except MemoryError:
        return failure(OUT_OF_MEMORY)
    return {"event": "done"}


def failure(message: str) -> dict[str, Any]:
    return {"event": "error", "message": message}
