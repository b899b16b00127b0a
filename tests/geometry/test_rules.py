"""A side condition is one module, and its check shares no code with its compilation."""

import sys
from functools import partial
from pathlib import Path

import brute
import numpy as np
import pytest

import gpusolve
from gpusolve import rules
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.compile.strips import strip
from gpusolve.compile.verify.batch import BatchVerifier
from gpusolve.compile.verify.solution import verify
from gpusolve.formats.adjust import resize
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.formats.write import encode
from gpusolve.model import InputError, Placed
from gpusolve.rules.base import Check, Rule
from gpusolve.solver import Solver

(DOMINOES,) = from_keys({"board": "4x4", "pieces": {"D": {"shape": "##", "amount": "any"}}})
FENCE = {(0, 0), (1, 0)}


class FenceCheck(Check):
    def fault(self, covered, solutions):
        crossed = any(set(placed.cells) >= FENCE for solution in solutions for placed in solution)
        return "a piece crosses the fence" if crossed else None


class Fence(Rule):
    """No piece covers both of two cells."""

    name = "a fence"
    check = FenceCheck

    @staticmethod
    def applies(puzzle):
        return True

    def constrain(self, problem, cells):
        beside = np.add.reduceat(self.traits(cells)[problem.covers], problem.starts[:-1])
        return problem.select(np.flatnonzero(beside < 2))

    def traits(self, cells):
        return np.array([cell in FENCE for cell in cells], np.int64)


@pytest.fixture
def fenced(monkeypatch):
    monkeypatch.setattr(rules, "RULES", (*rules.RULES, Fence))


def test_a_new_rule_reaches_counts_listings_and_classes(fenced):
    assert brute.count(DOMINOES) == 36  # by symmetry, half have the corner's domino upright
    assert Solver().count(DOMINOES).count == len(list(Solver().solutions(DOMINOES))) == 18
    assert len(compile_puzzle(DOMINOES).problem.symmetries) == 1


def test_both_verifiers_catch_a_rule_that_is_not_compiled(fenced, monkeypatch):
    monkeypatch.setattr(Fence, "constrain", Rule.constrain)
    compiled = compile_puzzle(DOMINOES)
    records = [compiled.describe(p)[2] for p in range(compiled.problem.placements)]
    across = [records.index(Placed("D", ((x, y), (x + 1, y)))) for x in (0, 2) for y in range(4)]
    with pytest.raises(AssertionError, match="crosses the fence"):
        verify(DOMINOES, compiled.solution(across))
    with pytest.raises(AssertionError, match="crosses the fence"):
        BatchVerifier(DOMINOES, len(records), compiled.describe)(np.array([across]))


def test_code_that_does_not_know_a_rule_refuses_it(fenced):
    for name in ("p.json", "p.xmpuzzle"):
        with pytest.raises(InputError, match="cannot express a fence"):
            encode([DOMINOES], name)
    assert strip(lambda length: resize(DOMINOES, f"4x{length}"), 1) is None


def called_by(action):
    package, called = Path(gpusolve.__file__).parent, set()

    def note(frame, event, _):
        if event == "call" and (path := Path(frame.f_code.co_filename)).is_relative_to(package):
            called.add((path.relative_to(package).as_posix(), frame.f_code.co_qualname))

    sys.setprofile(note)
    try:
        action()
    finally:
        sys.setprofile(None)
    return called


def test_the_verifier_shares_only_records_grids_and_the_list_of_rules_with_the_compiler():
    marked = {"board": "#o#/###", "wrap": "x", "max_gaps": 1, "labels": {"a": [0, 1]}, "open": "a"}
    dominoes = {"board": "2x2", "pieces": ["##", "##"]}
    tiles = {name: {"sides": ["a", "b", "a", "b"]} for name in "AB"}
    every = [
        {**marked, "pieces": ["#o", "##"]},
        {**dominoes, "opening": [[-1, 0]]},
        {**dominoes, "rules": ["no-crossroads", "on-border", "copies-apart"]},
        {"board": "3x3", "pieces": ["##", "##"], "rules": ["no-touching", "no-touching-corners"]},
        {"board": "2x2", "pieces": ["##/#.", "#"], "rules": ["fault-free"]},
        {"board": "2x1", "pieces": tiles},
        {"grid": "square-sticks", "board": "2x2", "pieces": "disticks", "gaps": True},
    ]
    met = set()
    for keys in every:
        (puzzle,) = from_keys(keys)
        met |= set(map(type, rules.rules_of(puzzle)))
        verifying = called_by(partial(verify, puzzle, Solver("numpy").solve(puzzle)))
        assert "wrap" not in keys or ("rules/wrapping.py", "WrappingCheck.matches") in verifying
        for file, name in verifying & called_by(partial(compile_puzzle, puzzle)):
            listing = file.startswith("rules/") and name.endswith(("applies", "__init__"))
            shared = file.startswith(("model/", "geometry/grids/", "rules/__init__")) or ".applies." in name
            assert listing or shared, (file, name)
    assert met == {*rules.RULES, *rules.NAMED.values(), rules.Edges}
    assert [rule.key for rule in rules.NAMED.values()] == list(rules.NAMED)
