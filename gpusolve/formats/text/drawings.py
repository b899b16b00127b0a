"""Finding the pictures in plain text, among its title, captions and comments."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from gpusolve.formats.fields import quoted
from gpusolve.formats.own.picture import SIZE, dedent, sides, split_rows
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import InputError, limits
from gpusolve.model.allowance import reserve, tick

Notes = dict[str, None]  # in order, and without repeats

GAPS = "-_·⋅∙░□◻▫⬜○"  # drawn in place of '.'
NO_CELL = re.compile(rf"[\s.,;/0{re.escape(GAPS)}]++")
SEPARATOR = re.compile(r"[\t,;]")
RULE = re.compile(r"\s*+[-=~_]{3,}+\s*+")  # under a title, or alone between pictures
CAPTION = re.compile(r"\s*+((the )?(board|pieces?|shapes?)( \w{1,4})?\s*+:?|[^\W\d_][\w ()'-]*+:)\s*+", re.I)
COMMENT = re.compile(
    r"(?<!\S)(#{1,6} |// ?)(?=[^#\n]{0,80}?([^\W\d_])(?!\2)[^\W\d_]{2})|^```|^// .*[a-wyzA-WYZ]"
)
SIZE_LINE = re.compile(rf"\s*+(?:(?:board|size)\s*+[:=]?)?{SIZE.pattern}(?:board|box|grid)?[,;\s]*+", re.I)
NUMBERED = re.compile(
    r"\s*+((piece|shape|tile|block|part)\s*+#?[0-9]{1,4}\s*+[:.)]?|\(?[0-9]{1,4}\s*+[:)])[\s,;]*+", re.I
)
NUMBER = re.compile(
    r"\s*+(#?)(0|[1-9][0-9]{0,3})(\.?)[\s,;]*+"
)  # a caption only above a picture without digits
COPIES = re.compile(
    r"\(?(?:(?<!\w)[x×] ?([0-9]{1,4})|(?<!\w)([0-9]{1,4}) ?(?:[x×]|copies|times|of these))\)?\s*+:?\s*+$",
    re.I,
)
INLINE = re.compile(r"\s*+((?:[^\W\d_]++ ?)?\w{0,4}+):[ \t]++(?=[#*xX█./]++\s*+$)")  # as in "A: ###/#.."
BOARD = re.compile(r"\s*+(the )?(board|target|tray|grid|region|field|goal)\b(?!.*(piece|shape|tile))", re.I)


@dataclass(eq=False)
class Drawing:
    """A picture, in which both a space and '.' are gaps, or else a size."""

    line: int
    rows: list[str] = field(default_factory=list)
    size: re.Match[str] | None = None
    called_board: bool = False  # by its caption
    copies: int | None = None  # from a caption such as "x3"
    number: int | None = None  # a caption that is a bare number, which may or may not count copies
    name: str = ""

    def symbols(self) -> set[str]:
        return set("".join(self.rows)) - set(" .")

    def drawn(self) -> Iterator[tuple[int, int, str]]:
        for y, row in enumerate(self.rows):
            yield from ((match.start(), y, match[0]) for match in re.finditer(r"[^ .]", row))

    def area(self) -> int:
        if self.size:
            return math.prod(sides(self.size, GRIDS["cube"], ""))
        return sum(len(row) - row.count(" ") - row.count(".") for row in self.rows)

    def cut_out(self, spots: Iterable[tuple[int, int]], name: str = "") -> "Drawing":
        """The picture that these places of this one make."""
        by_row: dict[int, set[int]] = {}
        for x, y in spots:
            by_row.setdefault(y, set()).add(x)
        left, top = min(map(min, by_row.values())), min(by_row)
        rows = [
            "".join(self.rows[y][x] if x in row else " " for x in range(left, max(row, default=-1) + 1))
            for y in range(top, max(by_row) + 1)
            for row in [by_row.get(y, set())]
        ]
        return replace(self, line=self.line + top, rows=rows, name=name)


def find_drawings(text: str, filename: str, notes: Notes) -> list[Drawing]:
    """Split the file at blank lines and captions, leaving out a title and comments."""
    drawings: list[Drawing] = []
    number, last, previous, cells, all_cells = 1, 0, -1, 0, 0
    caption = Drawing(0)  # what captions have said of the next picture
    for index, match in enumerate(re.finditer(r"[^\s,;].*", text), 1):
        if not index % 1000:
            tick()
            reserve(200 * all_cells, f"reading {filename}")
        number += text.count("\n", last, match.start())
        last, where = match.end(), f"{filename}, line {number}"
        line = text[text.rfind("\n", 0, match.start()) + 1 : last]
        below = text[last + 1 : last + 200].partition("\n")[0]
        if comment := COMMENT.search(line, 0, 1000):
            line = line[: comment.start()]
        size = SIZE_LINE.fullmatch(line)
        if size:
            caption.called_board |= "board" in line.lower()
        elif (inline := INLINE.match(line)) and (not below.strip() or INLINE.match(below)):
            caption.called_board, line, previous = bool(BOARD.match(line)), line[inline.end() :], -1
        elif not line.strip():
            continue
        elif said := _caption(line, below, caption):
            caption = said
            continue
        elif not drawings and number < 100 and _is_title(line, text[last : last + 10**5], bool(notes)):
            if not notes:
                notes[f"{quoted(line.strip())} is read as a title"] = None
            continue
        if size or number > previous + 1:
            drawings.append(replace(caption, line=number, rows=[], size=size))
            limits.check("cells", len(drawings) - 1, f"{where}: pieces")
            caption, cells = Drawing(0), 0
        if size:
            found = math.prod(sides(size, GRIDS["cube"], where))
        else:
            limits.check("cells in a file", all_cells + len(line), where)
            found, previous = len(NO_CELL.sub("", line)), number
            limits.check("cells", cells := cells + max(found, 1), where)  # nor may empty rows be endless
            drawings[-1].rows += split_rows(line, where)
        limits.check("cells in a file", all_cells := all_cells + (found if size else len(line)), where)
    rules = {each for each in drawings[1:] if len(each.rows) == 1 and RULE.fullmatch(each.rows[0])}
    return [each for each in drawings if each not in rules]


def _caption(line: str, below: str, earlier: Drawing) -> Drawing | None:
    """What this line and the captions just before it say of the next picture, if it is a caption."""
    if len(line) < 200 and (copies := COPIES.search(line)):
        before = line[: copies.start()].strip(" :,-")
        if not before or CAPTION.fullmatch(f"{before}:") or NUMBERED.fullmatch(f"{before}:"):
            return replace(earlier, copies=int(copies[1] or copies[2]))
    if CAPTION.fullmatch(line) or NUMBERED.fullmatch(line):
        return replace(earlier, called_board=bool(BOARD.match(line)))
    if (number := NUMBER.fullmatch(line)) and NO_CELL.sub("", below) and not re.search("[0-9]", below):
        return replace(earlier, number=None if number[1] or number[3] else int(number[2]))
    return None


def tidied(drawings: list[Drawing], filename: str, notes: Notes) -> list[Drawing]:
    """The pictures with one character to a cell."""
    drawings = [replace(each, rows=_clean(each, filename)) for each in drawings]
    if drawings:
        _close_spaces(drawings, notes)
        _narrow_blocks(drawings, notes)
    return drawings


def _is_title(line: str, rest: str, after_title: bool) -> bool:
    """Words, rather than a row of marks: those would be met again in the pieces."""
    line = line[:1000].strip()
    if after_title and RULE.fullmatch(line):
        return True
    row, below = r"[a-z./]+|[A-Z./]+", rest[1:].partition("\n")[0].strip()
    if re.fullmatch(row, line) and ("/" in line or (re.fullmatch(row, below) and len(below) == len(line))):
        return False
    words = [word for word in re.findall(r"[^\W\d_]+", line) if len(set(word.lower())) > 1]
    letters = set("".join(words))
    unseen = letters - set(rest) - set("xXo")
    return (len(words) > 1 and len(letters) > 4) or len(unseen) > (0 if line.istitle() else 1)


def _clean(drawing: Drawing, filename: str) -> list[str]:
    """The rows without their margin, one character to a column, and with '.' for the other signs of a gap."""
    rows = dedent([re.sub(r"[^\S\t]", " ", row).replace("\ufe0f", "").rstrip(",;") for row in drawing.rows])
    if any(SEPARATOR.search(row) for row in rows):
        table = [SEPARATOR.split(row) for row in rows]
        for offset, (row, fields) in enumerate(zip(rows, table)):
            indented = re.fullmatch(r"\t*+[^\s,;]*+", row)
            if not indented and (any(len(each.strip()) > 1 for each in fields) or row.startswith(" ")):
                raise InputError(
                    f"{filename}, line {drawing.line + offset}: the columns do not line up, for tabs or "
                    "commas; put one between every two cells, or draw gaps with '.'"
                )
        rows = ["".join(each.strip() or "." for each in fields) for fields in table]
    drawn = set("".join(rows)) - set(" .")
    gaps = drawn & set(GAPS + "0") if drawn - set(GAPS + "0") else set()  # alone, such a sign is the cells
    return [row.translate(dict.fromkeys(map(ord, gaps), ".")) for row in rows]


def _close_spaces(drawings: list[Drawing], notes: Notes) -> None:
    """Take out the space that some people put between cells. It can also be a gap, so look for evidence."""

    def loose(drawing: Drawing) -> bool:
        return not any(row[1::2].strip() for row in drawing.rows)

    board, *pieces = wide = [each if any(len(row) > 1 for row in each.rows) else None for each in drawings]
    habit = all(loose(piece) for piece in pieces if piece)
    candidates = [each for each in wide if each and loose(each)]
    cells = sum(each.area() for each in candidates)
    for drawing in candidates:
        dotted = any("." in row for row in drawing.rows)
        three = any(re.search(r"\S \S \S", row) for row in drawing.rows)
        if dotted or (habit and cells > 2) or (drawing is board and three):
            drawing.rows = [row[::2] for row in drawing.rows]
            notes.setdefault("the space between cells is not read as a gap; draw a gap with '.'")


def _narrow_blocks(drawings: list[Drawing], notes: Notes) -> None:
    """Two block characters make a square on the screen. Read them so if only then the area is right."""
    board, *pieces = drawings
    rows = [row for piece in pieces for row in piece.rows]
    doubled = board.size and all(re.fullmatch(r"(██|\[\]|  |\.\.)*+", row) for row in rows)
    if doubled and sum(piece.area() for piece in pieces if piece.rows) == 2 * board.area():
        for piece in pieces:
            piece.rows = [row[::2] for row in piece.rows]
        notes.setdefault("two characters side by side are read as one cell")
