"""The proof by weights, in a form that a person can check. See search/methods/weights/table.py."""

import contextlib
from collections import defaultdict
from dataclasses import field

import numpy as np

from gpusolve.geometry.position import remainder
from gpusolve.model import Array, Cell, Cover, LimitError, Puzzle, SearchTimeout, printable
from gpusolve.model.record import value_record
from gpusolve.model.wording import listed, many
from gpusolve.search.methods.weights.entry import MOST_ENTRIES
from gpusolve.search.methods.weights.table import Table
from gpusolve.search.presolve.bounds import with_blanks
from gpusolve.solver import Solver

FINDING, SIMPLIFYING = 3.0, 3.0  # the most seconds for each
MOST_NAMES = 100  # of one weight, in a sentence


@value_record
class Weights:
    """Whole numbers that prove a puzzle impossible. A packing has `cells`, and an exact cover has `items`."""

    text: str  # the argument
    cells: dict[Cell, int] = field(default_factory=dict)  # each free cell's weight
    pieces: dict[str, int] = field(
        default_factory=dict
    )  # the most, or as `text` says the least, that one covers
    items: dict[str, int] = field(default_factory=dict)  # those that do not weigh 0


def weigh(puzzle: Puzzle | Cover, solver: Solver) -> Weights | None:
    """None if no such proof is found within the limits, or HiGHS is not installed."""
    with contextlib.suppress(ImportError, MemoryError, SearchTimeout, LimitError):
        return _of_cover(puzzle, solver) if isinstance(puzzle, Cover) else _of_packing(puzzle, solver)
    return None


def _proof(table: Table, drawn: int, solver: Solver) -> Array | None:
    """The first so many columns are `drawn`."""
    from gpusolve.search.methods.weights.program import refute
    from gpusolve.search.methods.weights.simplest import simplest

    if not 0 < len(table.columns) <= MOST_ENTRIES:
        return None
    steps, finding = refute(table, solver.memory), solver.limited(FINDING)
    for step in steps:
        if isinstance(step, float):
            finding.check()
            continue
        seconds = min(SIMPLIFYING, (solver.remaining or np.inf) / 2)
        marked = np.bincount(step.home[:drawn], minlength=len(step.weights)) > 0
        weights = simplest(step.folded, step.weights, marked, seconds, solver.check)[step.home]
        return weights if table.is_refuted_by(weights) else step.weights[step.home]
    return None


def _of_packing(puzzle: Puzzle, solver: Solver) -> Weights | None:
    """The items of rules are left out, since they cannot be drawn."""
    compiled = solver.compile(rest := remainder(puzzle))
    problem = with_blanks(compiled.problem.bare())
    table = Table.of(problem)
    if (proof := _proof(table, problem.cells, solver)) is None:
        return None
    cells = -proof[: problem.cells]
    most = np.full(len(problem.uses), np.iinfo(np.int64).min)
    np.maximum.at(most, problem.kind, np.add.reduceat(cells[problem.covers], problem.starts[:-1]))
    most[np.bincount(problem.kind, minlength=len(most)) == 0] = 0
    copies = np.where(most > 0, table.high[problem.cells :], table.low[problem.cells :])
    total, bound = int(cells.sum()), int(most @ copies)
    if bound >= total:  # the proof rests on a piece that fits nowhere, which has a plainer reason
        return None

    # Weights that are mostly negative read better with every sign turned, and "least" for "most".
    sign, extreme = (1, "at most") if total > 0 else (-1, "at least")
    figures, left = (sign * most).tolist(), " left" if puzzle.placed else ""
    pieces = {piece.name: each for piece, each, high in zip(rest.pieces, figures, problem.high) if high}
    limits = f"wherever it lies, a piece covers weights of {extreme} {_by_weight(pieces)}"
    if len(figures) > len(rest.pieces):
        gaps = many(int(problem.high[-1]), "cell")
        limits += f"; and {gaps} may stay empty, weighing {extreme} {figures[-1]:,} each"
    terms = [(int(copies[sign * most == each].sum()), each) for each in sorted(set(figures) - {0})]
    sums = " + ".join(f"{n:,} × {each if each > 0 else f'({each})'}" for n, each in terms if n)
    text = (
        f"the weights drawn on the cells{left} add up to {sign * total:,}, but the pieces{left} "
        f"{'and gaps ' if len(figures) > len(rest.pieces) else ''}make {extreme} "
        f"{sums + ' = ' if sums else ''}{sign * bound:,}: {limits}"
    )
    return Weights(text, dict(zip(compiled.cells, (sign * cells).tolist())), pieces)


def _by_weight(weights: dict[str, int]) -> str:
    """Such as `1 (a and b), 2 (c)`."""
    alike = defaultdict(list)
    for name, weight in weights.items():
        alike[weight].append(printable(name))
    return ", ".join(f"{weight:,} ({listed(alike[weight], MOST_NAMES)})" for weight in sorted(alike))


def _of_cover(cover: Cover, solver: Solver) -> Weights | None:
    colours = cover.colours or [[""] * len(option) for option in cover.options]
    rows = [[i for i, colour in zip(*pair) if not colour] for pair in zip(cover.options, colours)]
    starts = np.cumsum([0, *filter(None, map(len, rows))], dtype=np.int64)
    columns = np.array([item for row in rows for item in row], np.int64)
    beyond = len(cover.options) + 1
    bounds = [(0, 1) if i.secondary else (min(i.low, beyond), min(i.high, beyond)) for i in cover.items]
    table = Table(starts, columns, np.ones_like(columns), *np.array(bounds, np.int64).reshape(-1, 2).T)
    if (proof := _proof(table, len(bounds), solver)) is None:
        return None
    items = {item.name: weight for item, weight in zip(cover.items, proof.tolist()) if weight}
    others = ", 0 (the others)" if len(items) < len(bounds) else ""
    text = (
        f"with these weights of the items no option weighs less than 0, but what is to be covered weighs at "
        f"most {table.heaviest(proof):,}: {_by_weight(items)}{others}"
    )
    return Weights(text, items=items)
