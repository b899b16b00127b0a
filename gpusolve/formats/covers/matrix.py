"""A plain exact cover from Python data: a 0/1 matrix, or options that list their items."""

from collections.abc import Hashable, Iterable, Mapping, Sized
from dataclasses import replace
from itertools import islice, pairwise
from numbers import Integral
from typing import Any

import numpy as np

from gpusolve.model import ANY, Array, Cover, InputError, Item, limits
from gpusolve.model.allowance import reserve, tick

NAME = "matrix"
ENTRY_BYTES = 16  # that each item of each row takes, at the least


def cover_of(matrix: Any, optional: Iterable[Any] = ()) -> Cover:
    """Read rows as options. An `optional` column or item is covered at most once, the others exactly once.

    An array is a 0/1 matrix, and so are lists or tuples of one length that hold nothing but 0 and 1.
    Any other rows are collections of items: sets always are, and so are the values of a mapping.
    A row with no item that is required is never chosen.
    """
    rows, optional = _rows(matrix), _listed(optional)
    if not isinstance(rows, list):
        return _from_array(rows, optional)
    spare = _spare(optional)
    cover, index = _from_items(rows, spare)
    if spare and (word := next((item for item in index if _split(item, spare)[1]), None)):
        advice = "gpusolve.exact_cover(rows, optional=...) reads it as a colour"
        return replace(cover, notes=(f"{word!r} is taken as a plain item; {advice}",))
    return cover


def coloured_cover(matrix: Any, optional: Iterable[Any], amounts: Mapping[Any, Any]) -> Cover:
    """As `cover_of`, with colours and multiplicities.

    An optional item x has the colour A if it is written "x:A", or if its row is a mapping that gives it A.
    """
    rows, optional = _rows(matrix), _listed(optional)
    if not isinstance(rows, list):
        cover = _from_array(rows, optional)
        _columns([*amounts], len(cover.items), "amounts")
        return _with_amounts(cover, {column: column for column in range(len(cover.items))}, amounts)
    spare, plain, colours = _spare(optional), [], []
    names: dict[Hashable, str] = {None: "", "": ""}
    for number, row in enumerate(rows):
        items = _items(row, number)
        try:
            pairs = (
                [(item, row[item]) for item in items]
                if isinstance(row, Mapping)
                else [_split(item, spare) for item in items]
            )
            colours.append(tuple(_colour_name(colour, names) for _, colour in pairs))
        except TypeError as error:
            raise InputError(f"{NAME}: row {number}: items and colours must be hashable ({error})") from None
        if stray := [item for (item, _), colour in zip(pairs, colours[-1]) if colour and item not in spare]:
            raise InputError(f"{NAME}: row {number}: {stray[0]!r} has a colour, so it must be in `optional`")
        plain.append([item for item, _ in pairs])
    cover, index = _from_items(plain, spare)
    for word in index:
        if word not in spare and isinstance(word, str) and ":" in word and word.rpartition(":")[0] in index:
            item = word.rpartition(":")[0]
            raise InputError(f"{NAME}: {word!r} gives {item!r} a colour, so {item!r} must be in `optional`")
    return _with_amounts(replace(cover, colours=tuple(colours) if len(names) > 2 else ()), index, amounts)


def _split(item: Any, spare: set[Any]) -> tuple[Any, str | None]:
    """An item and its colour."""
    if isinstance(item, str) and ":" in item and item not in spare:
        name, _, colour = item.rpartition(":")
        if name in spare:
            return name, colour
    return item, None


def _colour_name(colour: Hashable, names: dict[Hashable, str]) -> str:
    """Text for a colour. Those that are not text get a number too, to tell 1 from "1"."""
    if colour not in names:
        names[colour] = colour if isinstance(colour, str) else f"{colour}#{len(names) - 1}"
    return names[colour]


def _with_amounts(cover: Cover, index: Mapping[Any, int], amounts: Mapping[Any, Any]) -> Cover:
    """An item that has an amount and is in no row is an item all the same."""
    items = list(cover.items)
    for key, amount in amounts.items():
        ends = (
            list(amount)
            if isinstance(amount, list | tuple)
            else [0 if str(amount) == "any" else amount, amount]
        )
        ends[1:] = [ANY if str(end) == "any" else end for end in ends[1:]]
        if (
            len(ends) != 2
            or not all(isinstance(end, Integral) for end in ends)
            or not 0 <= ends[0] <= ends[1]
        ):
            raise InputError(f'amounts: {key!r}: expected a number, (least, most) or "any", not {amount!r}')
        item = Item(str(key), min(int(ends[0]), ANY), min(int(ends[1]), ANY))
        if key not in index:
            items.append(item)
        elif items[index[key]].secondary:
            raise InputError(
                f"amounts: {key!r} is in `optional`, so it takes no amount; give one or the other"
            )
        else:
            items[index[key]] = item
    return replace(cover, items=tuple(items))


def _listed(optional: Any) -> list[Any]:
    return [optional] if isinstance(optional, str) or not isinstance(optional, Iterable) else list(optional)


def _spare(optional: list[Any]) -> set[Any]:
    try:
        return set(optional)
    except TypeError as error:
        raise InputError(f"optional: an item must be hashable ({error})") from None


def _rows(matrix: Any) -> Any:
    """An array for a 0/1 matrix, and otherwise a list of rows."""
    if hasattr(matrix, "shape") or hasattr(matrix, "__array__"):
        return matrix
    if isinstance(matrix, str | bytes) or not isinstance(matrix, Iterable):
        raise InputError(f"expected a puzzle, a 0/1 matrix or lists of items, not {type(matrix).__name__}")
    if isinstance(matrix, Sized):
        limits.check("placements", len(matrix), NAME)
    named, rows = isinstance(matrix, Mapping), []
    source = iter(matrix.values() if isinstance(matrix, Mapping) else matrix)
    while more := list(islice(source, 256)):
        tick()
        rows += more
        limits.check("placements", len(rows), NAME)
    if rows and not named and all(map(_is_binary, rows)) and len(set(map(len, rows))) == 1:
        reserve(len(rows) * len(rows[0]), f"reading the {NAME}")
        return np.array(rows, bool)
    return rows


def _is_binary(row: Any) -> bool:
    tick()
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
    flags = len(optional) == width and all(isinstance(flag, bool | np.bool_) for flag in optional)
    spare = set(np.flatnonzero(optional).tolist()) if flags else _columns(optional, width, "optional")
    step = 2**22 // max(width, 1)  # a view can stand for far more than fits in memory
    blocks = range(0, height, step)
    ones: Any = 0
    for top in blocks:
        ones += (
            array[top : top + step].count_nonzero() if sparse else np.count_nonzero(array[top : top + step])
        )
        limits.check("placement cells", ones, NAME)
        tick()
    reserve(ENTRY_BYTES * int(ones), f"reading the {NAME}")
    options: list[tuple[int, ...]] = []
    for top in blocks:
        tick()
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


def _columns(columns: list[Any], width: int, where: str) -> set[int]:
    for column in columns:
        if isinstance(column, bool) or not isinstance(column, Integral) or not 0 <= int(column) < width:
            raise InputError(f"{where}: {column!r} is not a column; the matrix has 0 to {width - 1}")
    return set(map(int, columns))


def _items(row: Any, number: int) -> Any:
    if type(row) in (list, tuple, set):
        return row
    if isinstance(row, str | bytes) or not isinstance(row, Iterable):
        raise InputError(f"{NAME}: row {number} must be a list or a set of items, not {type(row).__name__}")
    return list(islice(row, limits.LIMITS["cells"] + 1))


def _from_items(rows: list[Any], spare: set[Any]) -> tuple[Cover, dict[Hashable, int]]:
    """The cover, and the index of each item."""
    index: dict[Hashable, int] = {}
    options, entries, due = [], 0, 0
    for number, row in enumerate(rows):
        items = _items(row, number)
        if (entries := entries + len(items)) >= due or number % 1024 == 0:
            due = entries + limits.LIMITS["cells"]
            limits.check("cells", max(len(index), len(items)), f"{NAME}: row {number}")
            limits.check("placement cells", entries, f"{NAME}: row {number}")
            reserve(ENTRY_BYTES * entries, f"reading the {NAME}")
            tick()
        try:
            option = tuple([index.setdefault(item, len(index)) for item in items])
        except TypeError as error:
            raise InputError(f"{NAME}: row {number}: an item must be hashable ({error})") from None
        if len(set(option)) < len(option):
            twice = list(index)[next(a for a, b in pairwise(sorted(option)) if a == b)]
            raise InputError(
                f"{NAME}: row {number} lists the item {twice!r} twice. "
                "If this is a matrix, its rows must have one length and hold only 0 and 1"
            )
        options.append(option)
    limits.check("cells", len(index), NAME)
    items = tuple([Item(str(item), 1, 1, item in spare) for item in index])
    return Cover(NAME, items, tuple(options)), index
