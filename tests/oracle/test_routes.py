"""The public functions that rest on a search, against brute force."""

import io
import random
from collections import Counter

import brute
import larger_puzzles
import pytest
import sliding_brute
from forcing import Trials
from known_answers import cases

import gpusolve
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, Piece, Puzzle, Shape
from gpusolve.solver import Solver

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::UserWarning")]


def every_case(*families):
    return [*cases("quick", *families), *cases("slow", *families)]


@pytest.mark.parametrize("form", ["toml", "dlx", "json", "xmpuzzle"])
def test_a_file_that_is_written_has_the_same_total(form):
    written = 0
    for each in every_case("small", "wrapped", "cover", "box", "sticks", "ruled"):
        try:
            gpusolve.save(each.puzzle, file := io.BytesIO(), format=form)
        except gpusolve.InputError:  # the format cannot express it
            continue
        assert gpusolve.count(gpusolve.load(io.BytesIO(file.getvalue()))) == each.total, each.puzzle.name
        written += 1
    assert written >= 10


def test_hints_and_explanations_know_whether_there_is_a_solution():
    for each in every_case("box", "rings", "sticks", "ruled"):
        assert gpusolve.hint(each.puzzle).possible == (each.total > 0), each.puzzle.name
        if each.total:
            found = gpusolve.explain(each.puzzle)
            assert (found.status, list(found.reasons)) == ("solved", []), each.puzzle.name


@pytest.mark.parametrize("method", ["backtrack", "sweep", "tightest"])
def test_the_methods_agree_where_brute_force_cannot_go(cpu, method):
    trials = Trials(cpu, method)
    for seed, grid in enumerate(GRIDS.values()):
        puzzle = larger_puzzles.cut_box(random.Random(f"large {seed}"), grid, 36, 48)
        total = Solver(cpu).count(puzzle).count
        with trials.solver(f"large-{seed}") as solver:
            assert solver().count(puzzle).count == total
    assert trials.answered


def tangle(seed, grid):
    """A few pieces that wind round each other in a small box, and can also be turned."""
    rng = random.Random(f"tangle {seed}")
    free = set(
        larger_puzzles.box(grid, rng.choice([(3, 3, 3), (4, 3, 3)] if grid.tiles == 1 else [(3, 2, 3)]))
    )
    parts = [[cell] for cell in rng.sample(sorted(free), rng.randint(2, 4))]
    free -= {cell for (cell,) in parts}
    for _ in range(120):
        part = rng.choice(parts)
        if edge := [near for cell in part[-3:] for near in grid.neighbours(cell) if near in free]:
            part.append(rng.choice(edge))
            free.remove(part[-1])
    pieces = tuple(Piece(f"P{at}", (Shape(tuple(part)),), mobility="rotate") for at, part in enumerate(parts))
    board = Board(Shape(tuple(cell for part in parts for cell in part)))
    return Puzzle(f"tangle-{seed}", grid.name, board, pieces)


@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_every_assembly_gets_its_level(backend, grid):
    seen = Counter()
    for seed in range(12):
        puzzle = tangle(seed, GRIDS[grid])
        assemblies = [orbit[0] for orbit in brute.classes(puzzle)]
        levels = sliding_brute.levels(puzzle, assemblies)
        found = gpusolve.apart(puzzle, limit=1000, backend=backend)
        assert (found.assemblies, found.separable) == (len(assemblies), levels.total()), seed
        assert Counter(plan.level for plan in found.plans) == levels, seed
        seen.update(apart=levels.total(), locked=len(assemblies) - levels.total())
    assert seen["apart"] and seen["locked"]


@pytest.mark.parametrize("seed", range(3))
def test_a_design_has_the_level_of_its_easiest_assembly(cpu, seed):
    made = gpusolve.design("4x4x4", pieces=3, level=2 + seed, seed=seed, threads=1, backend=cpu)
    assemblies = gpusolve.solutions(made.puzzle, distinct=True)
    levels = [sliding_brute.level("cube", [placed.cells for placed in each]) for each in assemblies]
    assert min(filter(None, levels)) == made.level >= 2 + seed
