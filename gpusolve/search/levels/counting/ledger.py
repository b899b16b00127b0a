"""A count as a subtotal and the chunks that are still to be counted."""

from dataclasses import dataclass, field, replace

from gpusolve.backends.base import Backend
from gpusolve.search.levels.counting.graph import Part
from gpusolve.search.levels.encoding.plan import Plan
from gpusolve.search.levels.loop import Frontier

Chunk = Frontier | Part


@dataclass(eq=False)
class Ledger:
    """The count is `total` plus that of each chunk in `pending`. Every change keeps this true."""

    plan: Plan
    total: int = 0
    pending: list[Chunk] = field(default_factory=list)


def on_host(chunk: Chunk, backend: Backend) -> Chunk:
    """A chunk that can be stored or sent."""
    if isinstance(chunk, Part):
        return chunk
    return replace(chunk, keys=backend.to_host(chunk.keys), ways=backend.to_host(chunk.ways))


def host_copy(ledger: Ledger, backend: Backend) -> Ledger:
    return replace(ledger, pending=[on_host(chunk, backend) for chunk in ledger.pending])
