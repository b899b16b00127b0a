"""The lines of plain text: sizes, and blocks of rows with what their captions say."""

import math
import re
import unicodedata
from dataclasses import dataclass, field, replace
from itertools import zip_longest

from gpusolve.formats.fields import quoted
from gpusolve.formats.own.picture import SIZE, sides, split_rows
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import limits
from gpusolve.model.allowance import reserve, tick
from gpusolve.model.wording import listed

LETTERS = r"(?P<letter>[^\W\d_])(?!(?P=letter))[^\W\d_]{2}"  # the start of a word, and not of "xxx"
COMMENT = re.compile(rf"(?<!\S)(#{{1,6}}\s|// ?)(?=[^#]{{,80}}?{LETTERS})|^```|^// .*[a-wyzA-WYZ]")
ROW_AND_REMARK = re.compile(  # as in "##.  (top)"
    rf"[\s#*xXo.█01|]*?[#*xXo.█01](?=\s\s++[#(<-]*+ ?(z ?=|(?=.[a-z])(?![xo]++\b){LETTERS}))"
)
WORD = re.compile(r"[^\W\d_]{2,}")
RULE = re.compile(r"[\s,;]*+(--?|/|[-=~_—─+|]{3,}+)")
SIZE_LINE = re.compile(rf"(?i)(?:(?:board|size) ?[:=]?|(?:box|target) ?:)?{SIZE.pattern}(?:board|box|grid)?")
MEASURES = r"\b(?:board|size|width|height|depth|rows|cols|columns|pieces|by|[whdxynm])\b"
HEADER = re.compile(rf"(?i)(?=.*[1-9])(?:[\s,;:=*]|{MEASURES}|(?<![0-9])[1-9][0-9]{{0,4}}+)++")
CAPTION = re.compile(
    r"(?i)(the )?(board|pieces?|shapes?)( \w{1,4})? ?:?|[^\W\d_][\w ()'-]*+:"
    r"|(piece|shape|tile|block|part) ?#?[0-9]{1,4} ?[:.)]?|\(?[0-9]{1,4} ?[:)]"
)
INLINE = re.compile(r"\s*+(\w[\w =]{0,20}+):[ \t]++(?=[#*xX█./| ]++$)")  # as in "A: ###/#.."
NUMBER = re.compile(r"(0|[1-9][0-9]{0,3})|[#A-Z\[][0-9]{1,4}[.\]]?|[0-9]{1,4}\.")  # "3", "#3", "P3", "3."
COPIES = re.compile(r"(?i)\(?(?<!\w)(?:[x×] ?(\d{1,4})|(\d{1,4}) ?(?:[x×]|copies|times|of these))\)? ?:?$")
BOARD = re.compile(r"(?i)(the )?(board|target|tray|grid|region|field|goal)\b(?!.*(piece|shape|tile))")
LAYER = "layer|level|floor|slice|plane"
LAYER_NUMBER = re.compile(rf"(?i)(?:{LAYER}|\bz ?=)[ #:=]*+(\d{{1,3}})\b|\b(\d)[a-z]{{2}} (?:{LAYER})")
HEIGHTS = {"bottom": -1, "lower": -1, "front": -1, "middle": 2, "top": 1000, "upper": 1000, "back": 1000}


@dataclass(eq=False)
class Block:
    """A size, or rows with nothing between them."""

    line: int = 0
    rows: list[str] = field(default_factory=list)
    size: re.Match[str] | None = None
    margin: int = 0  # the indentation that has been taken off the rows
    captioned: bool = False  # by anything but the name of a layer
    called_board: bool = False
    copies: int | None = None  # from a caption such as "x3"
    number: int | None = None  # a caption that is a bare number, which may or may not count copies
    heights: tuple[int, ...] = ()  # of the layers that its caption names


def find_blocks(text: str, filename: str, notes: list[str]) -> list[Block]:
    lines = _lines(text, filename)
    worded = {number for number in lines if _has_words(lines, number)}
    rows = (line for number, line in lines.items() if not (number in worded or RULE.fullmatch(line)))
    drawn = set("".join(row for row in rows if not _heights(row)))
    blocks, coming, remarks, sized, last_row = list[Block](), Block(), list[str](), 0, -1
    for number, line in lines.items():
        where, below = f"{filename}, line {number}", lines.get(number + 1, "")
        tick()
        if (inline := INLINE.match(line)) and (not below[: inline.end()].strip() or INLINE.match(below)):
            _read_caption(f"{inline[1]}:", "", coming)
            line, last_row = re.sub(r"\S", " ", "" if "/" in line else inline[0]) + line[inline.end() :], -1
        words, starts = line.strip(" \t,;"), last_row < number - 1
        header = len(blocks) == 1 and not starts and HEADER.fullmatch(blocks[0].rows[0])
        if size := SIZE_LINE.fullmatch(words):
            sized += math.prod(sides(size, GRIDS["cube"], where))
            coming.called_board |= "board" in words.lower()
        elif RULE.fullmatch(line) and (set(words[:2]) - drawn or ("-" in words and starts and not below)):
            if below and not starts:
                notes.append("a rule is read as the end of a picture")
            continue
        elif not (header and HEADER.fullmatch(words)) and _read_caption(words, below, coming):
            continue
        elif number in worded and _is_remark(words, drawn):
            coming.captioned = True
            remarks.append(quoted(words))
            continue
        if size or starts:
            blocks.append(replace(coming, line=number, rows=[], size=size))
            limits.check("cells", len(blocks) - 1, f"{where}: pieces")
            limits.check("cells in a file", sized, where)
        blocks[-1].rows += [] if size else _rows(line, where)
        coming, last_row = Block(), -1 if size else number
    if remarks:
        notes.append(f"words are read as a title or a caption: {listed(remarks, 3)}")
    return blocks


def _lines(text: str, filename: str) -> dict[int, str]:
    """The lines that are not blank, by number, without comments or what editors and spreadsheets add."""
    limits.check("cells in a file", len(text), filename)
    limits.check("cells", text.count("\n") // 4, f"{filename}: rows")
    reserve(200 * len(text), f"reading {filename}")
    text = re.sub(r'"([^"\n]*+)"|[\ufe0f\ufeff\u200b\x1a]', r"\1", unicodedata.normalize("NFKC", text))
    lines = {}
    for number, line in enumerate(re.sub(r"[^\S\t\n]", " ", text).split("\n"), 1):
        comment, row = COMMENT.search(line, 0, 1000), ROW_AND_REMARK.match(line, 0, 1000)
        kept = line[: min(comment.start() if comment else len(line), row.end() if row else len(line))]
        if line.strip(" \t,;"):  # a comment such as "# layer 1" stays, as a caption
            lines[number] = (kept if kept.strip() or not _heights(line) else line).rstrip(" \t,;")
    return lines


def _has_words(lines: dict[int, str], number: int) -> bool:
    """Whether a line has a word, and is no header, nor one of several rows of marks or lettered pieces."""
    line, row = lines[number][:1000], re.compile(r"(?=.*[^xXo./| ])([a-z./| ]+|[A-Z./| ]+)")
    beside = (lines.get(number + step, "") for step in (-1, 1))
    alike = "/" in line or any(len(each) == len(line) and row.fullmatch(each) for each in beside)
    words = [word for word in WORD.findall(line) if not re.fullmatch("(?i)[b-df-hj-np-tv-xz]+", word)]
    found = any(len(set(word)) > 2 or word.istitle() for word in words)
    return found and not (alike and row.fullmatch(line)) and not HEADER.fullmatch(line)


def _is_remark(line: str, drawn: set[str]) -> bool:
    """Whether words are a sentence, or have letters that no picture has."""
    words = [word for word in WORD.findall(line[:1000]) if len(set(word)) > 1]
    letters = set("".join(words))
    unseen = letters - drawn - set("xXo")
    return (len(words) > 1 and len(letters) > 4) or len(unseen) > (0 if line.istitle() else 1)


def _rows(line: str, where: str) -> list[str]:
    """The rows on one line, which may have several layers, as in `##/#. | #./..`."""
    layers = line.replace(" / ", "/").replace("|", " ").split()
    if layers[1:] and all("/" in layer for layer in layers):
        return list(map("|".join, zip_longest(*(layer.split("/") for layer in layers), fillvalue="")))
    return split_rows(line, where)


def _heights(line: str) -> tuple[int, ...]:
    """The layers that a caption names, as in "layer 1", "z=0  z=1" or "top"."""
    words = re.findall(r"\w+", re.sub(LAYER, "", line[:1000].lower()))
    if all(word in HEIGHTS for word in words):
        return tuple(HEIGHTS[word] for word in words)
    return tuple(int(after or before) for after, before in LAYER_NUMBER.findall(line[:1000]))


def _read_caption(line: str, below: str, block: Block) -> bool:
    """If the line is a caption, enter what it says in the block that is to come."""
    copies, number = COPIES.search(line[:200]), NUMBER.fullmatch(line)
    before = line[: copies.start()].strip(" :,-") if copies else ""
    if heights := _heights(line):
        block.heights = heights
        block.called_board |= bool(BOARD.match(line))
        return True
    if copies and (not before or CAPTION.fullmatch(f"{before}:")):
        block.copies = int(copies[1] or copies[2])
    elif CAPTION.fullmatch(line):
        block.called_board = bool(BOARD.match(line))
    elif number and below.strip(" \t.-_") and not re.search("[0-9]", below):
        block.number = int(number[1]) if number[1] else None
    elif line:  # else it was a comment
        return False
    block.captioned = True
    return True
