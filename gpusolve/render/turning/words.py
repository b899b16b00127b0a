"""A turn in words.

With x to the right, y to the front and z up, a positive angle is clockwise when seen from the axis's own end.
"""

import math
from itertools import permutations, product

import numpy as np

from gpusolve.geometry.bevels import along_path
from gpusolve.model import Array
from gpusolve.model.disassembly import Turn
from gpusolve.model.wording import listed

SEEN_FROM = ("the right", "the front", "above")
TOWARDS = (("to the right", "to the left"), ("to the front", "to the back"), ("up", "down"))
NOTICED = math.radians(12)  # a smaller tilt is not mentioned
_UNITS = np.eye(3, dtype=int)


def turn_in_words(turn: Turn, backwards: bool = False) -> tuple[str, str]:
    """What comes before the names of the pieces, and what comes after."""
    path = np.array(turn.path)
    rotations, shifts = along_path(path, np.arange(len(path), dtype=float))
    if backwards:
        rotations, shifts = rotations[::-1] @ rotations[-1].T, shifts[::-1] - shifts[-1]
    ways = [
        f"{abs(by)} {names[by < 0]}"
        for by, names in zip(np.rint(shifts[-1]).astype(int).tolist(), TOWARDS)
        if by
    ]
    if np.allclose(rotations[-1], _UNITS):
        spin = max(map(spin_of, rotations), key=np.linalg.norm)
        axis, degrees = int(np.abs(spin).argmax()), 5 * round(math.degrees(math.hypot(*spin)) / 5)
        twist = f"about {max(degrees, 5)}° {_sense(spin[axis])} seen from {SEEN_FROM[axis]}"
        return "twist", f"{twist}, move {listed(ways)}, and twist back"
    parts = _quarter_turns(rotations)
    text = ", then ".join(
        f"a {'half' if abs(quarters) == 2 else 'quarter'} turn {_sense(quarters)} seen from {SEEN_FROM[axis]}"
        for axis, quarters in parts
    )
    if len(parts) == 1 and rotations[:, parts[0][0], parts[0][0]].min() < math.cos(NOTICED):
        text += ", tilting on the way"
    return "give", text + (f", with a shift of {listed(ways)}" if ways else "")


def _sense(angle: float) -> str:
    return "clockwise" if angle > 0 else "anticlockwise"


def spin_of(rotation: Array) -> Array:
    """The axis of a rotation, times its angle."""
    axis = (rotation - rotation.T)[(2, 0, 1), (1, 2, 0)] / 2
    sine = math.hypot(*axis)
    return np.asarray(axis * math.atan2(sine, (rotation.trace() - 1) / 2) / max(sine, 1e-9))


def _about(axis: int, quarters: float) -> Array:
    cross, angle = np.cross(_UNITS, _UNITS[axis]), quarters * math.pi / 2
    return np.asarray(_UNITS + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)


def _quarter_turns(rotations: Array) -> list[tuple[int, int]]:
    """One turn about an axis of the grid, or else two, that end as these rotations do and pass nearest."""

    def passing(parts: list[tuple[int, int]]) -> float:
        halfway = _about(parts[0][0], parts[0][1] / 2 if len(parts) == 1 else parts[0][1])
        return float((rotations * halfway).sum(axis=(1, 2)).max())

    amounts = (1, -1, 2, -2)
    singles = [[part] for part in product(range(3), amounts) if np.allclose(_about(*part), rotations[-1])]
    pairs = (
        [(first, a), (second, b)]
        for (first, second), a, b in product(permutations(range(3), 2), amounts, amounts)
        if np.allclose(_about(second, b) @ _about(first, a), rotations[-1])
    )
    return max(singles or pairs, key=passing)
