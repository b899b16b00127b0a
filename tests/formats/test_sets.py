"""Generated sets against their published sizes, and the names that files may rely on."""

import hashlib

import pytest

from gpusolve.formats.own.sets import FAMILIES, SETS, piece_set, set_name
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.orientations import orientations, signature
from gpusolve.model import InputError, LimitError, limits

# The numbers of free, one-sided and fixed polyforms, from order 1.
SIZES = {
    "ominoes": (
        [1, 1, 2, 5, 12, 35, 108, 369],
        [1, 1, 2, 7, 18, 60, 196, 704],
        [1, 2, 6, 19, 63, 216, 760, 2725],
    ),
    "iamonds": (
        [1, 1, 1, 3, 4, 12, 24, 66, 160, 448],
        [1, 1, 1, 4, 6, 19, 43, 120, 307, 866],
        [2, 3, 6, 14, 36, 94, 250, 675, 1838, 5053],
    ),
    "hexes": ([1, 1, 3, 7, 22, 82, 333], [1, 1, 3, 10, 33, 147, 620], [1, 3, 11, 44, 186, 814, 3652]),
    "cubes": ([1, 1, 2, 8, 29, 166], [1, 1, 2, 8, 29, 166], [1, 3, 15, 86, 534, 3481]),
    "tans": ([1, 3, 4, 14, 30, 107, 318], [1, 4, 6, 22, 56, 198, 624], None),
    "sticks": ([1, 2, 5, 16, 55, 222], [1, 2, 7, 25, 99, 416], [2, 6, 22, 88, 372, 1628]),
    "trigs": ([1, 3, 12, 60, 375], [1, 3, 19, 104, 719], None),
    "twigs": ([1, 1, 3, 4, 12, 27, 78, 208], [1, 1, 4, 6, 19, 49, 143, 403], None),
}


def pieces(name, **keys):
    return piece_set(name, GRIDS[SETS[set_name(name)].grids[0]], **keys)


@pytest.mark.slow
@pytest.mark.parametrize("ending", FAMILIES)
def test_every_order_has_its_published_size(ending):
    free, one_sided, fixed = SIZES[ending]
    grid = GRIDS[FAMILIES[ending].grids[0]]
    assert len(free) == FAMILIES[ending].highest and one_sided[-1] <= limits.LIMITS["kinds of piece"]
    for order in range(1, len(free) + 1):
        images = []
        for prefix, sizes in (("", free), ("one-sided-", one_sided)):
            found = pieces(f"{prefix}{order}-{ending}")
            assert len({signature(grid, piece) for piece in found}) == len(found) == sizes[order - 1]
            images.append(sum(len(orientations(grid, piece)) for piece in found))
        assert images[0] == images[1] and (not fixed or images[0] == fixed[order - 1])


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("hexominoes", 35),
        ("heptominoes", 107),
        ("octominoes", 363),
        ("hexahexes", 81),
        ("octiamonds", 66),
        ("enneiamonds", 159),
        ("pentacubes", 29),
    ],
)
def test_pieces_with_holes_can_be_left_out(name, size):
    kept = pieces(name, holes=False)
    whole = {piece.name: piece for piece in pieces(name)}
    assert len(kept) == size and all(whole[piece.name] == piece for piece in kept)


def test_a_flat_piece_keeps_its_hole_on_a_solid_grid():
    for grid in ("cube", "sphere"):
        found = piece_set("heptominoes", GRIDS[grid], holes=False)
        assert len(found) == 107 and all(map(GRIDS[grid].holds, found[-1].shapes[0].cells))


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (" Heptominoes", "heptominoes"),
        ("7-ominoes", "heptominoes"),
        ("one sided 5ominoes", "one-sided-pentominoes"),
        ("noniamonds", "enneiamonds"),
        ("diamonds", "diamonds"),
        ("dominoes", "dominoes"),
        ("one-sided-tetracubes", "tetracubes"),
    ],
)
def test_spellings(written, name):
    assert set_name(written) == name


@pytest.mark.parametrize("name", ["nonominoes", "one-sided-heptacubes", "octahexes", "9" * 30 + "-tans"])
def test_an_order_past_the_limit_is_refused(name):
    with pytest.raises(LimitError, match=r"mine.toml: .* go up to order"):
        piece_set(name, GRIDS["square"], where="mine.toml")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("heptominos", "did you mean 'heptominoes'"),
        ("one-sided-soma", "unknown set"),
        ("0-cubes", "unknown set"),
        ("jigsaw", "choose soma, kanoodle, or an order and a family"),
        ("tetracubes", 'needs grid = "cube"'),
    ],
)
def test_a_wrong_name_gets_advice(name, message):
    with pytest.raises(InputError, match=message):
        piece_set(name, GRIDS["square"])


def digest(names):
    found = [
        [(piece.name, piece.shapes[0].cells) for piece in piece_set(name, GRIDS[grid])]
        for name in names
        for grid in SETS[name].grids
    ]
    return hashlib.sha256(repr(found).encode()).hexdigest()[:16]


def test_names_shapes_and_order_never_change():
    """Stored puzzles, links and checkpoints refer to them."""
    drawn = "trominoes tetrominoes pentominoes one-sided-pentominoes hexominoes kanoodle soma hexiamonds"
    assert digest([*drawn.split(), "tetrahexes"]) == "7d2ab9ad2b729df3"
    assert (
        digest(["one-sided-heptominoes", "heptiamonds", "pentahexes", "pentacubes", "tetratans"])
        == "adaeb7360f91361a"
    )
