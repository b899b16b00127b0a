"""An exact cover as a 0/1 matrix in a text or CSV file, or as rows that list their columns' numbers.

Above the rows there may be a title, a line of sizes, and a line of names for the columns.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, compress, islice, pairwise
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.model import Cover, InputError, Item, limits
from gpusolve.model.allowance import reserve

SEPARATORS = " \t,;[](){}\"'"
NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
WORD = re.compile(f"[^{re.escape(SEPARATORS)}]+")
DECIMALS = re.compile(r"(?<=[01])\.0*+(?:[eE][-+]?0++)?(?![0-9])")  # as numpy.savetxt writes them
COMMENT = re.compile(r"//|[#%|]++ *+\w{2}")
SIZES = re.compile(r"([0-9]{1,9})(?:[\s,;]++([0-9]{1,9})( secondary)?)?[\s,;]*+")
BITS = bytes.maketrans(b"01", b"\0\1")
MOST_ABOVE = 4  # lines before the first row

Line = tuple[int, str]


@dataclass(frozen=True)
class Table:
    above: list[Line]
    rows: Iterator[Line]
    width: int
    labelled: bool  # each row starts with its name


def recognises(head: str) -> bool:
    """Whether the start of a file is one matrix, rather than pictures or a list of options."""
    if _sparse_sizes(head):
        return True
    if not (table := _table(head)):
        return False
    rows = list(islice(table.rows, 200))
    rows = rows[
        : len(rows) - (len(rows) > 2 and not head.endswith("\n") and len(head) > 10**5)
    ]  # it may be cut short
    bits = [_bits(line, table.labelled) for _, line in rows]
    if None in bits or any(not _may_head(line) for _, line in table.above):
        return False
    steps = {b - a for (a, _), (b, _) in pairwise(rows)}
    widths = {len(row or "") for row in bits}
    if len(widths) > 1:  # a slip in a matrix, if it is wide enough not to be options over the items 0 and 1
        return steps == {1} and min(widths) > 2 and all(re.search("[ ,\t]", line) for _, line in rows)
    first, *others = [(row or "").count("1") for row in bits]  # as pictures, a board and its pieces
    spaced_out = len(rows) > 2 and 1 not in steps and table.width > first != sum(others)
    lines = head.split("\n", rows[-1][0])[rows[0][0] : rows[-1][0]]
    return table.width > 1 and (spaced_out or all(line.strip(SEPARATORS[:4]) for line in lines))


def _may_head(line: str) -> bool:
    """Sizes, names or a title, but no picture and no size of a board."""
    words = WORD.findall(line)
    is_text = len(set(re.findall(r"[^\W_]", line))) > 2 or (
        len(words) == len(set(words)) > 1 and re.search(r"\w", line)
    )
    return bool(SIZES.fullmatch(line) or (is_text and not re.search(r"[0-9] ?[xX×] ?[0-9]+$", line)))


def parse(text: str, filename: str) -> tuple[Cover, ...]:
    reserve(2 * len(text) + 80 * text.count("\n") + 16 * text.count("1"), f"reading {filename}")
    if sizes := _sparse_sizes(text[: 2**16]):
        return (_sparse(text, sizes, filename),)
    if not (table := _table(text)):
        raise InputError(f"{filename}: there are no rows of 0 and 1")
    limits.check("cells", table.width, f"{filename}: columns")
    columns, options = list(range(table.width)), list[tuple[int, ...]]()
    for number, line in table.rows:
        if (bits := _bits(line, table.labelled)) is None or len(bits) != table.width:
            fault = (
                "holds more than 0 and 1"
                if bits is None
                else f"has {len(bits)} columns, and the first has {table.width}"
            )
            raise InputError(f"{filename}, line {number}: this row of the matrix {fault}")
        options.append(tuple(compress(columns, bits.encode().translate(BITS))))
        limits.check("placements", len(options), f"{filename}: rows")
    names, secondary = list(map(str, columns)), range(0)
    for number, line in table.above:
        words = WORD.findall(line.replace("|", " | "))
        named = [word for word in words if word != "|"]
        sizes = SIZES.fullmatch(line)
        if sizes and (table.width != len(named) or str(len(options)) in named or sizes[3]):
            secondary = _secondary(sizes, table.width, options, f"{filename}, line {number}")
        elif len(named) - table.width in (0, table.labelled) and len(set(named)) == len(named):
            names = named[-table.width :]
            secondary = (
                range(table.width - (len(words) - 1 - words.index("|")), table.width)
                if "|" in words
                else secondary
            )
    note = f"read as a 0/1 matrix of {len(options):,} rows and {table.width:,} columns"
    return (_cover(names, secondary, options, note, filename),)


def _cover(
    names: list[str], secondary: range, options: list[tuple[int, ...]], note: str, filename: str
) -> Cover:
    items = tuple(Item(name, secondary=column in secondary) for column, name in enumerate(names))
    if secondary:
        note += f"; the {'last' if secondary.start else 'first'} {len(secondary)} may stay uncovered"
    return Cover(PurePath(filename).stem, items, tuple(options), notes=(f"{filename}: {note}",))


def _lines(text: str) -> Iterator[Line]:
    return ((n, line) for n, line in fields.lines(text) if line.strip(SEPARATORS) and not COMMENT.match(line))


def _bits(line: str, labelled: bool) -> str | None:
    if labelled:
        line = WORD.sub("", line, 1)
    if "." in line and re.search(r"\.0|\.[ ,\]]", line):
        line = DECIMALS.sub("", line)
    bits = line.translate(NO_SEPARATORS)
    return None if bits.strip("01") or not bits else bits


def _table(text: str) -> Table | None:
    """Find the first row. A line of sizes such as `10` looks like one, but is shorter than the next."""
    lines = _lines(text)
    start = list(islice(lines, MOST_ABOVE + 2))
    for labelled in (False, True):
        bits = [_bits(line, labelled) for _, line in start]
        for at, row in enumerate(bits[: MOST_ABOVE + 1]):
            following = bits[at + 1] if bits[at + 1 :] else row
            if row is None or following is None or (labelled and len(row) < 2):
                continue
            if len(row) != len(following) and str(len(following)) in start[at][1].split()[:2]:
                continue
            return Table(start[:at], chain(start[at:], lines), len(row), labelled)
    return None


def _secondary(sizes: re.Match[str], width: int, options: list[tuple[int, ...]], where: str) -> range:
    """The columns that may stay uncovered, from `columns`, `rows columns` or `columns secondary`."""
    first, second, height = int(sizes[1]), int(sizes[2] or 0), len(options)
    plain = not sizes[3] and ({first, second} == {width, height} if sizes[2] else first in (width, height))
    if first == width and second < width and (sizes[2] or not plain):
        unused = set(range(second)).difference(*options)
        if plain and not unused:
            raise InputError(
                f"{where}: {second} may be the number of rows, or of columns that may stay uncovered; "
                f"write '{second} {first}' for the one, or '{first} {second} secondary' for the other"
            )
        return range(second)
    if not plain:
        raise InputError(
            f"{where}: {quoted(sizes[0])} does not agree with {height:,} rows of {width:,} columns"
        )
    return range(0)


def _sparse_sizes(head: str) -> re.Match[str] | None:
    """The first line, if it gives the number of columns and the other lines list some of them."""
    first, *rest = [line for _, line in islice(_lines(head[: head.rfind("\n") + 1 or None]), 200)] or [""]
    sizes = SIZES.fullmatch(first)
    if not sizes or not all(re.fullmatch(r"([0-9]{1,9}+[ \t,]*+)++", line) for line in rest):
        return None
    rows = [list(map(int, WORD.findall(line))) for line in rest]
    listed = set().union(*rows)
    if listed <= {
        0,
        1,
        *map(int, first.replace("secondary", "").replace(",", " ").replace(";", " ").split()),
    }:
        return None
    fits = max(listed) <= int(sizes[1]) and all(len(set(row)) == len(row) for row in rows)
    return (
        sizes if fits and any(len(row) > 1 for row in rows) and int(sizes[2] or 0) < int(sizes[1]) else None
    )


def _sparse(text: str, sizes: re.Match[str], filename: str) -> Cover:
    """Columns count from 0, or from 1 if the last one's number is used."""
    width, rows = int(sizes[1]), list[list[int]]()
    limits.check("cells", width, f"{filename}: columns")
    for number, line in islice(_lines(text), 1, None):
        where = f"{filename}, line {number}"
        rows.append(row := [fields.integer(word, where, "a column", 0) for word in WORD.findall(line)])
        limits.check("placements", len(rows), f"{filename}: rows")
        if max(row) > width or len(set(row)) < len(row):
            raise InputError(f"{where}: a row lists different columns, of which there are {width}")
    first = int(any(width in row for row in rows))
    if first and any(0 in row for row in rows):
        raise InputError(f"{filename}: there are {width} columns, but both 0 and {width} are listed")
    options = [tuple(column - first for column in row) for row in rows]
    names = [str(column + first) for column in range(width)]
    secondary = _secondary(sizes, width, options, filename)
    return _cover(
        names, secondary, options, f"read as {len(rows):,} rows that list some of {width:,} columns", filename
    )
