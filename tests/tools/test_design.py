"""Designs have the level that is claimed for them."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
import sliding_brute as brute
from conftest import need

import gpusolve
from gpusolve.formats import parse
from gpusolve.formats.empty_board import bare_board
from gpusolve.geometry.position import connected
from gpusolve.model import Board, InputError, LimitError, Puzzle, SearchTimeout, Shape
from gpusolve.motion.search import disassemble, easiest_level, take_apart
from gpusolve.solver import Solver
from gpusolve.tools.generate.cutting import lifted_cut
from gpusolve.tools.generate.design.launcher import anneal
from gpusolve.tools.generate.design.search import design
from gpusolve.tools.generate.design.target import make_target


def bare(grid, cells, optional=()):
    return Puzzle("solid", grid, Board(Shape(tuple(cells)), optional=frozenset(optional)), ())


def start(grid, size, pieces, chains):
    cells = brute.solid(grid, *size)
    owners = np.full((chains, len(cells)), pieces, np.uint8)
    for seed, row in enumerate(owners):
        for piece, patch in enumerate(lifted_cut(grid, cells[1:-1], pieces, Random(seed))):
            row[list(map(cells.index, patch))] = piece
    return cells, make_target(grid, cells, cells, pieces, 2, 50), owners, np.arange(chains, dtype=np.uint64)


CASES = [("cube", (4, 4, 4), 3), ("prism", (3, 3, 4), 4), ("cube", (5, 5, 5), 7), ("cube", (6, 6, 6), 3)]


@pytest.mark.slow
@pytest.mark.parametrize(("grid", "size", "pieces"), CASES)
def test_the_kernel_and_numpy_make_the_same_changes(cpu, grid, size, pieces):
    _, target, owners, seeds = start(grid, size, pieces, 2)
    owners = anneal(Solver(cpu).resources.backend, target, owners, seeds, 1 << 19, 1 << 24).owners
    ours, theirs = (
        vars(anneal(Solver(name).resources.backend, target, owners, seeds, 30_000, 1 << 24))
        for name in (cpu, "numpy")
    )
    assert {key: array.tolist() for key, array in ours.items()} == {key: theirs[key].tolist() for key in ours}
    assert (ours["owners"] != owners).any()


@pytest.mark.slow
@pytest.mark.parametrize(("grid", "size", "pieces"), CASES)
def test_the_score_of_a_chain_is_the_level_of_its_assembly(cpu, grid, size, pieces):
    cells, target, owners, seeds = start(grid, size, pieces, 6)
    chains = anneal(Solver(cpu).resources.backend, target, owners, seeds, 1 << 23, 1 << 24)
    assert chains.best_scores.max() > 1
    for row, score in zip(chains.best_owners, chains.best_scores):
        cut = [[cell for cell, owner in zip(cells, row) if owner == piece] for piece in range(pieces)]
        assert disassemble(*brute.fixed_puzzle(grid, cut), Solver(cpu)).level == score
        assert all(connected(grid, piece) and len(piece) >= target.least for piece in cut)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("grid", "size", "pieces", "level"), [("cube", (4, 4, 4), 3, 5), ("prism", (3, 3, 3), 3, 3)]
)
def test_the_level_is_that_of_the_easiest_assembly(cpu, grid, size, pieces, level):
    made = design(bare(grid, brute.solid(grid, *size)), Solver(cpu), pieces, level, seed=1)
    assert made.reached and made.level >= level
    assert min(brute.levels(made.puzzle, Solver(cpu).solutions(made.puzzle, distinct=True))) == made.level


@pytest.mark.slow
def test_an_easier_assembly_sets_the_level(cpu):
    burr = gpusolve.load("burr")
    choice = replace(burr, pieces=tuple(replace(piece, low=0, high=2) for piece in burr.pieces))
    levels = take_apart(choice, Solver(cpu)).levels
    assert easiest_level(choice, Solver(cpu), 0, unique=False) == min(levels) < max(levels)
    assert easiest_level(burr, Solver(cpu), 8, unique=False) == 9
    assert (
        easiest_level(burr, Solver(cpu), 9, unique=False)
        == easiest_level(burr, Solver(cpu), 0, unique=True)
        == 0
    )


def test_a_chain_is_not_taken_at_its_word(cpu, monkeypatch):
    checked = iter([0, 0, 1, 0, 2])
    monkeypatch.setattr("gpusolve.tools.generate.design.search.easiest_level", lambda *_: next(checked))
    better = []
    best = design(bare_board("4x4x4"), Solver(cpu), 3, 2, seed=0, on_better=better.append)
    assert [made.level for made in better] == [1, 2]
    assert best == better[-1]


def test_a_search_that_finds_nothing_still_gives_its_seed():
    with pytest.raises(SearchTimeout, match="seed 4321"):
        design(bare_board("4x4x4"), Solver(timeout=0), 3, 2, seed=4321)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "pieces"), [("6x6x6", 12), ("8x8x8", 4)])
def test_many_pieces_and_large_ones_get_past_level_one(cpu, size, pieces):
    assert design(bare_board(size), Solver(cpu), pieces, 2, seed=0).reached


@pytest.mark.slow
def test_a_seed_gives_the_same_puzzle_on_every_backend(any_backend):
    made = [
        design(bare_board("4x3x3"), Solver(name, 2), 3, 2, seed=5, holes=4) for name in (any_backend, "numpy")
    ]
    assert made[0] == made[1]


def test_level_one_needs_no_other_assembly_tried(cpu):
    made = design(bare_board("6x6x6"), Solver(cpu), 32, 1, seed=0)
    assert (made.level, made.puzzle.gaps, sum(piece.high for piece in made.puzzle.pieces)) == (1, False, 32)


def test_unique_and_optional_cells(cpu):
    optional = [(1, 1, 1), (2, 2, 1)]
    made = design(
        bare("cube", brute.solid("cube", 4, 4, 3), optional), Solver(cpu), 4, 2, seed=0, unique=True
    )
    assert (made.puzzle.gaps, made.puzzle.board.optional) == (False, set(optional))
    assert take_apart(made.puzzle, Solver(cpu)).assemblies == 1


@pytest.mark.parametrize(
    ("puzzle", "settings", "message"),
    [
        (bare_board("6x5"), {}, "only a solid"),
        (bare_board("3x3x3"), {"pieces": 1}, "2 to 32 pieces"),
        (bare_board("3x3x3"), {"level": 0}, "level must be"),
        (bare_board("2x2x1"), {"pieces": 4}, "cannot hold"),
        (bare_board("17x17x17"), {}, "limit for a design"),
        (bare("cube", [(x, 0, 0) for x in (0, 1, 2, 4, 5, 6)]), {}, "separate parts"),
        (bare("cube", brute.solid("cube", 7, 1, 1), [(3, 0, 0)]), {}, "cut the solid in two"),
    ],
)
def test_what_cannot_be_designed(puzzle, settings, message):
    with pytest.raises(InputError, match=message):
        design(puzzle, Solver(), **{"pieces": 3, "level": 3, "seed": 0} | settings)


def test_the_command(cli, cpu):
    need("tomli_w")
    result = cli("generate", "4x4x4", "--pieces", 3, "--level", 4, "--seed", 2, "--json")
    line = json.loads(result.stdout)
    assert (result.exit_code, line["status"], line["seed"]) == (0, "solved", 2)
    assert min(take_apart(parse(line["toml"].encode(), "new.toml")[0], Solver()).levels) == line["level"] >= 4


@pytest.mark.slow
@pytest.mark.parametrize(("level", "status"), [(99, 3), ("max", 0)])
def test_when_the_time_is_up_the_best_design_is_given(cli, cpu, level, status):
    need("tomli_w")
    result = cli("generate", "3x3x3", "--pieces", 3, "--level", level, "--timeout", 1, "--json")
    line = json.loads(result.stdout)
    assert result.exit_code == status and 1 <= line["level"] < 99 and "[pieces]" in line["toml"]
    assert ("Level 99 was not reached" in result.stderr) == bool(status)


@pytest.mark.parametrize("options", [["--level", "high"], ["--level", 3, "--count", 2], ["--holes", 2]])
def test_options_that_make_no_sense(cli, options):
    assert cli("generate", "4x4x4", *options).exit_code == 2


def test_a_file_that_gives_only_the_solid(cli, cpu, tmp_path):
    need("tomli_w")
    path = tmp_path / "step.toml"
    path.write_text('grid = "cube"\nboard = ["####/####/####", "####/####/####", "###./###./###."]')
    line = json.loads(cli("generate", path, "--pieces", 3, "--level", 2, "--seed", 0, "--json").stdout)
    assert line["level"] >= 2 and len(parse(line["toml"].encode(), "new.toml")[0].board.shape.cells) == 33


def test_a_limit_that_is_met_later_loses_no_design(cpu, monkeypatch):
    def easiest_level(puzzle, solver, floor, unique):
        if floor:
            raise LimitError("no room")
        return 1

    monkeypatch.setattr("gpusolve.tools.generate.design.search.easiest_level", easiest_level)
    best = design(bare_board("4x4x4"), Solver(cpu), 3, 5, seed=0)
    assert (best.level, best.reached) == (1, False)
