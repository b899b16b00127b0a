"""The user's limits on time and memory, for code that reads files or places pieces.

That code has no search to hand, so the limits are set for the current context. Without any, both checks
do nothing.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from gpusolve.model.errors import LimitError
from gpusolve.model.messages import Message

_limits: ContextVar[tuple[Callable[[], None], int] | None] = ContextVar("limits", default=None)


@contextmanager
def limited_by(check_time: Callable[[], None], memory: int) -> Iterator[None]:
    """Within this block, `tick` calls `check_time`, and `reserve` allows `memory` bytes."""
    token = _limits.set((check_time, memory))
    try:
        yield
    finally:
        _limits.reset(token)


def tick() -> None:
    """Raise SearchTimeout if the time is up. Call it at least ten times a second."""
    if limits := _limits.get():
        limits[0]()


def reserve(size: int, purpose: str) -> None:
    """Call this before allocating `size` bytes. `purpose` is a phrase such as "reading mine.dlx"."""
    if (limits := _limits.get()) and size > limits[1]:
        needed, budget = -(-size >> 20), limits[1] >> 20
        fact = f"{purpose} needs about {needed:,} MB, but the memory budget is {budget:,} MB"
        raise LimitError(Message(fact, "memory"))
