"""Proofs by weights, clause learning and symmetric solutions. tests/oracle has them against brute force."""

import json
import os
import random
import signal
import subprocess
import sys
import threading
from dataclasses import replace
from itertools import islice, product

import brute
import numpy as np
import pytest
from conftest import need
from random_puzzles import random_cover, random_puzzle

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.model import LimitError, SearchTimeout
from gpusolve.search.methods.clauses.formula import Formula
from gpusolve.search.methods.weights.table import Table
from gpusolve.search.race.race import NoAnswerError
from gpusolve.solver import Solver
from gpusolve.tools.explain.weighing import weigh

T, Y = "###/.#.", "####/.#.."
PEGS = (
    'board = "######/#...##/.###../######"\npieces = { L = { shape = "##/#.", amount = "any" }, I = "###" }'
)


def tiling(board, shape, amount="any", **keys):
    return gpusolve.puzzle(board, {"A": {"shape": shape, "amount": amount}}, **keys)


def only(method, **limits):
    solver = Solver(threads=1, **limits)
    solver.resources.only = method
    return solver


def table_of(puzzle):
    return Table.of(compile_puzzle(puzzle).problem)


def test_the_check_of_weights_is_exact():
    table = table_of(tiling("###/.#.", "##"))
    heavy = 2**55
    weights = np.where(np.bincount(table.columns) == 3, heavy, -heavy) * [1, 1, 1, 1, 0]
    assert table.is_refuted_by(weights)
    assert not table.is_refuted_by(weights - (weights < 0))  # a float would not see the difference
    assert not table.is_refuted_by(0 * weights)
    assert not table.is_refuted_by(128 * weights)  # sums could overflow


def test_mirror_images_are_folded_together():
    steps = table_of(tiling("7x7", "###")).folded()
    with pytest.raises(StopIteration) as end:
        while True:
            next(steps)
    folded, home = end.value.value
    assert len(set(home[:49].tolist())) == 10
    assert folded.low.sum() == 49


@pytest.mark.parametrize("gaps", [0, 1, 2])
def test_weights_allow_for_gaps(gaps):
    need("highspy")
    puzzle = tiling(".#./###/.#.", "##", max_gaps=gaps, gaps=True)
    assert only("weights").solve(puzzle) is None
    with pytest.raises(NoAnswerError):
        only("weights").solve(replace(puzzle, max_gaps=3))


@pytest.mark.slow
def test_what_explain_says_of_weights_is_true():
    """Checked as a person would, on the placements of the brute force."""
    need("highspy")
    proved = 0
    for seed in range(150):
        puzzle = random_puzzle(seed)
        if weights := weigh(puzzle, Solver()):
            assert brute.count(puzzle) == 0
            assert f"add up to {sum(weights.cells.values()):,}," in weights.text
            proved += 1
        cover = random_cover(seed)
        if weights := weigh(cover, Solver()):
            weight = [weights.items.get(item.name, 0) for item in cover.items]
            for option, colours in zip(cover.options, cover.colours or [[""] * 99] * len(cover.options)):
                assert sum(weight[item] for item, colour in zip(option, colours) if not colour) >= 0
            assert brute.count(cover) == 0
            proved += 1
    assert proved > 20


def test_explain_draws_the_weights(cli, tmp_path):
    need("highspy")
    (path := tmp_path / "pegs.toml").write_text(PEGS)
    found = gpusolve.explain(path)
    assert found.reasons[0] == found.weights.text
    assert sorted(found.weights.cells.values()) == [0] * 16 + [1, 1]
    assert found.weights.pieces == {"L": 0, "I": 1}
    assert found.weights.picture().svg.count(">1<") == 2
    assert "│· · 1 · · ·│" in found.weights.picture().text
    assert "│· · 1 · · ·│" in cli("explain", path).output
    weights = json.loads(cli("explain", path, "--json").stdout)["weights"]
    assert {tuple(each["cell"]): each["weight"] for each in weights["cells"]} == found.weights.cells


@pytest.mark.parametrize("seed", range(12))
def test_a_sum_in_clauses_keeps_just_its_bounds(seed):
    need("pysat")
    from pysat.solvers import Cadical195

    dice = random.Random(seed)
    amounts, low = [dice.randint(1, 3) for _ in range(6)], dice.randint(0, 9)
    high, cells = low + dice.randint(0, 6), np.arange(6, dtype=np.int32)
    problem = gpusolve.model.Problem(
        6, np.zeros(6, bool), np.arange(7), cells, cells, np.c_[amounts], np.array([low]), np.array([high])
    )
    with Cadical195(list(Formula(problem).clauses())) as solver:
        for chosen in product([False, True], repeat=6):
            assumed = [n if each else -n for n, each in enumerate(chosen, 1)]
            assert solver.solve(assumed) == (low <= np.dot(chosen, amounts) <= high)


@pytest.mark.slow
def test_clauses_settle_tilings_and_repeat():
    need("pysolvers")
    assert only("clauses").solve(tiling("14x16", T)) is None
    first, again = (list(islice(only("clauses").solutions(tiling("10x10", Y)), 3)) for _ in range(2))
    assert first == again and len(set(first)) == 3


@pytest.mark.slow
def test_clauses_keep_to_the_limits_and_to_ctrl_c():
    need("pysolvers")
    hard = tiling("5x7x9", "#.#/###", grid="cube", amount=(0, 63))
    with pytest.raises(SearchTimeout):
        only("clauses", timeout=0.3).solve(hard)
    with pytest.raises(LimitError):
        only("clauses", memory=16 * 2**20).solve(hard)
    if os.name == "posix":
        timer = threading.Timer(0.3, signal.raise_signal, [signal.SIGINT])
        try:
            with pytest.raises(KeyboardInterrupt):
                timer.start()
                only("clauses", timeout=60).solve(tiling("45x12", Y))
        finally:
            timer.cancel()


def test_a_symmetric_solution_is_symmetric():
    shapes = {frozenset(placed.cells) for placed in only("symmetric").solve(tiling("10x5", Y))}
    moves = (lambda x, y: (9 - x, 4 - y), lambda x, y: (9 - x, y), lambda x, y: (x, 4 - y))
    assert any({frozenset(move(*cell) for cell in shape) for shape in shapes} == shapes for move in moves)
    with pytest.raises(NoAnswerError):  # that none is symmetric proves nothing
        only("symmetric").solve(tiling("6x6", T))


@pytest.mark.slow
def test_the_libraries_are_loaded_late_and_may_be_missing():
    program = f"""
import sys, gpusolve
from gpusolve.search.methods.clauses import entry as clauses
from gpusolve.search.methods.weights import entry as weights
assert gpusolve.solve("soma") and not {{"highspy", "pysolvers"}} & set(sys.modules)
sys.modules.update(highspy=None, pysolvers=None)
clauses.DELAY = weights.DELAY = 0
assert gpusolve.solve(gpusolve.puzzle("15x12", {{"A": {{"shape": "{Y}", "amount": "any"}}}})) is None
found = gpusolve.explain(gpusolve.puzzle("6x6", {{"A": {{"shape": "{T}", "amount": 9}}}}), timeout=1)
assert (found.status, found.weights) == ("impossible", None)
"""
    subprocess.run([sys.executable, "-c", program], check=True)
