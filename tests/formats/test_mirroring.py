"""A solid piece is never mirrored unless the file or the user says so."""

import shutil
from pathlib import Path

import pytest

import gpusolve
from gpusolve.formats import parse, read
from gpusolve.formats.own import catalogue
from gpusolve.formats.own.sets import SETS, piece_set
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations
from gpusolve.model import Piece

STORED = Path(__file__).parent / "stored"  # written by version 0.1.0, from SCREWS
SCREWS = 'board = "2x2x2"\n[pieces]\nA = ["##/#.", ".#/.."]\nB = ["##/#.", "../#."]\n'
SOLID_GRIDS = [name for name, grid in GRIDS.items() if grid.solid]


@pytest.fixture
def screws(tmp_path):
    (tmp_path / "screws.toml").write_text(SCREWS)
    return tmp_path / "screws.toml"


def test_a_left_and_a_right_screw_fill_no_cube(screws):
    assert gpusolve.count(gpusolve.load(screws)) == 0
    assert gpusolve.count(gpusolve.load(screws, flip=True)) == 24
    assert gpusolve.count(parse(f"version = 1\n{SCREWS}".encode(), "p.toml")[0]) == 0
    assert gpusolve.count(parse(f'mobility = "mirror"\n{SCREWS}'.encode(), "p.toml")[0]) == 24
    assert read(screws)[0].notes == ()


def test_soma_typed_by_hand():
    pictures = "##/#. ###/#.. ###/.#. ##./.## ##/#.|.#/.. ##/#.|../#. ##/#.|#./.."
    soma = gpusolve.puzzle("3x3x3", [each.split("|") for each in pictures.split()])
    assert (gpusolve.count(soma), gpusolve.count(soma, distinct=True)) == (11_520, 240)


@pytest.mark.parametrize("grid", SOLID_GRIDS)
def test_no_solid_grid_mirrors(grid):
    cell = [[0] * len(GRIDS[grid].axes)]
    assert gpusolve.puzzle(cell, {"A": cell}, grid=grid).pieces[0].mobility == "rotate"


@pytest.mark.parametrize("grid", ["cube", "sphere", "prism"])
def test_flat_pieces_still_turn_over_in_space(grid):
    for piece in piece_set("hexiamonds" if grid == "prism" else "pentominoes", GRIDS[grid]):
        assert piece.mobility == "rotate"
        assert orientations(grid, piece) == orientations(grid, Piece("", piece.shapes, mobility="mirror"))


def test_no_small_set_mirrors_in_space():
    for name in (name for name, each in SETS.items() if each.order < 5):
        for grid in set(SETS[name].grids).intersection(SOLID_GRIDS):
            assert {piece.mobility for piece in piece_set(name, GRIDS[grid])} == {"rotate"}


@pytest.mark.slow
def test_no_solid_of_the_catalogue_mirrors():
    solids = [each for name in catalogue.names() for each in read(name) if each.grid in SOLID_GRIDS]
    assert {piece.mobility for puzzle in solids for piece in puzzle.pieces} == {"rotate"}


def test_a_file_that_the_last_release_wrote_still_mirrors():
    assert gpusolve.count(gpusolve.load(STORED / "screws-1.toml")) == 24


def test_a_checkpoint_of_mirrored_pieces_is_not_resumed_without_them(cli, screws, tmp_path):
    stored = STORED / "screws-mirrored-2.checkpoint"
    copy = Path(shutil.copy(stored, tmp_path))
    refused = cli("count", screws, "--checkpoint", copy)
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert copy.read_bytes() == stored.read_bytes()
    assert cli("count", screws, "--flip", "--checkpoint", copy).stdout.startswith("24 ")
