"""The rules that `Puzzle.rules` asks for by name. A new one is a module here, listed under its key."""

from typing import TYPE_CHECKING

from gpusolve.model.registry import Registry

if TYPE_CHECKING:
    from gpusolve.rules.named.base import NamedRule

_PLACES = {
    "no-touching": "no_touching.NoTouching",
    "no-touching-corners": "no_touching_corners.NoTouchingCorners",
    "copies-apart": "copies_apart.CopiesApart",
    "no-crossroads": "no_crossroads.NoCrossroads",
    "fault-free": "fault_free.FaultFree",
    "on-border": "on_border.OnBorder",
}
NAMED: "Registry[type[NamedRule]]" = Registry(__name__, _PLACES)
