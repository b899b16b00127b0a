import io
import random
import re
from dataclasses import replace
from itertools import combinations, product
from xml.etree import ElementTree

import brute
import numpy as np
import pytest
from conftest import need
from random_puzzles import random_cover, random_puzzle
from test_terminal import laid

from gpusolve.formats.own import catalogue
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import InputError, Level
from gpusolve.render import palette, pictures, solid
from gpusolve.render.chart import chart
from gpusolve.render.figure import solution_figure, unfinished
from gpusolve.render.flat import flat_scene
from gpusolve.render.images.files import encode
from gpusolve.render.pictures import picture
from gpusolve.render.scene import Circle, Lines, Polygons, Scene, Text, primitives
from gpusolve.render.solid import solid_scene

# Machado, Oliveira and Fernandes (2009), at full severity; they act on linear RGB.
SIGHTS = {
    "normal": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}


def texts(data):
    return [node.text for node in ElementTree.fromstring(data).iter("{http://www.w3.org/2000/svg}text")]


@pytest.fixture
def pixels():
    image = need("PIL.Image")
    return lambda data: image.open(io.BytesIO(data)).convert("RGB")


def drawn(scene, kind):
    return [item for item, _, _ in primitives(scene) if isinstance(item, kind)]


def lab(colour, sight):
    rgb = np.array(palette.channels(colour)) / 255
    linear = np.clip(sight @ np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92), 0, 1)
    x, y, z = np.cbrt([[0.434, 0.376, 0.190], [0.213, 0.715, 0.072], [0.018, 0.109, 0.873]] @ linear)
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("sight", SIGHTS)
def test_colours_differ_to_colour_blind_eyes(sight):
    seen = [lab(colour, np.array(SIGHTS[sight])) for colour in palette.COLOURS[:16]]
    assert min(np.linalg.norm(a - b) for a, b in combinations(seen, 2)) > 15  # about 2 is just noticeable


@pytest.mark.parametrize("grid", GRIDS)
def test_touching_copies_get_different_colours(grid):
    g = GRIDS[grid]
    points = [(x, y, z)[: 2 + g.solid] for x in range(5) for y in range(5) for z in range(1 + g.solid)]
    cells = [cell for point in points for t in range(g.tiles) if g.holds(cell := g.join(t, point))]
    figure = solution_figure(*laid([("A", [cell]) for cell in cells], grid))
    colour = dict(zip(cells, palette.colours(figure)))
    assert all(colour[cell] != colour.get(other) for cell in cells for other in g.neighbours(cell))


@pytest.mark.parametrize(
    ("grid", "corners"), [("square", 4), ("hexagon", 6), ("triangle", 3), ("tan", 3), ("octagon", 8)]
)
def test_true_tiles_with_a_wall_only_between_pieces(grid, corners):
    cell = GRIDS[grid].join(0, (0, 0))
    pair = [cell, GRIDS[grid].neighbours(cell)[0]]
    for parts, walls in (
        ([("A", pair)], 2 * corners - 2),
        ([("A", pair[:1]), ("A", pair[1:])], 2 * corners - 1),
    ):
        scene = flat_scene(solution_figure(*laid(parts, grid)), palette.COLOURS, 40)
        assert [len(o) for item in drawn(scene, Polygons) for o in item.outlines] == [corners, corners]
        assert len(drawn(scene, Lines)[0].paths) == walls


def test_twelve_pieces_that_all_touch_get_twelve_colours():
    parts = [(f"p{k}", [(k, y, 0) for y in range(12)] + [(x, k, 1) for x in range(12)]) for k in range(12)]
    assert len(set(palette.colours(solution_figure(*laid(parts, "cube"))))) == 12


def test_the_3d_view_shows_three_sides_of_a_box():
    cells = [(x, y, z) for x in range(2) for y in range(3) for z in range(4)]
    scene = solid_scene(solution_figure(*laid([("A", cells)], "cube")), palette.COLOURS, 40)
    assert len(drawn(scene, Polygons)) == 2 * 3 + 2 * 4 + 3 * 4


def test_a_pyramid_stands_on_its_base():
    [puzzle] = catalogue.load("lonpos-pyramid")
    balls = [c for c in drawn(solid_scene(solution_figure(puzzle, ()), [], 40), Circle) if c.stroke]
    xs, apex = [ball.centre[0] for ball in balls], min(balls, key=lambda ball: ball.centre[1])
    assert len(balls) == 55
    assert apex.centre[0] == pytest.approx((min(xs) + max(xs)) / 2)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.slow
def test_svg_and_png_show_every_piece(grid, pixels):
    puzzles = (random_puzzle(seed, grid) for seed in range(50))
    puzzle, solution = next((p, s) for p in puzzles for s in brute.solutions(p) if len(s) > 1)
    fills = set(palette.colours(solution_figure(puzzle, solution)))
    svg, image = picture(".svg", puzzle, [solution]), pixels(picture(".png", puzzle, [solution]))
    assert fills <= set(re.findall(r'(?:fill|stroke)="(#\w+)"', svg.decode()))
    assert set(map(palette.channels, fills)) <= {rgb for _, rgb in image.getcolors(10**6)}
    assert image.width == pytest.approx(2 * int(ElementTree.fromstring(svg).get("width")), abs=2)
    assert any(text.startswith("z = ") for text in texts(svg)) == GRIDS[grid].solid


def test_without_a_solution_the_board_and_pieces_are_drawn():
    puzzle = catalogue.load("coincidix")[2]
    svg = picture(".svg", puzzle, [])
    assert texts(svg) == ["coincidix, board 3", *(piece.name for piece in puzzle.pieces)]
    assert svg.count(b"<circle") == 20


def test_a_sheet_numbers_its_solutions_and_admits_to_leaving_some_out(monkeypatch):
    puzzle, solution = laid([("A", [(0, 0)])])
    assert texts(picture(".svg", puzzle, [solution] * 3)) == ["test", "1", "A", "2", "A", "3", "A"]
    monkeypatch.setattr(pictures, "MOST_SOLUTIONS", 2)
    assert texts(picture(".svg", puzzle, [solution] * 3))[-1] == "The first 2 of 3 solutions."


def test_users_text_stays_text():
    puzzle, solution = laid([('<script>&"\x00', [(0, 0)])])
    svg = picture(".svg", puzzle, [solution])
    assert 'A = <script>&"\\x00' in texts(svg)
    assert b"<script" not in svg


@pytest.mark.slow
def test_a_scattered_board_gives_a_bounded_png(pixels):
    puzzle, solution = laid([("A", [(k * 10**12, k * 30) for k in range(300)])])
    image = pixels(picture(".png", puzzle, [solution]))
    assert image.width * image.height < 12_100_000


def test_an_exact_cover_is_written_out():
    cover, solution = next((c, s) for c in map(random_cover, range(50)) for s in brute.solutions(c) if s)
    assert sum(text.startswith("option") for text in texts(picture(".svg", cover, [solution]))) == len(
        solution
    )


def test_png_and_svg_put_things_in_the_same_place(pixels):
    scene = Scene(40, 20, [Circle((10, 10), 5, "#ff0000"), Lines([[(30, 0), (30, 20)]], "#0000ff", 4)])
    image = pixels(encode(".PNG", scene))
    assert [image.getpixel((2 * x, 20)) for x in (10, 20, 30)] == [(255, 0, 0), (255, 255, 255), (0, 0, 255)]
    assert b'cx="10" cy="10" r="5"' in encode(".svg", scene)
    with pytest.raises(InputError, match=r"\.svg or \.png"):
        encode(".gif", scene)


def test_chart(pixels):
    levels = [
        Level(1, "L1", 14, 14, 14, 0, 0, 0),
        Level(2, "L2", 1650, 10**400, 1, 0, 0, 0),
        Level(3, None, 0, 0, 0, 0, 0, 0),
    ]
    assert {"title", "L1", "L2", "3", "14", "1,650", "1e400"} <= set(texts(chart(".svg", "title", levels)))
    assert pixels(chart(".png", "title", levels)).width > 600
    assert len(texts(chart(".svg", "title", levels * 400))) < 80
    deep = replace(levels[2], ways=192, depth_first=True)
    assert "depth-first: 192 ways" in texts(chart(".svg", "title", [levels[0], deep]))[1]
    assert "before its first level" in texts(chart(".svg", "title", []))[1]


def test_each_of_many_pieces_keeps_one_colour_on_the_board_and_in_the_tray():
    puzzle, solution = laid([(f"Piece {k + 1}", [(k, 0)]) for k in range(24)])
    figure = solution_figure(puzzle, solution)
    assert palette.colours(figure) == [palette.usual(kind) for kind in range(24)]
    assert len(set(palette.colours(figure))) == len(set(figure.letters)) == 24
    assert "".join(figure.letters[:9]) == "123456789"


@pytest.mark.parametrize("grid", ["square", "cube"])
def test_a_piece_is_drawn_in_its_own_colour(grid):
    rest = (0,) * (len(GRIDS[grid].axes) - 1)
    puzzle, solution = laid([("A", [(0, *rest)]), ("A", [(1, *rest)])], grid)
    puzzle = replace(puzzle, pieces=(replace(puzzle.pieces[0], colour="#ff0000"),))
    assert palette.colours(solution_figure(puzzle, solution)) == ["#ff0000"] * 2
    assert palette.mix("#ff0000", palette.PAPER, 0.08 * GRIDS[grid].solid).encode() in picture(".svg", puzzle)


def test_a_partial_packing_says_so():
    puzzle, solution = laid([("A", [(0, 0)]), ("B", [(1, 0), (2, 0)])])
    puzzle = replace(puzzle, pieces=tuple(replace(piece, low=1) for piece in puzzle.pieces))
    svg = picture(".svg", puzzle, [solution[:1]], unfinished(puzzle, solution[:1]))
    assert " ".join(texts(svg)) == "test Not a solution: 2 cells are empty and 1 piece is left over. A"


def test_no_wall_parts_a_piece_that_goes_round_the_board():
    puzzle, solution = laid([("A", [(0, 0), (2, 0)]), ("B", [(1, 0)])], wrap="x")
    assert len(drawn(flat_scene(solution_figure(puzzle, solution), palette.COLOURS, 40), Lines)[0].paths) == 8
    assert texts(picture(".svg", puzzle, [solution]))[-1] == "The left and right edges are joined."


@pytest.mark.parametrize("title", ["Ж" * 200, "Широкая головоломка " * 9, "W" * 150, "ペントミノ" * 20])
def test_a_long_title_is_whole_and_stays_inside_the_picture(title, pixels):
    puzzle, solution = laid([("A", [(0, 0)])])
    puzzle = replace(puzzle, name=title)
    assert "".join(texts(picture(".svg", puzzle, [solution]))[:-1]).replace(" ", "") == title.replace(" ", "")
    image = pixels(picture(".png", puzzle, [solution]))
    assert image.crop((image.width - 8, 0, image.width, image.height)).getcolors() == [
        (8 * image.height, (255,) * 3)
    ]


def test_text_that_no_font_has_is_owned_up_to(pixels, monkeypatch):
    from gpusolve.render.images.fonts import typeset

    assert typeset("x\U000f0123\U000f0124 y")[1] == "x[?] y"
    monkeypatch.setattr("gpusolve.render.images.fonts.FONTS", ("",))
    scenes = [Scene(300, 20, [Text((0, 10), text)]) for text in ("plain", "日本")]
    plain, footnoted = (pixels(encode(".png", scene)).height for scene in scenes)
    assert footnoted > plain


@pytest.mark.parametrize("name", [name for name, grid in GRIDS.items() if grid.solid and not grid.round])
def test_the_3d_view_paints_what_is_nearest_last(name):
    grid, rng = GRIDS[name], random.Random(name)
    cells = rng.sample([grid.join(t, p) for p in product(range(3), repeat=3) for t in range(grid.tiles)], 20)
    angles = solid.ANGLES if grid.pictured else solid.TETRAHEDRA_ANGLES
    facets = solid.facets(grid, angles, {cell: at for at, cell in enumerate(cells)}, [0] * len(cells))
    outlines = [np.array(facet.outline) for facet in facets]
    for spot in (corners.mean(axis=0) + 1e-3 for corners in outlines):
        nearness = []
        for facet, corners in zip(facets, outlines):
            along, to = np.roll(corners, -1, axis=0) - corners, spot - corners
            if len(set(np.sign(along[:, 0] * to[:, 1] - along[:, 1] * to[:, 0]))) == 1:
                *slope, rise = solid.view(angles, facet.normal)
                nearness.append(facet.near - to.mean(axis=0) @ slope / rise)
        assert nearness == sorted(nearness)
