"""A puzzle's pieces, and its box, as solids in millimetres that lie ready to print."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, product
from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from gpusolve.compile.validate import validate
from gpusolve.formats.meshes import splitting
from gpusolve.formats.meshes.joints import Joiner
from gpusolve.formats.meshes.layout import Body, fits, spread
from gpusolve.formats.meshes.printing import Printing
from gpusolve.formats.meshes.splitting import Cubes, Joint
from gpusolve.geometry import meshes
from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.geometry.orientations import normalise, signature
from gpusolve.geometry.position import connected
from gpusolve.model import Array, Cell, InputError, Piece, Puzzle, Shape, limits, printable
from gpusolve.model.wording import listed, many
from gpusolve.rules.opening import CONTAINERS, walls

SMALLEST, LARGEST = 1.0, 1000.0  # of a cell and of a flat piece's thickness, in millimetres
SMALLEST_JOINED = 6.0  # millimetres; in a smaller cell a peg would be too thin to print
LOOSEST_JOINED = 0.08  # the greatest clearance, in cells, that leaves room for a socket
MOST_SPLIT = 1_000  # cells in a piece
PLAY = 0.1  # millimetres by which a peg is thinner than its sockets
MIRRORED = np.array([1, -1, 1])  # drawings have y down the page, and a printer has it up


class Solid(NamedTuple):
    """A piece or a part of one, in its place in the piece, and measured in the grid's units."""

    label: str  # of a part
    mesh: Manifold
    up: Array | None = None  # as it is printed; by default, so that it lies on its largest side


class Built(NamedTuple):
    solids: list[Solid]
    pegs: int = 0
    hangs: bool = False  # whether it is known to need supports


def plates(puzzle: Puzzle, printing: Printing) -> tuple[list[list[Body]], list[str]]:
    """The bodies on each plate, and notes for whoever prints them."""
    validate(puzzle)
    shop = Shop(puzzle, printing)
    wanted = [(piece, cells, copies) for piece in puzzle.pieces for cells, copies in _shapes(puzzle, piece)]
    if not wanted:
        raise InputError("there is no piece to print")
    cells_in_all = sum(len(cells) for _, cells, _ in wanted) + len(walls(puzzle))
    limits.check("printed cells", cells_in_all, "different shapes")
    limits.check("printed pieces", sum(copies for _, _, copies in wanted))
    things = ((piece, shop.piece(piece.name, cells), copies) for piece, cells, copies in wanted)
    box = [(Piece(CONTAINERS[puzzle.grid], ()), shop.box(), 1)] if walls(puzzle) else []
    bodies: list[Body] = []
    pegs, triangles, joined, hanging = 0, 0, [], []
    for piece, built, copies in chain(things, box):
        for solid in built.solids:
            body = shop.body(f"{piece.name} {solid.label}".strip(), piece.colour, solid)
            limits.check("printed triangles", triangles := triangles + copies * len(body.triangles))
            bodies += _copies(body, copies)
        pegs += copies * built.pegs
        joined += [piece.name] if built.pegs else []
        hanging += [piece.name] if built.hangs else []
    peg = Solid("", shop.joiner.peg(PLAY / shop.scale), np.array([0, 0, 1])) if pegs else None
    bodies += _copies(shop.body("peg", None, peg), pegs) if peg else []
    large = [
        body.name for body in bodies if not (fits(body, printing.plate) or fits(body, printing.plate[::-1]))
    ]
    remarks = [
        (joined, f"Printed in parts, to be glued with {many(pegs, 'peg')} so that their dots meet"),
        (hanging, "These need supports"),
        (large, "These are larger than the plate"),
    ]
    notes = [
        f"{text}: {listed(list(map(printable, dict.fromkeys(names))))}." for names, text in remarks if names
    ]
    return spread(bodies, printing.plate), notes


class Shop:
    """Makes the solids of one puzzle."""

    def __init__(self, puzzle: Puzzle, printing: Printing) -> None:
        self.puzzle, self.printing, self.grid = puzzle, printing, GRIDS[puzzle.grid]
        grid, cell = self.grid, printing.cell
        if grid.sticks:
            raise InputError("sticks cannot be printed; TOML and DLX can express them")
        self.scale = cell / (2 * grid.radius) if grid.round else cell
        _check_sizes(grid, printing, self.scale)
        self.joiner = Joiner(
            printing.clearance / self.scale, printing.bevel, (printing.thickness or cell) / cell
        )
        self.can_join = cell >= SMALLEST_JOINED and self.joiner.clearance <= LOOSEST_JOINED
        self._numbered: Counter[str] = Counter()  # the parts so far, by their letter

    def piece(self, name: str, cells: Sequence[Cell]) -> Built:
        """Only pieces of cubes are split."""
        if self.grid.name != "cube":
            return Built([Solid("", self._whole(self.grid, name, cells))])
        cubes = frozenset(cells)
        parts, joints = self._split(cubes)
        letter = self.printing.letters.get(name, name[:1])
        first, self._numbered[letter] = self._numbered[letter], self._numbered[letter] + len(parts)
        labels = [f"{letter}{first + number}" for number in range(1, len(parts) + 1)]
        return self._joined(name, parts, joints, labels)

    def box(self) -> Built:
        """Its lid is apart, even if no piece is split."""
        cubes = frozenset(walls(self.puzzle))
        if not self.can_join:
            return self._joined("box", [cubes], [], [])
        sides, under_lid = splitting.lid_cut(cubes)
        parts, joints, labels = list[Cubes](), [under_lid], list[str]()
        for side in sides:
            own, within = self._split(side)
            word = "lid" if any(under_lid.way.step(cube) in side for cube in under_lid.cubes) else "base"
            parts, joints, labels = parts + own, joints + within, labels + [word] * len(own)
        labels = [f"{word}{at + 1}" if labels.count(word) > 1 else word for at, word in enumerate(labels)]
        return self._joined("box", parts, splitting.by_pairs(parts, joints), labels)

    def body(self, name: str, colour: str | None, solid: Solid) -> Body:
        mesh = solid.mesh.mirror((0, 1, 0)).to_mesh64()
        vertices, faces = np.asarray(mesh.vert_properties) * self.scale, np.asarray(mesh.tri_verts, np.int64)
        if solid.up is None and not self.grid.solid:
            return Body(name, colour, vertices, faces)
        up = _steadiest(self.grid, vertices, faces) if solid.up is None else solid.up * MIRRORED
        across = np.cross(np.eye(3)[np.abs(up).argmin()], up)
        across /= np.linalg.norm(across)
        return Body(name, colour, vertices @ np.array([across, np.cross(up, across), up]).T, faces)

    def _split(self, cubes: Cubes) -> tuple[list[Cubes], list[Joint]]:
        wanted = self.can_join and not self.printing.whole and len(cubes) <= MOST_SPLIT
        return splitting.split(cubes) if wanted else ([cubes], [])

    def _joined(self, name: str, parts: list[Cubes], joints: list[Joint], labels: list[str]) -> Built:
        ups = [self.joiner.best_way_up(part, joints) for part in parts]
        hangs = any(map(splitting.overhangs, parts, ups))
        if len(parts) == 1:
            solids, labels, pegs = [self._whole(GRIDS["cube"], name, sorted(parts[0]))], [""], 0
        else:
            solids, pegs = self.joiner.parts(parts, joints, labels)
        return Built(
            [
                Solid(label, mesh, np.array(up.step((0, 0, 0))))
                for label, mesh, up in zip(labels, solids, ups)
            ],
            pegs,
            hangs,
        )

    def _whole(self, grid: Grid, name: str, cells: Sequence[Cell]) -> Manifold:
        solid = meshes.solid(grid, cells, self.joiner.clearance, self.joiner.height, self.printing.bevel)
        if len(solid.decompose()) != 1:
            raise InputError(
                f"a clearance of {self.printing.clearance:g} mm breaks piece {printable(name)}; "
                "use less, or a smaller bevel"
            )
        return solid


def _copies(body: Body, copies: int) -> list[Body]:
    return [replace(body, name=f"{body.name} #{n + 1}") for n in range(copies)] if copies > 1 else [body]


def _check_sizes(grid: Grid, printing: Printing, scale: float) -> None:
    cell, clearance, thickness = printing.cell, printing.clearance, printing.thickness
    if thickness is not None and grid.solid:
        raise InputError(f"only flat pieces have a thickness, and the {grid.name} grid is solid")
    for name, size in (("cell", cell), ("thickness", cell if thickness is None else thickness)):
        if not SMALLEST <= size <= LARGEST:
            raise InputError(f"the {name} must be from {SMALLEST:g} to {LARGEST:g} mm, not {size:g}")
    most = min(meshes.depth(grid) * scale, (thickness or math.inf) / 2) / 2
    if not 0 <= clearance <= most:
        raise InputError(
            f"the clearance must be from 0 to {math.floor(100 * most) / 100:g} mm for these cells, "
            f"not {clearance:g}; larger cells allow more"
        )
    if clearance + 4 * most * printing.bevel > 1.9 * most:
        raise InputError("the clearance and the bevel together leave nothing of a cell; use less of either")


def _shapes(puzzle: Puzzle, piece: Piece) -> Iterator[tuple[tuple[Cell, ...], int]]:
    """Each solid that a piece can be, and as many copies of it as a solution could use, but at least one."""
    grid, seen = GRIDS[puzzle.grid], set()
    for shape in piece.shapes if piece.high else ():
        plain = normalise(grid, Shape(shape.cells))
        form = signature(grid, Piece("", (plain,), mobility=grid.usual_mobility))
        if not plain.cells or form in seen:
            continue
        seen.add(form)
        if not connected(grid.name, plain.cells):
            raise InputError(f"piece {printable(piece.name)} is in separate parts, so it cannot be printed")
        yield (
            plain.cells,
            max(piece.low, min(piece.high, len(puzzle.board.shape.cells) // len(plain.cells)), 1),
        )


def _steadiest(grid: Grid, vertices: Array, triangles: Array) -> Array:
    """The way up that puts a piece on its largest flat side, or else makes it as low as can be."""
    corners = vertices[triangles]
    areas = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1)

    def steadiness(up: Array) -> tuple[float, float]:
        heights = corners @ up
        return round(areas[(heights < heights.min() + 1e-4).all(axis=1)].sum(), 2), -round(np.ptp(heights), 2)

    ways = (
        [way for way in product((0, 1, -1), repeat=3) if any(way)] if grid.round else meshes.directions(grid)
    )
    return max((np.multiply(way, MIRRORED) / np.linalg.norm(way) for way in ways), key=steadiness)
