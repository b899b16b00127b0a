"""STL and 3MF. The files are read back by code that knows only their formats."""

import io
import random
import sys
import zipfile
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import need
from random_puzzles import TILINGS, cut, grow

from gpusolve.formats import parse, read
from gpusolve.formats.write import encode
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.wrapping import Surface
from gpusolve.model import Board, InputError, Piece, Puzzle, Shape

need("manifold3d")

from gpusolve.geometry import meshes  # noqa: E402

CORE = "{http://schemas.microsoft.com/3dmanufacturing/core/2015/02}"


def toml(text):
    return parse(text.encode(), "test.toml")


def stl_corners(data):
    count = int.from_bytes(data[80:84], "little")
    assert len(data) == 84 + 50 * count
    return np.frombuffer(data, [("", "<f4", 3), ("at", "<f4", (3, 3)), ("", "<u2")], offset=84)["at"]


def objects(data):
    """The name and the triangles' corners of each object of a 3MF file."""
    model = ElementTree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("3D/3dmodel.model"))
    assert model.get("unit") == "millimeter"
    found = {}
    for each in model.iter(CORE + "object"):
        vertices = np.array([[float(v.get(axis)) for axis in "xyz"] for v in each.iter(CORE + "vertex")])
        found[each.get("name")] = vertices[
            [[int(t.get(f"v{k}")) for k in "123"] for t in each.iter(CORE + "triangle")]
        ]
    assert len(list(model.iter(CORE + "item"))) == len(found)
    return found


def watertight(corners):
    """With equal corners merged, as a slicer does, each edge is walked exactly once in each direction."""
    triangles = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)[1].reshape(-1, 3).tolist()
    edges = [(t[k], t[k - 1]) for t in triangles for k in range(3)]
    return len(set(edges)) == len(edges) and set(edges) == {(b, a) for a, b in edges if a != b}


def volume(corners):
    return np.linalg.det(corners.astype(float)).sum() / 6


def bounds(corners):
    return corners.min(axis=(0, 1)), corners.max(axis=(0, 1))


def assembly(name, seed):
    """A lump of cells, cut into connected parts."""
    rng, grid = random.Random(seed), GRIDS[name]
    cells = grow(rng, grid, (0,) * len(grid.axes), 7 if grid.round else 14)
    return grid, cells, [tuple(Surface(grid).unrolled(part)) for part in cut(rng, grid, cells, 2)]


@pytest.mark.slow
@pytest.mark.parametrize("name", TILINGS)
def test_each_mesh_is_watertight_and_lies_apart_on_the_plate(name):
    _, cells, parts = assembly(name, 1)
    pieces = tuple(Piece(f"P{k}", (Shape(part),)) for k, part in enumerate([*parts, tuple(cells)]))
    puzzle = Puzzle("test", name, Board(Shape(tuple(cells))), pieces)
    bodies = objects(encode([puzzle], "x.3mf", cell=20, whole=True))
    assert list(bodies) == [piece.name for piece in pieces]
    for corners in bodies.values():
        assert watertight(corners) and volume(corners) > 0 and bounds(corners)[0][2] == 0
    for (low, high), (other_low, other_high) in combinations(map(bounds, bodies.values()), 2):
        assert max(*(low - other_high)[:2], *(other_low - high)[:2]) > 4.99
    whole = stl_corners(encode([puzzle], "x.stl", cell=20, whole=True))
    assert watertight(whole)
    assert volume(whole) == pytest.approx(sum(map(volume, bodies.values())), rel=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("name", TILINGS)
def test_assembled_pieces_are_two_clearances_apart(name):
    grid, _, parts = assembly(name, 2)
    solids = [meshes.solid(grid, part, 0.02) for part in parts]
    assert all((a ^ b).is_empty() for a, b in combinations(solids, 2))
    gap = min(a.min_gap(b, 0.1) for a, b in combinations(solids, 2))
    assert 0.04 - 1e-6 < gap < (0.05 if grid.round else 0.04 + 1e-6)


@pytest.mark.parametrize("clearance", [0, 0.2])
@pytest.mark.parametrize(
    "layers",
    [
        '["##./#.#/###"]',
        '["##/.#", "../##"]',
        '["##/.#", "../.#"]',
        '["##/.#", "../##", "#./#."]',
        '["##/#.", ".#/##"]',
    ],
)
def test_cells_that_meet_at_an_edge_or_a_corner_keep_the_mesh_manifold(layers, clearance):
    puzzles = toml(f'grid = "cube"\nboard = "3x3x3"\n[pieces]\nA = {{ shape = {layers} }}')
    assert watertight(stl_corners(encode(puzzles, "x.stl", clearance=clearance)))


def test_sizes_bevels_and_handedness():
    puzzles = toml('board = "4x4"\n[pieces]\nL = "#../###"')
    corners = stl_corners(encode(puzzles, "x.stl", cell=20, clearance=0.5, thickness=6))
    assert bounds(corners)[1] == pytest.approx([59, 39, 5])
    sharp = (59 * 19 + 19 * 20) * 5
    assert 0.99 * sharp < volume(corners) < sharp - 1
    points = corners.reshape(-1, 3)
    assert points[points[:, 1] > 30, 0].max() == pytest.approx(
        19
    )  # from above, the short arm is at the top left


def test_a_solid_piece_lies_on_its_largest_side():
    puzzles = toml('grid = "cube"\nboard = "3x3x3"\n[pieces]\nL = { shape = ["##", "#.", "#."] }')
    assert bounds(stl_corners(encode(puzzles, "x.stl", clearance=0)))[1][2] == pytest.approx(10)


def test_copies_names_and_colours():
    (puzzle,) = toml(
        'board = "3x2"\n[pieces]\nD = { shape = "##", amount = "any" }\nE = { shape = "#", amount = 0 }'
    )
    piece = replace(puzzle.pieces[0], name='<"&\x00', colour="#ff8800")
    data = encode([replace(puzzle, name="</metadata>", pieces=(piece, puzzle.pieces[1]))], "x.3mf")
    assert list(objects(data)) == [f'<"&\\x00 #{n}' for n in (1, 2, 3)]
    assert b'displaycolor="#FF8800"' in zipfile.ZipFile(io.BytesIO(data)).read("3D/3dmodel.model")


@pytest.mark.parametrize(
    ("source", "sizes", "message"),
    [
        ("langford-12", {}, "is in separate parts"),
        ("soma", {"clearance": 3}, "from 0 to 2.5 mm"),
        ("soma", {"clearance": -0.1}, "clearance must be"),
        ("soma", {"cell": float("nan")}, "cell must be from 1 to 1000 mm"),
        ("soma", {"thickness": 3}, "only flat pieces"),
        ("tangram", {"thickness": 0}, "thickness must be"),
    ],
)
def test_what_cannot_be_printed_is_refused(source, sizes, message):
    with pytest.raises(InputError, match=message):
        encode(read(source), "x.stl", **sizes)


def test_the_command(cli, tmp_path, monkeypatch):
    out = tmp_path / "pieces.STL"
    result = cli("convert", "coincidix", out, "--only", "L1", "--cell", 8, "--clearance", 0.1)
    assert result.exit_code == 0 and "marks are not printed" in result.stderr
    assert bounds(stl_corners(out.read_bytes()))[1][2] == pytest.approx(7.8)
    assert "is for printing" in cli("convert", "soma", tmp_path / "x.toml", "--cell", 8).stderr
    monkeypatch.setitem(sys.modules, "manifold3d", None)
    assert "gpusolve[print]" in cli("convert", "soma", out).stderr
