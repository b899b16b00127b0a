"""Named sets of pieces, which a puzzle file can use in place of drawing them."""

from dataclasses import dataclass

from gpusolve.formats.picture import read_picture
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.model import InputError, Mobility, Piece, Shape


@dataclass(frozen=True)
class PieceSet:
    grids: tuple[str, ...]  # it is drawn on the first
    pictures: dict[str, str]  # `|` separates layers
    handed: bool = False  # it holds mirror pairs, which reflecting would make equal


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
_SOMA = "V=##/# L=###/# T=###/.# Z=##/.## A=##/#|.# B=##/#|./# P=##/#|#"

SETS = {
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
}


def piece_set(name: str, grid: Grid, mobility: Mobility | None = None, where: str = "") -> list[Piece]:
    """One of each piece. They may reflect, if no mobility is given, unless the set has mirror pairs."""
    chosen = SETS[name]
    if grid.name not in chosen.grids:
        raise InputError(f'{where}: the set {name} needs grid = "{chosen.grids[0]}", not {grid.name}')
    pieces = []
    for piece, picture in chosen.pictures.items():
        shape, _ = read_picture(picture.split("|"), GRIDS["square"] if grid.even else grid, name)
        if grid.even:  # the spheres of one layer are a square lattice, standing on a corner
            shape = Shape(tuple((x + y, y - x, 0) for x, y in shape.cells))
        pieces.append(Piece(piece, (shape,), mobility=mobility or ("rotate" if chosen.handed else "mirror")))
    return pieces
