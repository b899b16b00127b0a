"""The second set of problems for evenness.py, and the one that is reported. Nothing may be tuned on it.

Its families, sizes and seeds differ from those of families.py, and were written down before any was run. Do
not drop or resize a problem for being slow. To work on a weakness that it shows, add other problems of that
kind to families.py, and tune on those.
"""

import random
from collections.abc import Iterator
from functools import partial
from itertools import combinations, permutations, product

from families import Listed, Name, copies, cover, holed, packing, sets

from gpusolve.model import Cover, Puzzle

# ---- Exact covers


def toroidal_queens(size: int) -> Cover:
    squares = product(range(size), repeat=2)
    return cover([("r", r), ("c", c), ("a", (r + c) % size), ("b", (r - c) % size)] for r, c in squares)


def skolem(size: int) -> Cover:
    pairs = ((d, at) for d in range(1, size + 1) for at in range(2 * size - d))
    return cover([("d", d), ("s", at), ("s", at + d)] for d, at in pairs)


def transversals(size: int) -> Cover:
    """Of the addition table modulo `size`. One of even order has none."""
    return cover([("r", r), ("c", c), ("n", (r + c) % size)] for r, c in product(range(size), repeat=2))


def sum_triples(triples: int) -> Cover:
    """The numbers from 1 on, in threes of which one is the sum of the others."""
    pairs = combinations(range(1, 3 * triples + 1), 2)
    return cover([("n", a), ("n", b), ("n", a + b)] for a, b in pairs if a + b <= 3 * triples)


def round_robin(teams: int) -> Cover:
    games = product(combinations(range(teams), 2), range(teams - 1))
    return cover([("g", a, b), ("t", a, day), ("t", b, day)] for (a, b), day in games)


def orthogonal_squares(size: int) -> Cover:
    return cover(
        [("p", *pair, *(row[at] for at in pair)) for pair in combinations(range(4), 2)]
        for row in product(range(size), repeat=4)
    )


def menage(couples: int) -> Cover:
    seats = product(range(couples), repeat=2)
    return cover([("g", guest), ("s", seat)] for guest, seat in seats if (seat - guest) % couples > 1)


def cube_matchings(axes: int) -> Cover:
    edges = ((v, v | 1 << axis) for v in range(1 << axes) for axis in range(axes) if not v >> axis & 1)
    return cover([("v", a), ("v", b)] for a, b in edges)


def perfect_codes(bits: int) -> Cover:
    return cover([("w", word), *[("w", word ^ 1 << bit) for bit in range(bits)]] for word in range(1 << bits))


def triple_matchings(size: int, triples: int) -> Cover:
    rng = random.Random(7 * size + triples)
    rows = sorted(
        {tuple(rng.choices(range(size), k=3)) for _ in range(triples)} | {(n,) * 3 for n in range(size)}
    )
    return cover(list(zip("xyz", row)) for row in sorted(rows))


def dominosa(highest: int) -> Cover:
    """A set of dominoes is laid out at random, and only the numbers are left to see."""
    rng, width = random.Random(3 * highest), 2 * (highest // 2 + 1)
    stones = [rng.sample((a, b), 2) for a in range(highest + 1) for b in range(a + 1)]
    numbers = [number for stone in rng.sample(stones, len(stones)) for number in stone]
    pairs = [(at, at + 1) for at in range(len(numbers)) if (at + 1) % width]
    pairs += [(at, at + width) for at in range(len(numbers) - width)]
    return cover([("d", *sorted((numbers[a], numbers[b]))), ("s", a), ("s", b)] for a, b in pairs)


def kings(size: int) -> Cover:
    """One in each 2x2 block of the board, none attacking another."""

    def options() -> Iterator[list[Name]]:
        for x, y in product(range(2 * size), repeat=2):
            yield [("b", x // 2, y // 2), *[("k", x + a, y + b) for a, b in product((0, 1), repeat=2)]]

    return cover(options(), "k")


def graceful_paths(vertices: int) -> Cover:
    """Permutations whose neighbours differ by every amount. Each edge holds the halves of two labels."""

    def options() -> Iterator[list[Name]]:
        for at, (a, b) in product(range(vertices - 1), permutations(range(vertices), 2)):
            others: list[Name] = [("n", at, other) for other in range(vertices) if other != a]
            ends: list[Name] = [("v", b)] if at == vertices - 2 else [("n", at + 1, b)]
            yield [("e", at), ("d", abs(a - b)), ("v", a), *others, *ends]

    return cover(options(), "n")


def shifts(days: int, staff: int, each: int) -> Cover:
    rng = random.Random(days * staff)
    able = [pair for pair in product(range(days), range(staff)) if rng.random() < 0.6]
    return cover(([("d", day), ("s", person)] for day, person in able), times=each)


# ---- Packings


def jigsaw(sides: tuple[int, ...], pieces: int) -> Puzzle:
    """A box cut at random into pieces, which grow a cell at a time."""
    rng, cells = random.Random(sum(sides) * pieces), list(product(*map(range, sides)))
    owner = {cell: piece for piece, cell in enumerate(rng.sample(cells, pieces))}
    while len(owner) < len(cells):
        cell, axis = rng.choice(list(owner)), rng.randrange(len(sides))
        beside = (*cell[:axis], cell[axis] + rng.choice((-1, 1)), *cell[axis + 1 :])
        if 0 <= beside[axis] < sides[axis]:
            owner.setdefault(beside, owner[cell])
    shapes = {f"P{n}": {"shape": [list(cell) for cell in cells if owner[cell] == n]} for n in range(pieces)}
    return packing("x".join(map(str, sides)), shapes)


def pitted(side: int, holes: int) -> str:
    return holed(side, side, *random.Random(side + holes).sample(list(product(range(side), repeat=2)), holes))


def staircase(steps: int) -> str:
    return "/".join("#" * step + "." * (steps - step) for step in range(1, steps + 1))


def frame(side: int, width: int) -> str:
    return holed(side, side, *product(range(width, side - width), repeat=2))


def bricks(board: str, amounts: dict[str, int]) -> Puzzle:
    return packing(
        board, {f"B{n}": {"shape": box, "amount": k} for n, (box, k) in enumerate(amounts.items())}
    )


COUNTS: Listed = [
    *[(f"toroidal queens {n}", "gs", partial(toroidal_queens, n)) for n in (12, 13)],
    *[(f"Skolem {n}", "gs", partial(skolem, n)) for n in (12, 18)],
    *[(f"transversals {n}", "gs", partial(transversals, n)) for n in (11, 12)],
    ("sum triples 12", "gs", partial(sum_triples, 12)),
    ("round robin 6", "g", partial(round_robin, 6)),
    ("menage 18", "gs", partial(menage, 18)),
    ("matchings of the 5-cube", "gs", partial(cube_matchings, 5)),
    ("perfect codes 7", "gs", partial(perfect_codes, 7)),
    ("triple matchings 25", "gs", partial(triple_matchings, 25, 170)),
    ("dominosa 20", "gs", partial(dominosa, 20)),
    ("kings 12x12", "gs", partial(kings, 6)),
    ("graceful paths 11", "g", partial(graceful_paths, 11)),
    ("shifts 10x10", "gs", partial(shifts, 10, 10, 2)),
    ("jigsaw 8x7", "gcs", partial(jigsaw, (8, 7), 9)),
    ("jigsaw 14x11", "gs", partial(jigsaw, (14, 11), 10)),
    ("jigsaw 4x4x3", "gs", partial(jigsaw, (4, 4, 3), 7)),
    ("dominoes, pitted 16", "gs", partial(copies, pitted(16, 14), "##")),
    ("dominoes, frame 30", "gs", partial(copies, frame(30, 4), "##")),
    ("trominoes, staircase 12", "gs", partial(sets, staircase(12), "trominoes", "any")),
    ("I trominoes, cylinder 9x12", "g", partial(copies, "9x12", "###", wrap="x")),
    ("L tetrominoes 8x12", "gs", partial(copies, "8x12", "###/#..")),
    ("P pentominoes 10x10", "gs", partial(copies, "10x10", "###/##.")),
    ("2x3 and 1x4 in 12x13", "g", partial(copies, "12x13", "2x3", "4x1")),
    ("dominoes and squares 7x30", "gs", partial(copies, "7x30", "##", "2x2")),
    ("V tricubes 3x3x4", "gs", partial(copies, "3x3x4", "##/#.", grid="cube")),
    ("trihexes 6x7", "gs", partial(sets, "6x7", "trihexes", "any", grid="hexagon")),
    ("tetriamonds 6x5", "g", partial(sets, "6x5", "tetriamonds", "any", grid="triangle")),
    ("tetracubes 2x4x4", "gs", partial(packing, "2x4x4", "tetracubes", grid="cube")),
    ("pentominoes, pitted 8", "gcs", partial(packing, pitted(8, 4), "pentominoes")),
    ("pentominoes, cylinder 15x4", "g", partial(packing, "15x4", "pentominoes", wrap="x")),
    ("tetrominoes, up to 3, 6x6", "gs", partial(sets, "6x6", "tetrominoes", [0, 3])),
    ("five Ts, loose 7x8", "g", partial(copies, "7x8", "###/.#.", amount=5, gaps=True)),
    ("S tetrominoes 9x9, 17 gaps", "g", partial(copies, "9x9", ".##/##.", max_gaps=17)),
]
FIRSTS: Listed = [
    *[(f"toroidal queens {n}", "gs", partial(toroidal_queens, n)) for n in (35, 10)],
    *[(f"Skolem {n}", "gs", partial(skolem, n)) for n in (60, 35)],
    *[(f"transversals {n}", "gs", partial(transversals, n)) for n in (51, 20)],
    ("sum triples 40", "gs", partial(sum_triples, 40)),
    ("round robin 24", "gs", partial(round_robin, 24)),
    ("orthogonal squares 7", "g", partial(orthogonal_squares, 7)),
    ("triple matchings 70", "gs", partial(triple_matchings, 70, 420)),
    ("dominosa 40", "gs", partial(dominosa, 40)),
    ("graceful paths 20", "g", partial(graceful_paths, 20)),
    ("shifts 60x60", "g", partial(shifts, 60, 60, 7)),
    ("jigsaw 16x13", "gs", partial(jigsaw, (16, 13), 14)),
    ("jigsaw 12x12", "gs", partial(jigsaw, (12, 12), 26)),
    ("jigsaw 5x5x4", "gs", partial(jigsaw, (5, 5, 4), 12)),
    ("dominoes, pitted 50", "gs", partial(copies, pitted(50, 30), "##")),
    ("dominoes, frame 60", "gs", partial(copies, frame(60, 7), "##")),
    ("L trominoes, staircase 26", "gs", partial(copies, staircase(26), "##/#.")),
    ("I trominoes, pitted 20", "g", partial(copies, pitted(20, 1), "###")),
    ("L pentominoes 25x27", "g", partial(copies, "25x27", "####/#...")),
    ("P pentominoes 15x21", "gs", partial(copies, "15x21", "###/##.")),
    ("T tetracubes 6x6x6", "g", partial(copies, "6x6x6", "###/.#.", grid="cube")),
    ("2x3 and 1x5 in 31x37", "g", partial(copies, "31x37", "2x3", "5x1")),
    (
        "Conway's bricks 5x5x5",
        "gs",
        partial(bricks, "5x5x5", {"1x2x4": 13, "2x2x2": 1, "1x2x2": 1, "1x1x3": 3}),
    ),
    ("planks 23x19", "g", partial(bricks, "23x19", {"7x4": 7, "5x3": 9, "6x2": 7, "11x1": 2})),
    ("pentominoes twice, frame 13", "gs", partial(sets, frame(13, 3), "pentominoes", 2)),
    ("tetrahexes 5 times 14x10", "g", partial(sets, "14x10", "tetrahexes", 5, grid="hexagon")),
    ("hexiamonds thrice 12x9", "g", partial(sets, "12x9", "hexiamonds", 3, grid="triangle")),
    ("tetracubes 4 times 4x4x8", "gs", partial(sets, "4x4x8", "tetracubes", 4, grid="cube")),
    ("hexominoes, pitted 15", "gs", partial(packing, pitted(15, 3), "hexominoes", gaps=True)),
    ("pentominoes and hexominoes 15x18", "g", partial(packing, "15x18", ["pentominoes", "hexominoes"])),
    ("heptominoes, loose 70x70", "g", partial(packing, "70x70", "heptominoes", gaps=True)),
    ("X pentominoes 12x12, 20 of them", "g", partial(copies, "12x12", ".#./###/.#.", amount=20, gaps=True)),
]
