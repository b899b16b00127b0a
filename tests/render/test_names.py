"""Whatever a name holds, it stays text in drawings and in written files."""

import gzip
import io
import zipfile
from xml.etree import ElementTree

import pytest
from conftest import need

from gpusolve.formats.own.toml_read import from_keys
from gpusolve.formats.write import encode
from gpusolve.model import Cover, Item, Placed
from gpusolve.render.pictures import picture
from gpusolve.render.terminal import draw_board, draw_shapes, draw_solution

NAME = "\x9b\nforged\r\x1b[2J\u2028\u202e\x00<b>"
(PUZZLE,) = from_keys(
    {
        "name": NAME,
        "boards": {NAME: {"shape": "3x1", "marks": {NAME: [[0, 0]]}, "labels": {NAME: [2, 0]}, "open": NAME}},
        "pieces": {NAME: {"shape": "##", "marks": {NAME: [[0, 0]]}}},
    }
)
(PLAIN,) = from_keys({"name": NAME, "boards": {NAME: "2x1"}, "pieces": {NAME: "##"}})
SOLUTION = (Placed(NAME, ((0, 0), (1, 0))),)
COVER = Cover(NAME, (Item(NAME), Item("s", secondary=True)), ((0, 1),), (("", NAME),))


def assert_text(text):
    assert "forged" in text
    assert all(line.isprintable() and not line.startswith("forged") for line in text.split("\n"))


def test_in_the_terminal():
    assert_text(draw_board(PUZZLE) + draw_solution(PUZZLE, SOLUTION))
    assert_text(draw_shapes("square", [(NAME, PUZZLE.pieces[0].shapes[0])]))
    assert_text(draw_board(COVER) + draw_solution(COVER, (Placed(NAME, (), 0),)))


def test_in_pictures():
    for puzzle, solutions in ((PUZZLE, []), (PUZZLE, [SOLUTION]), (COVER, [])):
        assert_text(svg := picture(".svg", puzzle, solutions, NAME).decode())
        assert {element.tag.partition("}")[2] for element in ElementTree.fromstring(svg)} <= {
            "rect",
            "path",
            "circle",
            "text",
        }


@pytest.mark.parametrize("suffix", [".toml", ".json", ".dlx", ".xmpuzzle", ".3mf"])
def test_in_written_files(suffix):
    if suffix == ".3mf":
        need("manifold3d")
    data = encode([PUZZLE if suffix == ".toml" else PLAIN], f"p{suffix}")
    if suffix == ".3mf":
        data = zipfile.ZipFile(io.BytesIO(data)).read("3D/3dmodel.model")
    assert_text((gzip.decompress(data) if suffix == ".xmpuzzle" else data).decode())
