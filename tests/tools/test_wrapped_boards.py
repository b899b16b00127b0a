"""The tools on cylinders and tori, where pieces and holes may cross the joined edges."""

import json

import brute
import pytest
from random_puzzles import random_wrapped

from gpusolve.geometry.position import remainder
from gpusolve.solver import Solver
from gpusolve.tools.explain.reasons import proofs


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.slow
def test_the_rest_of_a_solution_is_found_and_never_disproved(seed):
    puzzle = random_wrapped(seed)
    more = [
        placed
        for placed in brute.solutions(puzzle)[-1]
        if brute.key([placed]).isdisjoint(brute.key(puzzle.placed))
    ]
    for laid in range(len(more)):
        rest = remainder(puzzle, more[:laid])
        assert Solver(threads=1).solve(rest) is not None
        assert proofs(rest, Solver(threads=1)) == []


def test_a_repair_may_go_round_the_board(cli):
    text = 'board = "4x1"\nwrap = "x"\nplaced = ".AA."\n[pieces]\nA = "##"\nB = "#.#"\n'
    result = json.loads(cli("explain", "-", "--json", "--format", "toml", input=text).stdout)
    assert [(repair["piece"], repair["shape"].replace("/", "")) for repair in result["repairs"]] == [
        ("B", "##")
    ]
