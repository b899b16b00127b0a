"""Dataclasses that are quick to define.

`dataclass(frozen=True)` compiles six methods for each class, which would be a tenth of the time of a small
count. These share their methods, and compile `__init__` when it is first called. It is mypy that holds them
frozen, apart from those that users get hold of.
"""

from dataclasses import FrozenInstanceError, dataclass, field, fields
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

T = TypeVar("T")


def _shown(self: Any) -> str:
    members = ", ".join(f"{each.name}={getattr(self, each.name)!r}" for each in fields(self) if each.repr)
    return f"{type(self).__name__}({members})"


def _refuse(self: Any, name: str) -> None:
    raise FrozenInstanceError(f"cannot change the field {name!r}")


def _set_once(self: Any, name: str, value: Any) -> None:
    if name in self.__dict__:
        _refuse(self, name)
    self.__dict__[name] = value


def _made(cls: Any, init: bool) -> Any:
    cls.__doc__ = cls.__doc__ or cls.__name__  # or dataclass makes one from its signature, slowly
    return dataclass(init=init, eq=False, repr=False)(cls)


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def record(cls: type[T]) -> type[T]:
    """One that is equal only to itself."""
    made = _made(cls, init=False)

    def first_init(self: T, *values: Any, **named: Any) -> None:
        made.__init__ = _made(type(cls.__name__, (cls,), {}), init=True).__init__  # it has the same fields
        made.__init__(self, *values, **named)

    made.__init__ = first_init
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


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def public_record(cls: type[T]) -> type[T]:
    """The same, but an assignment to a field fails."""
    made: Any = value_record(cls)
    made.__setattr__, made.__delattr__ = _set_once, _refuse
    return cls
