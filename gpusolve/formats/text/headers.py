"""Bare numbers at the top of a file, such as `6 10`. They may be the board's size, or a picture in digits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

WORDS = r"\b(?:board|size|width|height|rows|cols|columns|pieces|by|[whxynm])\b"
NUMBERS = re.compile(rf"(?:[\s,;:=*]|{WORDS}|(?<![0-9])[1-9][0-9]{{0,4}}+)++(?://.*|# \w.*)?", re.I)


@dataclass(frozen=True)
class Header:
    text: str  # the file with a size such as 6x10 in place of the numbers, on the same lines
    note: str
    needs_exact: bool  # it is believed only if the pieces have the area of the board
    pieces: int | None = None  # how many it says there are
    drawn: tuple[int, ...] = ()  # the sides of the board, if a picture of it follows
    in_words: bool = False  # as in "3 by 2", which is no picture, and would otherwise pass for a title


def headers(text: str, first_picture: int) -> Iterator[Header]:
    """Each meaning that numbers at or above the line of the first picture may have, the likeliest first."""
    lines = text.split("\n", first_picture + 8)
    numbers: list[int] = []
    start = None
    for index, line in enumerate(lines[: first_picture + 8]):
        found = (
            re.findall("[0-9]+", re.split("//|#", line)[0])
            if len(line) < 100 and NUMBERS.fullmatch(line)
            else []
        )
        if found and (start is not None or index < first_picture):
            start = index if start is None else start
            numbers += map(int, found)
            own = lines[start : index + 1]
            in_words = len(numbers) > 1 and all(
                re.search("[a-z]", each, re.I) for each in own if each.strip()
            )
            meanings = _meanings(numbers, lines[:start], own, lines[index + 1 :])
            yield from (replace(header, in_words=in_words) for header in meanings)
        elif start is not None and line.strip(" \t,;"):
            return


def _meanings(numbers: list[int], before: list[str], header: list[str], after: list[str]) -> Iterator[Header]:
    def text(size: str) -> str:
        return "\n".join([*before, size, *[""] * (len(header) - 1), *after])

    said = f"the numbers {' '.join(map(str, numbers))} are read as"
    digits = set("".join(map(str, numbers)))
    pictorial = digits <= set("01") or (len(digits) == 1 and not all(map(str.strip, header)))
    if len(numbers) in (2, 3):
        across, down = numbers[:2]
        if re.search("height|rows", header[0].split(str(across))[0], re.I):
            across, down = down, across
        pieces = numbers[2] if numbers[2:] else None
        count = " and the number of pieces" if pieces else ""
        yield Header(text(""), f"{said} the size of the picture below{count}", False, pieces, (across, down))
        yield Header(
            text(f"{across}x{down}"),
            f"{said} a board {across} wide and {down} high{count}",
            pictorial,
            pieces,
        )
    if len(numbers) == 3:
        count_first = "{1}x{2}".format(*numbers)
        yield Header(
            text(count_first), f"{said} the number of pieces and a board of {count_first}", True, numbers[0]
        )
    if len(numbers) in (3, 4) and not pictorial:
        box = "x".join(map(str, numbers[:3]))
        yield Header(text(box), f"{said} a box of {box}", True, numbers[3] if numbers[3:] else None)
    if len(numbers) == 1 and not pictorial:
        yield Header(text(""), f"the number {numbers[0]} is read as the number of pieces", False, numbers[0])
