"""Seeded puzzles on every grid, and exact covers, each with what brute force says of it."""

import math
import random
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import count

import brute
import larger_puzzles
import ruled_puzzles
from random_puzzles import TILINGS, random_cover, random_puzzle, random_wrapped

from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Cover, Puzzle

STEPS = 12_000  # of brute force, for any one question
MOST_LISTED = 600  # solutions


@dataclass
class Case:
    puzzle: Puzzle | Cover
    total: int
    table: list | None = None  # the pieces' placements, which take brute force the longest
    listed: bool = True  # whether its solutions are few enough, and easy enough, to list
    _classes: dict = field(default_factory=dict)

    def classes(self, reflections=True):
        """Each class of solutions, as a list of their keys."""
        if reflections not in self._classes:
            orbits = brute.classes(self.puzzle, reflections, STEPS, self.table)
            self._classes[reflections] = [list(map(brute.key, orbit)) for orbit in orbits]
        return self._classes[reflections]

    @cached_property
    def solutions(self):
        return Counter(key for orbit in self.classes() for key in orbit)

    def tally_classes(self, keys, reflections=True):
        """How often each class comes. Solutions that differ only in how a piece's marks lie share a key."""
        class_of = {key: frozenset(orbit) for orbit in self.classes(reflections) for key in orbit}
        return Counter(map(class_of.get, keys))


def solved(puzzle):
    if isinstance(puzzle, Cover):
        return Case(puzzle, len(brute.solutions(puzzle, STEPS)))
    table = brute.kinds(puzzle)
    case = Case(puzzle, brute.total(puzzle, table, STEPS), table, listed=False)
    if case.total <= MOST_LISTED:
        with suppress(brute.TooManyError):
            assert case.solutions.total() == case.total
            case.listed = True
    return case


def first_solved(name, draw):
    """The first puzzle that `draw` gives for this name and that is within the reach of brute force."""
    for attempt in count():
        try:
            return solved(replace(draw(random.Random(f"{name} {attempt}")), name=name))
        except brute.TooManyError:
            continue


def many_covers(name, seed):
    """So many small covers that their counters fill one word of a key, or just overflow it."""
    parts, totals, wanted = [], [], (5, 20, 63, 64, 65, 70)[seed % 6]
    for cover in map(random_cover, count(1000 * seed)):
        if 0 < (total := brute.count(cover)) * math.prod(totals) < 3000:
            parts.append(cover)
            totals.append(total)
        if len(parts) == wanted:
            whole = replace(larger_puzzles.side_by_side(parts), name=name)
            return Case(whole, math.prod(totals), listed=False)


DRAWN = {
    "box": (larger_puzzles.cut_box, TILINGS),
    "tiling": (larger_puzzles.tiling, TILINGS),
    "loose": (larger_puzzles.loose, TILINGS),
    "rings": (larger_puzzles.rings, ["square", "hexagon"]),
    "rectangles": (larger_puzzles.rectangles, ["square"]),
    "magnified": (larger_puzzles.magnified, ["square"]),
    "sticks": (larger_puzzles.sticks, [*["square-sticks", "triangle-sticks"] * 2, "hexagon-sticks"]),
}


@cache
def case(family, seed):
    """A family takes its grids in turn as the seed goes up."""
    name = f"{family}-{seed}"
    match family:
        case "small":
            return solved(replace(random_puzzle(seed, TILINGS[seed % len(TILINGS)]), name=name))
        case "wrapped":
            return solved(replace(random_wrapped(seed), name=name))
        case "cover":
            return first_solved(name, lambda rng: random_cover(rng.getrandbits(32), scale=1 + seed % 2))
        case "ruled":
            return first_solved(name, lambda rng: ruled_puzzles.ruled(rng, seed))
        case "covers":
            return many_covers(name, seed)
    draw, grids = DRAWN[family]
    return first_solved(name, lambda rng: draw(rng, GRIDS[grids[seed % len(grids)]]))


# How many seeds of each family the quick tier takes, and how many all the tests do.
SEEDS = {
    "small": (10, 50),
    "wrapped": (3, 18),
    "cover": (6, 30),
    "covers": (1, 6),
    "box": (4, 40),
    "tiling": (7, 30),
    "loose": (1, 10),
    "rings": (2, 16),
    "rectangles": (3, 12),
    "magnified": (0, 4),
    "sticks": (5, 30),
    "ruled": (6, 42),
}


def cases(tier, *families):
    """Those of these families, or of all."""
    for family in families or SEEDS:
        quick, every = SEEDS[family]
        for seed in range(quick) if tier == "quick" else range(quick, every):
            yield case(family, seed)
