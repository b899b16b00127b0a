"""What a backend does for solid puzzles, as `Backend.sliding`."""

from collections.abc import Iterator

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array
from gpusolve.motion.tensors import Assemblies, Chains, Target, Verdicts


class Sliding:
    def __init__(self, backend: Backend) -> None:
        self.backend = backend

    def take_apart(self, assemblies: Assemblies, memory: int) -> Iterator[Verdicts]:
        """Decide every assembly, yielding verdicts as they are reached, in no fixed order.

        Raises LimitError, once the others are decided, if one needs more than `memory` bytes.
        """
        if isinstance(self.backend, CompiledBackend):
            from gpusolve.motion import launcher as apart

            return apart.take_apart(self.backend, assemblies, memory)
        from gpusolve.motion import reference as reference_apart

        return reference_apart.take_apart(self.backend, assemblies, memory)

    def anneal(self, target: Target, owners: Array, seeds: Array, budget: int, memory: int) -> Chains:
        """Run a chain from each design, on a uint64 seed, for so much work. The host does this."""
        if isinstance(host := self.backend.host, CompiledBackend):
            from gpusolve.tools.generate.design import launcher as design

            return design.anneal(host, target, owners, seeds, budget, memory)
        from gpusolve.tools.generate.design import reference as reference_design

        return reference_design.anneal(host, target, owners, seeds, budget)
