"""A table of things by name, each of which is imported when it is first asked for."""

from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TypeVar

T = TypeVar("T")


class Registry(Mapping[str, T]):
    def __init__(self, package: str, places: Mapping[str, str], instances: bool = False) -> None:
        """A place is a module of the package and a class in it, as "square.Square"."""
        self._package, self._places, self._instances = package, places, instances
        self._known: dict[str, T] = {}

    def __getitem__(self, name: str) -> T:
        if name not in self._known:
            module, member = self._places[name].split(".")
            kind = getattr(import_module(f"{self._package}.{module}"), member)
            self._known.setdefault(name, kind() if self._instances else kind)  # another thread may be first
        return self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)
