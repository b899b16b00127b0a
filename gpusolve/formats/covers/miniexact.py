"""The two notations of miniexact for exact covers.

    < p q:1;2 > [ s ]        p xcc 2 1
    p s:red; q s:red;        1 3 -1 0  2 3 -1 0

An option ends at a semicolon in the first. In the second, after DIMACS, it ends at 0, and a negative number
is the colour of the item before it.
"""

import re
from collections.abc import Iterator

from gpusolve.formats import fields
from gpusolve.formats.covers.dlx import cover_of, read_items
from gpusolve.formats.fields import quoted
from gpusolve.model import Cover, InputError, Item, limits

BRACKETS = re.compile(r"\s*+<([^<>]*+)>\s*+(?:\[([^\[\]]*+)\])?")
DIMACS = re.compile(r"\s*+p[ \t]++xcc?[ \t]++([0-9]{1,9})[ \t]++([0-9]{1,9})\s")


def parse(text: str, filename: str) -> tuple[Cover, ...]:
    text = re.sub(r"(?m)^[ \t]*+(?:\||//|# ).*|[ \t]//.*", "", text)
    if header := DIMACS.match(re.sub(r"(?m)^c\b.*", "", text[:10_000])):
        primary, secondary = int(header[1]), int(header[2])
        limits.check("cells", primary + secondary, f"{filename}: items")
        items = tuple(Item(str(n + 1), secondary=n >= primary) for n in range(primary + secondary))
        return (cover_of(items, _numbered(text, filename), text, filename),)
    if not (header := BRACKETS.match(text)):
        raise InputError(
            f"{filename}: expected the primary items between < and >, and then any others between [ and ]"
        )
    line = re.sub(r"\s*+([:;])\s*+", r"\1", f"{header[1]} | {header[2] or ''}")
    items = read_items(line, f"{filename}, line {text.count(chr(10), 0, header.start(1)) + 1}")
    return (cover_of(items, _options(text, header.end()), text, filename),)


def _options(text: str, start: int) -> Iterator[tuple[int, str]]:
    """Each option and its first line. In a file with no semicolons an option is a line."""
    number, last = 1, 0
    for option in re.compile(r"[^\s;][^;]*+" if ";" in text[start:] else r"\S.*").finditer(text, start):
        number += text.count("\n", last, option.start())
        last = option.start()
        yield number, re.sub(r"\s+:\s*|:\s+", ":", option[0]) if ":" in option[0] else option[0]


def _numbered(text: str, filename: str) -> Iterator[tuple[int, str]]:
    words: list[str] = []
    for number, line in fields.lines(text):
        for word in () if line.startswith(("c", "p")) else line.split():
            if not word.startswith("-"):
                words.append(word)
            elif words and ":" not in words[-1]:
                words[-1] += f":{word[1:]}"
            else:
                raise InputError(f"{filename}, line {number}: the colour {quoted(word)} follows no item")
            if word == "0":
                if words[1:]:
                    yield number, " ".join(words[:-1])
                words = []
    if words:
        raise InputError(f"{filename}: the last option does not end in 0")
