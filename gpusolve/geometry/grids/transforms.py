"""Turns and reflections of a grid, and the ways in which the grids build their lists of them."""

from collections.abc import Sequence

from gpusolve.model.record import value_record

Vector = tuple[int, ...]

QUARTER_TURN = ((0, 1), (-1, 0))
SIXTH_TURN = ((1, -1), (1, 0))  # where x and y are 120 degrees apart
NEGATE_X = ((-1, 0), (0, 1))


@value_record
class Transform:
    """Tile t at point p goes to tile `tiles[t]` at point `matrix @ p / divisor + offsets[t]`."""

    matrix: tuple[Vector, ...]
    tiles: Vector
    offsets: tuple[Vector, ...]
    divisor: int = 1  # 3 for the partial turns of spheres, which take only some shapes back to the grid

    def then(self, other: "Transform") -> "Transform":
        columns = list(zip(*self.matrix))
        return Transform(
            tuple(times(columns, row) for row in other.matrix),
            tuple(other.tiles[tile] for tile in self.tiles),
            tuple(plus(times(other.matrix, o), other.offsets[t]) for t, o in zip(self.tiles, self.offsets)),
            self.divisor * other.divisor,
        )


def times(matrix: Sequence[Vector], vector: Vector) -> Vector:
    return tuple([sum(map(int.__mul__, row, vector)) for row in matrix])


def plus(a: Sequence[int], b: Sequence[int]) -> Vector:
    return tuple([x + y for x, y in zip(a, b)])


def linear(*matrix: Vector, divisor: int = 1) -> Transform:
    """A transform of a grid that has one tile to a point."""
    return Transform(matrix, (0,), ((0,) * len(matrix),), divisor)


def powers(turn: Transform, count: int) -> list[Transform]:
    """The identity, the turn, the turn twice, and so on."""
    axes, tiles = range(len(turn.matrix)), len(turn.tiles)
    unit = tuple(tuple(int(i == j) for j in axes) for i in axes)
    found = [Transform(unit, tuple(range(tiles)), ((0,) * len(axes),) * tiles)]
    while len(found) < count:
        found.append(found[-1].then(turn))
    return found


def in_the_plane(count: int, turn: Transform, mirror: Transform) -> list[Transform]:
    """So many turns, and then each of them after the reflection."""
    turns = powers(turn, count)
    return turns + [mirror.then(each) for each in turns]


def cube_turns(third: Transform, half: Transform, quarter: Transform) -> list[Transform]:
    """The 24 turns of a cube, from what `THIRD`, `HALF` and `QUARTER` do on some grid."""
    halves, quarters = powers(half, 2), powers(quarter, 4)
    sixths = [a.then(b) for a in powers(third, 3) for b in halves]
    return [each.then(c) for each in sixths for c in quarters]


def with_inversions(turns: list[Transform], inversion: Transform) -> list[Transform]:
    return turns + [inversion.then(turn) for turn in turns]


THIRD = linear((0, 0, 1), (1, 0, 0), (0, 1, 0))
HALF = linear((1, 0, 0), (0, -1, 0), (0, 0, -1))
QUARTER = linear((0, 1, 0), (-1, 0, 0), (0, 0, 1))
INVERSION = linear((-1, 0, 0), (0, -1, 0), (0, 0, -1))
