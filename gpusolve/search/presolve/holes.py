"""Pieces with a hole. Unless one lies around a hole of the board, it seals a cell off.

Here `covers` is int32[placements, size] and `neighbours` is int64[cells, degree], both padded with the number
of cells.
"""

import numpy as np

from gpusolve.model import Array

SAMPLES = 16  # placements of each kind, on average, that show whether it is worth testing them all
MOSTLY = 0.7  # of those must seal a cell off


def seals(covers: Array, neighbours: Array, exempt: Array | None = None) -> Array:
    """Whether each placement, alone on the board, takes all the neighbours of some other cell.

    The cells in `exempt` do not count. Each cell must be a neighbour of its neighbours.
    """
    cells = len(neighbours)
    padded = np.vstack([neighbours, np.full_like(neighbours[0], cells)])
    offsets = np.arange(len(covers))[:, None] * (cells + 1)
    met, times = np.unique(padded[covers].reshape(len(covers), -1) + offsets, return_counts=True)
    degrees = np.append((neighbours < cells).sum(axis=1), 0)
    if exempt is not None:
        degrees[exempt] = 0
    row, cell = np.divmod(met[times == degrees[met % (cells + 1)]], cells + 1)
    return np.bincount(row[(covers[row] != cell[:, None]).all(axis=1)], minlength=len(covers)) > 0


def suspects(covers: Array, kind: Array, kinds: int, neighbours: Array) -> Array:
    """bool[kinds]: those that seem to have a hole, from a sample of their placements."""
    sample = np.linspace(0, len(kind) - 1, SAMPLES * kinds).astype(np.int64)
    sealing = np.bincount(kind[sample], seals(covers[sample], neighbours), kinds)
    return sealing > MOSTLY * np.bincount(kind[sample], minlength=kinds)


def lone_cells(covers: Array, neighbours: Array) -> Array:
    """The cells that these placements cover without covering a neighbour, with repeats."""
    cells, columns, lone = len(neighbours), np.ascontiguousarray(covers.T), []
    padded = np.vstack([np.where(neighbours < cells, neighbours, -1), np.full_like(neighbours[0], -1)])
    for column in columns:
        joined = column == cells
        for side in padded.T.astype(np.int32):
            joined |= (columns == side.take(column)).any(axis=0)
        lone.append(column[~joined])
    return np.concatenate(lone)
