"""An exact cover as a 0/1 matrix in a text or CSV file, or as rows that list their columns' numbers.

Above the rows there may be a title, a line of sizes, and a line of names for the columns.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, compress, islice, pairwise
from pathlib import PurePath

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.model import Cover, InputError, Item, limits
from gpusolve.model.allowance import reserve
from gpusolve.model.record import value_record

SEPARATORS = " \t,;[](){}\"'"
NO_SEPARATORS = str.maketrans("", "", SEPARATORS)
WORD = re.compile(f"[^{re.escape(SEPARATORS)}]+")
DECIMALS = re.compile(r"(?<=[01])(?:\.0*+)?(?:[eE][-+]?0++)?(?![0-9])")  # as numpy.savetxt writes them
COMMENT = re.compile(r"//|```|[#%|]++ *+\w{2}(?!.*[,;\t][01]$)|[#%]++ [ \W]*+\w|[#%] *+[-=]*+$")
REMARK = re.compile(r"(?<=[\w\s\])])(?:[#%](?![A-Z/]{3})|//|--|<-).*")  # but not a spreadsheet's #N/A
ROW_BEFORE_WORDS = re.compile(r"[\[(]*+[01][01 ,\])]*?(?=\s++[(;]?\s*+(?!secondary)[a-zA-Z]{2})")
EMPTY_FIELD = re.compile(r"(?:^|[,;]) *+[,;] *+[01]|\t\t")
SIZES = re.compile(r"([0-9]{1,9})(?:[\s,;]++([0-9]{1,9})( secondary)?)?[\s,;]*+")
BITS = bytes.maketrans(b"01", b"\0\1")
MOST_ABOVE = 4  # lines before the first row

Line = tuple[int, str]


@value_record
class Table:
    above: list[Line]
    rows: Iterator[Line]
    width: int
    labelled: bool  # each row starts with its name


def recognises(head: str) -> bool:
    """Whether the start of a file is one matrix, perhaps with a slip, rather than pictures or options."""
    if _sparse_sizes(head):
        return True
    table = _table(head[: head.rfind("\n", 10**5) + 1 or None])  # the last line of a long head is cut short
    if not table or not all(_may_head(line) for _, line in table.above):
        return False
    numbers, lines = zip(*islice(table.rows, 200))
    rows = [_bits(line, table.labelled) or "" for line in lines]
    width, usual = Counter(map(len, rows)).most_common(1)[0]
    if rows.count("") > 1 + len(rows) // 10:  # too many for slips: it is a table of other numbers
        return False
    if any(_headings(line) > 2 for _, line in table.above):
        return True
    one_block = all(line.strip(" \t,;") for line in head.split("\n", numbers[-1])[numbers[0] : numbers[-1]])
    if usual < len(rows):  # a picture's rows may be of any length, but nothing stands between their cells
        separated = all(re.search("[ ,;\t]", line) for line in lines) or usual + rows.count("") == len(rows)
        return width > 2 and separated and one_block and 2 * usual > len(rows)
    if one_block:
        return width > 1
    first, *others = (row.count("1") for row in rows)  # as pictures, these would be a board and its pieces
    return len(rows) > 2 and all(b > a + 1 for a, b in pairwise(numbers)) and width > first != sum(others)


def _headings(line: str) -> int:
    """How many different names a line has with commas or tabs between them, and nothing else."""
    names = [name for field in re.split("[,;\t]", line) if (name := field.strip(' "'))]
    return len(names) if len(set(names)) == len(names) and not any(" " in name for name in names) else 0


def _may_head(line: str) -> bool:
    """Sizes, names or a title, but no picture and no size of a board."""
    words = WORD.findall(line)
    is_text = len(set(re.findall(r"[^\W_]", line))) > 2 or (
        len(words) == len(set(words)) > 1 and re.search(r"\w", line)
    )
    return bool(SIZES.fullmatch(line) or (is_text and not re.search(r"[0-9] ?[xX×] ?[0-9]+\W*$", line)))


def parse(text: str, filename: str) -> tuple[Cover, ...]:
    reserve(2 * len(text) + 80 * text.count("\n") + 16 * text.count("1"), f"reading {filename}")
    if sizes := _sparse_sizes(text[: 2**16]):
        return (_sparse(text, sizes, filename),)
    if not (table := _table(text)):
        raise InputError(f"{filename}: there are no rows of 0 and 1")
    limits.check("cells", table.width, f"{filename}: columns")
    columns, options = list(range(table.width)), list[tuple[int, ...]]()
    for number, line in table.rows:
        bits, where = _bits(line, table.labelled), f"{filename}, line {number}: this row of the matrix"
        if bits is None:
            raise InputError(f"{where} holds more than 0 and 1")
        if EMPTY_FIELD.search(line):
            raise InputError(f"{where} has an empty field; write 0")
        if len(bits) != table.width:
            raise InputError(f"{where} has {len(bits)} columns, and the first has {table.width}")
        options.append(tuple(compress(columns, bits.encode().translate(BITS))))
        limits.check("placements", len(options), f"{filename}: rows")
    names, secondary = list(map(str, columns)), range(0)
    for number, line in table.above:
        where, words = f"{filename}, line {number}", WORD.findall(line.replace("|", " | "))
        if len(words) == 1 and words[0].isalpha() and len(words[0]) == table.width:
            words = list(words[0])  # a letter above each column
        named = [word for word in words if word != "|"]
        sizes = SIZES.fullmatch(line)
        if sizes and (table.width != len(named) or str(len(options)) in named or sizes[3]):
            secondary = _secondary(sizes, table.width, options, where)
        elif len(named) - table.width in (0, table.labelled) and len(set(named)) == len(named):
            names = named[-table.width :]
            if "|" in words:
                secondary = range(table.width - words[::-1].index("|"), table.width)
        elif _headings(line) > 1:
            raise InputError(f"{where}: there are {len(named)} headings for {table.width} columns")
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
    """The lines that are not comments, without the remark that may follow a row."""
    for number, line in fields.lines(text):
        if line.strip(SEPARATORS) and not COMMENT.match(line):
            if re.search("[-#%/a-zA-Z]", line):
                row = ROW_BEFORE_WORDS.match(line, 0, 10**5)
                line = (row[0] if row else REMARK.sub("", line)).rstrip()
            yield number, line


def _bits(line: str, labelled: bool) -> str | None:
    if labelled:
        line = WORD.sub("", line, 1)
    if re.search(r"\.0|\.[ ,\]]|[eE]", line):
        line = DECIMALS.sub("", line)
    bits = line.translate(NO_SEPARATORS)
    return None if bits.strip("01") or not bits else bits


def _table(text: str) -> Table | None:
    lines = _lines(text)
    start = list(islice(lines, MOST_ABOVE + 2))
    for at, (_, line) in enumerate(start[: MOST_ABOVE + 1]):
        below = start[at + 1][1] if start[at + 1 :] else line
        if _is_row(line, below):
            labels = [WORD.findall(each)[0] for _, each in start[at:]]
            labelled = len(set(labels)) == len(labels) > 1 and not any(_bits(each, False) for each in labels)
            width = len(_bits(line, labelled) or _bits(below, labelled) or "")
            return Table(start[:at], chain(start[at:], lines), width, labelled)
    return None


def _is_row(line: str, below: str) -> bool:
    """A line of mostly 0 and 1 is a row, unless it gives the width of the next or numbers the columns."""
    words, bits, next_bits = WORD.findall(line), _bits(line, False), _bits(below, False)
    if bits:
        return not next_bits or len(bits) == len(next_bits) or str(len(next_bits)) not in words[:2]
    ones_and_zeros = sum(word in ("0", "1") for word in words)
    return 2 * ones_and_zeros > len(words) > 2 and words != list(map(str, range(len(words))))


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
