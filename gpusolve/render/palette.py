"""Colours for pieces, chosen so that pieces that touch look different, to colour-blind people too."""

from collections import Counter
from functools import lru_cache

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cell
from gpusolve.render.figure import Figure

# Okabe and Ito's seven colours, and an indigo that is darker than any of them.
COLOURS = ("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7", "#4b2e83")
RESERVE = ("#d9d9d9", "#7a4a21", "#c6e9ff", "#ffd9b3", "#55606e")
INK = "#1c2430"
PAPER = "#ffffff"
BLANK = "#eef1f5"  # an empty cell
RULE = "#b9c1cd"  # the lines between empty cells
QUIET = "#5b6675"  # captions


def channels(colour: str) -> tuple[int, int, int]:
    red, green, blue = bytes.fromhex(colour[1:])
    return red, green, blue


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with a share of `other`."""
    pairs = zip(channels(colour), channels(other))
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def ink_on(colour: str) -> str:
    """A colour for text that can be read on this one."""
    red, green, blue = channels(colour)
    return INK if 0.3 * red + 0.59 * green + 0.11 * blue > 130 else PAPER


@lru_cache(maxsize=4)
def _touching(grid: str, cells: tuple[Cell, ...]) -> list[tuple[int, int]]:
    index = {cell: at for at, cell in enumerate(cells)}
    pairs = ((at, index.get(near, -1)) for cell, at in index.items() for near in GRIDS[grid].neighbours(cell))
    return [(at, near) for at, near in pairs if at < near]


def colours(figure: Figure) -> list[str]:
    """A colour for each owner: its piece's usual one, unless a neighbour has taken that.

    Owners with fewer neighbours than there are colours are set aside one by one, and coloured last. On a
    flat grid this always gives connected pieces a free colour. In a box a piece may touch all of them, and is
    then given one from the reserve.
    """
    near: list[set[int]] = [set() for _ in figure.kinds]
    for a, b in _touching(figure.grid.name, figure.cells):
        first, second = figure.owners[a], figure.owners[b]
        if first != second and min(first, second) >= 0:
            near[first].add(second)
            near[second].add(first)
    chosen = {owner: colour for owner, colour in enumerate(figure.colours) if colour}
    for owner in _hardest_first(near):
        if owner in chosen:
            continue
        used = Counter(chosen[other] for other in near[owner] if other in chosen)
        usual = figure.kinds[owner] % len(COLOURS)
        chosen[owner] = min((*COLOURS[usual:], *COLOURS[:usual], *RESERVE), key=used.__getitem__)
    return [chosen[owner] for owner in range(len(near))]


def _hardest_first(near: list[set[int]]) -> list[int]:
    degrees = [len(others) for others in near]
    easy = [owner for owner in reversed(range(len(near))) if degrees[owner] < len(COLOURS)]
    for owner in easy:  # grows as it is read
        for other in near[owner]:
            degrees[other] -= 1
            if degrees[other] == len(COLOURS) - 1:
                easy.append(other)
    return sorted(set(range(len(near))).difference(easy)) + easy[::-1]
