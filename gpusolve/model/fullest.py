"""What the search for the fullest packing reports."""

from gpusolve.model.puzzle import Solution
from gpusolve.model.record import value_record


@value_record
class Fullest:
    """The best packing found. With none, `proved` says that the pieces which must be used do not fit."""

    solution: Solution | None = None
    gaps: int | None = None  # its empty cells
    least: int | None = 0  # no packing has fewer; None if there is no packing
    proved: bool = False

    @property
    def verdict(self) -> str:
        if self.gaps is None:
            return "No solution." if self.proved else "No packing was found, and none is ruled out."
        empty = {0: "No cell empty", 1: "1 cell empty"}.get(self.gaps, f"{self.gaps:,} cells empty")
        if not self.proved:
            return f"{empty}: the best found, not proved. No packing leaves fewer than {self.least:,}."
        return f"{empty}: proved the fewest." if self.gaps else f"{empty}."
