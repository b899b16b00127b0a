"""Reading the exact covers that Knuth's DLX1, DLX2 and DLX3 take.

Names and colours may have any length, and `//` starts a comment as `|` does: real files have all three.
"""

import re
from itertools import islice
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.model import Cover, InputError, Item, limits

COMMENTS = ("|", "//")


def parse(text: str, filename: str) -> tuple[Cover, ...]:
    _check_size(text, filename)
    lines = ((number, line) for number, line in fields.lines(text) if not line.startswith(COMMENTS))
    number, line = next(lines, (0, ""))
    if not line:
        raise InputError(f"{filename}: there is no line of items")
    items = _items(line, f"{filename}, line {number}")
    index = {item.name: i for i, item in enumerate(items)}
    primaries = sum(not item.secondary for item in items)
    coloured = ":" in text
    options, colours, idle = [], [], []
    for number, line in lines:
        words = line.split(None, len(items))  # any more would repeat an item
        shades = ("",) * len(words) if coloured else ()
        try:
            option = tuple(map(index.__getitem__, words))
        except KeyError:
            option, shades = _coloured(words, index, primaries, f"{filename}, line {number}")
        if len(set(option)) < len(option):
            twice = next(item for at, item in enumerate(option) if option.index(item) < at)
            raise InputError(
                f"{filename}, line {number}: {quoted(items[twice].name)} is in this option twice"
            )
        if min(option) >= primaries:
            idle.append(number)
        options.append(option)
        colours.append(shades)
    notes: tuple[str, ...] = ()
    if idle:  # they stay in the list, so that the others keep their numbers
        more = f" and {len(idle) - 1:,} more" if idle[1:] else ""
        notes = (f"{filename}, line {idle[0]}{more}: an option with no primary item is dropped.",)
    used = tuple(colours) if any(map(any, colours)) else ()
    return (Cover(PurePath(filename).stem, items, tuple(options), used, notes),)


def _check_size(text: str, filename: str) -> None:
    """Count the options before building any."""
    most = limits.LIMITS["placements"]
    if text.count("\n") > most:
        found = islice(re.finditer(r"\s*+(?:(?:\||//).*+\s*+)*+(\S)?.*+", text), most + 2)
        limits.check("placements", sum(1 for line in found if line[1]) - 1, f"{filename}: options")


def _items(line: str, where: str) -> tuple[Item, ...]:
    items: dict[str, Item] = {}
    secondary = False
    for word in line.split(None, limits.LIMITS["cells"] + 2):
        if word == "|":
            if secondary:
                raise InputError(f"{where}: a second | in the line of items")
            secondary = True
            continue
        limits.check("cells", len(items) + 1, f"{where}: items")
        item = _item(word, secondary, where)
        if items.setdefault(item.name, item) is not item:
            raise InputError(f"{where}: the item {quoted(item.name)} is listed twice")
    return tuple(items.values())


def _item(word: str, secondary: bool, where: str) -> Item:
    bounds, bar, name = word.rpartition("|")
    if not name or ":" in name:
        raise InputError(f"{where}: {quoted(word)} is not an item: a name is not empty, and has no : or |")
    if not bar:
        return Item(name, secondary=secondary)
    if secondary:
        raise InputError(f"{where}: the secondary item {quoted(name)} cannot have bounds")
    if not re.fullmatch(r"([0-9]+:)?[0-9]+", bounds):
        raise InputError(f"{where}: {quoted(word)} is not an item: bounds are written 2|name or 1:3|name")
    numbers = [fields.integer(number, where, "a bound") for number in bounds.split(":")]
    low, high = numbers[0], numbers[-1]
    if not high or low > high:
        fault = "is less than its lower bound" if high else "is zero"
        raise InputError(f"{where}: the upper bound of {quoted(name)} {fault}")
    return Item(name, low, high)


def _coloured(
    words: list[str], index: dict[str, int], primaries: int, where: str
) -> tuple[tuple[int, ...], tuple[str, ...]]:
    option, colours = [], []
    for word in words:
        name, colon, colour = word.split(None, 1)[0].partition(":")
        if name not in index:
            raise InputError(f"{where}: {quoted(name or word)} is not in the line of items")
        if colon and index[name] < primaries:
            raise InputError(f"{where}: the primary item {quoted(name)} cannot have a colour")
        if colon and not colour:
            raise InputError(f"{where}: {quoted(word)} lacks its colour")
        option.append(index[name])
        colours.append(colour)
    return tuple(option), tuple(colours)
