"""Rows that may be part of a picture, or may only stand beside it: labels, lone numbers and rules."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from gpusolve.formats.text.drawings import RULE, Drawing

NUMBERS = re.compile(r"(\s*+#?[0-9]{1,4}+[:.)]?(?!\S))++\s*+")
NAMES = re.compile(r"(\s*+\w{1,12}+[:.)]?(?!\S))++\s*+")


def second_looks(drawings: list[Drawing]) -> Iterator[tuple[list[Drawing], str]]:
    """Other versions of a file's pictures, each with a note. They count only if they make the areas agree."""
    ruled = [part for each in drawings for part in _between_rules(each)]
    if len(ruled) > len(drawings):
        yield ruled, "a rule is read as the end of a picture"
    symbols = set().union(*(each.symbols() for each in ruled))
    # Where pictures are drawn in 0 and 1 and no other number occurs, a lone 1 is a cell.
    in_bits = "2" not in symbols and any(
        each.area() > 1 and each.symbols() <= set("01") for each in ruled if each.rows
    )
    numbered = "2" in symbols and all(NUMBERS.fullmatch(each.rows[0]) for each in ruled[1:] if each.rows[1:])
    rests = {each: _without_label(each, numbered and each is not ruled[0]) for each in ruled}
    if not in_bits and any(rest is not each for each, rest in rests.items()):
        kept = [rest for rest in rests.values() if rest.rows or rest.size]
        yield kept, "numbers and names above the pictures are read as captions"
    empty = [each for each in ruled if each.rows and not each.symbols()]
    if len(empty) == 1:
        board = replace(empty[0], rows=[row.replace(".", "#") for row in empty[0].rows], called_board=True)
        yield (
            [board if each is empty[0] else each for each in ruled],
            "the picture of dots is read as an empty board",
        )


def _between_rules(drawing: Drawing) -> list[Drawing]:
    runs = groupby(enumerate(drawing.rows), key=lambda row: bool(RULE.fullmatch(row[1])))
    parts = [list(rows) for is_rule, rows in runs if not is_rule]
    if len(parts) < 2:
        return [drawing]
    return [replace(drawing, line=drawing.line + rows[0][0], rows=[row for _, row in rows]) for rows in parts]


def _without_label(drawing: Drawing, numbered: bool) -> Drawing:
    """A first row is a label if it shares no symbol with the rest, or if every piece starts with a number."""
    if not drawing.rows:
        return drawing
    label, rest = drawing.rows[0], replace(drawing, line=drawing.line + 1, rows=drawing.rows[1:])
    if not rest.rows:
        return rest if NUMBERS.fullmatch(label) and not re.search(r"([0-9])\1", label) else drawing
    apart = NAMES.fullmatch(label) and rest.symbols().isdisjoint(label)
    return rest if apart or (numbered and NUMBERS.fullmatch(label)) else drawing
