"""The beam: its solutions obey the rules, and it makes the same choices on every backend."""

import tracemalloc
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from random_puzzles import random_cover, random_puzzle

from gpusolve.backends.cpu import BUILDS, CpuBackend, runnable_builds
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.compile.verify.solution import Verifier
from gpusolve.formats import parse
from gpusolve.geometry.grids import GRIDS
from gpusolve.search.methods.beam import tuning
from gpusolve.search.methods.beam.holes import hole_places, reserve_places
from gpusolve.search.methods.beam.method import Beam, suits
from gpusolve.search.methods.beam.packing import as_packing
from gpusolve.search.methods.beam.passes import Pass
from gpusolve.search.presolve.nearness import nearness
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver


def puzzle_of(board, pieces, top=""):
    return parse(f'{top}\nboard = "{board}"\npieces = {pieces}'.encode(), "test.toml")[0]


def first(beam, budget):
    return next((batch[0].tolist() for batch in beam.run(budget)), None)


def obeys(problem, placements, complete=True):
    placements = np.array(placements, np.int64)
    covered = np.bincount(problem.covers[problem.entries(placements)[1]], minlength=problem.cells)
    used = problem.uses[problem.kind[placements]].sum(axis=0)
    if covered.max() > 1 or (used > problem.high).any():
        return False
    few_gaps = problem.max_gaps is None or (covered == 0).sum() <= problem.max_gaps
    return not complete or (covered[problem.required].all() and (used >= problem.low).all() and few_gaps)


BIG = {
    "squares": ("20x18", '"one-sided-hexominoes"'),
    "heptominoes": ("107x7", '{ a = { set = "heptominoes", holes = false } }'),
    "triangles": ("12x7", '"heptiamonds"', 'grid = "triangle"'),
    "hexagons": ("15x11", '"one-sided-pentahexes"', 'grid = "hexagon"'),
    "tans": ("5x7", '{ a = { set = "pentatans", amount = [0, 1] } }', 'grid = "tan"'),
    "cubes": ("7x5x4", '{ a = { set = "pentacubes", amount = [0, 1] } }'),
    "copies": ("16x15", '{ a = { set = "pentominoes", amount = 4 } }'),
    "sizes": ("27x10", '["pentominoes", "hexominoes"]'),
    "gaps": ("18x12", '"hexominoes"', "gaps = true"),
    "torus": ("20x18", '"one-sided-hexominoes"', 'wrap = "xy"'),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", BIG)
def test_whole_sets_are_packed(cpu, name):
    puzzle = puzzle_of(*BIG[name])
    compiled = compile_puzzle(puzzle)
    assert suits(compiled.problem)
    found = first(Beam(compiled.problem, Resources("cpu", 1)), 20)
    assert found and obeys(compiled.problem, found)
    Verifier(puzzle)(compiled.solution(found))


@pytest.mark.slow
def test_random_puzzles_get_right_solutions_or_none(cpu):
    solvable = solved = 0
    for seed in range(60):
        puzzle = random_puzzle(seed)
        problem, count = compile_puzzle(puzzle).problem, Solver("cpu", 1).count(puzzle).count
        beam = Beam(problem, Resources("cpu", 1), seed)
        found = first(beam, 0.04)
        assert not beam.exhaustive and (found is None or (count and obeys(problem, found))), seed
        assert beam.nearest is None or obeys(problem, beam.nearest, complete=False), seed
        solvable, solved = solvable + bool(count and problem.placements), solved + (found is not None)
    assert solved >= 0.9 * solvable > 15


def test_a_problem_that_it_cannot_pack_ends_with_no_verdict():
    problem = replace(compile_puzzle(random_cover(0)).problem, items=1000)
    beam = Beam(problem, Resources("numpy"))
    assert not suits(problem) and first(beam, 1) is None and beam.ended and not beam.exhaustive


def test_a_loose_packing_does_not_suit_it():
    assert not suits(compile_puzzle(puzzle_of("20x20", '"pentominoes"', "gaps = true")).problem)


def levels(problem, resources, monkeypatch, most):
    """The states of the first levels that the beam makes, survey included."""
    seen, keep = [], Pass.keep

    def record(self, *args):
        kept = keep(self, *args)
        seen.append([resources.backend.to_host(array).tolist() for array in vars(self.states).values()])
        return kept

    with monkeypatch.context() as patch:
        patch.setattr(Pass, "keep", record)
        for _ in Beam(problem, resources, 3).steps():
            if len(seen) >= most:
                break
    return seen[:most]


SMALL = {
    "two blocks to a kind": ("16x9", '{ a = { set = "tetrominoes", amount = [5, 9] } }'),
    "a whole word of cells": ("8x8", '"pentominoes"', "gaps = true"),
    "cubes": ("3x3x3", '"soma"'),
    "endless": ("5x4", '{ a = { set = "tetrahexes", amount = "any" } }', 'grid = "hexagon"'),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("other", [*BUILDS, "device"])
def test_every_backend_makes_the_same_states(request, monkeypatch, name, other):
    for number, value in {
        "FIRST_WIDTH": 33,
        "SURVEY_STATES": 8,
        "SURVEY_WIDTH": 2,
        "SURVEY_BROOD": 9,
    }.items():
        monkeypatch.setattr(tuning, number, value)
    problem = compile_puzzle(puzzle_of(*SMALL[name])).problem
    resources = Resources(request.getfixturevalue("device" if other == "device" else "cpu"))
    if other != "device":
        if other not in runnable_builds():
            pytest.skip("this build was not made, or this processor cannot run it")
        resources.use(CpuBackend(3, other))
    expected = levels(problem, Resources("numpy"), monkeypatch, 22)
    assert len(expected) == 22 and levels(problem, resources, monkeypatch, 22) == expected


@pytest.mark.slow
def test_the_seed_alone_decides_the_solution(cpu, monkeypatch):
    monkeypatch.setattr(tuning, "FIRST_WIDTH", 2000)
    problem = compile_puzzle(puzzle_of(*BIG["triangles"])).problem
    found = [first(Beam(problem, Resources("cpu", n), seed), 20) for n, seed in ((1, 5), (3, 5), (1, 6))]
    assert found[0] == found[1] != found[2]


@pytest.mark.slow
def test_it_keeps_to_its_memory_and_shows_how_near_it_came(cpu, monkeypatch):
    monkeypatch.setattr(tuning, "FIRST_WIDTH", 10**6)
    problem = compile_puzzle(puzzle_of("15x14", '"hexominoes"')).problem  # impossible, by parity
    beam = Beam(problem, Resources("cpu", 1, memory=16 << 20))
    tracemalloc.start()
    try:
        while beam.nearest is None:
            assert first(beam, 0.1) is None
        assert tracemalloc.get_traced_memory()[1] <= 16 << 20
    finally:
        tracemalloc.stop()
    assert len(beam.nearest) >= 32 and obeys(problem, beam.nearest, complete=False) and not beam.ended


def test_tables_past_the_memory_budget_are_refused():
    problem = compile_puzzle(puzzle_of(*BIG["heptominoes"])).problem
    with pytest.raises(MemoryError):
        first(Beam(problem, Resources("numpy", memory=16 << 20)), 1)


@pytest.mark.parametrize("name", ["squares", "triangles", "cubes"])
def test_placements_show_which_cells_touch(name):
    puzzle = puzzle_of(*BIG[name])
    compiled = compile_puzzle(puzzle)
    packing, cells = as_packing(compiled.problem), compiled.cells
    found = nearness(packing.covers, packing.kind, packing.cells).neighbours
    pairs = {(cell, cells[n]) for cell, row in zip(cells, found.tolist()) for n in row if n < len(cells)}
    true = {(cell, near) for cell in cells for near in GRIDS[puzzle.grid].neighbours(cell) if near in cells}
    assert true <= pairs and len(pairs) <= 1.03 * len(true)


def test_a_piece_with_a_hole_is_held_to_the_hole_of_the_board():
    pieces = '{ ring = "###/#.#/##.", rest = { set = "pentominoes", amount = "any" } }'
    rows = ["#" * 14] * 6 + ["######.#######"] + ["#" * 14] * 7
    compiled = compile_puzzle(puzzle_of("/".join(rows), pieces))
    packing = as_packing(compiled.problem)
    (places,) = hole_places(packing, nearness(packing.covers, packing.kind, packing.cells).neighbours)
    around = {(x, y) for x in (5, 6, 7) for y in (5, 6, 7)}
    assert len(places) == 4 and all(set(compiled.solution([p])[0].cells) < around for p in places)
    barred = reserve_places(packing, [places], Random(0))
    (chosen,) = places[~barred[places]]
    overlap = np.isin(packing.covers, packing.covers[chosen]).any(axis=1)
    assert np.flatnonzero(overlap != barred).tolist() == [chosen]


def test_a_course_takes_separate_parts_first_and_one_arm_at_a_time():
    rows = ["##....##..##"] * 6 + ["########...."] * 4
    compiled = compile_puzzle(puzzle_of("/".join(rows), '{ a = { set = "trominoes", amount = "any" } }'))
    packing, cells = as_packing(compiled.problem), compiled.cells
    order = nearness(packing.covers, packing.kind, packing.cells).inward(cells.index((4, 9)))
    assert sorted(order) == list(range(len(cells))) and cells[order[-1]] == (4, 9)
    parts = [x // 5 for x, y in map(cells.__getitem__, order) if y < 6]
    assert parts in ([2] * 12 + [0] * 12 + [1] * 12, [2] * 12 + [1] * 12 + [0] * 12)
