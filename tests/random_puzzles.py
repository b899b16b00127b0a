"""Small seeded puzzles with every feature mixed in. Most are cut from a tiling, and so can be solved."""

import random
from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import count, product

import brute

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import ANY, Board, Cover, Item, Piece, Placed, Puzzle, Shape

TILINGS = [name for name, grid in GRIDS.items() if not grid.sticks]
STEPS = 1_500  # of brute force; a puzzle that needs more is drawn again


@cache
def random_puzzle(seed, grid=None):
    """On the given grid, or on each of the first eight in turn as the seed goes up.

    Every fifth has a symmetry that exchanges pieces, which chance alone would seldom give.
    """
    grid, handed = grid or list(GRIDS)[seed % 8], seed % 5 == 4
    for attempt in count():
        puzzle = draw_puzzle(random.Random(f"{seed} {attempt}"), GRIDS[grid], f"random-{grid}-{seed}", handed)
        if GRIDS[grid].sticks:  # two placed pieces might cross
            puzzle = replace(puzzle, placed=puzzle.placed[:1])
        if handed and not exchanges_pieces(puzzle):
            continue
        try:
            found = len(brute.solutions(puzzle, STEPS))
        except brute.TooManyError:
            continue
        if found > 2 or attempt >= 2 or (found == 0 and attempt == 0):  # few solutions test little
            return puzzle


def exchanges_pieces(puzzle):
    if len(brute.board_symmetries(puzzle)) == 1:
        return False
    symmetries = brute.puzzle_symmetries(puzzle, brute.kinds(puzzle))
    return any(before != after for _, becomes in symmetries for before, after in becomes.items())


def grow(rng, grid, start, size, within=None):
    cells = [start]
    while len(cells) < size:
        edge = [n for cell in cells for n in grid.neighbours(cell) if n not in cells]
        if within is not None:
            edge = [cell for cell in (sorted(within) if rng.random() < 0.08 else edge) if cell in within]
        if not (edge := [cell for cell in edge if cell not in cells]):
            break
        cells.append(rng.choice(edge))
    return cells


def draw_orbits(rng, grid):
    """A board, as the orbits of its cells under some symmetries, or under none."""
    origin = (0,) * len(grid.axes)
    while True:
        if rng.random() < 0.2:
            return [[cell] for cell in grow(rng, grid, origin, rng.randint(3, 11))]
        chosen = []
        for _ in range(rng.randint(1, 2)):
            move = rng.choice(brute.moves(grid.name)[:48])[0]
            chosen.append((move, origin if rng.random() < 0.6 else rng.choice(grid.neighbours(origin))))
        orbits = set()
        for cell in grow(rng, grid, origin, rng.randint(2, 7)):
            orbit = [cell]
            for member in orbit:
                for move, target in chosen:
                    (image,) = brute.carry(grid.name, [move(member)], origin, target)
                    if image not in orbit and len(orbit) < 15:
                        orbit.append(image)
            orbits.add(tuple(sorted(orbit)))
        if 4 <= sum(map(len, orbits)) <= 14:
            return sorted(orbits)


def cut(rng, grid, cells, handed):
    left, parts = set(cells), []
    while left:
        parts.append(grow(rng, grid, rng.choice(sorted(left)), rng.randint(2, 4) + handed, left))
        left -= set(parts[-1])
    return parts


def shape_of(cells, marks):
    return Shape(tuple(cells), {cell: mark for cell, mark in zip(cells, marks) if mark})


def draw_pieces(rng, grid, parts, marks, bare, handed):
    """Pieces that can lie on the parts, and the name of each part's piece."""
    usual = "rotate" if handed else rng.choice(["mirror", "mirror", "rotate", "rotate", "translate"])
    pieces, owners, known = [], [], {}
    for part in parts:
        mobility = (
            rng.choice(["mirror", "rotate", "translate", "stationary"]) if rng.random() < 0.12 else usual
        )
        on = [marks.get(cell, "") for cell in part]
        if bare.fits is not None:
            on = [rng.choice(["", "", *(a for a in "ab" if not b or (a, b) in bare.fits)]) for b in on]
        held = part if mobility == "stationary" else rng.choice(brute.images(grid.name, part, mobility))
        piece = Piece(f"P{len(pieces)}", (shape_of(held, on),), mobility=mobility)
        same = known.setdefault(brute.placements(bare, piece, set(bare.board.shape.cells)), len(pieces))
        if same < len(pieces) and rng.random() < 0.75:
            piece = pieces[same] = replace(pieces[same], low=pieces[same].low + 1, high=pieces[same].high + 1)
        else:
            pieces.append(piece)
        owners.append(piece.name)
    return pieces, owners


def vary(rng, grid, pieces, handed):
    """Add ranges, alternative shapes, spare pieces and mirror partners, none of which loses the tiling."""
    pairs, ranges = handed or rng.random() < 0.2, rng.random() < 0.35
    origin = (0,) * len(grid.axes)
    varied = []
    for piece in pieces:
        if rng.random() < 0.1:
            other = rng.choice(
                [shape_of(grow(rng, grid, origin, rng.randint(1, 3)), ""), *piece.shapes, Shape(())]
            )
            piece = replace(piece, shapes=(*piece.shapes, other))
        if pairs or (ranges and rng.random() < 0.7):
            high = rng.choice([piece.high, piece.high + 1, piece.high + 1, 10**12])
            piece = replace(piece, low=0 if pairs else rng.randint(0, piece.low), high=high)
        varied.append(piece)
        if pairs and piece.mobility == "rotate":
            mirror = next(move for move, reflects in brute.moves(grid.name) if reflects)
            shapes = [shape_of(list(map(mirror, s.cells)), map(s.marks.get, s.cells)) for s in piece.shapes]
            high = piece.high + (rng.random() < 0.2)
            varied.append(replace(piece, name=piece.name + "m", shapes=tuple(shapes), high=high))
    if rng.random() < 0.15:
        varied.append(
            Piece("spare", (shape_of(grow(rng, grid, origin, 3), ""),), *rng.choice([(0, 0), (0, 1), (1, 1)]))
        )
    return tuple(varied)


def draw_puzzle(rng, grid, name, handed):
    orbits = draw_orbits(rng, grid)
    if rng.random() < 0.3:
        by = [2 * rng.choice([-3, 2, 5, 10**11]) for _ in grid.axes[grid.first_axis :]]
        orbits = [[grid.shift(cell, by) for cell in orbit] for orbit in orbits]
    cells = [cell for orbit in orbits for cell in orbit]

    def some(chance):
        return [orbit for orbit in orbits if rng.random() < 0.35] if rng.random() < chance else []

    marks = {cell: mark for orbit in some(0.3) for mark in rng.choice("aab") for cell in orbit}
    optional = frozenset(cell for orbit in some(0.25) for cell in orbit)
    labels = (
        {f"c{number}": cell for number, cell in enumerate(rng.choice(orbits))} if rng.random() < 0.15 else {}
    )
    opened = tuple(labels)[: rng.randint(0, min(2, len(cells) - 2))]
    board = Board(
        Shape(tuple(rng.sample(cells, len(cells))), marks), optional=optional, labels=labels, opened=opened
    )
    fits = frozenset(rng.sample([(a, b) for a in "ab" for b in "ab"], 2)) if rng.random() < 0.15 else None
    gaps = rng.random() < 0.15
    empty = [cell for cell in cells[2:] if (gaps or cell in optional) and rng.random() < 0.3]
    max_gaps = (
        rng.randint(max(len(empty) - 1, 0), len(empty) + 1)
        if (gaps or optional) and rng.random() < 0.5
        else None
    )
    bare = Puzzle(name, grid.name, board, (), gaps, max_gaps, fits=fits)
    parts = cut(rng, grid, set(cells) - set(empty) - {labels[label] for label in opened}, handed)
    pieces, owners = draw_pieces(rng, grid, parts, marks, bare, handed)
    chance = rng.choice([0, 0, 0, 0, 0.4])
    placed = tuple(Placed(owner, tuple(part)) for owner, part in zip(owners, parts) if rng.random() < chance)
    return replace(bare, pieces=vary(rng, grid, pieces, handed), placed=placed)


@cache
def random_wrapped(seed):
    """A cylinder or a torus, cut into pieces that may go round it. Half of them are of squares."""
    grid = GRIDS[
        "square" if seed % 2 else ("hexagon", "triangle", "cube", "tan", "octagon", "prism")[seed // 2 % 6]
    ]
    for attempt in count():
        puzzle = draw_wrapped(random.Random(f"{seed} {attempt}"), grid, f"wrapped-{grid.name}-{seed}")
        try:
            if len(brute.solutions(puzzle, STEPS)) > 1:
                return puzzle
        except brute.TooManyError:
            continue


def draw_wrapped(rng, grid, name):
    cells = []
    while not 4 <= len(cells) <= 16:
        axes = [
            range(first, first + rng.randint(1, 5)) for first in rng.choices([0, 0, -7, 3], k=2 + grid.solid)
        ]
        cells = [grid.join(tile, point) for point in product(*axes) for tile in range(grid.tiles)]
    marks = dict.fromkeys(rng.sample(cells, rng.choice([0, 0, 0, 1, 2])), "a")
    labels = {"hole": rng.choice(cells)} if rng.random() < 0.15 else {}
    optional = frozenset(rng.sample(cells, rng.choice([0, 0, 0, 0, 2])))
    wrap = rng.choice(["x", "y", "xy", "xy"])
    board = Board(
        Shape(tuple(cells), marks), optional=optional, labels=labels, opened=tuple(labels), wrap=wrap
    )
    fits = frozenset({("a", "a")}) if rng.random() < 0.15 else None
    bare = Puzzle(name, grid.name, board, (), gaps=rng.random() < 0.1, fits=fits)
    left, wrapped = set(cells) - set(labels.values()), brute.laps(bare)
    pieces, placed = {}, []
    mobility = rng.choice(["mirror", "mirror", "rotate", "translate"])
    while left:
        part = [rng.choice(sorted(left))]
        left.remove(part[0])
        for _ in range(rng.randint(1, 4)):
            if edge := [
                n for cell in part for n in grid.neighbours(cell) if brute.home([n], wrapped)[0] in left
            ]:
                part.append(rng.choice(edge))
                left -= set(brute.home(part, wrapped))
        on = brute.home(part, wrapped)
        worn = [rng.choice(["", "a"]) if fits else marks.get(cell, "") for cell in on]
        piece = Piece(f"P{len(pieces)}", (shape_of(part, worn),), 0, 0, mobility)
        spots = brute.placements(bare, piece, set(cells))
        piece = pieces.get(spots, piece)
        pieces[spots] = replace(piece, low=piece.low + 1, high=piece.high + 1)
        if rng.random() < 0.06:
            placed.append(Placed(piece.name, tuple(on)))
    free = [replace(piece, low=0, high=ANY) if rng.random() < 0.25 else piece for piece in pieces.values()]
    return replace(bare, pieces=tuple(free), placed=tuple(placed))


@cache
def random_cover(seed, scale=1):
    """Up to 11 options times the scale, with colours and multiplicities. Most have a planted solution."""
    rng = random.Random(seed)
    primary, secondary = rng.randint(scale, 5 * scale), rng.choice([0, 0, 1, 2, 3])
    options = [
        rng.sample(range(primary + secondary), rng.randint(1, min(3, primary + secondary)))
        for _ in range(8 * scale)
    ]
    planted, plain = [], rng.random() < 0.4
    for option in options[: 4 * scale]:
        if min(option) < primary and not any(
            i >= primary or plain for o in planted for i in set(o) & set(option)
        ):
            planted.append(option)
    uses = Counter(item for option in planted for item in option)
    items = []
    for item in range(primary):
        if not uses[item] and len(options) < 11 * scale:
            options.append([item])
            uses[item] = 1
        low = high = max(uses[item], 1)
        if not plain and rng.random() < 0.5:
            low, high = rng.randint(0, low), rng.choice([high, high + 1, 10**12])
        items.append(Item(f"p{item}", low, high))
    items += [Item(f"s{item}", 0, 1, secondary=True) for item in range(secondary)]
    rng.shuffle(options)
    del options[: rng.choice([0, 0, 0, 3, 5])]
    colours = [
        [rng.choice(["", "r", "r", "g"]) if item >= primary else "" for item in option] for option in options
    ]
    coloured = tuple(map(tuple, colours)) if rng.random() < 0.7 and any(map(any, colours)) else ()
    return Cover(f"cover-{seed}", tuple(items), tuple(map(tuple, options)), coloured)
