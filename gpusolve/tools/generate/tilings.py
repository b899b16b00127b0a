"""A random solution that depends on the seed alone.

Which solution a search meets first depends on the backend and its threads. So the solver is only asked
things that have one answer: all the solutions, if they are few, or else that they are many.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from random import Random

import numpy as np

from gpusolve.compile.position import is_solved, left_to_do
from gpusolve.model import InputError, LimitError, Message, Placed, Puzzle, Solution
from gpusolve.model.disassembly import Assembly, SeparabilityTimeout
from gpusolve.motion.building import LEAST_SECONDS, judge, unplaced
from gpusolve.motion.search import take_apart
from gpusolve.solver import Solver
from gpusolve.tools.explain.reasons import proofs

FEW = 16
LOCKED_DRAWS = 12  # after so many in a row, all the assemblies are tried
LABEL_DRAWS = 200


def tilings(puzzle: Puzzle, random: Random, solver: Solver) -> Iterator[tuple[Puzzle, Assembly | None]]:
    """Without end: the puzzle with random labels opened, and a random solution, or None if it then has none.

    The solution comes apart, unless none is found that does.
    """
    rare: dict[tuple[str, ...], list[Assembly]] = {}
    while True:
        start = with_random_labels(puzzle, random)
        opened, reasons, assembly = start.board.opened, proofs(start, solver), None
        for _ in range(0 if reasons or opened in rare else LOCKED_DRAWS):
            if (rest := random_solution(start, random, solver)) is None:
                break
            assembly = judge(start, (*start.placed, *rest), solver)
            if not assembly.locked:
                break
        if assembly and assembly.locked:
            rare[opened] = _separable(start, assembly, solver)
        if opened in rare:
            assembly = random.choice(rare[opened])
        if assembly is None and start is puzzle:
            why = f" ({reasons[0]})" if reasons else ""
            raise InputError(Message(f"{puzzle.name}: the pieces cannot fill the board{why}", "explain"))
        yield start, assembly


def _separable(puzzle: Puzzle, locked: Assembly, solver: Solver) -> list[Assembly]:
    """The hardest assemblies that come apart; or else the locked one, with what is then known."""
    try:
        found = take_apart(puzzle, solver.limited(LEAST_SECONDS), FEW)
        locked = Assembly(locked.solution, False, locked=True)
    except SeparabilityTimeout as timeout:
        solver.check()
        found = timeout.partial
    except LimitError:
        return [replace(locked, doubt="size")]
    return [Assembly(plan.solution, True) for plan in found.plans] or [locked]


def with_random_labels(puzzle: Puzzle, random: Random) -> Puzzle:
    """Open a random label of each group that has none open, as a date is. No unreal date is chosen."""
    board = puzzle.board
    unopened = [group for group in board.groups if group and set(group).isdisjoint(board.opened)]
    if not unopened or puzzle.placed:
        return puzzle
    for _ in range(LABEL_DRAWS):
        opened = tuple(dict.fromkeys((*board.opened, *map(random.choice, unopened))))
        if not any(set(labels) <= set(opened) for labels in board.unreal):
            break
    return replace(puzzle, board=replace(board, opened=opened))


def count_up_to(puzzle: Puzzle, most: int, solver: Solver) -> int:
    """The distinct solutions, or `most` if there are more."""
    return sum(1 for _ in islice(solver.solutions(puzzle, distinct=True), most))


def random_solution(puzzle: Puzzle, random: Random, solver: Solver) -> Solution | None:
    """The pieces that finish the puzzle, without those already placed. Not all are equally likely."""
    rest, chosen = left_to_do(puzzle), list[Placed]()
    found = list(islice(solver.solutions(rest), FEW + 1))
    if not found:
        return None
    while len(found) > FEW:
        if chosen and is_solved(rest):
            return tuple(chosen)
        choices = _choices(rest, solver)
        random.shuffle(choices)
        for placed in choices:
            if found := list(islice(solver.solutions(smaller := left_to_do(rest, [placed])), FEW + 1)):
                chosen.append(placed)
                rest = smaller
                break
    endings = sorted(
        sorted((each.piece, tuple(sorted(each.cells)), each.edges) for each in unplaced(rest, ending))
        for ending in found
    )
    return (*chosen, *(Placed(piece, cells, edges=edges) for piece, cells, edges in random.choice(endings)))


def _choices(rest: Puzzle, solver: Solver) -> list[Placed]:
    """Placements of which every solution has one: those of the tightest required cell, where there is one."""
    compiled = solver.compile(rest)
    problem, pieces = compiled.problem.bare(), len(rest.pieces)
    required = problem.required.copy()
    required[problem.covers[problem.kind[problem.owners()] >= pieces]] = False  # under the placed pieces
    if required.any():
        holders = np.bincount(problem.covers, minlength=problem.cells)
        cell = np.where(required, holders, problem.placements + 1).argmin()
        placements = problem.owners()[problem.covers == cell]
    elif problem.low[:pieces].any():
        placements = np.flatnonzero(problem.kind == problem.low.nonzero()[0][0])
    else:
        placements = np.flatnonzero(problem.kind < pieces)
    return [compiled.solution([placement])[0] for placement in placements]
