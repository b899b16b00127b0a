"""Other people's files, against the results that their own programs give."""

import csv
import re

import pytest
from conftest import ROOT

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.compile.verify.solution import verify
from gpusolve.formats import parse, read
from gpusolve.formats.adjust import select
from gpusolve.solver import Solver

TABLE = ROOT.parent / "shared" / "samples" / "expected.tsv"
# With no table there is still one test, which the `samples` fixture skips or fails.
ROWS = list(csv.DictReader(TABLE.read_text().splitlines(), delimiter="\t")) if TABLE.exists() else [{}]
TOO_SLOW_FOR_NUMPY = ("pento2", "Y_pento", "N_pento", "lonpos3d")


@pytest.mark.parametrize("row", ROWS, ids=lambda row: f"{row.get('file')}:{row.get('board')}")
def test_expected_results(samples, backend, row):
    if backend == "numpy" and any(name in row["file"] for name in TOO_SLOW_FOR_NUMPY):
        pytest.skip("left to the compiled backends")
    (puzzle,) = select(read(samples / row["file"]), None if row["board"] == "-" else row["board"])
    result = Solver(backend).count(puzzle, distinct=row["distinct"] != "-")
    assert row["total"] in ("-", str(result.count))
    assert row["distinct"] in ("-", str(result.distinct))


@pytest.mark.parametrize(
    ("name", "cells", "placements"),
    [("hex", 8, [1, 11]), ("triangle", 14, [6, 3, 21, 4]), ("tangram", 64, [36, 12, 48, 9, 32])],
)
def test_placements_of_each_piece(samples, name, cells, placements):
    problem = compile_puzzle(read(samples / "polysolve" / f"{name}.json")[0]).problem
    assert problem.cells == cells
    assert [int((problem.kind == kind).sum()) for kind in range(len(placements))] == placements


@pytest.mark.parametrize("name", ["hex", "triangle", "tangram", "pento"])
def test_psv_and_json_agree(samples, name):
    def outline(suffix):
        (puzzle,) = read(samples / "polysolve" / f"{name}.{suffix}")
        pieces = [([set(shape.cells) for shape in p.shapes], p.mobility, p.high) for p in puzzle.pieces]
        return puzzle.grid, set(puzzle.board.shape.cells), pieces

    assert outline("psv") == outline("json")


@pytest.mark.parametrize(("name", "stored"), [("pento", 2), ("tangram", 1)])
def test_stored_psv_solutions_are_solutions(samples, name, stored):
    text = (samples / "polysolve" / f"{name}.psv").read_text()
    bare = re.sub(r"(?m)^(place|solution).*", "", text)
    entries = re.findall(r"(?m)^solution(.*)", text)
    assert len(entries) == stored
    for entry in entries:
        (puzzle,) = parse(f"{bare}\nplace{entry}".encode(), "placed.psv")
        verify(puzzle, puzzle.placed)


def test_placed_pieces_count_in_psv_but_in_json_only_on_request(samples, cli):
    psv, json = (samples / "polysolve" / f"tangram.{suffix}" for suffix in ("psv", "json"))
    assert read(json, placed=True)[0].placed[0].cells == read(psv)[0].placed[0].cells
    totals = [gpusolve.count(puzzles[0]) for puzzles in (read(psv), read(json, placed=True), read(json))]
    assert totals == [1, 1, 8]
    assert "placed pieces" in cli("count", psv).stderr
    assert "--keep-placed" in cli("count", json).stderr


def test_psv_notes_are_decoded(samples):
    assert (
        read(samples / "polysolve" / "tangram.psv")[0].description == "Place some pieces to remove symmetry."
    )


def test_one_sided_polycube_pieces_stay_different(samples):
    (puzzle,) = read(samples / "polysolve" / "pento2.txt")
    assert (len(puzzle.pieces), len(puzzle.board.shape.cells)) == (18, 90)


@pytest.mark.parametrize(
    ("name", "primary", "secondary", "options"),
    [
        ("xcover_langford8.txt", 24, 0, 80),
        ("xcover_dodecahedron.txt", 24, 30, 720),
        ("sjnam_10x10.filomino.dlx", 100, 1080, 493),
        ("sjnam_8x8.dlx", 72, 0, 1568),
    ],
)
def test_sizes_of_exact_covers(samples, name, primary, secondary, options):
    (cover,) = parse((samples / "dlx" / name).read_bytes(), "-")
    assert [item.secondary for item in cover.items] == [False] * primary + [True] * secondary
    assert len(cover.options) == options
