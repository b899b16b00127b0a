"""The problems of evenness.py on which the search is tuned: many families, made from fixed seeds."""

import random
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import Any

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.model import Cover, Item, Puzzle
from gpusolve.search.presolve.bounds import without_idle_counters

Name = tuple[Hashable, ...]  # of an item; it begins with a letter for its sort
Maker = Callable[[], Puzzle | Cover]
# A name, its forms and its maker. Form "g" is as given, "c" an exact cover, and "s" a shuffled exact cover.
Listed = list[tuple[str, str, Maker]]


@dataclass(frozen=True)
class Case:
    query: str  # "count" or "solve"
    name: str
    form: str  # "", "cover" or "shuffled": all forms of one name have the same answer
    make: Maker

    def __str__(self) -> str:
        return f"{self.query} {self.name}{f' ({self.form})' if self.form else ''}"


def cover(options: Iterable[Sequence[Name]], secondary: str = "", times: int = 1) -> Cover:
    """Items whose sort is in `secondary` are secondary, and the others are needed `times` times."""
    options = list(options)
    number = {name: at for at, name in enumerate(dict.fromkeys(name for each in options for name in each))}
    items = [
        Item(f"i{at}", secondary=True) if str(name[0]) in secondary else Item(f"i{at}", times, times)
        for name, at in number.items()
    ]
    return Cover("cover", tuple(items), tuple(tuple(number[name] for name in each) for each in options))


def as_cover(make: Maker) -> Cover:
    """A packing with no limit on its gaps, as a user would write it for an exact-cover solver."""
    problem = without_idle_counters(compile_puzzle(make()).problem)[0]
    items = [
        Item(f"p{at}", *bounds) for at, bounds in enumerate(zip(problem.low.tolist(), problem.high.tolist()))
    ]
    pieces, starts = [row.nonzero()[0].tolist() for row in problem.uses], problem.starts.tolist()
    cells = (problem.covers + len(items)).tolist()
    items += [Item(f"c{at}", secondary=not required) for at, required in enumerate(problem.required)]
    options = [(*pieces[kind], *cells[a:b]) for kind, a, b in zip(problem.kind, starts, starts[1:])]
    return Cover("cover", tuple(items), tuple(options))


def shuffled(make: Maker) -> Cover:
    given, rng = make(), random.Random(1)
    given = given if isinstance(given, Cover) else as_cover(make)
    order = rng.sample(range(len(given.items)), len(given.items))
    number = {old: new for new, old in enumerate(order)}
    chosen = rng.sample(range(len(given.options)), len(given.options))
    return Cover(
        "cover",
        tuple(given.items[old] for old in order),
        tuple(tuple(number[item] for item in given.options[at]) for at in chosen),
        tuple(given.colours[at] for at in chosen) if given.colours else (),
    )


# ---- Exact covers


def queens(size: int) -> Cover:
    squares = product(range(size), repeat=2)
    return cover(([("r", r), ("c", c), ("a", r + c), ("b", r - c)] for r, c in squares), "ab")


def langford(size: int) -> Cover:
    pairs = ((d, at) for d in range(1, size + 1) for at in range(2 * size - d - 1))
    return cover([("d", d), ("s", at), ("s", at + d + 1)] for d, at in pairs)


def latin(size: int, empty: float, box: int = 0) -> Cover:
    """A Latin square or, with a `box`, a sudoku, of which a share has been rubbed out."""
    rng = random.Random(size)

    def options() -> Iterator[list[Name]]:
        for r, c in product(range(size), repeat=2):
            given = ((r % box * box + r // box if box else r) + c) % size
            for n in range(size) if rng.random() < empty else [given]:
                boxes: list[Name] = [("b", r // box, c // box, n)] if box else []
                yield [("p", r, c), ("r", r, n), ("c", c, n), *boxes]

    return cover(options())


def steiner(points: int) -> Cover:
    return cover(
        [("p", *pair) for pair in combinations(three, 2)] for three in combinations(range(points), 3)
    )


def partitions(size: int) -> Cover:
    subsets = (some for length in range(1, size + 1) for some in combinations(range(size), length))
    return cover([("e", element) for element in some] for some in subsets)


def matchings(size: int) -> Cover:
    return cover([("v", a), ("v", b)] for a, b in combinations(range(size), 2))


def permutations_near(size: int, reach: int) -> Cover:
    return cover([("r", r), ("c", c)] for r, c in product(range(size), repeat=2) if abs(r - c) <= reach)


def planted(items: int, options: int, length: int) -> Cover:
    rng = random.Random(items)
    rows = [range(at, at + length) for at in range(0, items, length)]
    extra = [rng.sample(range(items), length) for _ in range(options)]
    return cover([("i", item) for item in row] for row in [*rows, *extra])


def regular_matrices(size: int, ones: int) -> Cover:
    return cover(([("r", r), ("c", c)] for r, c in product(range(size), repeat=2)), times=ones)


def graph_colourings(vertices: int, edges: int, colours: int) -> Cover:
    pairs = random.Random(vertices).sample(list(combinations(range(vertices), 2)), edges)
    choices = product(range(vertices), range(colours))
    return cover(([("v", v), *[("e", pair, c) for pair in pairs if v in pair]] for v, c in choices), "e")


def word_squares(size: int, words: int, letters: str) -> Cover:
    """Random words across and down, which share their squares by colours."""
    rng = random.Random(words)
    lexicon = sorted({tuple(rng.choices(letters, k=size)) for _ in range(words)})
    items = [Item(f"line{n}") for n in range(2 * size)] + [
        Item(f"s{n}", secondary=True) for n in range(size**2)
    ]
    lines = [range(n * size, n * size + size) for n in range(size)] + [
        range(n, size**2, size) for n in range(size)
    ]
    options = [(n, *(2 * size + square for square in line)) for n, line in enumerate(lines) for _ in lexicon]
    return Cover("words", tuple(items), tuple(options), tuple(("", *word) for _ in lines for word in lexicon))


def hidden_clash(size: int) -> Cover:
    """Easy matchings, beside five pigeons with four holes. Fewest options first meets the pigeons last."""
    easy = [[("r", n, r), ("c", n, c)] for n, r, c in product(range(size), range(3), range(3))]
    return cover([*easy, *([("p", p), ("h", h)] for p, h in product(range(5), range(4)))], "h")


# ---- Packings


def packing(board: str, pieces: Any, **keys: Any) -> Puzzle:
    return from_keys({"board": board, "pieces": pieces, **keys})[0]


def copies(board: str, *shapes: str, amount: Any = "any", **keys: Any) -> Puzzle:
    return packing(
        board, {f"P{n}": {"shape": each, "amount": amount} for n, each in enumerate(shapes)}, **keys
    )


def sets(board: str, name: str, amount: Any, **keys: Any) -> Puzzle:
    return packing(board, {"each": {"set": name, "amount": amount}}, **keys)


def with_dominoes(board: str, shape: str, amount: int) -> Puzzle:
    return packing(board, {"P": {"shape": shape, "amount": amount}, "D": {"shape": "##", "amount": "any"}})


def holed(width: int, height: int, *holes: tuple[int, ...]) -> str:
    return "/".join("".join("#."[(x, y) in holes] for x in range(width)) for y in range(height))


def aztec(order: int) -> str:
    widths = [*range(1, order + 1), *range(order, 0, -1)]
    return "/".join("." * (order - width) + "##" * width for width in widths)


def dissection(side: int, pieces: int) -> Puzzle:
    """A square cut at random into rectangles."""
    rng, parts = random.Random(side), [(side, side)]
    while len(parts) < pieces:
        parts.sort(key=lambda part: part[0] * part[1] * rng.uniform(0.5, 1))
        short, long = sorted(parts.pop())
        cut = rng.randint(1 + long // 5, long - 1 - long // 5)
        parts += [(short, cut), (short, long - cut)]
    return packing(f"{side}x{side}", {f"P{n}": f"{w}x{h}" for n, (w, h) in enumerate(parts)})


def squares(board: str, amounts: Sequence[int], **keys: Any) -> Puzzle:
    pieces = {f"s{n}": {"shape": f"{n}x{n}", "amount": amount} for n, amount in enumerate(amounts, 1)}
    return packing(board, pieces, **keys)


COUNTS: Listed = [
    *[(f"queens {n}", "gs", partial(queens, n)) for n in (6, 10, 12, 14)],
    *[(f"Langford {n}", "gs", partial(langford, n)) for n in (8, 11, 12, 21)],
    ("Latin squares 5", "gs", partial(latin, 5, 1)),
    ("Latin square 14, part", "gs", partial(latin, 14, 0.41)),
    ("sudoku 9", "gs", partial(latin, 9, 0.66, 3)),
    ("sudoku 16", "gs", partial(latin, 16, 0.53, 4)),
    ("sudoku 25", "gs", partial(latin, 25, 0.45, 5)),
    ("Steiner triples 9", "gs", partial(steiner, 9)),
    *[(f"set partitions {n}", "gs", partial(partitions, n)) for n in (8, 12)],
    *[(f"perfect matchings {n}", "gs", partial(matchings, n)) for n in (14, 24)],
    ("permutations of 200 within 3", "gs", partial(permutations_near, 200, 3)),
    ("planted cover 60", "g", partial(planted, 60, 400, 5)),
    ("planted cover 150", "g", partial(planted, 150, 170, 3)),
    ("0-1 matrices 6x6", "gs", partial(regular_matrices, 6, 3)),
    ("3-colourings 50", "gs", partial(graph_colourings, 50, 90, 3)),
    ("3-colourings 120", "g", partial(graph_colourings, 120, 290, 3)),
    ("word squares 4", "gs", partial(word_squares, 4, 250, "abcdef")),
    ("hidden clash", "gs", partial(hidden_clash, 30)),
    *[(f"dominoes {box}", "gcs", partial(copies, box, "##")) for box in ("6x6", "12x12", "4x200")],
    ("dominoes, Aztec 7", "gs", partial(copies, aztec(7), "##")),
    ("dominoes 4x4x3", "gs", partial(copies, "4x4x3", "##", grid="cube")),
    ("dominoes, mutilated 24", "gcs", partial(copies, holed(24, 24, (0, 0), (23, 23)), "##")),
    ("dominoes, torus 8x8", "g", partial(copies, "8x8", "##", wrap="xy")),
    ("monomers and dimers 10x10", "gs", partial(copies, "10x10", "#", "##")),
    ("lozenges 9x9", "g", partial(copies, "9x9", "##", grid="triangle")),
    *[(f"L trominoes {box}", "gs", partial(copies, box, "##/#.")) for box in ("9x9", "5x60")],
    ("T tetrominoes 16x16", "gs", partial(copies, "16x16", "###/.#.")),
    ("bars 14x14", "gs", partial(copies, "14x14", "####")),
    ("any tetrominoes 6x10", "gs", partial(sets, "6x10", "tetrominoes", "any")),
    ("tetrominoes twice 5x8", "gs", partial(sets, "5x8", "tetrominoes", 2)),
    ("Y pentominoes 10x15", "gs", partial(copies, "10x15", "####/.#..")),
    *[(f"pentominoes {box}", "gcs", partial(packing, box, "pentominoes")) for box in ("3x20", "6x10")],
    ("pentominoes 8x8, holed", "gs", partial(packing, holed(8, 8, *product((3, 4), (3, 4))), "pentominoes")),
    ("pentominoes 2x3x10", "gs", partial(packing, "2x3x10", "pentominoes", grid="cube")),
    ("some pentominoes 5x7", "gs", partial(sets, "5x7", "pentominoes", [0, 1])),
    ("hexominoes 10x21", "gs", partial(packing, "10x21", "hexominoes")),
    ("Soma", "gs", partial(packing, "3x3x3", "soma", grid="cube")),
    ("tetrahexes 7x4", "gs", partial(packing, "7x4", "tetrahexes", grid="hexagon")),
    ("hexiamonds 9x4", "gs", partial(packing, "9x4", "hexiamonds", grid="triangle")),
    ("tetrominoes, loose 5x5", "gs", partial(packing, "5x5", "tetrominoes", gaps=True)),
    ("three pieces, loose 9x9", "g", partial(copies, "9x9", "###/#..", "##/##", "###", amount=1, gaps=True)),
    ("six squares, loose 8x8", "g", partial(copies, "8x8", "2x2", amount=6, gaps=True)),
    ("squares 1 to 3 in 9x9", "g", partial(copies, "9x9", "#", "2x2", "3x3")),
    ("9 rectangles in 30x30", "g", partial(dissection, 30, 9)),
]
FIRSTS: Listed = [
    *[(f"queens {n}", "gs", partial(queens, n)) for n in (30, 150)],
    *[(f"Langford {n}", "gs", partial(langford, n)) for n in (24, 80, 41)],
    ("Latin square 25", "gs", partial(latin, 25, 1)),
    ("Latin square 30, part", "gs", partial(latin, 30, 0.42)),
    ("sudoku 16, empty", "g", partial(latin, 16, 1, 4)),
    ("sudoku 25, hard", "gs", partial(latin, 25, 0.58, 5)),
    *[(f"Steiner triples {n}", "gs", partial(steiner, n)) for n in (15, 33)],
    ("planted cover 120", "gs", partial(planted, 120, 330, 4)),
    ("0-1 matrices 30x30", "g", partial(regular_matrices, 30, 10)),
    ("3-colourings 200", "gs", partial(graph_colourings, 200, 440, 3)),
    ("word squares 5", "g", partial(word_squares, 5, 900, "abcdefg")),
    ("hidden clash", "gs", partial(hidden_clash, 30)),
    ("dominoes 80x80", "gs", partial(copies, "80x80", "##")),
    ("dominoes, Aztec 25", "gs", partial(copies, aztec(25), "##")),
    ("dominoes, mutilated 40", "gs", partial(copies, holed(40, 40, (0, 0), (39, 39)), "##")),
    ("L trominoes 32x32, holed", "gs", partial(copies, holed(32, 32, (5, 9)), "##/#.")),
    ("T tetrominoes 24x24", "gs", partial(copies, "24x24", "###/.#.")),
    ("T tetrominoes 12x14", "gs", partial(copies, "12x14", "###/.#.")),
    ("Y pentominoes 15x15", "gs", partial(copies, "15x15", "####/.#..")),
    ("Y pentominoes 5x5x5", "gs", partial(copies, "5x5x5", "####/.#..", grid="cube")),
    ("bars 6x6x6", "g", partial(copies, "6x6x6", "####", grid="cube")),
    ("pentominoes 3x20", "gs", partial(packing, "3x20", "pentominoes")),
    ("pentominoes 3x4x5", "gs", partial(packing, "3x4x5", "pentominoes", grid="cube")),
    ("pentominoes thrice 12x15", "gs", partial(sets, "12x15", "pentominoes", 3)),
    ("tetrominoes 10 times 10x20", "g", partial(sets, "10x20", "tetrominoes", 10)),
    ("one-sided pentominoes 9x10", "gs", partial(packing, "9x10", "one-sided-pentominoes")),
    ("hexominoes, loose 15x15", "gs", partial(packing, "15x15", "hexominoes", gaps=True)),
    ("hexominoes, loose 16x16", "gs", partial(packing, "16x16", "hexominoes", gaps=True)),
    ("hexominoes 5x42", "g", partial(packing, "5x42", "hexominoes")),
    ("pentominoes, loose 50x50", "g", partial(packing, "50x50", "pentominoes", gaps=True)),
    ("pentahexes 10x11", "g", partial(packing, "10x11", "pentahexes", grid="hexagon")),
    ("hexiamonds 6x6", "g", partial(packing, "6x6", "hexiamonds", grid="triangle")),
    ("heptominoes 21x36", "g", partial(packing, "21x36", "heptominoes")),
    ("one-sided hexiamonds 19x3", "g", partial(packing, "19x3", "one-sided-hexiamonds", grid="triangle")),
    ("one-sided hexominoes 20x18", "gs", partial(packing, "20x18", "one-sided-hexominoes")),
    ("two rings and dominoes 30x30", "g", partial(with_dominoes, "30x30", "###/#.#/###", 2)),
    ("five squares and dominoes 40x40", "g", partial(with_dominoes, "40x40", "14x14", 5)),
    ("L tetrominoes 18x18", "g", partial(copies, "18x18", "###/#..")),
    ("Y pentominoes 40x40", "g", partial(copies, "40x40", "####/.#..")),
    ("partridge 8", "g", partial(squares, "36x36", range(1, 9))),
    ("squares 1 to 12 in 27x27", "g", partial(squares, "27x27", [1] * 12, gaps=True)),
    *[
        (f"{n} rectangles in {side}x{side}", "g", partial(dissection, side, n))
        for side, n in [(20, 12), (40, 20)]
    ],
]


def cases(counts: Listed = COUNTS, firsts: Listed = FIRSTS) -> Iterator[Case]:
    for query, rows in (("count", counts), ("solve", firsts)):
        for name, forms, make in rows:
            yield Case(query, name, "", make)
            if "c" in forms:
                yield Case(query, name, "cover", partial(as_cover, make))
            if "s" in forms:
                yield Case(query, name, "shuffled", partial(shuffled, make))
