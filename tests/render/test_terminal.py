import re
from dataclasses import replace

import brute
import pytest
from random_puzzles import TILINGS, random_puzzle

from gpusolve.formats.own import catalogue
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Board, Cover, Item, Piece, Placed, Puzzle, Shape
from gpusolve.render.figure import piece_letters, text_width
from gpusolve.render.stencils import layout
from gpusolve.render.terminal import draw_board, draw_shapes, draw_solution


def laid(parts, grid="square", spare=(), **board):
    """A puzzle whose board is made of these (name, cells), and that solution."""
    solution = tuple(Placed(name, tuple(cells)) for name, cells in parts)
    cells = (*(cell for placed in solution for cell in placed.cells), *spare)
    pieces = {placed.piece: Piece(placed.piece, (Shape(placed.cells),), 0, 99) for placed in solution}
    shape = Shape(cells, board.pop("marks", {}))
    return Puzzle("test", grid, Board(shape, **board), tuple(pieces.values())), solution


def test_walls_and_letters():
    parts = [("A", [(0, 0), (0, 1)]), ("B", [(2, 0), (1, 1), (2, 1)]), ("C", [(1, 0)])]
    assert draw_solution(*laid(parts)).split("\n") == ["┌─┬─┬─┐", "│A│C│B│", "│ ├─┘ │", "│A│B B│", "└─┴───┘"]


def test_gaps_marks_labels_and_legend():
    parts = [("L1", [(0, 0), (1, 0)]), ("L2", [(2, 0)])]
    board = {"marks": {(1, 0): "o"}, "labels": {"Jan": (3, 0), "Feb": (4, 0)}, "opened": ("Jan",)}
    puzzle, solution = laid(parts, spare=[(3, 0), (4, 0)], **board)
    lines = draw_solution(puzzle, solution).split("\n")
    assert lines[1] == "│ A  (A)│ B │Jan│ · │"
    assert lines[3] == "A = L1   B = L2   ( ) = on mark o"
    assert draw_board(puzzle).split("\n")[1] == "│ ·   o   · │Jan│Feb│"


def test_different_marks_are_named():
    assert "│A:r A:g│" in draw_solution(*laid([("A", [(0, 0), (1, 0)])], marks={(0, 0): "r", (1, 0): "g"}))


def test_board_shows_placed_pieces_and_optional_cells():
    puzzle, solution = laid([("A", [(0, 0)])], spare=[(1, 0), (2, 0)], optional=frozenset({(2, 0)}))
    assert "│· · ?│" in draw_board(puzzle)
    assert "│A│· ?│" in draw_board(replace(puzzle, placed=solution))


def test_copies_share_a_letter_only_where_walls_tell_them_apart():
    assert "│D D│D D│" in draw_solution(*laid([("D", [(0, 0), (1, 0)]), ("D", [(2, 0), (3, 0)])]))
    apart = draw_solution(*laid([("D", [(0, 0), (2, 0)]), ("D", [(1, 0), (3, 0)])]))
    assert "│D│A│D│A│" in apart
    assert apart.endswith("D A = copies of D")


def test_letters_are_all_different():
    names = ("a", "apple", "A", "Bee", "中", " ", "·", *map(str, range(990)))
    letters = piece_letters(names)
    assert len(set(letters.values())) == len(names)
    assert [letters[name] for name in ("a", "A", "Bee", "7")] == ["a", "A", "B", "7"]


def test_boxes_go_layer_by_layer():
    text = draw_solution(*laid([("A", [(0, 0, 5), (0, 0, 6)]), ("B", [(1, 0, 5)])], "cube"))
    assert text.split("\n")[:-1] == ["z = 5  z = 6", "┌─┬─┐  ┌─┐", "│A│B│  │A│", "└─┴─┘  └─┘"]


@pytest.mark.parametrize("grid", [name for name in TILINGS if GRIDS[name].stencil.tiles[0][1]])
def test_neighbours_agree_on_the_wall_between_them(grid):
    """Drawn from either side, a wall takes the same characters, and no two walls or letters share any."""
    g = GRIDS[grid]
    for tile in range(g.tiles):
        cell = g.join(tile, (0, 0, 0)[: 2 + g.solid])
        for other in (n for n in g.neighbours(cell) if not g.solid or n[-1] == 0):
            plans = [layout(Surface(g), pair, 1) for pair in ((cell, other), (other, cell))]
            assert len({wall.body for plan in plans for wall in plan.walls if wall.other >= 0}) == 1
            spots = [*plans[0].texts, *(spot for wall in plans[0].walls for spot in wall.body)]
            assert len(spots) == len(set(spots))


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.slow
def test_every_cell_is_shown_and_colour_changes_no_character(grid):
    drawn = 0
    for seed in range(12):
        puzzle = random_puzzle(seed, grid)
        for solution in list(brute.solutions(puzzle))[:2]:
            named = {piece.name: chr(0x3B1 + kind) for kind, piece in enumerate(puzzle.pieces)}
            greek = replace(puzzle, pieces=tuple(replace(p, name=named[p.name]) for p in puzzle.pieces))
            once = {placed.piece: replace(placed, piece=named[placed.piece]) for placed in solution}
            text = draw_solution(greek, tuple(once.values()))
            for placed in once.values():
                tiles = [GRIDS[grid].split(cell)[0] for cell in placed.cells]
                assert text.count(placed.piece) == sum(
                    t in cut.outlines for t in tiles for cut in GRIDS[grid].cuts
                )
            coloured = re.sub(r"\x1b\[[0-9;]*m", "", draw_solution(greek, tuple(once.values()), colour=True))
            assert list(map(str.rstrip, coloured.split("\n"))) == text.split("\n")
            drawn += len(once)
    assert drawn


def test_colour_only_on_request():
    puzzle, solution = laid([("A", [(0, 0)])])
    assert "\x1b" not in draw_solution(puzzle, solution)
    assert "\x1b[" in draw_solution(puzzle, solution, colour=True)


@pytest.mark.parametrize("grid", GRIDS)
def test_far_apart_cells_stay_small(grid):
    g = GRIDS[grid]
    cells = [g.join(0, (k * 10**15,) * (2 + g.solid)) for k in (-1, 0, 1)]
    text = draw_solution(*laid([("A", cells)], grid))
    assert text.count("A") == 3 * sum(0 in cut.outlines for cut in g.cuts)
    assert len(text) < 20_000
    assert "drawn short" in text


@pytest.mark.slow
def test_a_long_diagonal_is_listed():
    text = draw_solution(*laid([("A", [(k, k) for k in range(20_000)])]))
    assert "(19999, 19999) A" in text
    assert len(text) < 500_000


def test_users_text_cannot_steer_the_terminal_or_bend_a_wall():
    board = {"labels": {"一月": (1, 0), "\x1b[H": (2, 0)}, "opened": ("一月", "\x1b[H")}
    puzzle, solution = laid([("\x1b[2J\n", [(0, 0)])], spare=[(1, 0), (2, 0)], **board)
    text = draw_solution(puzzle, solution) + draw_shapes(
        "square", [("\x07", Shape(((0, 0),), {(0, 0): "\r"}))]
    )
    assert all(c.isprintable() or c == "\n" for c in text)
    assert len(set(map(text_width, text.split("\n")[:3]))) == 1


def test_shapes_stand_side_by_side_and_wrap():
    domino = Shape(((0, 0), (1, 0)), {(1, 0): "o"})
    assert draw_shapes("square", [("one", domino), ("two", domino)]).split("\n")[::2] == [
        "one     two",
        "│■ o│   │■ o│",
    ]
    assert max(map(len, draw_shapes("square", [("x", domino)] * 40).split("\n"))) <= 80
    assert "no cells" in draw_shapes("square", [("empty", Shape(()))])


def test_exact_cover():
    cover = Cover(
        "c", (Item("p"), Item("q", 0, 2), Item("s", secondary=True)), ((0, 2), (1,)), (("", "red"), ("",))
    )
    assert draw_solution(cover, (Placed("0", (), 0), Placed("1", (), 1))) == "option 0: p s:red\noption 1: q"
    assert draw_board(cover) == "p 0:2|q | s"


def test_coincidix_shows_its_ten_holes():
    puzzle = catalogue.load("coincidix")[0]
    assert draw_board(puzzle).count("o") == 10
    assert len(re.findall(r"\([A-I]\)", draw_solution(puzzle, next(iter(brute.solutions(puzzle)))))) == 10


def test_a_piece_that_goes_round_the_board_has_no_wall_there():
    lines = draw_solution(*laid([("A", [(0, 0), (2, 0)]), ("B", [(1, 0)])], wrap="x")).split("\n")
    assert lines[1::2] == [" A│B│A", "The left and right edges are joined."]
    assert "│· · ·│" in draw_board(laid([("A", [(0, 0), (1, 0), (2, 0)])], wrap="x")[0])


def test_a_pyramid_of_spheres_is_drawn_in_square_layers():
    lines = draw_board(catalogue.load("lonpos-pyramid")[0]).split("\n")
    assert [line[:9] for line in lines[1:-1]] == ["· · · · ·"] * 5


def test_a_solid_says_which_way_up_it_is_drawn():
    tall, flat = (from_keys({"board": size, "pieces": ["#"]})[0] for size in ("1x1x2", "2x1x1"))
    assert "the lowest first" in draw_board(tall)
    assert "the lowest first" not in draw_board(flat)
