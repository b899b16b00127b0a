"""Running one method as a part of another."""

from collections.abc import Iterator, Sequence

from gpusolve.model import LimitError
from gpusolve.search.methods.base import Batch, Method
from gpusolve.search.planning.race import Entrant
from gpusolve.search.resources import Resources


def admitted(field: Sequence[Entrant], resources: Resources) -> list[Entrant]:
    """The entrants that `resources.only` lets into an outer race. The races inside them are left open to all.

    Each entrant must have a part of the resources to itself.
    """
    named = [each for each in field if each.method.name == resources.only]
    for each in named:
        each.method.resources.only = None
    return named or list(field)


def inside(outer: Method, inner: Method) -> Iterator[Batch | float]:
    """The inner method's solutions and work, on the outer one's budget.

    An inner race that has run out of memory takes the outer method with it, but not its rivals.
    """
    try:
        while not inner.ended:
            before = inner.work
            yield from inner.run(outer.budget)
            outer.held = inner.held
            yield inner.work - before
    except LimitError as error:
        raise MemoryError("the search needs more memory") from error
    finally:
        inner.close()
