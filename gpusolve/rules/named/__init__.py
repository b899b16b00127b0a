"""The rules that `Puzzle.rules` asks for by name. A new one is a module here, listed in `NAMED`."""

from gpusolve.rules.named.base import NamedRule
from gpusolve.rules.named.copies_apart import CopiesApart
from gpusolve.rules.named.fault_free import FaultFree
from gpusolve.rules.named.no_crossroads import NoCrossroads
from gpusolve.rules.named.no_touching import NoTouching
from gpusolve.rules.named.no_touching_corners import NoTouchingCorners
from gpusolve.rules.named.on_border import OnBorder

NAMED: dict[str, type[NamedRule]] = {
    rule.key: rule for rule in (NoTouching, NoTouchingCorners, CopiesApart, NoCrossroads, FaultFree, OnBorder)
}
