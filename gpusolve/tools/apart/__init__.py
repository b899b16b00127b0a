"""Which assemblies of a solid puzzle come apart, at what level, and by which moves."""

from gpusolve.tools.apart.axes import can_take_apart
from gpusolve.tools.apart.search import disassemble, take_apart

__all__ = ["can_take_apart", "disassemble", "take_apart"]
