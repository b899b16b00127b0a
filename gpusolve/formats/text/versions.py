"""What may or may not be a picture: bare numbers at the top such as `6 10`, labels, and a board of dots."""

import re
from collections.abc import Iterator
from dataclasses import replace
from math import prod

from gpusolve.formats.own.picture import SIZE
from gpusolve.formats.text.blocks import HEADER, Block
from gpusolve.formats.text.rows import GAPS, symbols, tidied
from gpusolve.model import limits

LABELS = re.compile(r"(\s*+#?\w{1,12}+[:.)]?(?!\S))++")
NUMBERS = re.compile(r"(\s*+#?[0-9]{1,4}+[:.)]?(?!\S))++")

Version = tuple[list[Block], str, bool]  # with its note, and whether it is believed only if the areas agree


def versions(blocks: list[Block]) -> Iterator[Version]:
    yield from (first := [(blocks, "", False), *_headers(blocks)])
    for version, note, exact in first:
        for other, remark, needs_exact in _second_looks(version):
            yield other, f"{note}, and {remark}" if note else remark, exact or needs_exact


def _headers(blocks: list[Block]) -> Iterator[Version]:
    top = [(at, y, row) for at, block in enumerate(blocks[:4]) for y, row in enumerate(block.rows or [""])]
    for count, (at, y, row) in enumerate(top[:4], 1):
        if not HEADER.fullmatch(row) or (at and blocks[at].captioned):
            break
        below = replace(blocks[at], line=blocks[at].line + y + 1, rows=blocks[at].rows[y + 1 :])
        if rest := [each for each in (below, *blocks[at + 1 :]) if each.rows or each.size]:
            yield from _with_header(" ".join(row for *_, row in top[:count]), rest, apart=at > 0)


def _second_looks(blocks: list[Block]) -> Iterator[Version]:
    drawn = symbols([row for each in blocks for row in each.rows])
    numbered = "2" in drawn and all(NUMBERS.fullmatch(each.rows[0]) for each in blocks[1:] if each.rows[1:])
    kept = [rest for each in blocks if (rest := _without_label(each, numbered and each is not blocks[0]))]
    left = symbols([row for each in kept for row in each.rows]) - set(GAPS)
    if kept and kept != blocks and ("2" in drawn or "1" not in left):  # among 1s, a lone 1 is a cell
        yield kept, "numbers and names above the pictures are read as captions", len(left) > 1
    if len(empty := [each for each in blocks if each.rows and not symbols(each.rows)]) == 1:
        board = replace(empty[0], rows=[row.replace(".", "#") for row in empty[0].rows], called_board=True)
        yield [board if each in empty else each for each in blocks], "the picture of dots is the board", True
    if drawn and drawn <= set("█[]"):
        narrow = [replace(each, rows=[row[::2] for row in each.rows]) for each in blocks]
        yield narrow, "two characters side by side are read as one cell", True


def _with_header(header: str, rest: list[Block], apart: bool) -> Iterator[Version]:
    """The meanings of the numbers, the likeliest first. One that is no side may count the pieces."""
    numbers = list(map(int, words := re.findall("[0-9]+", header)))
    said, digits = f"the numbers {' '.join(words)} are read as", set("".join(words))
    pictorial = digits <= set("01") or (len(digits) == 1 and apart)
    if re.search("(?i)height|rows", header.split(words[0])[0]):
        numbers[:2] = numbers[1::-1]
    rows = tidied(rest[:1], [])[0].rows
    if sorted(numbers[:2]) == sorted([len(rows), max(map(len, rows), default=0)]):
        yield rest, f"{said} the size of the picture below", rest[0].captioned and not rest[0].called_board
    for sides, others in (numbers[:2], numbers[2:]), (numbers[1:], numbers[:1]), (numbers[:3], numbers[3:]):
        counted = others in ([], [len(rest)]) or re.fullmatch("[0-9]*[2-9][0-9]*", " ".join(map(str, others)))
        if len(sides) in (2, 3) and counted and prod(sides) <= limits.LIMITS["cells"]:
            size = "x".join(map(str, sides))
            meaning = f"a box of {size}" if sides[2:] else f"a board {sides[0]} wide and {sides[1]} high"
            doubtful = pictorial or sides != numbers[:2] or any(count < len(rest) for count in others)
            yield [Block(size=SIZE.fullmatch(size)), *rest], f"{said} {meaning}", doubtful
    if not numbers[1:] and (re.search("(?i)[a-z]", header) or (numbers == [len(rest) - 1] and not pictorial)):
        yield rest, f"{said} the number of pieces", False


def _without_label(block: Block, numbered: bool) -> Block | None:
    """A first row is a label if it shares no symbol with the rest, or if every piece starts with a number."""
    label, *rest = block.rows or [""]
    if not rest:
        return None if NUMBERS.fullmatch(label) and not re.search(r"([0-9])\1", label) else block
    named = LABELS.fullmatch(label) and symbols(rest).isdisjoint(label)
    if named or (numbered and NUMBERS.fullmatch(label)):
        return replace(block, line=block.line + 1, rows=rest, captioned=True)
    return block
