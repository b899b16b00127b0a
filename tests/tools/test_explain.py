"""Repairs: the known ones are found, in the right order, and every one that is offered works."""

import time
import tracemalloc
from collections import Counter
from dataclasses import replace

import brute
import pytest
from conftest import need
from random_puzzles import random_cover
from slips import UUX, copies, records, slipped, toml

import gpusolve
from gpusolve.compile.verify.solution import verify
from gpusolve.formats import read
from gpusolve.formats.own.picture import read_picture
from gpusolve.formats.write import write
from gpusolve.geometry import polyforms
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, LimitError, SearchTimeout
from gpusolve.operations.sketch import shape_picture
from gpusolve.solver import Solver
from gpusolve.tools.explain import replacements
from gpusolve.tools.explain.explanation import explain
from gpusolve.tools.explain.repairs import KINDS, changed, exchanged
from gpusolve.tools.hint import hint

SOLVABLE_WITH_THE_FAULTY_SET = {4, 5, 16, 20, 23, 30, 31, 35, 36, 38}


def shape(picture, grid="square"):
    return read_picture([picture] if isinstance(picture, str) else picture, GRIDS[grid], "test")[0]


def same(a, b, grid="square", mobility="mirror"):
    return polyforms.canonical(grid, a, mobility) == polyforms.canonical(grid, b, mobility)


def changes(puzzle, kind, backend="auto"):
    found = explain([puzzle], Solver(backend, timeout=600))
    assert found.verdicts[0].status == "impossible"
    assert not found.verdicts[0].unfinished
    return [repair.change for repair in found.repairs if repair.change.kind == kind]


def coincidix(board):
    return replace(read("coincidix")[0], board=Board(shape(board)))


@pytest.mark.slow
def test_three_replacements_mend_faulty_board_1(backend):
    found = changes(read("coincidix-faulty")[0], "replace-piece", backend)
    assert [change.piece for change in found] == ["T2", "T1", "S3"]
    assert all(same(c.shape, shape(new)) for c, new in zip(found, ["xxx/.o.", "xxx/.o.", "oxox"]))


def test_one_of_several_copies_is_replaced():
    (change,) = changes(
        toml('board = "5x3"\npieces = { U = { shape = "#.#/###", amount = 3 } }'), "replace-piece"
    )[:1]
    assert change.text == "replace one U by another shape"


@pytest.mark.slow
def test_the_true_t2_is_first_over_all_boards(cli):
    result = cli("explain", "coincidix-faulty", "--board", "all", "--json", "--timeout", 600)
    rows = records(result)
    assert result.exit_code == 0
    assert {int(row["board"]) for row in rows if row["status"] == "solved"} == SOLVABLE_WITH_THE_FAULTY_SET
    broken = [row for row in rows if row["status"] == "impossible"]
    assert len(broken) == 28
    for row in broken:
        first, twin, *others = row["repairs"]
        assert (first["kind"], first["piece"], first["spoils"]) == ("replace-piece", "T2", [])
        assert (twin["piece"], twin["shape"], twin["mends"]) == ("T1", first["shape"], first["mends"])
        assert same(shape(first["shape"]), shape("xxx/.o."))
        assert len(first["mends"]) == 28
        assert all(len(other["mends"]) < 28 for other in others)


@pytest.mark.slow
def test_the_new_piece_is_drawn_beside_the_wrong_one(cli, tmp_path):
    need("tomli_w")
    write(read("coincidix-faulty")[:4], tmp_path / "four.toml")
    lines = cli("explain", tmp_path / "four.toml", "--board", "all", "--timeout", 600).stdout.splitlines()
    at = lines.index("  1. replace piece T2 by another shape: mends 3 boards, and then all 4 can be solved")
    assert lines[at + 1].split() == ["T2", "now", "instead"]
    assert "".join(lines[at + 2 : at + 7]).count("o") == 2
    assert "moving a mark" in lines[-1]


@pytest.mark.parametrize(
    ("board", "count", "move"),
    [
        ("xoxoxx/xxxxox/oxoxxo/xoxoxx/xxxxxx/xxoxxo", 3, ((5, 5), (5, 4))),
        ("oxxoxx/xxxxxx/xxooxx/xoxoxo/xxxxxx/oxoxox", 6, ((3, 2), (4, 2))),
    ],
)
@pytest.mark.slow
def test_mistyped_boards(board, count, move, backend):
    moves = [change.cells for change in changes(coincidix(board), "move-mark", backend)]
    assert len(moves) == count
    assert move in moves


@pytest.mark.slow
def test_slips_on_two_boards_are_each_mended():
    typed = ("xoxoxx/xxxxox/oxoxxo/xoxoxx/xxxxxx/xxoxxo", "oxxoxx/xxxxxx/xxooxx/xoxoxo/xxxxxx/oxoxox")
    puzzles = [replace(coincidix(b), board=Board(shape(b), name)) for name, b in zip("ab", typed)]
    found = explain([*puzzles, *read("coincidix")[:4]], Solver(timeout=600))
    moves = Counter(repair.mends for repair in found.repairs if repair.change.kind == "move-mark")
    assert moves == {("a",): 3, ("b",): 6}


def test_a_forgotten_mark():
    found = changes(coincidix("xxxxxx/oxoxox/xoxxxx/oxoxxo/xxxoxx/xoxxxx"), "change-mark")
    assert (((4, 5),), "o") in [(change.cells, change.mark) for change in found]


def test_a_piece_drawn_without_its_hole():
    puzzle = exchanged(read("coincidix")[2], "T2", (shape("xxx/.x."),))
    assert any(c.piece == "T2" and same(c.shape, shape("xxx/.o.")) for c in changes(puzzle, "replace-piece"))


def test_a_piece_drawn_a_cell_short():
    (change,) = [
        c for c in changes(toml(UUX.replace(".#./###/.#.", "###/.#.")), "resize-piece") if c.piece == "X"
    ]
    assert same(change.shape, shape(".#./###/.#."))


def test_flips_lifts_and_numbers_of_pieces(backend):
    assert changes(copies("##./.##", ".##/##.", 1, 'mobility = "rotate"'), "allow-flips", backend)
    assert [c.piece for c in changes(copies("3x2", "##", 4), "leave-out", backend)] == ["D"]
    assert changes(copies("3x2", "##", 2), "allow-gaps", backend)
    off_centre = toml('placed = ".X.../XXX../.X..."\n' + UUX)
    assert [c.text for c in changes(off_centre, "lift-piece", backend)] == ["lift X at (1,0)"]


def test_a_large_piece_is_found_from_its_hole():
    puzzle = toml('board = "6x4"\npieces = { A = "######/######", B = "############" }')
    found = [change.shape for change in changes(puzzle, "replace-piece")]
    assert any(same(each, shape("6x2")) for each in found)
    assert len(found) == 1  # anywhere but along a side, A cuts the board in two


@pytest.mark.parametrize(
    ("grid", "mobility", "counts"),
    [
        ("square", "mirror", [1, 1, 2, 5, 12, 35]),
        ("square", "rotate", [1, 1, 2, 7, 18]),
        ("square", "translate", [1, 2, 6, 19]),
        ("cube", "rotate", [1, 1, 2, 8, 29]),
        ("hexagon", "mirror", [1, 1, 3, 7, 22]),
        ("triangle", "mirror", [1, 1, 1, 3, 4, 12]),
    ],
)
def test_numbers_of_polyforms(grid, mobility, counts):
    assert [len(polyforms.polyforms(grid, n + 1, mobility)) for n in range(len(counts))] == counts


RULE_REPAIRS = {  # random slips have no rules or labels, so each of these has a puzzle of its own
    "drop-rule": {"board": "2x2", "pieces": {"D": {"shape": "##", "amount": 2}}, "rules": ["fault-free"]},
    "drop-border": {"board": "1x1", "pieces": {"A": {"sides": list("abab")}}, "border": "a"},
    "change-label": {"board": "2x1", "pieces": {"A": {"sides": list("aaaa")}, "B": {"sides": list("bbbb")}}},
}


@pytest.mark.slow
def test_every_repair_of_a_random_puzzle_works():
    kinds = Counter()
    for seed in range(120):
        puzzle, solvable = slipped(seed)
        (verdict,) = explain([puzzle], Solver(timeout=600)).verdicts
        assert verdict.status == ("solved" if solvable else "impossible"), seed
        assert bool(verdict.reasons) != solvable
        for repair in verdict.repairs:
            assert changed(puzzle, repair.change) == repair.puzzle
            verify(repair.puzzle, repair.solution)
            kinds[repair.change.kind] += 1
            if (new := repair.change.shape) and (picture := shape_picture(puzzle.grid, new)):
                assert same(shape(picture, puzzle.grid), new, puzzle.grid, "translate"), seed
        for repair in verdict.repairs[:2]:
            assert brute.count(repair.puzzle), seed
    assert set(kinds) >= set(KINDS) - {"relax-item", "allow-flips", *RULE_REPAIRS}, kinds


@pytest.mark.parametrize("kind", RULE_REPAIRS)
def test_a_repair_of_a_rule_or_a_label_works(kind):
    puzzle = gpusolve.puzzle(**RULE_REPAIRS[kind])
    (verdict,) = explain([puzzle], Solver(timeout=600)).verdicts
    assert verdict.status == "impossible" and kind in {repair.change.kind for repair in verdict.repairs}
    for repair in verdict.repairs:
        verify(repair.puzzle, repair.solution)


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.slow
def test_no_replacement_is_missed(listed, monkeypatch):
    """By either method, against solving by brute force with each pentomino in turn."""
    monkeypatch.setattr(replacements, "SOLUTIONS_PER_SEARCH", 2)
    if not listed:
        monkeypatch.setattr(polyforms, "polyforms", lambda *_: None)
    puzzle = toml('board = "5x4"\npieces = { s = { set = "pentominoes", only = ["L", "P", "T", "Z"] } }')
    pentominoes = [piece.shapes[0] for piece in toml('board = "1x1"\npieces = "pentominoes"').pieces]
    expected = {
        (piece.name, polyforms.canonical("square", new, "mirror"))
        for piece in puzzle.pieces
        for new in pentominoes
        if brute.count(exchanged(puzzle, piece.name, (new,)))
    }
    found = [
        (c.piece, polyforms.canonical("square", c.shape, "mirror")) for c in changes(puzzle, "replace-piece")
    ]
    assert len(expected) > 2
    assert sorted(found) == sorted(expected)


def test_exact_covers():
    mended = 0
    for cover in map(random_cover, range(80)):
        (verdict,) = explain([cover], Solver(timeout=600)).verdicts
        assert (verdict.status == "solved") == bool(brute.count(cover))
        assert all(brute.count(repair.puzzle) for repair in verdict.repairs)
        mended += bool(verdict.repairs)
    assert mended


def test_the_command_gives_reason_and_repair(cli):
    result = cli("explain", "-", input="3x2\n\n##\n\n##\n\n##\n\n##\n")
    assert result.exit_code == 0
    assert "8 cells of pieces, 6 of board" in result.stdout
    assert "1. leave out one A" in result.stdout
    assert cli("explain", "soma").stdout == "soma: can be solved.\n"


def test_out_of_time_is_never_impossible(cli):
    result = cli("explain", "coincidix-faulty", "--timeout", 0, "--json")
    assert (result.exit_code, records(result)[0]["status"]) == (3, "timeout")


@pytest.mark.slow
def test_it_says_what_it_did_not_get_to(cli, monkeypatch):
    def endless(solver, puzzle):
        time.sleep(solver.remaining)
        raise SearchTimeout

    monkeypatch.setattr(Solver, "solve", endless)
    monkeypatch.setattr("gpusolve.operations.searches.explaining.EXPLAIN_SECONDS", 1)
    result = cli("explain", "-", input="3x2\n\n##\n\n##\n\n##\n\n##\n")
    assert result.exit_code == 0
    assert "8 cells of pieces, 6 of board" in result.stdout
    assert "Not finished within the limits: leaving a piece out" in result.stdout


SCREWS = """board = "2x2x2"
pieces = { A = ["##/#.", ".#/.."], B = ["##/#.", "../#."] }"""


def test_a_solid_of_the_wrong_hand_is_replaced_and_never_flipped():
    (verdict,) = explain([toml(SCREWS)], Solver()).verdicts
    assert any("wrong mirror image" in reason for reason in verdict.reasons)
    assert "allow-flips" not in {repair.change.kind for repair in verdict.repairs}
    assert "replace piece B by its mirror image" in {repair.change.text for repair in verdict.repairs}


def test_the_mirror_image_of_a_large_piece_is_tried(monkeypatch):
    monkeypatch.setattr(replacements, "FEW_SHAPES", 0)
    monkeypatch.setattr(replacements.polyforms, "nearby", lambda *_: ())
    puzzle = toml(SCREWS)
    (repair,) = replacements.Replacements(puzzle, puzzle.pieces[0]).near(Solver())
    assert repair.change.text == "replace piece A by its mirror image"


@pytest.mark.parametrize("tool", [hint, lambda puzzle, solver: explain([puzzle], solver)])
def test_the_memory_budget_holds(tool):
    puzzle = copies("140x140", "########/#.......", 10, "gaps = true")
    puzzle = replace(puzzle, pieces=tuple(replace(puzzle.pieces[0], name=str(n)) for n in range(20)))
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="memory budget"):
            tool(puzzle, Solver(memory=32 << 20))
        assert tracemalloc.get_traced_memory()[1] < 64 << 20
    finally:
        tracemalloc.stop()
