"""Writing .xmpuzzle files, and the grids that only BurrTools' files use."""

import re
import shutil
import subprocess
from dataclasses import replace
from itertools import product

import brute
import pytest
from random_puzzles import random_puzzle

from gpusolve.formats import parse, read
from gpusolve.formats.adjust import adjust
from gpusolve.formats.programs.voxels import GRID_TYPES
from gpusolve.formats.write import encode
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import InputError
from gpusolve.solver import Solver

ONE_SIDED = """board = "5x4"
mobility = "rotate"
[pieces]
L = { shape = "###/#..", amount = "any" }
T = { shape = "###/.#.", amount = "any" }
"""


def toml(text):
    return parse(text.encode(), "test.toml")


def again(puzzles):
    return parse(encode(puzzles, "x.xmpuzzle"), "x.xmpuzzle")


def counts(puzzle):
    result = Solver(threads=1).count(puzzle, distinct=True)
    return result.count, result.distinct


@pytest.mark.parametrize("voxels", GRID_TYPES, ids=lambda voxels: voxels.name)
def test_voxels_and_cells_correspond(voxels):
    grid = GRIDS[voxels.name]
    cells = [grid.join(tile, point) for point in product((-3, 0, 2), repeat=3) for tile in range(grid.tiles)]
    assert all(voxels.cell(*voxels.voxel(cell)) == cell for cell in filter(grid.holds, cells))


@pytest.mark.slow
@pytest.mark.parametrize("grid", ["square", "triangle", *(voxels.name for voxels in GRID_TYPES)])
def test_what_is_written_has_the_same_total(grid):
    written = 0
    for seed in range(12):
        puzzle = random_puzzle(seed, grid)
        try:
            (copy,) = again([puzzle])
        except InputError as error:
            assert re.search("cannot express|labelled", str(error))
            continue
        assert Solver(threads=1).count(copy).count == brute.count(puzzle), seed
        written += 1
    assert written >= 4


def test_pieces_that_may_not_turn_over_get_two_layers():
    (puzzle,) = toml(ONE_SIDED)
    (copy,) = again([puzzle])
    assert len(copy.board.shape.cells) == 40
    assert counts(copy) == counts(puzzle) != counts(adjust(puzzle, flip=True))


def test_boards_names_groups_and_text_are_kept():
    first, *others = read("coincidix")
    pieces = (replace(first.pieces[0], name='<&"é', together=((2, 1),)), *first.pieces[1:])
    copies = again([replace(first, pieces=pieces, description="a\n</comment>\x00"), *others])
    assert [copy.board.name for copy in copies] == [puzzle.board.name for puzzle in (first, *others)]
    assert [(p.name, p.together) for p in copies[0].pieces] == [(p.name, p.together) for p in pieces]
    assert copies[0].description == "a\n</comment>\\x00"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('grid = "hexagon"\nboard = "7x4"\npieces = "tetrahexes"', "the hexagon grid"),
        ('board = "10x6"\nwrap = "x"\npieces = "pentominoes"', "a board that wraps"),
        ('board = "2x2"\nmobility = "translate"\n[pieces]\nD = "##"', "piece D, which may not turn"),
        (
            'board = "2x2x2"\npieces.S = { shape = ["##/.#", "../.#"], mobility = "mirror" }',
            "mirror image",
        ),
        (ONE_SIDED + 'S = { shape = "##./.##", mobility = "mirror" }', "may not turn over while others may"),
        ('board = "2x2"\ngaps = true\nmax_gaps = 1\n[pieces]\nD = "##"', "always leave 2 cells empty"),
    ],
)
def test_what_burrtools_lacks_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        again(toml(text))


@pytest.mark.parametrize("suffix", ["dlx", "json", "xmpuzzle"])
def test_half_a_challenge_is_refused(cli, tmp_path, suffix):
    out = tmp_path / f"x.{suffix}"
    result = cli("convert", "calendar", out, "--open", "Jan")
    assert result.exit_code == 2 and "--open Jan --open 1" in result.stderr and not out.exists()
    assert cli("convert", "calendar", out, "--open", "Oct,6").exit_code == 0
    assert Solver(threads=1).count(read(out)[0]).count == 7


@pytest.mark.parametrize(
    ("path", "board", "grid", "distinct"),
    [
        ("burrtools/DiagonalCube", 0, "rhombic", 2),
        ("solid/FourPieceTetrahedron", 0, "tetra-octa", 1),
        ("solid/PiecesOfEight", 2, "rhombic", 43),
    ],
)
def test_samples_of_tetrahedra_survive_both_formats(samples, path, board, grid, distinct):
    puzzle = read(samples / f"{path}.xmpuzzle")[board]
    for copy in (puzzle, *again([puzzle]), *parse(encode([puzzle], "x.toml"), "x.toml")):
        assert (copy.grid, counts(copy)[1]) == (grid, distinct)


def test_groups_are_read_in_both_of_their_forms(samples):
    (puzzle,) = read(samples / "burrtools" / "CubeInCage.xmpuzzle")
    for copy in (puzzle, *again([puzzle])):
        assert [piece.together for piece in copy.pieces] == [((1, 1),), ((1, 2),), (), (), ()]


@pytest.mark.skipif(not shutil.which("burrTxt"), reason="BurrTools is not installed")
@pytest.mark.parametrize("source", ["soma", "coincidix", "dominoes"])
def test_burrtools_finds_as_many_assemblies(tmp_path, source):
    puzzle = read(source)[0]
    (path := tmp_path / "x.xmpuzzle").write_bytes(encode([puzzle], path))
    said = subprocess.run(["burrTxt", "-q", path], capture_output=True, text=True, check=True).stdout
    assert int(re.search(r"(\d+) assemblies", said)[1]) == counts(puzzle)[1]
