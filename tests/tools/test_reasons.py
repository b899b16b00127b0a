"""The cheap proofs: each says the right thing, and none is given for a puzzle that has a solution."""

from collections import Counter
from itertools import product

import brute
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_puzzles import random_cover, random_puzzle
from slips import UUX, copies, slipped, toml

from gpusolve.formats import parse, read
from gpusolve.formats.own import catalogue
from gpusolve.model import Board, Piece, Puzzle, Shape
from gpusolve.model.messages import message_of
from gpusolve.search.presolve.proofs.sums import reachable
from gpusolve.solver import Solver, open_groups
from gpusolve.tools.explain.reasons import proofs, simple_reasons


def reasons(puzzle):
    return proofs(puzzle, Solver())


@pytest.mark.parametrize(
    ("puzzle", "expected"),
    [
        (("3x2", "##", 4), "8 cells of pieces, 6 of board"),
        (("3x2", "##", 2), "4 cells of pieces, 6 of board"),
        (("3x2", "##", [4, 9]), "at least 8 cells of pieces, 6 of board"),
        (("3x2", "##", [0, 2]), "at most 4 cells of pieces, 6 of board"),
        (("3x2", "##", 10**12), "2,000,000,000,000 cells of pieces, 6 of board"),
        (("###/##?", "##", 2), "4 cells of pieces, 5 of board to be covered"),
        (("3x2", "##", 4, "gaps = true"), "8 cells of pieces, 6 of board"),
        (("3x3", "##", [0, 10**12]), "no choice of the pieces has an area of 9 cells, as the board needs"),
        (("o#/##", "o#", 2), "2 marks 'o' on the pieces, 1 on the board"),
        (("3x2", "######", 1), "piece D fits nowhere on the board"),
        (("###/###/#.#", "##/##", 2), "no piece can cover cells (0,2) and (2,2)"),
        (("###.###", "##", 3), "a region of 3 cells at (0,0) is sealed off, and no choice of the pieces"),
        (
            (".###/####/####/###.", "##", 7),
            "by chessboard colouring, the board has 6 dark cells and 8 light, but every piece covers as many",
        ),
        ((".###/####/####/###.", "##", [0, 99]), "by chessboard colouring"),
        ((".###/####/####/###.", "##", 7, "gaps = true"), "by chessboard colouring"),
        (("10x10", "###/.#", 25), "by chessboard colouring"),
        (("10x10", "###/#", 25), "by colouring in stripes"),
        (("10x10", "####", 25), "dark where x and y are even"),
        ((".#######" + "/########" * 7, "###", 21), "mod 3"),
        (("6x6x6", "####", 54, 'grid = "cube"'), "colouring"),
        (("..#/.###/#####", "###", 3, 'grid = "triangle"'), None),
        (
            ("....#/...###/..#####/.#######", "##", 8, 'grid = "triangle"'),
            "chessboard colouring of the triangles",
        ),
    ],
)
def test_each_proof(puzzle, expected):
    found = reasons(copies(*puzzle))
    assert any(expected in reason for reason in found) if expected else not found


def test_the_area_comes_first_and_alone():
    assert reasons(copies("3x2", "##", 4)) == ["8 cells of pieces, 6 of board"]


def test_placed_pieces_seal_regions():
    found = reasons(toml('placed = ".X.../XXX../.X..."\n' + UUX))
    assert any(reason.startswith("a region of 1 cell at (0,0) is sealed off") for reason in found)


def test_a_piece_in_separate_parts_links_regions():
    assert reasons(copies("###.###", "#...#", 3)) == []
    assert reasons(copies("#.#.#.#.#.#", "#.#", 3)) == []


def test_a_calendar_with_no_date_points_to_open():
    assert message_of(reasons(read("calendar")[0])[0]).kind == "open"


def test_flipping_would_solve_it(backend):
    puzzle = copies("##./.##", ".##/##.", 1, 'mobility = "rotate"')
    assert any("flipping would solve it" in reason for reason in simple_reasons(puzzle, Solver(backend)))
    four = copies("4x4", ".##/##.", 4, 'mobility = "rotate"')
    assert not any("flip" in reason for reason in simple_reasons(four, Solver(backend)))


def test_simple_reasons_outlive_the_timeout():
    assert simple_reasons(copies("3x2", "##", 4), Solver(timeout=0)) == ["8 cells of pieces, 6 of board"]


def test_names_stay_text():
    puzzle = Puzzle("p", "square", Board(Shape(((0, 0),))), (Piece("\x1b[2J", (Shape(((0, 0), (1, 0))),)),))
    assert "piece \\x1b[2J fits nowhere on the board" in reasons(puzzle)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a b c\na b\n", "no option covers item c"),
        ("3|a b\na b\na\n", "item a is needed 3 times, but is in only 2 options"),
        (
            "a b c\na b\nb c\na c\n",
            "every option covers a multiple of 2 required items, but 3 are to be covered",
        ),
    ],
)
def test_exact_covers(text, expected):
    assert expected in reasons(parse(text.encode(), "test.dlx")[0])


@pytest.mark.slow
def test_no_reason_for_a_random_puzzle_that_can_be_solved():
    kinds = Counter()
    for seed in range(240):
        plain = random_puzzle(seed)
        for puzzle, solvable in (slipped(seed), (plain, brute.count(plain) > 0)):
            found = reasons(puzzle)
            assert not (found and solvable), (seed, found)
            words = ("of board", "no choice", "mark", "nowhere", "can cover", "sealed", "colouring")
            kinds.update(word for word in words for reason in found if word in reason)
    assert len(kinds) == len(words), kinds


@pytest.mark.slow
def test_no_reason_for_a_random_cover_that_can_be_solved():
    explained = [cover for cover in map(random_cover, range(300)) if reasons(cover)]
    assert explained
    assert not any(map(brute.count, explained))


@pytest.mark.slow
def test_no_reason_for_the_catalogue():
    for name in set(catalogue.names()) - {"coincidix-faulty"}:
        puzzle = catalogue.load(name)[0]
        assert open_groups(puzzle) or reasons(puzzle) == [], name


SUPPLIES = st.lists(
    st.tuples(st.sets(st.integers(-3, 3), min_size=1), st.integers(0, 2), st.integers(0, 2)), max_size=3
)


@given(SUPPLIES, st.integers(-12, 12), st.integers(0, 2))
def test_reachable_sums(supplies, least, width):
    sums = {0}
    for values, low, more in supplies:
        own = {sum(chosen) for n in range(low, low + more + 1) for chosen in product(values, repeat=n)}
        sums = {a + b for a in sums for b in own}
    bounded = [(values, low, low + more) for values, low, more in supplies]
    assert reachable(bounded, least, least + width, 40) == any(least <= s <= least + width for s in sums)
