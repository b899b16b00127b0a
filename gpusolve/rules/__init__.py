"""A module for each side condition of a puzzle. A new one is a subclass of `Rule`, listed in `RULES`."""

from collections.abc import Collection

from gpusolve.model import Puzzle
from gpusolve.rules.base import Rule
from gpusolve.rules.crossings import Crossings
from gpusolve.rules.edges import Edges
from gpusolve.rules.gaps import Gaps
from gpusolve.rules.marks import Marks
from gpusolve.rules.named import NAMED
from gpusolve.rules.opened import Opened
from gpusolve.rules.opening import Opening
from gpusolve.rules.wrapping import Wrapping

__all__ = [
    "NAMED",
    "RULES",
    "Crossings",
    "Edges",
    "Gaps",
    "Marks",
    "Opened",
    "Opening",
    "Rule",
    "Wrapping",
    "are_local",
    "facts",
    "other_than",
    "rules_of",
]

RULES: tuple[type[Rule], ...] = (Marks, Gaps, Wrapping, Opened, Opening, Crossings)


def rules_of(puzzle: Puzzle) -> list[Rule]:
    """The rules that this puzzle has."""
    named = (NAMED[key] for key in NAMED if key in puzzle.rules)
    # Edges is last, since it adds to the problem's symmetries.
    kinds: list[type[Rule]] = [*RULES, *named, Edges]
    return [rule(puzzle) for rule in kinds if rule.applies(puzzle)]


def are_local(puzzle: Puzzle) -> bool:
    """Whether each of the puzzle's rules is `local`."""
    return all(rule.local for rule in rules_of(puzzle))


def facts(puzzle: Puzzle) -> list[str]:
    """Phrases that tell a reader of the puzzle's rules, such as "at most 2 gaps"."""
    return [fact for rule in rules_of(puzzle) for fact in rule.facts()]


def other_than(known: Collection[type[Rule]], puzzle: Puzzle) -> list[str]:
    """The names of the puzzle's rules that are not `known`. Code that handles only some must refuse these."""
    return [rule.name for rule in rules_of(puzzle) if type(rule) not in known]
