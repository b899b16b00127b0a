"""Writing puzzles: what is read back has the same total, or nothing is written."""

import os
from dataclasses import replace

import pytest
from conftest import need
from foreign import DLX, EXAMPLES, HEXAGON, burrtools, polysolve, problem, voxel
from hypothesis import given, settings
from hypothesis import strategies as st

import gpusolve
from gpusolve.formats import parse, read
from gpusolve.formats.files import write_atomic
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import signature
from gpusolve.model import Board, InputError, Piece, Puzzle, Shape

need("tomli_w")
need("defusedxml")

DOMINOES = 'pieces = { D = { shape = "##", amount = [0, 9] } }\n'
PAINTED = [voxel("2x1x1", "#1#2"), voxel("2x1x1", "#1#")]
# Each file's total, and what polysolve JSON has no way to say.
SOURCES = {
    **{
        f"plain.{suffix}": (text, total, None)
        for suffix, (text, total) in EXAMPLES.items()
        if suffix != "dlx"
    },
    "huge.json": (polysolve({"amount": {"min": 0, "max": 10**12}}), 3, None),
    "hollow.json": (polysolve({"morphs": [{"coords": []}, {"tiles": [1, 1]}]}), 3, None),
    "tall.toml": (DOMINOES + 'board = "?#/##/#?/##/##"\nmax_gaps = 1', 8, "gaps"),
    "none.json": (polysolve({"amount": 0}), 0, None),
    "far.json": (polysolve({"amount": 1}, board={"coords": [[-(10**12), 5], [-(10**12), 6]]}), 1, None),
    "names.json": (
        polysolve(
            shapes=[{"morphs": [{"tiles": [1, 1]}], "name": name} for name in ('a "b"|c:\n', "0,0", "open")]
        ),
        18,
        None,
    ),
    "placed.toml": (DOMINOES + 'board = "3x2"\nplaced = "D../D.."', 2, None),
    "opened.toml": (DOMINOES + 'open = ["a", "d"]\n[board]\nlabels = "a b c/d e f"', 2, None),
    "marks.toml": ('board = "o##/###"\n[pieces]\nA = "o#"\nB = { shape = "##", amount = 2 }', 3, "marks"),
    "gaps.toml": (DOMINOES + 'board = "3x2"\ngaps = true', 22, "gaps"),
    "few-gaps.toml": (DOMINOES + 'board = "3x2"\nmax_gaps = 2', 14, "gaps"),
    "no-gaps.toml": (DOMINOES + 'board = "???/???"\nmax_gaps = 0', 3, None),
    "optional.toml": (DOMINOES + 'board = "?#?"', 2, "gaps"),
    "colours.xmpuzzle": (
        burrtools(PAINTED, [problem('<shape id="1"/>', pairs=[(0, 0), (0, 1)])]),
        2,
        "colours",
    ),
    "prisms.xmpuzzle": (HEXAGON, 2, "prism grid"),
    "spheres.xmpuzzle": (
        burrtools(
            [voxel("2x2x2", "#__#_##_"), voxel("2x2x1", "#__#")],
            [problem('<shape id="1" count="2"/>')],
            grid=2,
        ),
        3,
        "sphere grid",
    ),
}


@pytest.mark.parametrize("suffix", ["toml", "JSON", "dlx"])
@pytest.mark.parametrize("name", SOURCES)
def test_the_total_survives_or_nothing_is_written(cli, tmp_path, name, suffix):
    text, total, lacking = SOURCES[name]
    source, target = tmp_path / name, tmp_path / f"out.{suffix}"
    source.write_text(text)
    target.write_text("precious")
    result = cli("convert", source, target)
    if lacking and suffix == "JSON":
        assert (result.exit_code, target.read_text()) == (2, "precious")
        assert lacking in result.stderr
    else:
        assert result.exit_code == 0, result.stderr
        assert [gpusolve.count(read(path)[0]) for path in (source, target)] == [total, total]
    assert len(list(tmp_path.iterdir())) == 2


def meaning(puzzle):
    grid, board = GRIDS[puzzle.grid], puzzle.board
    pieces = [(p.name, p.low, p.high, signature(grid, p)) for p in puzzle.pieces]
    board = replace(board, shape=Shape(tuple(sorted(board.shape.cells)), dict(board.shape.marks)))
    return replace(puzzle, pieces=pieces, board=board, notes=())


def toml_round_trip(puzzles):
    from gpusolve.formats.own.toml_write import dumps

    return parse(dumps(puzzles).encode(), "again.toml")


@st.composite
def puzzles(draw):
    grid = GRIDS[draw(st.sampled_from(list(GRIDS)))]
    low = draw(st.sampled_from([0, 0, -2]))
    cell = st.tuples(
        *(st.integers(0, grid.tiles - 1) if a == "t" else st.integers(low, 3) for a in grid.axes)
    )

    def shape():
        cells = draw(st.lists(cell.filter(grid.holds), min_size=1, max_size=6, unique=True))
        return Shape(
            tuple(cells), draw(st.dictionaries(st.sampled_from(cells), st.sampled_from("ox?1é"), max_size=2))
        )

    name = st.text(st.sampled_from("aA1 .\"'\\\t\x7f#é="), min_size=1, max_size=3).filter(str.strip)
    mobility = st.sampled_from(["mirror", "rotate", "translate", "stationary"])
    pieces = tuple(
        Piece(
            called,
            tuple(shape() for _ in range(draw(st.integers(1, 2)))),
            draw(st.integers(0, 1)),
            draw(st.integers(1, 2)),
            draw(mobility),
        )
        for called in draw(st.lists(name, min_size=1, max_size=3, unique=True))
    )
    outline = shape()
    optional = draw(st.frozensets(st.sampled_from(outline.cells), max_size=2))
    board = Board(outline, draw(st.just("1") | name), optional)
    gaps, most = draw(st.booleans()), draw(st.sampled_from([None, 0, 2]))
    return Puzzle(draw(name), grid.name, board, pieces, gaps, most, fits=frozenset({("o", "1")}))


@settings(max_examples=200)
@given(puzzles())
@pytest.mark.slow
def test_toml_keeps_everything_on_every_grid(puzzle):
    assert meaning(*toml_round_trip([puzzle])) == meaning(puzzle)


@pytest.mark.slow
def test_toml_keeps_every_sample_and_catalogue_entry(samples):
    from gpusolve.formats.own.catalogue import names

    files = [path for path in samples.glob("[bp]*/*") if path.stem != "DiagonalCube"]
    for source in [*files, *names()]:
        original = read(source)
        assert list(map(meaning, toml_round_trip(original))) == list(map(meaning, original)), source


def test_toml_has_pictures(cli, tmp_path):
    cli(
        "convert",
        "-",
        tmp_path / "out.toml",
        input=polysolve({"morphs": [{"coords": [[7, 7], [8, 7], [7, 8]]}]}),
    )
    text = (tmp_path / "out.toml").read_text()
    assert 'board = "3x2"' in text
    assert '"""\n##\n#.\n"""' in text


def test_several_boards(cli, tmp_path):
    text = DOMINOES + '[boards]\nsmall = "2x2"\nlarge = "3x2"'

    def totals(suffix, *options):
        result = cli("convert", "-", tmp_path / f"out.{suffix}", *options, input=text)
        return [gpusolve.count(p) for p in read(tmp_path / f"out.{suffix}")], result.stderr

    assert totals("toml")[0] == [2, 3]
    assert totals("toml", "--board", "large")[0] == totals("dlx", "--board", "large")[0] == [3]
    first, said = totals("json")
    assert first == [2] and "--board" in said
    kept, said = totals("json", "--board", "all")
    assert kept == [2] and "cannot express several boards" in said


def test_an_exact_cover_goes_only_to_dlx(cli, tmp_path):
    assert cli("convert", "-", tmp_path / "out.dlx", input=DLX).exit_code == 0
    assert replace(*read(tmp_path / "out.dlx"), name="p") == parse(DLX.encode(), "p.dlx")[0]
    for suffix in ("toml", "json"):
        assert "only DLX" in cli("convert", "-", tmp_path / f"out.{suffix}", input=DLX).stderr


def test_dlx_keeps_to_knuths_names(cli, tmp_path):
    cli("convert", "-", tmp_path / "out.dlx", input=SOURCES["far.json"][0])
    items = next(line for line in (tmp_path / "out.dlx").read_text().splitlines() if not line.startswith("|"))
    assert items == "_1 _2 A"


@pytest.mark.parametrize(
    ("text", "target", "message"),
    [
        (polysolve(), "out.psv", ".toml, .json, .dlx"),
        (polysolve(), "no/such/folder.toml", "cannot write"),
        (DOMINOES + '[board]\nlabels = "a b"', "out.json", "labelled cells"),
        (DOMINOES + 'board = "200x100"', "out.dlx", "limit on cells"),
    ],
)
@pytest.mark.slow
def test_refusals(cli, tmp_path, text, target, message):
    result = cli("convert", "-", tmp_path / target, input=text)
    assert (result.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in result.stderr


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "old").write_text("precious")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space"):
        write_atomic(tmp_path / "old", b"new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions, and links need a privilege")
def test_a_write_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_atomic(link, b"new")
    assert (link.is_symlink(), real.read_bytes(), real.stat().st_mode & 0o777) == (True, b"new", 0o600)


@pytest.mark.parametrize(
    ("name", "suffixes", "total"),
    [
        ("polysolve/tangram.psv", "json dlx", 1),
        ("polysolve/pentosymm.json", "toml json dlx", 2339),
        ("polysolve/soma.json", "json toml dlx", 11520),
        ("polycube/pentomino_N_stationary.txt", "json dlx", 159),
        ("burrtools/lohe.key-trap.xmpuzzle", "toml dlx", 68),
        ("burrtools/CubeInCage.xmpuzzle", "dlx", 1152),
        ("burrtools/Bermuda.xmpuzzle", "dlx", 24),
        ("dlx/xcover_dodecahedron.txt", "dlx", 300),
    ],
)
def test_samples_keep_their_total_from_format_to_format(cli, samples, tmp_path, name, suffixes, total):
    source = samples / name
    for suffix in suffixes.split():
        assert cli("convert", source, source := tmp_path / f"out.{suffix}").exit_code == 0
        assert gpusolve.count(source) == total
