"""What the grids of cubes cut into tetrahedra share. All their tables follow from the tiles' corners."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from gpusolve.geometry.grids.base import Corner, Cut, Grid, Outline, Polyhedron, Stencil, convex, dot, mean
from gpusolve.geometry.grids.transforms import (
    HALF,
    INVERSION,
    QUARTER,
    THIRD,
    Transform,
    Vector,
    cube_turns,
    with_inversions,
)
from gpusolve.model import Cell

FACES = tuple(combinations(range(4), 3))


class CutCubes(Grid):
    """The turns and reflections of a cube about the origin must take this grid to itself.

    Corners are multiples of 1/2, so the floating-point sums here are exact.
    """

    axes = "txyz"
    pictured = False
    heights: tuple[float, ...]  # of the cuts
    block: int  # cut a cube this many times along each axis, and no two tiles' centres share a part

    def tetrahedra(self) -> list[list[Corner]]:
        """The corners of each tile at the origin."""
        raise NotImplementedError

    def coordinates(self, place: Sequence[float]) -> Corner:
        """The inverse of `Grid.place`."""
        return place[0], place[1], place[2]

    @cached_property
    def polyhedra(self) -> tuple[Polyhedron, ...]:
        return tuple(convex(corners, FACES) for corners in self.tetrahedra())

    @cached_property
    def steps(self) -> tuple[tuple[Cell, ...], ...]:  # type: ignore[override]
        """Each tile's neighbour is the other tile that has a face with the same centre."""
        sharing: dict[Corner, list[tuple[int, Vector]]] = {}
        faces = [
            [self._reduced([sum(axis) for axis in zip(*(corners[at] for at in face))], 3) for face in FACES]
            for corners in self.tetrahedra()
        ]
        for tile, own in enumerate(faces):
            for point, rest in own:
                sharing.setdefault(rest, []).append((tile, point))
        return tuple(
            tuple(
                (other, *(a - b for a, b in zip(point, its)))
                for point, rest in own
                for other, its in sharing[rest]
                if other != tile
            )
            for tile, own in enumerate(faces)
        )

    def list_transforms(self) -> list[Transform]:
        third, half, quarter, inversion = map(self._on_tiles, (THIRD, HALF, QUARTER, INVERSION))
        return with_inversions(cube_turns(third, half, quarter), inversion)

    def _on_tiles(self, turn: Transform) -> Transform:
        """What a turn of space does to this grid's lattice and tiles."""

        def turned(place: Corner) -> list[float]:
            return [dot(row, place) for row in turn.matrix]

        columns = [self.coordinates(turned(step)) for step in self.basis]
        images = [self.cell_at(turned(centre)) for centre in self.centres]
        matrix = tuple(tuple(map(round, row)) for row in zip(*columns))
        return Transform(matrix, tuple(cell[0] for cell in images), tuple(cell[1:] for cell in images))

    def cell_at(self, centre: Sequence[float]) -> Cell:
        """The cell that has exactly this centre."""
        point, rest = self._reduced(centre)
        tile, home = self._by_centre[rest]
        return (tile, *(a - b for a, b in zip(point, home)))

    @cached_property
    def _by_centre(self) -> dict[Corner, tuple[int, Vector]]:
        return {rest: (tile, point) for tile, (point, rest) in enumerate(map(self._reduced, self.centres))}

    def _reduced(self, place: Sequence[float], scale: int = 1) -> tuple[Vector, Corner]:
        """A place, given at this scale, as a lattice point and a remainder."""
        x, y, z = self.coordinates(place)
        return (int(x // scale), int(y // scale), int(z // scale)), (x % scale, y % scale, z % scale)

    @cached_property
    def cuts(self) -> tuple[Cut, ...]:
        sections = [[_section(corners, height) for corners in self.tetrahedra()] for height in self.heights]
        return tuple(
            Cut(height, {tile: outline for tile, outline in enumerate(outlines) if outline})
            for height, outlines in zip(self.heights, sections)
        )

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:  # type: ignore[override]
        """Tetrahedra hide each other from above, so each is given by the first cut that meets it."""
        return tuple(
            next(cut.outlines[t] for cut in self.cuts if t in cut.outlines) for t in range(self.tiles)
        )

    @cached_property
    def stencil(self) -> Stencil:  # type: ignore[override]
        """Letters alone, in a square for each cube, with a blank row and column between the squares."""
        pitch = self.block + 1
        spots = [
            [math.floor(value) + math.floor(self.block * value) for value in c[:2]] for c in self.centres
        ]
        across, down, up = ((round(2 * pitch * x), round(pitch * y)) for x, y, _ in self.basis)
        return Stencil(across[0], down, 2, tuple(((2 * x, y), ()) for x, y in spots), up=up[0])


def _section(corners: Sequence[Corner], height: float) -> Outline:
    """Where a level plane cuts a tetrahedron. The plane must pass through no corner."""
    crossings = [
        [p + (q - p) * (height - a[2]) / (b[2] - a[2]) for p, q in zip(a, b)]
        for a, b in combinations(corners, 2)
        if (a[2] < height) != (b[2] < height)
    ]
    if not crossings:
        return ()
    left, top, _ = mean(crossings)
    return tuple(sorted(((x, y) for x, y, _ in crossings), key=lambda p: math.atan2(p[1] - top, p[0] - left)))
