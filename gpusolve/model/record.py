"""Dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which took a quarter of the time that a small
count spent after importing NumPy. These compile one, and it is mypy that holds them frozen. Records that
users get hold of are plain frozen dataclasses.
"""

from dataclasses import dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


def _shown(self: Any) -> str:
    members = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({members})"


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """One that is equal only to itself."""
    made: Any = dataclass(eq=False, repr=False)(cls)
    if "__repr__" not in vars(cls):
        made.__repr__ = _shown
    return cls


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def value_record(cls: type[T]) -> type[T]:
    """One that is compared and hashed by its fields."""
    made: Any = record(cls)
    key = attrgetter(*(each.name for each in fields(made) if each.compare))
    made.__eq__ = lambda self, other: key(self) == key(other) if type(other) is type(self) else NotImplemented
    made.__hash__ = lambda self: hash(key(self))
    return cls
