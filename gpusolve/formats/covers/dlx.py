"""Reading the exact covers that Knuth's DLX1, DLX2 and DLX3 take, and the dialects of other programs.

Names and colours may have any length. `//` starts a comment, and a final backslash continues a line.
Bounds may be written `1:2|name`, `name[1:2]` or `name:1;2`.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.model import Cover, InputError, Item, limits
from gpusolve.model.allowance import reserve, tick

COMMENTS = ("|", "//")
OTHER_COMMENTS = ("#", "%")  # unless an item starts so
BOUNDS_AFTER = re.compile(r"([^:|]+?)(?:\[([0-9]+):([0-9]+)\]|:([0-9]+)(?:;([0-9]+))?)")

Line = tuple[int, str]


def parse(text: str, filename: str) -> tuple[Cover, ...]:
    _check_size(text, filename)
    lines = _lines(text)
    number, line = next(lines, (0, ""))
    while line.startswith(OTHER_COMMENTS) and (following := next(lines, None)):
        if {word.partition(":")[0] for word in following[1].split()} <= set(line.split()):
            lines = chain([following], lines)
            break
        number, line = following
    if not line:
        raise InputError(f"{filename}: there is no line of items")
    items = read_items(line, f"{filename}, line {number}")
    if comments := tuple(sign for sign in OTHER_COMMENTS if sign not in line and sign in text):
        lines = (each for each in lines if not each[1].startswith(comments))
    return (cover_of(items, lines, text, filename),)


def _lines(text: str) -> Iterator[Line]:
    """The lines that are not comments, with the number of the first where several are joined."""
    lines = (each for each in fields.lines(text) if not each[1].startswith(COMMENTS))
    if "\\" not in text and "//" not in text:
        yield from lines
        return
    start, parts = 0, list[str]()
    for number, line in lines:
        line = re.split(r"\s//", line, maxsplit=1)[0].rstrip()
        start = start if parts else number
        continued = line == "\\" or line.endswith((" \\", "\t\\"))
        parts.append(line[:-1] if continued else line)
        if not continued:
            yield start, " ".join(parts).strip()
            parts = []
    if "".join(parts).strip():
        yield start, " ".join(parts).strip()


def cover_of(items: tuple[Item, ...], lines: Iterable[Line], text: str, filename: str) -> Cover:
    """The exact cover with an option for each of these lines of a file's text. Primary items come first."""
    words_in_text, lines_in_text = text.count(" ") + text.count("\t"), text.count("\n")
    reserve(2 * len(text) + 16 * words_in_text + 80 * lines_in_text, f"reading {filename}")
    index = {item.name: i for i, item in enumerate(items)}
    primaries = sum(not item.secondary for item in items)
    coloured = ":" in text
    options, colours, idle = list[tuple[int, ...]](), [], []
    for number, line in lines:
        if len(options) % 4096 == 4095:
            tick()
            limits.check("placements", len(options), f"{filename}: options")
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
    return Cover(PurePath(filename).stem, items, tuple(options), used, notes)


def _check_size(text: str, filename: str) -> None:
    """Count the options before building any."""
    most = limits.LIMITS["placements"]
    if text.count("\n") > most:
        found = islice(re.finditer(r"\s*+(?:(?:\||//).*+\s*+)*+(\S)?.*+", text), most + 2)
        limits.check("placements", sum(1 for line in found if line[1]) - 1, f"{filename}: options")


def read_items(line: str, where: str) -> tuple[Item, ...]:
    items: dict[str, Item] = {}
    secondary = False
    for word in chain.from_iterable(map(_around_bar, line.split(None, limits.LIMITS["cells"] + 2))):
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


def _around_bar(word: str) -> list[str]:
    """The bar before the secondary items needs no space beside it. One after bounds is another bar."""
    before, bar, after = word.partition("|")
    if not bar or re.fullmatch("[0-9:]+", before):
        return [word]
    return [part for part in (before, bar, after) if part]


def _item(word: str, secondary: bool, where: str) -> Item:
    if written := BOUNDS_AFTER.fullmatch(word):
        word = f"{':'.join(filter(None, written.groups()[1:]))}|{written[1]}"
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
