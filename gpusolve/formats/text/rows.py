"""The rows of blocks with one character to a cell, '.' for a gap that is drawn, and '|' between layers."""

import re
from dataclasses import replace

from gpusolve.formats.own.picture import dedent
from gpusolve.formats.text.blocks import Block

GAPS = "0-_·⋅∙░□◻▫⬜○"  # drawn in place of '.'


def symbols(rows: list[str]) -> set[str]:
    return set("".join(rows)) - set(" .|\t,;")


def tidied(blocks: list[Block], notes: list[str], one_shape: bool = False) -> list[Block]:
    """Copies of the blocks with tidy rows. With `one_shape` they are layers, and are treated alike."""
    tables, all_rows = [_table(each.rows) for each in blocks], [row for each in blocks for row in each.rows]
    tidy = [_tidy(each, table, all_rows if one_shape else each.rows) for each, table in zip(blocks, tables)]
    wide = [each for each, table in zip(tidy, tables) if not table and any(row[1:] for row in each.rows)]
    loose = {each: "\n".join(each.rows) for each in wide if not any(row[1::2].strip() for row in each.rows)}
    # A space between cells can also be a gap, so it takes evidence: a habit, a dot, or a board's long row.
    habit = all(each in loose for each in wide if one_shape or each is not tidy[0])
    habit &= len(re.findall(r"[^\s.]", "".join(loose.values()))) > 2
    for block in wide:
        text, board = "\n".join(block.rows), block is tidy[0] and not one_shape
        dotted = re.search("[.|\t]", text) and not re.search(r"[^\s|]{2}", text) and re.search(r"\S \S", text)
        if block in loose and (habit or dotted or (board and re.search(r"\S \S \S", text))):
            block.rows, block.margin = [row[::2] for row in block.rows], block.margin // 2
        elif dotted:
            block.rows = re.sub(r"(?<=\S) (?=\S)", "", text).split("\n")
        else:
            continue
        notes.append("the space between cells is not read as a gap; draw a gap with '.'")
    return tidy


def _table(rows: list[str]) -> list[str]:
    """The rows of a block that has a tab or a comma between every two cells. An empty field is a space."""
    fields = [[each.strip() or " " for each in re.split("[\t,;]", row)] for row in dedent(rows)]
    single = all(len(each) == 1 for row in fields for each in row)
    return list(map("".join, fields)) if single and any(row[1:] for row in fields) else []


def _tidy(block: Block, table: list[str], context: list[str]) -> Block:
    rows = dedent(block.rows)
    margin = len(block.rows[0]) - len(rows[0]) if rows else 0
    if table or not any(row.startswith(" ") for row in rows):  # else a tab's width is not known
        rows = table or [re.sub(r"^\t++", lambda tabs: " " * len(tabs[0]), row) for row in rows]
    gaps = dict.fromkeys(map(ord, GAPS), ".") if symbols(context) - set(GAPS) else {}  # alone, they are cells
    return replace(
        block, rows=[re.sub(" ?[\t,;]\\s*", "\t", row).translate(gaps) for row in rows], margin=margin
    )
