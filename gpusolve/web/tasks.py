"""The page's requests in, and events out. It uses no socket, process or thread, so a browser can run it."""

from collections.abc import Callable
from typing import Any

import msgspec

from gpusolve.model import Error, SearchTimeout
from gpusolve.model.limits import LIMITS
from gpusolve.model.messages import worded
from gpusolve.operations.run import Settings
from gpusolve.web import bounds, files, searches, toys
from gpusolve.web.document import MOST_COPIES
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


def starting_facts() -> dict[str, Any]:
    """What the page must know before it can draw anything. A site's worker never needs these imports."""
    from gpusolve.operations.grids import GRID_NAMES, grid_facts
    from gpusolve.operations.searches.explaining import EXPLAIN_SECONDS
    from gpusolve.render import palette
    from gpusolve.render.labels import styles

    return {
        "grids": {name: grid_facts(name) for name in GRID_NAMES},
        "colours": [[colour, palette.ink_on(colour)] for colour in palette.COLOURS],
        "labels": {"named": styles.NAMED, "tints": styles.TINTS},
        "seconds": bounds.DEFAULT_SECONDS,
        "explainSeconds": EXPLAIN_SECONDS,
        "mostSeconds": bounds.MOST_SECONDS,
        "mostSolutions": bounds.SOLUTIONS,
        "mostPlans": bounds.PLANS,
        "mostBytes": bounds.REQUEST_BYTES,
        "mostCells": LIMITS["cells"],
        "toys": toys.TOYS,
        "anyCopies": MOST_COPIES,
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
