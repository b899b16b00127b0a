"""Orchard's patterns and packings, against the known figures and against the rules themselves."""

from collections import Counter
from itertools import combinations
from xml.etree import ElementTree

import pytest
from conftest import need
from slips import records

from gpusolve.solver import Solver
from gpusolve.tools.orchard.fields import orchard, orchard_puzzle, pack


def collinear(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) == (b[1] - a[1]) * (c[0] - a[0])


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (["--size", 6], (0, 0, 0, 0)),
        (["--size", 7, "--varieties", 1], (3, 16, 16, 3)),
        ([], (5, 44, 1, 1)),
        (["--no-house"], (5, 76, 122, 24)),
        (["--no-house", "--different"], (5, 76, 8, 1)),
        (["--varieties", 10**20], (5, 44, 0, 0)),
        (["--varieties", 10**20, "--different"], (5, 44, 0, 0)),
    ],
)
def test_known_figures(cli, backend, args, expected):
    result = cli("orchard", *args, "--json", "--backend", backend)
    (row,) = records(result)
    assert result.exit_code == 0
    assert (row["patterns"], row["placements"], row["count"], row["distinct"]) == expected


@pytest.mark.slow
def test_one_to_four_varieties(backend):
    assert [Solver(backend).count(orchard_puzzle(8, n, 5, None, False)).count for n in (1, 2, 3, 4)] == [
        44,
        222,
        66,
        1,
    ]


def test_different_patterns_are_counted_exactly():
    """Two different patterns, where more would fit too."""
    one = orchard_puzzle(8, 1, 5, house=False, different=True)
    spots = [next(p for p in each if p.piece != "grass") for each in Solver().solutions(one)]
    pairs = sum(a.piece != b.piece and set(a.cells).isdisjoint(b.cells) for a, b in combinations(spots, 2))
    assert len(spots) == 76
    assert Solver().count(orchard_puzzle(8, 2, 5, house=False, different=True)).count == pairs
    assert pack(orchard(8, 2, 5, house=False), True, Solver()).count == pairs


@pytest.mark.parametrize(
    ("size", "varieties", "lines", "house"),
    [(8, 4, 5, False), (8, 2, 5, True), (6, 2, 4, False), (3, 2, 3, False), (6, 1, 5, False)],
)
def test_both_forms_of_different_agree(size, varieties, lines, house):
    packings = pack(orchard(size, varieties, lines, house), True, Solver())
    result = Solver().count(orchard_puzzle(size, varieties, lines, house, different=True), distinct=True)
    assert (packings.count, packings.distinct) == (result.count, result.distinct)
    assert len(packings.example) == varieties * bool(result.count)


@pytest.mark.parametrize(
    ("size", "lines", "house"), [(4, 3, False), (4, 3, True), (5, 4, False), (5, 4, True)]
)
def test_placements_against_every_set_of_trees(size, lines, house):
    field = orchard(size, 1, lines, house)
    cells = field.puzzle.board.shape.cells
    straight = {trio for trio in combinations(cells, 3) if collinear(*trio)}
    if lines == 3:
        expected = sum(trio not in straight for trio in combinations(cells, 3))
    else:  # four lines of three, with each tree on two of them
        sets = ([trio for trio in combinations(six, 3) if trio in straight] for six in combinations(cells, 6))
        expected = sum(len(t) == 4 and set(Counter(sum(t, ())).values()) == {2} for t in sets)
    assert field.placements == expected == Solver().count(field.puzzle).count


def test_the_solution_keeps_the_rules(cli):
    varieties = records(cli("orchard", "--json"))[0]["lines"]
    trees = Counter(tuple(tree) for lines in varieties for line in lines for tree in line)
    assert [len(lines) for lines in varieties] == [5] * 4
    assert all(len(n) == 4 and collinear(*n[:3]) and collinear(*n[1:]) for lines in varieties for n in lines)
    assert (len(trees), set(trees.values())) == (40, {2})
    assert not {(3, 6), (4, 6), (3, 7), (4, 7)} & set(trees)


def test_it_is_in_the_catalogue(cli):
    assert records(cli("count", "orchard", "--json"))[0]["count"] == 1


def test_text_and_pictures_show_the_lines(cli, tmp_path):
    text = cli("orchard", "-o", tmp_path / "trees.svg").stdout
    assert "5 patterns, 44 placements\n1 packing of 4 varieties in total, 1 distinct" in text
    assert (text.count("⌂"), text.count("─")) == (4, 4 * 5 * 3)
    letters = Counter(node.text for node in ElementTree.parse(tmp_path / "trees.svg").iter())
    assert [letters[name] for name in "ABCD"] == [10] * 4
    image = need("PIL.Image")
    cli("orchard", "-o", tmp_path / "trees.png")
    assert image.open(tmp_path / "trees.png").format == "PNG"


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--size", 1000], "limit on size"),
        (["--lines", 2], "limit on lines"),
        (["--varieties", 0], "at least one"),
        (["--size", 20], "limit on placements"),
        (["-o", "trees.gif"], "must end in"),
    ],
)
def test_bad_input(cli, args, message):
    result = cli("orchard", *args)
    assert result.exit_code == 2
    assert message in result.stderr


def test_timeout(cli):
    result = cli("orchard", "--timeout", 0, "--json")
    (row,) = records(result)
    assert (result.exit_code, row["status"], "count" in row) == (3, "timeout", False)
