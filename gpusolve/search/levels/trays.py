"""Small problems for the checks that `doctor` runs, which may use no geometry and no formats."""

from itertools import product

import numpy as np

from gpusolve.model import Problem


def tray(width: int, height: int, pieces: dict[str, tuple[int, int]], max_gaps: int = 0) -> Problem:
    """Pieces such as "##/#.", each with its least and most copies, which may turn in a rectangle."""
    cell, placements = np.arange(width * height).reshape(width, height), set()
    for kind, picture in enumerate(pieces):
        shape = np.array([list(row) for row in picture.split("/")]) == "#"
        for turned in (np.rot90(shape, turns) for turns in range(4)):
            across, down = turned.shape
            for x, y in product(range(width - across + 1), range(height - down + 1)):
                placements.add((kind, tuple(cell[x : x + across, y : y + down][turned].tolist())))
    kinds, covers = zip(*sorted(placements))
    low, high = np.array(list(pieces.values()), np.int64).T
    return Problem(
        items=cell.size,
        required=np.full(cell.size, not max_gaps),
        starts=np.cumsum([0, *map(len, covers)], dtype=np.int64),
        covers=np.concatenate(covers).astype(np.int32),
        kind=np.array(kinds, np.int32),
        uses=np.eye(len(pieces), dtype=np.int32),
        low=low,
        high=high,
        max_gaps=max_gaps or None,
        points=np.array([(0, x, y) for x, y in np.ndindex(width, height)], np.int64),
    )
