"""Telling the formats apart. Only the start of a file is looked at, so a huge one costs nothing."""

import codecs
import os
import re

from gpusolve.formats.registry import FORMATS

HEAD = 2**20
SHORT_HEAD = 2**14
BITS = r"[01][ \t,;.\"]*+[01]|\A\d|[eE]\+00"  # a matrix has this, and so do many other files
TABLE = r"\A\W*[^\W\d_]{2,}\"?[,;\t]\"?\w|\b0[ ,;\t]++[2-9]|[2-9][ ,;\t]++0\b"  # headings or numbers
SIZE = r"\d ?[xX×] ?\d"
COVER_SUFFIXES = (".dlx", ".xc", ".xcc", ".mcc")  # each is used for several notations


def stem(filename: str) -> str:
    """As `Path.stem`. A small count does without pathlib, which takes 4 ms to import."""
    return os.path.splitext(os.path.basename(filename))[0]


def encoding_of(data: bytes) -> str:
    return "utf-16" if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def detect(data: bytes | str, filename: str = "", *, board_only: bool = False) -> str:
    """The name of one of FORMATS. An exact cover has no board, so with `board_only` none is guessed."""
    if isinstance(data, bytes):
        if data.startswith(b"\x1f\x8b"):
            return "burrtools"
        data = data.lstrip()[:HEAD].decode(encoding_of(data), "replace")
    head = "\n".join(data.lstrip()[:HEAD].splitlines()).lstrip()
    for name, each in FORMATS.items():
        if each.start and re.match(each.start, head, re.IGNORECASE):
            return name
    suffix = os.path.splitext(filename)[1].lower()
    for name, each in FORMATS.items():
        if suffix in each.suffixes:
            return name
    # A long file of options has no other format's lines further down, and searching it all would be slow.
    searched = head[:SHORT_HEAD] if suffix in COVER_SUFFIXES else head
    for name, each in FORMATS.items():
        if each.line and re.search(each.line, searched, re.IGNORECASE | re.MULTILINE):
            return name
    if board_only and suffix not in COVER_SUFFIXES:
        return "text"
    if re.search(BITS, head[:SHORT_HEAD]) and not _uses_its_items(head, suffix in COVER_SUFFIXES):
        from gpusolve.formats.covers.matrix_text import recognises

        if recognises(head):
            return "matrix"
    return "dlx" if suffix in COVER_SUFFIXES or _lists_options(head) else "text"


def has_pictures(text: str) -> bool:
    """Whether half the lines could be rows of pictures, and the rest do not make it a table."""
    lines = [line for line in text[:SHORT_HEAD].splitlines() if line.strip() and not re.search(SIZE, line)]
    symbols = [set(line) - set(" \t.,;|#") for line in lines]
    rows = [
        len(each & set("123456789")) < 2 and (len(each) < 3 or (line.strip().isalpha() and len(each) < 6))
        for line, each in zip(lines, symbols)
    ]
    return 2 * rows.count(True) >= len(rows) and not re.search(TABLE, "\n".join(lines))


def _uses_its_items(head: str, named_dlx: bool) -> bool:
    """Whether the lines after the first hold nothing but its words, which no matrix with headings does."""
    lines = [line for line in head.split("\n", 50)[:50] if not line.lstrip().startswith(("|", "//"))]
    first, *rows = [words for line in lines if (words := line.split())] or [[]]
    items = {word.rpartition("|")[2] for word in first}
    is_row = not named_dlx and (len(first) == 1 or all(re.fullmatch(r"\W*[01]\W*", word) for word in first))
    return not is_row and all(items.issuperset(row) and len(set(row)) == len(row) for row in rows)


def _lists_options(head: str) -> bool:
    """Whether this is a line of items and then options, rather than pictures. Neither has a signature."""
    head = "\n".join(head.split("\n", 200)[:200])
    commented = head.startswith("//")
    head = re.sub(r"(?m)^[ \t]*+(?://|[#%] \w\w).*\n?|[ \t]//.*", "", head)  # comments, in either format
    lines = re.sub(r"[ \t]\\[ \t]*+\n", " ", head).strip().split("\n")
    first, *rest = [line.split() for line in lines]
    rest = [row for row in rest if not "".join(row).startswith("|")]
    rows = [row for row in rest if row]
    if not first or any(
        re.fullmatch(r"\d+[x×]\d+([x×]\d+)?", "".join(row), re.I) for row in [first, *rows[:1]]
    ):
        return False
    if len(set("".join(first)) - set(".-_·|/")) < 2 and not commented and re.search(r"\S[ |]+\S", lines[0]):
        return False  # layers side by side
    if first[0].startswith("|") or any(re.fullmatch(r"(\d+:)?\d+\|.+", word) for word in first):
        return True
    names = [
        name for word in first for name in re.sub(r"\[\d+:\d+\]$|:\d+(;\d+)?$", "", word).split("|") if name
    ]
    items = set(names)
    words = [word.partition(":")[0] for row in rows for word in row]
    known = sum(word in items for word in words)
    if names != first:  # it has a bar or bounds
        return known > 0 or ("|" in first and not rows)
    if len(items) < 2:
        return commented and known == len(words) and len(rows) == len(rest)
    if not commented and not all(re.search(r"\w", item) for item in items):
        return False
    repeats = any(len(set(row)) < len(row) for row in [first, *rows])
    if not repeats and known == len(words) > 0:
        return True
    if len(first) < 5 and all(map(str.isdigit, first)) and not all(map(str.isdigit, words)):
        return False  # the size of a board
    if set("".join(first + words)) <= set("01"):
        return False  # layers side by side
    if len(rows) == len(rest):  # pictures have blank lines between them, or stand apart side by side
        return 2 * known >= len(words) > 0 and not any("  " in line.strip() for line in lines)
    return not repeats and 2 * known > len(words)
