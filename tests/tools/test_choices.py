"""Choices from a stock, against each choice as a puzzle of its own."""

import json

import pytest

import gpusolve
from gpusolve.motion.search import take_apart
from gpusolve.solver import Solver
from gpusolve.tools import choices
from gpusolve.tools.choices import chosen

PIECES = """
[pieces]
V = { shape = "##/#.", amount = [0, 2] }
T = { shape = "###/.#.", amount = [0, 1] }
P = { shape = "###/##.", amount = [0, 1] }
O = { shape = "##/##", amount = [0, 1] }
left = { shape = ["##/#.", ".#/.."], amount = [0, 2] }
"""
RIGHT = 'right = { shape = ["##/#.", "../#."], amount = [0, 2] }\n'
BOX = 'board = "3x2x2"\nopening = [[0, 0, 2], [0, 1, 2], [1, 0, 2], [1, 1, 2]]\n'
STOCKS = {
    "its own mirror image": BOX + PIECES + RIGHT,
    "one hand only": BOX + PIECES,
    "more of one hand": 'board = "3x2x2"' + PIECES + RIGHT.replace("0, 2", "0, 1"),
    "a piece placed": BOX
    + 'max_gaps = 2\nplaced = [{ piece = "V", cells = [[0,0,0], [1,0,0], [0,1,0]] }]'
    + PIECES
    + RIGHT,
}


@pytest.fixture(params=STOCKS)
def stock(request, tmp_path):
    (tmp_path / "stock.toml").write_text(STOCKS[request.param])
    return gpusolve.load(tmp_path / "stock.toml")


def test_each_choice_has_the_figures_that_it_has_alone(cpu, stock):
    ranked = gpusolve.apart_by_pieces(stock)
    assert sorted(sorted(each.pieces.items()) for each in ranked) == sorted(
        sorted(pieces.items()) for pieces, _ in gpusolve.count_by_pieces(stock)
    )
    assert len(ranked) > 1
    for pieces, *figures in ranked:
        alone = take_apart(chosen(stock, pieces), Solver(cpu))
        assert figures == [alone.assemblies, alone.separable, min(alone.levels, default=None)], pieces
    levels = [each.level or 0 for each in ranked]
    assert levels == sorted(levels, reverse=True)


def test_both_ways_to_count_the_classes_agree(cpu, stock, monkeypatch):
    listed = gpusolve.count_by_pieces(stock, distinct=True)
    monkeypatch.setattr(choices, "LISTED_TO_A_COUNT", 0)
    assert gpusolve.count_by_pieces(stock, distinct=True) == listed


def test_the_best_unique_choice_is_saved(cpu, cli, tmp_path):
    (stock := tmp_path / "stock.toml").write_text('board = "3x2x2"' + PIECES + RIGHT)
    answer = cli("apart", stock, "--by", "pieces", "--unique", "-o", tmp_path / "best.toml", "--json")
    groups = json.loads(answer.stdout)["groups"]
    assert {group["separable"] for group in groups} == {1}
    best = gpusolve.apart(tmp_path / "best.toml")
    assert (best.assemblies, best.levels) == (groups[0]["assemblies"], {groups[0]["level"]: 1})
    assert cli("apart", stock, "--by", "pieces", "-o", stock).exit_code == 2
    assert cli("apart", stock, "--unique").exit_code == 2
    assert cli("apart", stock, "--by", "pieces", "--turns").exit_code == 2


@pytest.mark.slow
def test_the_solid_notchable_burrs_are_221_sets_of_pieces(cpu, samples):
    burrs = gpusolve.load(samples / "solid" / "SolidSixPieceBurrs.xmpuzzle")
    solvable = [each for each in choices.ranked(burrs, Solver(cpu)) if each.separable]
    assert len(solvable) == 221
