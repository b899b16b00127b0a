"""The `pieces` of a TOML file."""

from dataclasses import replace

from gpusolve.compile.validate import MOBILITIES
from gpusolve.formats.fields import integer, piece_names, quoted
from gpusolve.formats.own.picture import PICTURE, SIZE
from gpusolve.formats.own.sets import SETS, piece_set
from gpusolve.formats.own.toml_shapes import (
    NOT_DRAWN,
    PIECE_KEYS,
    PIECE_SHAPE_KEYS,
    Fields,
    FileState,
    no_strays,
    read_shape,
)
from gpusolve.formats.own.toml_values import Misshapen, Value
from gpusolve.formats.spelling import suggest
from gpusolve.model import ANY, Piece, limits


def read_pieces(value: Value, reading: FileState) -> tuple[Piece, ...]:
    if type(value.raw) is dict and not _is_one_set(value.raw):
        entries = value.entries()
        no_strays(entries)
        limits.check("kinds of piece", len(entries), value.where)
        groups = (_entry(name, entry, reading) for name, entry in entries.items())
    else:
        listed = value.one_or_more()
        limits.check("kinds of piece", len(listed), value.where)
        names = iter(piece_names([""] * len(listed)))
        groups = (
            _set({"set": each}, reading) if _names_a_set(each) else _entry(next(names), each, reading)
            for each in listed
        )
    pieces: dict[str, Piece] = {}
    for piece in (piece for group in groups for piece in group):
        if pieces.setdefault(piece.name, piece) is not piece:
            raise value.wrong(f"two pieces are named {quoted(piece.name)}; for copies, give an amount")
        limits.check("kinds of piece", len(pieces), value.where)
    if not pieces and not reading.draft:
        raise value.wrong("there are no pieces")
    return tuple(pieces.values())


def _is_one_set(table: dict[str, object]) -> bool:
    """Whether a table of pieces is itself an entry. A piece that is named "set" has a picture instead."""
    return type(name := table.get("set")) is str and (name in SETS or type(table.get("holes")) is bool)


def _names_a_set(value: Value) -> bool:
    if type(value.raw) not in (str, list, dict):
        raise Misshapen(
            f"{value.where}: expected a table of name = picture, a list of pictures, or the name of a set"
        )
    return type(value.raw) is str and not (PICTURE.fullmatch(value.raw) or SIZE.fullmatch(value.raw))


def _entry(name: str, value: Value, reading: FileState) -> list[Piece]:
    keys = value.fields(PIECE_KEYS) if type(value.raw) is dict else {"shape": value}
    if len(keys.keys() & {"shape", "shapes", "set"}) > 1:
        raise value.wrong("give only one of shape, shapes and set")
    for key, partner in (("marks", "shape"), ("only", "set"), ("holes", "set")):
        if key in keys and partner not in keys:
            raise value.wrong(f"{key} goes only with {partner}")
    if keys.keys() & {"sides", "edges"} and keys.keys() & {"shapes", "set"}:
        raise value.wrong("sides and edges belong to one shape; in a list of shapes, give each its own")
    if "set" in keys:
        pieces = _set(keys, reading)
    else:
        choices = [(value, keys)]
        if "shapes" in keys:
            listed = keys["shapes"].items("a list of shapes")
            choices = [
                (v, v.fields(PIECE_SHAPE_KEYS) if type(v.raw) is dict else {"shape": v}) for v in listed
            ]
        shapes = [read_shape(table, fields, reading) for table, fields in choices]
        if any(optional for _, optional in shapes):
            raise value.wrong("'?' is a cell that may stay empty, so only a board can have one")
        if not reading.draft and choices and all(_undrawn(each) for _, each in choices):
            reading.notes.append(f"{value.filename}: piece {name} is not yet drawn, and is left out")
            return []
        pieces = [
            Piece(
                name,
                tuple(shape for shape, _ in shapes),
                mobility=reading.mobility or reading.grid.usual_mobility,
            )
        ]
    if "mobility" in keys:
        pieces = [
            replace(piece, mobility=keys["mobility"].choice(MOBILITIES, "mobility")) for piece in pieces
        ]
    low, high = _amount(keys["amount"]) if "amount" in keys else (1, 1)
    together = _together(value, keys, high)
    colours = _colours(keys.get("colour") or keys.get("color"), [piece.name for piece in pieces])
    return [replace(p, low=low, high=high, together=together, colour=colours.get(p.name)) for p in pieces]


def _undrawn(keys: Fields) -> bool:
    return "shape" in keys and keys["shape"].raw == NOT_DRAWN


def _colours(value: Value | None, names: list[str]) -> dict[str, str]:
    """One colour for all of an entry's pieces, or a table of them by name."""
    if value is None:
        return {}
    if type(value.raw) is not dict:
        return dict.fromkeys(names, value.colour())
    for name in value.raw.keys() - set(names):
        raise value.wrong(f"this entry has no piece {quoted(name)}; {suggest(name, names)}")
    return {name: each.colour() for name, each in value.entries().items()}


def _together(value: Value, keys: Fields, copies: int) -> tuple[tuple[int, int], ...]:
    """`group = 1` puts all copies in that group; `groups = { 1 = 2 }` lets two copies belong to it."""
    if "group" in keys and "groups" in keys:
        raise value.wrong("give either group or groups, not both")
    pairs = [(keys["group"].count(), copies)] if "group" in keys else []
    for number, most in keys["groups"].entries().items() if "groups" in keys else ():
        pairs.append((integer(number, most.where, "the number of a group"), most.count()))
    if any(number < 1 for number, _ in pairs):
        raise value.wrong("groups are numbered from 1")
    return tuple(pairs)


def _amount(value: Value) -> tuple[int, int]:
    def is_any(bound: Value) -> bool:
        return type(bound.raw) is str and bound.raw.strip().lower() == "any"

    if is_any(value):
        return 0, ANY
    if type(value.raw) is str:
        raise value.wrong(f'expected a whole number, [least, most] or "any", not {quoted(value.raw)}')
    bounds = [ANY if at and is_any(bound) else bound.count() for at, bound in enumerate(value.one_or_more())]
    if type(value.raw) is list and (len(bounds) != 2 or bounds[0] > bounds[1]):
        raise value.wrong("expected a number, or [least, most]")
    return bounds[0], bounds[-1]


def _set(keys: Fields, reading: FileState) -> list[Piece]:
    name = keys["set"].text()
    holes = keys["holes"].expect(bool, "true or false") if "holes" in keys else True
    found = piece_set(name, reading.grid, reading.mobility, keys["set"].where, holes)
    pieces = {piece.name: piece for piece in found}
    wanted = keys["only"].names() if "only" in keys else list(pieces)
    for each in wanted:
        if each not in pieces:
            raise keys["only"].wrong(f"{name} has no piece {quoted(each)}; {suggest(each, pieces)}")
    return [pieces[each] for each in wanted]
