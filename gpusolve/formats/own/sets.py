"""Named sets of pieces, drawn here or generated, which a puzzle file can use in place of pictures."""

import re
from dataclasses import replace

from gpusolve.formats.fields import quoted
from gpusolve.formats.own.picture import read_picture
from gpusolve.formats.spelling import nearest
from gpusolve.geometry.families import Cells, family, has_hole, mirror_image
from gpusolve.geometry.grids import GRIDS, Grid, Sticks
from gpusolve.model import Cover, InputError, LimitError, Mobility, Piece, Puzzle, Shape
from gpusolve.model.record import value_record


@value_record
class PieceSet:
    grids: tuple[str, ...]  # it is drawn on the first
    pictures: dict[str, str]  # on a solid grid `|` separates layers; a generated set has none
    handed: bool = False  # it holds mirror pairs, which reflecting would make equal
    order: int = 0  # of a generated set: the units in each piece
    letter: str = ""  # of a generated set: how the names of its pieces begin
    add_mirrors: bool = False  # the mirror image of each piece that has one follows, named with a prime


@value_record
class SetFamily:
    grids: tuple[str, ...]
    letter: str
    highest: int  # the last order that stays within the limit on kinds of piece
    prefixes: str  # for each order from 1; `/` separates spellings


def _named(text: str) -> dict[str, str]:
    return dict(entry.split("=") for entry in text.split())


def _numbered(prefix: str, text: str) -> dict[str, str]:
    return {f"{prefix}{number}": picture for number, picture in enumerate(text.split(), 1)}


_SQUARES = ("square", "cube", "sphere")
_PENTOMINOES = _named("""
    F=.##/##/.# I=##### L=####/# N=###/..## P=###/## T=###/.#/.#
    U=#.#/### V=#/#/### W=#/##/.## X=.#/###/.# Y=####/.# Z=##/.#/.##
""")
_TETROMINOES = _named("i=#### l=###/# o=##/## s=.##/## t=###/.#")
_MIRRORED = _named("F'=##/.##/.# L'=####/...# N'=.###/## P'=###/.## Y'=####/..# Z'=.##/.#/##")
_HEXOMINOES = """
    ###### #####/# #####/.# #####/..# ####/...## ###/..### ####/## ####/#.# ####/#..# ####/.## ###/#.##
    ###/.### ###/### ####/#/# ####/.#/.# ###/..##/..# ###/..##/...# ###/..#/..## ##/.###/.# ##/.###/..#
    ##/.###/...# ##/.##/..## #/####/# #/####/.# #/####/..# #/####/...# .#/####/.# .#/####/..# ###/##/#
    ###/##/.# ###/#.#/# ###/.#/## ##/###/.# ##/###/..# ##/.##/##
"""
_HEXIAMONDS = """
    ###### .#####/..# .####/....## #####/# #####/..# ###/..### ####/## ####/#.# ####/.## ####/..##
    .###/.### ###/###
"""
_TETRAHEXES = """
    bar=#.#.#.# worm=#.#.#/.....# pistol=#.#.#/.# propeller=#/.#.#/# arch=#...#/.#.# bee=#.#/.#.#
    wave=#.#/...#.#
"""
_TETRASTICKS = """
    F=+-+/|/+-+/|/+ H=+/|/+-+/|.|/+.+ I=+-+-+-+-+ J=+-+-+/|/+-+ L=+-+-+-+/|/+ N=+-+-+/....|/....+-+
    O=+-+/|.|/+-+ P=+-+/..|/+-+/|/+ R=+-+/..|/..+-+/..|/..+ T=+-+-+/..|/..+/..|/..+ U=+...+/|...|/+-+-+
    V=+/|/+/|/+-+-+ W=+/|/+-+/..|/..+-+ X=..+/..|/+-+-+/..|/..+ Y=+-+-+-+/..|/..+ Z=+-+/..|/..+/..|/..+-+
"""
_SOMA = "V=##/# L=###/# T=###/.# Z=##/.## A=##/#|.# B=##/#|./# P=##/#|#"

_DRAWN = {
    "trominoes": PieceSet(_SQUARES, _named("I3=### V3=##/#")),
    "tetrominoes": PieceSet(_SQUARES, _TETROMINOES),
    "pentominoes": PieceSet(_SQUARES, _PENTOMINOES),
    "one-sided-pentominoes": PieceSet(("square",), _PENTOMINOES | _MIRRORED, handed=True),
    "hexominoes": PieceSet(_SQUARES, _numbered("H", _HEXOMINOES)),
    "kanoodle": PieceSet(
        _SQUARES,
        {"v": "##/#"} | {n: _TETROMINOES[n] for n in "ilo"} | {n: _PENTOMINOES[n] for n in "LNPUVWXY"},
    ),
    "soma": PieceSet(("cube",), _named(_SOMA), handed=True),
    "hexiamonds": PieceSet(("triangle", "prism"), _numbered("D", _HEXIAMONDS)),
    "tetrahexes": PieceSet(("hexagon",), _named(_TETRAHEXES)),
    "tetrasticks": PieceSet(("square-sticks",), _named(_TETRASTICKS)),
}

_GREEK = "mono di tri tetra penta hexa hepta octa ennea/nona deca hendeca/undeca dodeca"
FAMILIES = {
    "ominoes": SetFamily(
        _SQUARES, "O", 8, "mon d tr/tri tetr pent hex hept oct non/enne dec undec/hendec dodec"
    ),
    "iamonds": SetFamily(
        ("triangle", "prism"), "D", 10, "mon d tr tetr pent hex hept oct enne/non dec hendec/undec dodec"
    ),
    "hexes": SetFamily(("hexagon",), "H", 7, _GREEK),
    "cubes": SetFamily(("cube",), "C", 6, _GREEK),
    "tans": SetFamily(("tan",), "T", 7, _GREEK),
    "sticks": SetFamily(("square-sticks",), "S", 6, _GREEK),
    "trigs": SetFamily(("triangle-sticks",), "G", 5, _GREEK),
    "twigs": SetFamily(("hexagon-sticks",), "W", 8, _GREEK),
}
_ONE_SIDED = "one-sided-"
# Each way to write a family and an order in words, and the usual way for each.
_SPELLINGS = {
    prefix + ending: (ending, order)
    for ending, each in FAMILIES.items()
    for order, prefixes in enumerate(each.prefixes.split(), 1)
    for prefix in prefixes.split("/")
}
_USUAL = {meaning: word for word, meaning in reversed(_SPELLINGS.items())}


def _every_set() -> dict[str, PieceSet]:
    sets = {}
    for ending, each in FAMILIES.items():
        solid = each.grids[0] == "cube"
        for order in range(1, each.highest + 1):
            name = _USUAL[ending, order]
            sets[name] = free = _DRAWN.get(name) or PieceSet(each.grids, {}, solid, order, each.letter)
            if not solid:
                sets[_ONE_SIDED + name] = replace(free, grids=each.grids[:1], handed=True, add_mirrors=True)
    return sets | _DRAWN


SETS = _every_set()  # under their usual names


def set_name(word: str, where: str = "") -> str:
    """The key in SETS for a name as a user may write it, such as "Heptominoes" or "one-sided 7-ominoes"."""
    written = re.sub(r"[\s_]+", "-", word.strip().lower())
    name = re.sub("^one-?sided-", "", written)
    prefix = "" if name == written else _ONE_SIDED
    numbered = re.fullmatch(rf"([1-9][0-9]{{0,30}})-?({'|'.join(FAMILIES)})", name)
    if meaning := (numbered[2], int(numbered[1])) if numbered else _SPELLINGS.get(name):
        ending, order = meaning
        if order > (highest := FAMILIES[ending].highest):
            raise LimitError(
                f"{where}: {quoted(word)} is past the limit on generated sets: "
                f"poly{ending} go up to order {highest}, the {_USUAL[ending, highest]}"
            )
        name = _USUAL[meaning]
        if ending == "cubes":  # a solid piece cannot be turned over, so these are one-sided as they stand
            prefix = ""
    if prefix + name in SETS:
        return prefix + name
    advice = f"did you mean '{match}'?" if (match := nearest(written, SETS)) else _ADVICE
    raise InputError(f"{where}: unknown set of pieces {quoted(word)}; {advice}")


_ADVICE = (
    "choose soma, kanoodle, or an order and a family, "
    "such as pentominoes, heptiamonds, tetrahexes, pentacubes, tetratans, tetrasticks or one-sided-hexominoes"
)


def piece_set(
    name: str, grid: Grid, mobility: Mobility | None = None, where: str = "", holes: bool = True
) -> list[Piece]:
    """One of each piece. If no mobility is given, flat ones turn over, unless the set has mirror pairs.

    Without `holes`, the pieces that have a hole are left out, and the others keep their names.
    """
    name = set_name(name, where)
    chosen = SETS[name]
    if grid.name not in chosen.grids:
        raise InputError(f'{where}: the set {name} needs grid = "{chosen.grids[0]}", not {grid.name}')
    home = GRIDS[chosen.grids[0]]
    mobility = mobility or ("rotate" if chosen.handed else grid.usual_mobility)
    return [
        Piece(piece, (Shape(_laid_on(grid, home, cells)),), mobility=mobility)
        for piece, cells in _shapes(name, home).items()
        if holes or not has_hole(home, cells)
    ]


def with_set(puzzle: Puzzle | Cover, name: str) -> Puzzle:
    """The puzzle's board with the pieces of a named set.

    For polycubes, squares become a layer of cubes. For sticks, tiles become their edges.
    """
    if not isinstance(puzzle, Puzzle):
        raise InputError(f"{puzzle.name}: an exact cover has no board to take a set of pieces")
    home = GRIDS[SETS[set_name(name, puzzle.name)].grids[0]]
    notes = puzzle.notes
    if puzzle.pieces:
        notes += (replaced_note(puzzle.name, name),)
    board, grid = puzzle.board, puzzle.grid
    plain = not (board.shape.marks or board.optional or board.labels)
    if isinstance(home, Sticks) and grid == home.tiling.name and plain:
        board, grid = replace(board, shape=Shape(home.edges_of(board.shape.cells))), home.name
    if grid == "square" and home.name == "cube":
        labels = {label: (*cell, 0) for label, cell in board.labels.items()}
        optional = frozenset((*cell, 0) for cell in board.optional)
        board, grid = replace(board, shape=as_layer(board.shape), labels=labels, optional=optional), "cube"
    pieces = tuple(piece_set(name, GRIDS[grid], where=puzzle.name))
    return replace(puzzle, grid=grid, board=board, pieces=pieces, placed=(), notes=notes)


def replaced_note(where: str, name: str) -> str:
    return f"{where}: the set {set_name(name, where)} replaces the file's own pieces."


def as_layer(shape: Shape) -> Shape:
    """A flat shape as the layer z = 0 of a solid grid."""
    marks = {(*cell, 0): mark for cell, mark in shape.marks.items()}
    return Shape(tuple((*cell, 0) for cell in shape.cells), marks)


def _shapes(name: str, home: Grid) -> dict[str, Cells]:
    """The cells of each piece, on the grid that the set is drawn on."""
    chosen = SETS[name]
    if chosen.pictures:
        shapes = {
            piece: read_picture(picture.split("|") if home.solid else [picture], home, name)[0].cells
            for piece, picture in chosen.pictures.items()
        }
    else:
        forms = family(home.name, chosen.order, home.usual_mobility)
        shapes = {f"{chosen.letter}{chosen.order}-{number}": cells for number, cells in enumerate(forms, 1)}
    if chosen.add_mirrors:
        shapes |= {
            f"{piece}'": image for piece, cells in shapes.items() if (image := mirror_image(home, cells))
        }
    return shapes


def _laid_on(grid: Grid, home: Grid, cells: Cells) -> Cells:
    """A flat piece as one layer of a solid grid."""
    if grid.even:  # the spheres of one layer are a square lattice, standing on a corner
        return tuple((x + y, y - x, 0) for x, y in cells)
    return tuple((*cell, 0) for cell in cells) if grid.solid and not home.solid else cells
