"""How to print a puzzle. This needs no library for meshes."""

from collections.abc import Mapping
from dataclasses import field

from gpusolve.model.record import value_record


@value_record
class Printing:
    """Lengths are in millimetres."""

    cell: float = 10.0  # a step of the lattice, or a sphere's diameter
    clearance: float = 0.2
    thickness: float | None = None  # of flat pieces; by default, one cell
    bevel: float = 0.04  # as a share of a cube's side
    plate: tuple[float, float] = (220.0, 220.0)
    whole: bool = False  # whether pieces that need supports stay in one part
    letters: Mapping[str, str] = field(default_factory=dict)  # by a piece's name, for its parts' labels
