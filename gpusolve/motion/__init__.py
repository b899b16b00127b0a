"""Which assemblies of a solid puzzle come apart, at what level, and by which moves."""

from gpusolve.motion.axes import can_take_apart
from gpusolve.motion.search import disassemble, take_apart

__all__ = ["can_take_apart", "disassemble", "take_apart"]
