"""Telling the formats apart. Only the start of a file is looked at, so a huge one costs nothing."""

import re
from pathlib import PurePath

HEAD = 2**20
SUFFIXES = {".toml": "toml", ".json": "polysolve", ".psv": "psv", ".xmpuzzle": "burrtools"}
# These beat the file's name. Those of LINES are weaker, because a title or an item might look like them.
STARTS = {
    "burrtools": r"<(\?xml|puzzle\b|!doctype|!--)",
    "polysolve": r"\{\s*[\"}]",
}
LINES = {
    "polycube": r"^[ \t]*d[ \t]*:[ \t]*([xyz]dim|oneside)|^~d\s*?$",
    "toml": r"^[ \t]*((grid|boards?|pieces)[ \t]*=[ \t]*[\"'\[{]|\[[ \t]*(pieces|boards)\b)",
    "psv": r"^[^|/#\n]*?\bboard\s*+\(\s*+(\(|\d++[\s,]++\d)|^[ \t]*tile\b[\w ,\t]*+\(\s*+\(",
}


def detect(data: bytes | str, filename: str = "") -> str:
    """One of toml, text, polysolve, psv, polycube, burrtools and dlx."""
    if isinstance(data, bytes):
        if data.startswith(b"\x1f\x8b"):
            return "burrtools"
        data = data.lstrip()[:HEAD].decode("utf-8-sig", "replace")
    head = "\n".join(data.lstrip()[:HEAD].splitlines())
    for name, start in STARTS.items():
        if re.match(start, head, re.IGNORECASE):
            return name
    suffix = PurePath(filename).suffix.lower()
    if suffix in SUFFIXES:
        return SUFFIXES[suffix]
    for name, line in LINES.items():
        if re.search(line, head, re.IGNORECASE | re.MULTILINE):
            return name
    return "dlx" if suffix == ".dlx" or _lists_options(head) else "text"


def _lists_options(head: str) -> bool:
    """Whether this is a line of items and then options, rather than pictures. Neither has a signature."""
    first, *rest = [line.split() for line in head.rstrip().splitlines()[:200]] or [[]]
    rows = [row for row in rest if row]
    if not first or any(
        re.fullmatch(r"\d+[x×]\d+([x×]\d+)?", "".join(row), re.I) for row in [first, *rows[:1]]
    ):
        return False
    if first[0].startswith(("|", "//")) or any(re.fullmatch(r"(\d+:)?\d+\|.+", word) for word in first):
        return True
    items = set(first) - {"|"}
    words = [word.partition(":")[0] for row in rows for word in row]
    known = sum(word in items for word in words)
    if "|" in first:
        return known > 0 or not rows
    if len(items) < 2 or not all(re.search(r"\w", item) for item in items):
        return False
    if len(rows) == len(rest):  # pictures have blank lines between them
        return known > 0
    repeats = any(len(set(row)) < len(row) for row in [first, *rows])
    return not repeats and 2 * known > len(words)
