"""JSON with the keys of our TOML. Its shapes may also be rows of 0 and 1, or layers of such rows."""

from collections.abc import Iterator
from typing import Any

from gpusolve.formats import json_text
from gpusolve.formats.fields import quoted
from gpusolve.formats.own.toml_read import from_value, grid_of
from gpusolve.formats.own.toml_values import Misshapen, Value, size_up
from gpusolve.model import InputError, Puzzle
from gpusolve.model.allowance import tick
from gpusolve.model.messages import Message

EXAMPLE = """\
{"board": "3x2",
 "pieces": {"L": "##/#.", "I": [[0, 0], [1, 0]], "dot": {"shape": "#", "amount": 1}}}"""

Slot = tuple[Any, str | int]  # a table or a list, and the key or the index under which it holds a value


def parse(
    text: str, filename: str, *, draft: bool = False, piece_set: str | None = None
) -> tuple[Puzzle, ...]:
    def table(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                raise InputError(f"{filename}: the key {quoted(key)} is given twice")
            found[key] = value
        return {key: value for key, value in found.items() if value is not None}

    size_up(text, filename)
    root = Value(json_text.load(text, filename, table), filename)
    try:
        notes = _draw_rows(root, piece_set)
        return from_value(root, draft, piece_set, notes)
    except Misshapen as error:
        cause = str(error).removeprefix(f"{filename}: ")
        fact = f"{filename}: the format of this JSON is not known ({cause}). gpusolve's own looks like this:"
        raise InputError(Message(fact, "example", lines=EXAMPLE)) from None


def _draw_rows(root: Value, piece_set: str | None) -> list[str]:
    """If any shape can only be rows, put a picture in place of every list of numbers. Returns the notes."""
    slots = [(holder, key) for holder, key in _shapes(root.raw) if _depth(holder[key]) > 1]
    shapes = [holder[key] for holder, key in slots]
    axes = len(grid_of(root, piece_set).axes)
    pictures = list(map(_picture, shapes))
    either = [_are_cells(shape, axes) for shape, picture in zip(shapes, pictures) if picture]
    if all(either):
        doubt = f"{root.filename}: its lists of 0 and 1 are read as the coordinates of cells, not as rows"
        return [doubt] if pictures and all(pictures) else []
    for (holder, key), picture in zip(slots, pictures):
        if picture is None:
            rows = next(each for each, drawn in zip(shapes, pictures) if drawn and not _are_cells(each, axes))
            raise root.wrong(
                f"{quoted(rows)} can only be rows of 0 and 1, but {quoted(holder[key])} cannot be rows; "
                "write all of the shapes in one way"
            )
        holder[key] = picture
    doubt = f"{root.filename}: its lists of 0 and 1 are all read as rows, since some can be nothing else"
    return [doubt] if any(either) else []


def _shapes(top: Any) -> Iterator[Slot]:
    """Wherever the file has a shape. What is out of place is passed over, and the reader names it later."""
    boards = [*_named(top, "board"), *(slot for each in _named(top, "boards") for slot in _inside(each))]
    lists = [
        slot for table in (top, *(holder[key] for holder, key in boards)) for slot in _named(table, "pieces")
    ]
    pieces = [slot for each in lists for slot in _inside(each)]
    choices = [
        slot for holder, key in pieces for each in _named(holder[key], "shapes") for slot in _inside(each)
    ]
    for holder, key in (*boards, *pieces, *choices):
        yield from _named(holder[key], "shape") if type(holder[key]) is dict else [(holder, key)]


def _named(table: Any, name: str) -> list[Slot]:
    return [(table, key) for key in table if key.lower() == name] if type(table) is dict else []


def _inside(slot: Slot) -> list[Slot]:
    value = slot[0][slot[1]]
    keys = value if type(value) is dict else range(len(value)) if type(value) is list else ()
    return [(value, key) for key in keys]


def _depth(value: Any) -> int:
    """How deep the first entry lies in brackets."""
    depth = 0
    while type(value) is list and value:
        value, depth = value[0], depth + 1
    return depth


def _picture(shape: list[Any]) -> list[str] | None:
    """The layers that some rows draw; None if they hold anything but 0 and 1."""
    tick()
    try:
        layers = shape if _depth(shape) == 3 else [shape]
        return ["/".join("".join(map({0: ".", 1: "#"}.__getitem__, row)) for row in rows) for rows in layers]
    except (KeyError, TypeError):
        return None


def _are_cells(shape: list[Any], axes: int) -> bool:
    fit = all(len(cell) == axes and set(map(type, cell)) == {int} for cell in shape)
    return fit and len(set(map(tuple, shape))) == len(shape)
