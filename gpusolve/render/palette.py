"""Colours for pieces, chosen so that pieces that touch look different, to colour-blind people too."""

from collections import Counter
from functools import lru_cache

from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Cell, Piece
from gpusolve.render.figure import Figure

# Okabe and Ito's seven colours and a dark indigo. Each of the others is the colour farthest from all before
# it, to normal and to colour-blind eyes.
COLOURS = (
    *("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00", "#cc79a7", "#4b2e83"),
    *("#774422", "#44ffaa", "#aabb66", "#9988ff", "#991166", "#ddaaaa", "#aaee77", "#eeccff"),
    *("#bb5555", "#998844", "#77cc88", "#666688", "#aa0044", "#77ddcc", "#5555cc", "#99aacc"),
)
INK = "#1c2430"
PAPER = "#ffffff"
BLANK = "#eef1f5"  # an empty cell
RULE = "#b9c1cd"  # the lines between empty cells
QUIET = "#5b6675"  # captions
GLASS = "#7fa8c9"  # the walls of a box
SHADES = ((PAPER, 0), (PAPER, 0.35), (INK, 0.25), (PAPER, 0.6), (INK, 0.45), (PAPER, 0.18), (INK, 0.12))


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


def usual(kind: int, piece: Piece | None = None) -> str:
    """The colour of the piece at this position in its puzzle."""
    return (piece and piece.colour) or COLOURS[kind % len(COLOURS)]


def colours(figure: Figure) -> list[str]:
    """A colour for each owner: its piece's own if it has one, else its usual one unless a neighbour has that.

    Copies that touch get lighter and darker shades. They get colours that no other piece has if the puzzle
    has only one piece, or is solid, where a shade would pass for a shadow.
    """
    near: list[set[int]] = [set() for _ in figure.kinds]
    for a, b in _touching(figure.surface, figure.cells):
        first, second = figure.owners[a], figure.owners[b]
        if first != second and min(first, second) >= 0:
            near[first].add(second)
            near[second].add(first)
    chosen = {owner: colour for owner, colour in enumerate(figure.colours) if colour}
    shaded = figure.pieces > 1 and not figure.grid.solid
    all_different = figure.grid.solid and len(near) <= len(COLOURS)
    for owner in _hardest_first(near):
        if owner not in chosen:
            used = Counter(
                chosen[other] for other in (chosen if all_different else near[owner]) if other in chosen
            )
            chosen[owner] = min(_choices(figure.kinds[owner], figure.pieces, shaded), key=used.__getitem__)
    return [chosen[owner] for owner in range(len(near))]


@lru_cache(maxsize=1024)
def _choices(kind: int, pieces: int, shaded: bool) -> tuple[str, ...]:
    """The colours that a piece may take, the best first."""
    shades, spare = [mix(usual(kind), *shade) for shade in SHADES], COLOURS[pieces:]
    return (*shades, *spare, *COLOURS) if shaded else (usual(kind), *spare, *shades, *COLOURS)


@lru_cache(maxsize=4)
def _touching(surface: Surface, cells: tuple[Cell, ...]) -> list[tuple[int, int]]:
    index = {cell: at for at, cell in enumerate(cells)}
    pairs = ((at, index.get(near, -1)) for cell, at in index.items() for near in surface.neighbours(cell))
    return [(at, near) for at, near in pairs if at < near]


def _hardest_first(near: list[set[int]]) -> list[int]:
    """Owners with fewer neighbours than there are shades are set aside one by one, and coloured last.

    On a flat grid this leaves every connected piece a free shade.
    """
    degrees = [len(others) for others in near]
    easy = [owner for owner in reversed(range(len(near))) if degrees[owner] < len(SHADES)]
    for owner in easy:  # grows as it is read
        for other in near[owner]:
            degrees[other] -= 1
            if degrees[other] == len(SHADES) - 1:
                easy.append(other)
    return sorted(set(range(len(near))).difference(easy)) + easy[::-1]
