"""What a backend does for solid puzzles, as `Backend.sliding`."""

from collections.abc import Iterator

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model.sliding import Assemblies, Verdicts


class Sliding:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def take_apart(self, assemblies: Assemblies, memory: int) -> Iterator[Verdicts]:
        """Decide every assembly, yielding verdicts as they are reached, in no fixed order.

        Raises LimitError, once the others are decided, if one needs more than `memory` bytes.
        """
        if isinstance(self.backend, CompiledBackend):
            from gpusolve.backends import apart

            return apart.take_apart(self.backend, assemblies, memory)
        from gpusolve.backends import reference_apart

        return reference_apart.take_apart(self.backend, assemblies, memory)
