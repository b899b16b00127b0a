"""Writing Knuth's DLX text.

A packing has an item for each piece and each cell, and an option for each placement. Its names keep to
Knuth's eight characters, and multiplicities appear only where needed, so that DLX1 can read most files.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, pairwise, repeat

import numpy as np

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.model import Cover, Item, Puzzle, limits, printable


def dumps(puzzle: Puzzle | Cover) -> str:
    cover = puzzle if isinstance(puzzle, Cover) else _cover(puzzle)
    lines = [f"| {printable(text)}" for text in (cover.name, *(() if cover is puzzle else cover.notes))]
    secondary = [item.name for item in cover.items if item.secondary]
    # The line of items would be a comment if it began with the bar.
    primary = [_declared(item) for item in cover.items if not item.secondary] or ["0:1|-"]
    lines.append(" ".join([*primary, "|", *secondary] if secondary else primary))
    names = [item.name for item in cover.items]
    for option, colours in zip(cover.options, cover.colours or repeat(repeat(""))):
        lines.append(" ".join([f"{names[i]}:{c}" if c else names[i] for i, c in zip(option, colours)]))
    return "\n".join([*lines, ""])


def _declared(item: Item) -> str:
    if item.low != item.high:
        return f"{item.low}:{item.high}|{item.name}"
    return item.name if item.high == 1 and not item.name.startswith("//") else f"{item.high}|{item.name}"


def _cover(puzzle: Puzzle) -> Cover:
    """Items: the cells, those of the rules, the kinds, and the gaps if they are limited.

    The notes explain made-up names.
    """
    compiled = compile_puzzle(puzzle)
    problem, cells = compiled.problem, len(compiled.cells)
    limits.check("file bytes", 2 * len(problem.covers), f"{puzzle.name} as DLX")
    # With the geometry gone, the order of the items is a solver's only guide to a good sweep.
    order = np.arange(cells) if problem.orders is None else problem.orders[0]
    required = problem.required[order].tolist()
    meanings = [",".join(map(str, compiled.cells[at])) for at in order]
    meanings += [*(f"r{number}" for number in range(problem.items - cells)), *compiled.names, "gaps"]
    names = list(_short(meanings))
    counted = problem.limits_gaps
    items = [Item(name, secondary=not (must or counted)) for name, must in zip(names, required)]
    takers = np.bincount(problem.covers, minlength=problem.items).tolist()
    for name, low, high, most in list(zip(names, *problem.item_bounds().tolist(), takers))[cells:]:
        items.append(Item(name, secondary=True) if high == 1 else Item(name, low, min(high, max(most, 1))))
    # An upper bound cannot be 0. A piece of which none may be used has no placements, so 1 does as well.
    bounds = zip(names[problem.items :], problem.low.tolist(), problem.high.tolist())
    items += [Item(name, low, max(high, 1)) for name, low, high in bounds]
    number = np.append(np.argsort(order), np.arange(cells, problem.items))
    covers, spans = number[problem.covers].tolist(), pairwise(problem.starts.tolist())
    options = [(problem.items + kind, *covers[a:b]) for kind, (a, b) in zip(problem.kind.tolist(), spans)]
    if counted and problem.most_gaps:
        options += [(len(items), cell) for cell in range(cells) if not required[cell]]
        items.append(Item(names[-1], 0, problem.most_gaps))
    notes = tuple(f"{item.name} is {meant}" for item, meant in zip(items, meanings) if item.name != meant)
    return Cover(puzzle.name, tuple(items), tuple(options), notes=notes)


def _short(wishes: Sequence[str]) -> Iterator[str]:
    """Different names that DLX allows: each as wished, if it can be."""
    wished, taken = set(wishes), set()
    spare = (name for n in count(1) if (name := f"_{n}") not in wished)
    for wish in wishes:
        allowed = re.fullmatch(r"[^\s:|/\\]{1,8}", wish) and wish.isascii() and wish.isprintable()
        yield wish if allowed and wish not in taken else next(spare)
        taken.add(wish)
