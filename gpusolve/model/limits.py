"""The largest input that is accepted. Check before allocating."""

from gpusolve.model.errors import LimitError

LIMITS = {
    "cells": 20_000,  # of a board, of one piece, or items of an exact cover
    "kinds of piece": 1_000,
    "labels of edges": 4_000,
    "cells in a file": 2_000_000,  # over all boards and shapes, where a few bytes can declare thousands
    "placements": 2_000_000,  # options of an exact cover, or patterns of an orchard
    "placements of pieces": 10_000_000,  # enough for the octominoes
    "placement cells": 100_000_000,  # summed over all placements
    "symmetry cells": 50_000_000,  # symmetries times cells, for a distinct count on a board that wraps
    "printed cells": 20_000,  # of the different shapes in an STL or 3MF file
    "printed pieces": 2_000,
    "printed triangles": 2_000_000,
    "file bytes": 64 * 2**20,  # after decompression
    "TOML keys": 100_000,
    "coordinate": 10**15,  # in size, of either sign
}


def check(limit: str, amount: int, where: str = "") -> None:
    """Refuse an amount that is past the named limit."""
    if amount > LIMITS[limit]:
        place = f"{where}: " if where else ""
        size = f"{amount:,}" if amount < 10**30 else "this"
        raise LimitError(f"{place}{size} is past the limit on {limit}, which is {LIMITS[limit]:,}")
