"""Which backends and extras work on this machine."""

from collections.abc import Callable, Iterator
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from gpusolve import backends
from gpusolve.model import BackendError
from gpusolve.model.record import value_record
from gpusolve.search.resources import Resources

EXTRAS = {"web": ("fastapi", "uvicorn"), "cluster": ("distributed",), "print": ("manifold3d",)}


@value_record
class Finding:
    name: str
    works: bool
    detail: str


def families() -> dict[str, Callable[[Resources], object]]:
    """The check of each feature that has kernels, by the name of its folder.

    It is `run` in that folder's check.py, which launches the kernels on a small fixed input and returns plain
    values that must equal those of the numpy backend. A test fails if there is a kernel that none launches.
    """
    package = Path(__file__).parents[1]
    found = (path for part in ("search", "motion", "tools") for path in (package / part).rglob("check.py"))
    folders = sorted(path.parent.relative_to(package.parent).parts for path in found)
    return {folder[-1]: import_module(".".join([*folder, "check"])).run for folder in folders}


def _faults(name: str, expected: Callable[[str], object]) -> Iterator[str]:
    for family, run in families().items():
        wanted, resources = expected(family), Resources(name)
        try:
            with resources.backend.guard():
                if name != "numpy" and run(resources) != wanted:
                    yield f"its {family} kernels disagree with NumPy"
        except BackendError as error:  # nothing more can be learnt from this backend
            yield f"in its {family} kernels, {error}"
            return
        except Exception as error:  # a kernel's wrong answer can trip any of the code that reads it
            yield f"its {family} kernels led to {error!r}"


def examine() -> Iterator[Finding]:
    """A backend works if every kernel that it launches gives what NumPy gives."""
    expected = cache(lambda family: families()[family](Resources("numpy")))
    for name in backends.NAMES:
        try:
            about = backends.create(name).about
        except BackendError as error:
            yield Finding(name, False, str(error))
            continue
        faults = "; ".join(_faults(name, expected))
        yield Finding(name, not faults, f"do not use it: {faults}" if faults else about)
    for name, modules in EXTRAS.items():
        present = all(map(find_spec, modules))
        yield Finding(
            name, present, ", ".join(modules) if present else f"install gpusolve with the extra `{name}`"
        )
