"""Pictures from blocks of tidy rows. Layers, side by side or one under another, make one picture."""

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate, pairwise

from gpusolve.formats.own.picture import dedent, read_size
from gpusolve.formats.text.blocks import Block
from gpusolve.formats.text.rows import symbols
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cell, InputError, limits
from gpusolve.model.allowance import tick
from gpusolve.model.record import record

Layer = list[str]


@record
class Drawing:
    block: Block  # its first, which has its captions
    spots: dict[Cell, str]  # the symbol at each (x, y, z) that is drawn, '.' included
    solid: bool
    copies: int | None
    name: str = ""

    @cached_property
    def cells(self) -> dict[Cell, str]:
        return {spot: symbol for spot, symbol in self.spots.items() if symbol != "."}


def pictures_of(blocks: list[Block], filename: str, notes: list[str]) -> list[Drawing]:
    """The pictures of a file that has a board and pieces."""
    stacks = _stacks(blocks, solid=any(each.heights or (each.size and each.size[3]) for each in blocks))
    pictures = [picture_of(each, filename, [], True) for each in stacks]
    areas = [len(each.cells) * (each.copies or 1) for each in pictures]
    called = [at for at, each in enumerate(stacks) if each[0].called_board or each[0].size]
    half, sums = -1 if sum(areas) % 2 else sum(areas) // 2, list(accumulate(areas))
    at = called[0] if called else areas.index(half) if half in areas else 0
    # Without captions, the board is the first few blocks if they have one frame and the area of the others.
    count = sums.index(half) + 1 if half in sums and not at else 1
    first = [block for each in stacks[:count] for block in each]
    if one_frame(each.rows for each in first) and not one_frame(each.rows for each in blocks):
        stacks[:count] = [first]
    known = bool(called) or (half in areas and len(areas) > 2)
    framed = known and any(_padded(_frames(each)) for each in blocks)
    board = picture_of(stacks[at], filename, notes, framed)
    longest = max(map(max, board.spots), default=0) + 1 if board.solid else 0  # no piece has more layers
    lone = [each[0].rows for each in stacks if not each[1:] and not _frames(each[0])]
    if board.solid and any(one_frame(two) and _padded([two[1]]) for two in pairwise(lone)):
        notes.append("pictures one under another are read as separate pieces; put '|' between layers")
    return [
        board if each is stacks[at] else picture_of(each, filename, notes, len(_frames(each[0])) <= longest)
        for each in stacks
    ]


def _stacks(blocks: list[Block], solid: bool) -> list[list[Block]]:
    """The blocks of each picture: those whose captions name different layers, or that share one caption."""
    groups: list[list[Block]] = []
    for block in blocks:
        last = groups[-1] if groups and not (block.captioned or groups[-1][0].size) else []
        named = {height for each in last for height in each.heights} if block.heights else set()
        if last and (named and named.isdisjoint(block.heights) if block.heights else not last[0].heights):
            last.append(block)
        else:
            groups.append([block])
    stacks = []
    for group in groups:
        layers, first = [each.rows for each in group], group[0]
        solid |= (board := first.called_board and len(groups) > 1 and len(group) > 1 and one_frame(layers))
        piece = solid and len(groups) > 2 and first.captioned and one_frame(layers) and _padded(layers)
        stacks += [group] if first.heights or board or piece else [[each] for each in group]
    return stacks


def picture_of(stack: list[Block], filename: str, notes: list[str], framed: bool) -> Drawing:
    """One picture from blocks that are its layers. With `framed`, so are the frames of a single block."""
    first, where = stack[0], f"{filename}, line {stack[0].line}"
    tick()
    if first.size:
        box = read_size(first.size, GRIDS["cube"], where)
        return Drawing(first, dict.fromkeys(box.cells, "#"), bool(first.size[3]), first.copies)
    layers = [layer for block in stack for layer in _layers(block, framed and not stack[1:], filename)]
    if len(heights := [height for block in stack for height in block.heights]) == len(layers):
        layers = [layer for _, layer in sorted(zip(heights, layers))]
    elif layers[1:]:
        ragged = "" if len(set(map(len, layers))) == 1 else ", lined up by their first rows"
        lying = "one under another" if stack[1:] else "side by side in one frame"
        notes.append(f"pictures {lying} are read as the layers of one shape{ragged}")
    if any("." in row for layer in layers for row in layer) and one_frame(map(dedent, layers)):
        layers = list(map(dedent, layers))  # whole frames line up, however they are indented
    rows = [(y, z, row) for z, layer in enumerate(layers) for y, row in enumerate(layer)]
    limits.check("cells", sum(len(row) - row.count(" ") - row.count(".") for *_, row in rows), where)
    spots: dict[Cell, str] = {(x, y, z): s for y, z, row in rows for x, s in enumerate(row) if s != " "}
    return Drawing(first, spots, len(layers) > 1, first.copies)


def _layers(block: Block, framed: bool, filename: str) -> list[Layer]:
    text, rows = "".join(block.rows), [re.split(r" ?\| ?", " " * block.margin + row) for row in block.rows]
    if (framed or "|" in text or block.heights[1:]) and (frames := _frames(block)):
        return frames
    if "\t" in text or len(set(map(len, rows))) > 1 or (block.heights[1:] and "|" not in text):
        raise InputError(
            f"{filename}, line {block.line}: the columns do not line up; draw gaps with '.', "
            "and put a tab or a comma between every two cells or none"
        )
    layers = [list(layer) for layer in zip(*rows)]
    layers[0] = [row[block.margin :] for row in layers[0]] if layers[1:] else layers[0]
    return [layer for layer in layers if any(layer)]


def _frames(block: Block) -> list[Layer]:
    """The pictures side by side, if all have one frame with its gaps drawn, and are not lettered pieces."""
    bars = any("|" in row for row in block.rows)
    rows = [re.split(r"\s*\|\s*" if bars else r"\s+", row.strip(" |\t")) for row in block.rows]
    if len({(len(row), len(part)) for row in rows for part in row}) != 1 or not rows[0][1:]:
        return []
    layers = [list(layer) for layer in zip(*rows)]
    drawn = [each for each in map(symbols, layers) if each]
    return layers if bars or not drawn[1:] or sum(map(len, drawn)) > len(symbols(block.rows)) else []


def one_frame(layers: Iterable[Layer]) -> bool:
    return len({(len(layer), max(map(len, layer), default=0)) for layer in layers}) == 1


def _padded(layers: list[Layer]) -> bool:
    """Whether a layer has an outer row or column of gaps, which a piece of its own would not need."""
    edges = [
        (rows[end], [row.strip()[end:][:1] for row in rows]) for rows in layers if rows for end in (0, -1)
    ]
    return any(set(edge) == {"."} for pair in edges for edge in pair)
