"""Pieces in parts, boxes and plates: that they need no supports, fit together, and can follow their plan."""

import json
import random
import shutil
import subprocess
from itertools import combinations

import numpy as np
import pytest
from conftest import need
from random_puzzles import grow
from test_printing import bounds, objects, toml, watertight

import gpusolve
from gpusolve.formats import read
from gpusolve.formats.meshes.printing import Printing
from gpusolve.formats.meshes.splitting import WAYS, overhangs, split
from gpusolve.formats.write import encode
from gpusolve.geometry.bevels import poses
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.position import connected

need("manifold3d")

from gpusolve.formats.meshes.plate import Shop  # noqa: E402
from gpusolve.geometry.meshes import union  # noqa: E402

HOOK = 'A = ["##./#../#..", ".../.../###", ".../..#/..#", ".##/..#/..."]'
BOX = f'board = "3x3x4"\ngaps = true\nopening = [[3, 0, 1], [3, 1, 1], [0, 0, 4]]\n[pieces]\n{HOOK}'
TRAY = 'board = "3x2"\ngaps = true\nopening = [[1, -1], [2, -1]]\n[pieces]\nO = "##/##"\nI = "#"'
CORNERED = """
board = "3x3x1"
gaps = true
opening = [[0, -1, 0]]
placed = [{ piece = "I", cells = [[0, 0, 0], [1, 0, 0]] }]
pieces = { I = "##" }
"""


def hanging_area(corners):
    """Of the faces above the plate that lean over by more than 45 degrees."""
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2
    areas = np.linalg.norm(normals, axis=1)
    return areas[(-normals[:, 2] > 0.71 * areas) & (corners[:, :, 2].max(axis=1) > 0.01)].sum()


def test_parts_are_connected_and_have_no_overhang():
    sizes = set()
    for seed in range(25):
        cubes = frozenset(grow(random.Random(seed), GRIDS["cube"], (0, 0, 0), 4 + seed))
        parts, joints = split(cubes)
        assert sorted(cube for part in parts for cube in part) == sorted(cubes)
        assert all(connected("cube", part) and not min(overhangs(part, up) for up in WAYS) for part in parts)
        assert len(joints) >= len(parts) - 1
        sizes.add(len(parts))
    assert {1, 2, 3} <= sizes


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "sizes"), [(BOX, {}), (BOX, {"bevel": 0.3, "cell": 14}), (TRAY, {"thickness": 5})]
)
def test_no_face_hangs_over(text, sizes):
    bodies = objects(encode(toml(text), "x.3mf", **sizes))
    assert {"peg #1"} < set(bodies) and any("lid" in name for name in bodies)
    for name, corners in bodies.items():
        assert watertight(corners) and hanging_area(corners) < 0.5, name


@pytest.mark.slow
def test_a_whole_piece_is_said_to_need_supports(cli, tmp_path):
    (tmp_path / "box.toml").write_text(BOX)
    result = cli("convert", tmp_path / "box.toml", tmp_path / "x.3mf", "--whole")
    bodies = objects((tmp_path / "x.3mf").read_bytes())
    assert "need supports: A" in result.stderr and hanging_area(bodies["A"]) > 50 and "box lid" in bodies


def test_the_parts_of_a_piece_meet_and_lie_within_it():
    [puzzle] = toml(BOX)
    cells = puzzle.pieces[0].shapes[0].cells
    built = Shop(puzzle, Printing(bevel=0.1)).piece("A", cells)
    [whole] = Shop(puzzle, Printing(bevel=0.1, whole=True)).piece("A", cells).solids
    parts = [solid.mesh for solid in built.solids]
    assert [solid.label for solid in built.solids][:2] == ["A1", "A2"] and built.pegs >= len(parts) - 1
    assert (union(parts) - whole.mesh).volume() < 1e-6 < union(parts).volume() - 0.95 * whole.mesh.volume()
    assert all((a ^ b).volume() < 1e-6 for a, b in combinations(parts, 2))
    assert sum(a.min_gap(b, 0.1) < 1e-6 for a, b in combinations(parts, 2)) >= len(parts) - 1


def test_a_large_set_is_spread_over_plates(cli, tmp_path):
    result = cli("convert", "pentominoes", tmp_path / "set.3mf", "--plate", "110x90")
    plates = [objects(path.read_bytes()) for path in sorted(tmp_path.glob("set*.3mf"))]
    assert f"There are {len(plates)} plates" in result.stderr and sum(map(len, plates)) == 12
    for plate in plates:
        low, high = bounds(np.concatenate(list(plate.values())))
        assert low.min() == 0 and (high[:2] <= (110, 90)).all()
    assert cli("convert", "soma", tmp_path / "x.stl", "--plate", "wide").exit_code == 2
    assert "larger than the plate" in cli("convert", "soma", tmp_path / "x.stl", "--plate", "25x25").stderr


def worst_overlap(puzzle, plan, printing):
    """The greatest volume, in cells, that two printed pieces share at some moments of a plan."""
    shop, worst = Shop(puzzle, printing), 0.0
    built = [shop.piece(each.piece, each.cells) for each in plan.solution]
    built += [shop.box()] if puzzle.board.opening is not None else []
    solids = [union(part.mesh for part in each.solids).translate((-0.5, -0.5, -0.5)) for each in built]
    box, boxed = solids[len(plan.solution) :], set(range(len(plan.solution)))
    for stage in plan.stages():
        for share in np.linspace(0, 1, 25 if stage.move.turn else 3):
            placed = {at: solids[at].transform(pose) for at, pose in poses(stage, share).items()}
            moving = union([placed.pop(at) for at in stage.move.pieces])
            others = [*placed.values(), *(box if boxed.issuperset(stage.move.pieces) else ())]
            worst = max(worst, *((moving ^ other).volume() for other in others))
        boxed.difference_update(stage.move.pieces if stage.move.removes else ())
    return worst


@pytest.mark.slow
@pytest.mark.parametrize("text", [None, CORNERED], ids=["a new cube", "a box"])
def test_printed_pieces_follow_a_plan_with_turns(cpu, cli, tmp_path, text):
    made = tmp_path / "made.toml"
    if text:
        made.write_text(text)
    else:
        cli(
            "generate",
            "4x4x4",
            "--level",
            1,
            "--turns",
            "--pieces",
            3,
            "--seed",
            2,
            "--threads",
            1,
            "-o",
            made,
        )
    assert json.loads(cli("apart", made, "--json").stdout)["separable"] == 0
    [puzzle], [plan] = read(str(made)), gpusolve.apart(made, turns=True, limit=1).plans
    said = cli("convert", made, tmp_path / "x.3mf", "--turns").stderr
    assert f"A bevel of {max(plan.bevel, 0.04):g} " in said
    assert worst_overlap(puzzle, plan, Printing(bevel=plan.bevel)) < 1e-9
    assert worst_overlap(puzzle, plan, Printing(bevel=0, clearance=0)) > 1e-6
    assert cli("convert", made, tmp_path / "x.3mf", "--turns", "--clearance", 0.1).exit_code == 2


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("prusa-slicer"), reason="needs prusa-slicer")
@pytest.mark.parametrize("whole", [False, True])
def test_a_slicer_adds_supports_only_to_whole_pieces(tmp_path, whole):
    puzzles = toml(f'board = "3x3x4"\n[pieces]\n{HOOK}')
    (tmp_path / "x.stl").write_bytes(encode(puzzles, "x.stl", whole=whole))
    options = ["--export-gcode", "--support-material", "--layer-height", "0.2"]
    subprocess.run(["prusa-slicer", *options, "-o", "x.gcode", "x.stl"], cwd=tmp_path, check=True)
    assert (";TYPE:Support material" in (tmp_path / "x.gcode").read_text()) == whole
