"""Which backends and extras work on this machine."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec

from gpusolve import backends
from gpusolve.formats import catalogue
from gpusolve.model import BackendError
from gpusolve.solver import Solver

EXTRAS = {"web": ("fastapi", "uvicorn"), "cluster": ("distributed",)}


@dataclass(frozen=True)
class Finding:
    name: str
    works: bool
    detail: str


def examine() -> Iterator[Finding]:
    """A backend works if it runs, and counts a small puzzle as NumPy does."""
    puzzle = catalogue.load("soma")[0]
    expected = Solver("numpy").count(puzzle).count
    for name in backends.NAMES:
        try:
            solver = Solver(name)
        except BackendError as error:
            yield Finding(name, False, str(error))
            continue
        counts = {solver.count(puzzle).count, solver.trace(puzzle, "tightest").count}
        wrong = f"it counted {counts} Soma cubes, not {expected}; do not use it"
        yield Finding(
            name, counts == {expected}, solver.resources.backend.about if counts == {expected} else wrong
        )
    for name, modules in EXTRAS.items():
        present = all(map(find_spec, modules))
        yield Finding(
            name, present, ", ".join(modules) if present else f"install gpusolve with the extra `{name}`"
        )
