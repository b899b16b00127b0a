"""A `cached_property` for objects that both lanes make."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class lazy(Generic[T]):
    """Python 3.11's has one lock for all the objects of a class, so a slow GPU would hold up the CPU."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self.compute = compute

    def __get__(self, owner: object, kind: type | None = None) -> T:
        value = vars(owner)[self.compute.__name__] = self.compute(owner)
        return value
