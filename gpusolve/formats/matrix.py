"""A plain exact cover from Python data: a 0/1 matrix, or options that list their items."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from itertools import islice, pairwise
from numbers import Integral
from typing import Any

import numpy as np

from gpusolve.model import Array, Cover, InputError, Item, limits

NAME = "matrix"


def cover_of(matrix: Any, optional: Iterable[Any] = ()) -> Cover:
    """Read rows as options. An `optional` column or item is covered at most once, the others exactly once.

    An array is a 0/1 matrix, and so are lists or tuples of one length that hold nothing but 0 and 1.
    Any other rows are collections of items: sets always are, and so are the values of a mapping.
    A row with no item that is required is never chosen.
    """
    if isinstance(optional, str) or not isinstance(optional, Iterable):
        optional = (optional,)
    if hasattr(matrix, "shape") or hasattr(matrix, "__array__"):
        return _from_array(matrix, list(optional))
    if isinstance(matrix, str | bytes) or not isinstance(matrix, Iterable):
        raise InputError(f"expected a puzzle, a 0/1 matrix or lists of items, not {type(matrix).__name__}")
    if isinstance(matrix, Sized):
        limits.check("placements", len(matrix), NAME)
    named = isinstance(matrix, Mapping)
    rows = list(
        islice(matrix.values() if isinstance(matrix, Mapping) else matrix, limits.LIMITS["placements"] + 1)
    )
    limits.check("placements", len(rows), NAME)
    if rows and not named and all(map(_is_binary, rows)) and len(set(map(len, rows))) == 1:
        return _from_array(np.array(rows, bool), list(optional))
    return _from_items(rows, optional)


def _is_binary(row: Any) -> bool:
    try:
        return isinstance(row, list | tuple | np.ndarray) and set(row) <= {0, 1}
    except TypeError:  # something unhashable, which `_from_items` will name
        return False


def _from_array(matrix: Any, optional: list[Any]) -> Cover:
    sparse = hasattr(matrix, "tocsr")
    array: Array = matrix.tocsr() if sparse else np.asarray(matrix)
    if array.ndim != 2:
        raise InputError(f"{NAME}: expected rows and columns, but its shape is {array.shape}")
    height, width = array.shape
    limits.check("placements", height, f"{NAME} rows")
    limits.check("cells", width, f"{NAME} columns")
    spare = _columns(optional, width)
    step = 2**22 // max(width, 1)  # a view can stand for far more than fits in memory
    blocks = range(0, height, step)
    ones: Any = 0
    for top in blocks:
        ones += (
            array[top : top + step].count_nonzero() if sparse else np.count_nonzero(array[top : top + step])
        )
        limits.check("placement cells", ones, NAME)
    options: list[tuple[int, ...]] = []
    for top in blocks:
        options += _options(array[top : top + step].toarray() if sparse else array[top : top + step], top)
    items = tuple(Item(str(column), secondary=column in spare) for column in range(width))
    return Cover(NAME, items, tuple(options))


def _options(block: Array, top: int) -> list[tuple[int, ...]]:
    ones = block == 1
    wrong = ~ones & (block != 0)
    if wrong.any():
        row, column = np.argwhere(wrong)[0]
        value = block[row].tolist()[column]
        raise InputError(f"{NAME}: row {top + row}, column {column} holds {value!r}, which is not 0 or 1")
    columns = np.nonzero(ones)[1].tolist()
    return [tuple(columns[a:b]) for a, b in pairwise([0, *np.cumsum(ones.sum(axis=1)).tolist()])]


def _columns(optional: list[Any], width: int) -> set[int]:
    if len(optional) == width and all(isinstance(flag, bool | np.bool_) for flag in optional):
        return {column for column, flag in enumerate(optional) if flag}
    for column in optional:
        if isinstance(column, bool) or not isinstance(column, Integral) or not 0 <= int(column) < width:
            raise InputError(f"optional: {column!r} is not a column; the matrix has 0 to {width - 1}")
    return set(map(int, optional))


def _from_items(rows: list[Any], optional: Iterable[Any]) -> Cover:
    index: dict[Hashable, int] = {}
    options, entries = [], 0
    for number, row in enumerate(rows):
        where = f"{NAME}: row {number}"
        if isinstance(row, str | bytes) or not isinstance(row, Iterable):
            raise InputError(f"{where} must be a list or a set of items, not {type(row).__name__}")
        try:
            option = [index.setdefault(item, len(index)) for item in islice(row, limits.LIMITS["cells"] + 1)]
        except TypeError as error:
            raise InputError(f"{where}: an item must be hashable ({error})") from None
        limits.check("cells", len(index), where)
        limits.check("placement cells", entries := entries + len(option), where)
        if len(set(option)) < len(option):
            twice = list(index)[next(a for a, b in pairwise(sorted(option)) if a == b)]
            raise InputError(
                f"{where} lists the item {twice!r} twice. "
                "If this is a matrix, its rows must have one length and hold only 0 and 1"
            )
        options.append(tuple(option))
    try:
        spare = set(optional)
    except TypeError as error:
        raise InputError(f"optional: an item must be hashable ({error})") from None
    return Cover(NAME, tuple(Item(str(item), secondary=item in spare) for item in index), tuple(options))
