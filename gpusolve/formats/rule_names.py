"""The names of rules, as people type them in a file or an option."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gpusolve.formats.fields import quoted
from gpusolve.formats.spelling import suggest
from gpusolve.model import InputError, Puzzle
from gpusolve.rules import NAMED


def with_rules(puzzle: Puzzle, words: Sequence[str], where: str) -> Puzzle:
    """With these rules too, and the gaps that they imply. A word may list several, with commas between."""
    names = set(puzzle.rules)
    for word in (part.strip() for listed in words for part in listed.strip(", ").split(",")):
        if (name := re.sub(r"[\s_]+", "-", word.lower())) not in NAMED:
            raise InputError(f"{where}: unknown rule {quoted(word)}; {suggest(name, NAMED)}")
        names.add(name)
    rules = [rule for name, rule in NAMED.items() if name in names]
    gaps = puzzle.gaps or any(rule.implies_gaps for rule in rules)
    if words:
        puzzle = replace(puzzle, rules=tuple(rule.key for rule in rules), gaps=gaps)
    for rule in rules:
        rule(puzzle).validate(where)
    return puzzle
