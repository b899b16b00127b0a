"""Reading BurrTools' .xmpuzzle files: XML, usually gzipped. Each problem becomes a puzzle.

Colour number c is the mark str(c). Stored solutions, and the weights of shapes, are skipped.
"""

import gzip
import io
import math
import re
import zlib
from collections import defaultdict
from dataclasses import field
from pathlib import PurePath
from typing import Any
from xml.parsers import expat

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser

from gpusolve.formats import fields
from gpusolve.formats.fields import quoted
from gpusolve.formats.programs.voxels import GRID_TYPES, Voxels
from gpusolve.model import Board, InputError, LimitError, Piece, Puzzle, Shape, limits
from gpusolve.model.allowance import reserve, tick
from gpusolve.model.record import value_record

DEPTH = 5_000  # a stored disassembly nests once per piece
ELEMENTS = 200_000  # outside stored solutions
ELEMENT_BYTES = 800
CELL_BYTES = 100
LATIN_1 = {0xDC00 + byte: byte for byte in range(128, 256)}  # for each byte that is not UTF-8
ATTRIBUTES = 100_000  # in one tag; the parser would build them all before any callback could object


@value_record
class Element:
    tag: str
    where: str
    attributes: dict[str, str]
    children: defaultdict[str, list["Element"]] = field(default_factory=lambda: defaultdict(list))
    text: list[str] = field(default_factory=list)

    def find(self, *path: str) -> list["Element"]:
        found = self.children[path[0]]
        return [each for child in found for each in child.find(*path[1:])] if path[1:] else found

    def number(self, name: str, default: int | None = None) -> int:
        if name in self.attributes:
            return fields.integer(self.attributes[name].strip(), self.where, f"{name} of <{self.tag}>", 0)
        if default is None:
            raise InputError(f"{self.where}: <{self.tag}> lacks the attribute {name}")
        return default


class Tree:
    """Builds elements from the parser's events, knowing their lines and keeping no stored solution."""

    def __init__(self, filename: str) -> None:
        self.filename, self.skipping, self.size = filename, 0, 0
        self.open = [Element("", filename, {})]
        # Its callbacks are replaced by ours, which halves the time; its guards against entities stay.
        self.parser = DefusedXMLParser(target=self).parser
        self.parser.StartElementHandler, self.parser.EndElementHandler = self.start, self.end
        self.parser.ordered_attributes, self.parser.DefaultHandlerExpand = False, None

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tick()
        if self.skipping or tag == "solutions":
            self.skipping += 1
        else:
            where = f"{self.filename}, line {self.parser.CurrentLineNumber}"
            element = Element(tag.lower(), where, {key.lower(): value for key, value in attributes.items()})
            self.open[-1].children[element.tag].append(element)
            self.open.append(element)
            self.size += 1
            reserve(ELEMENT_BYTES * self.size, f"reading {self.filename}")
            if self.size > ELEMENTS:
                raise LimitError(f"{where}: this is past the limit on XML elements, which is {ELEMENTS:,}")
        if len(self.open) + self.skipping > DEPTH:
            raise LimitError(f"{self.open[-1].where}: this is past the limit on nesting, which is {DEPTH:,}")

    def end(self, tag: str) -> None:
        if self.skipping:
            self.skipping -= 1
        else:
            self.open.pop()

    def data(self, text: str) -> None:
        if not self.skipping and self.open[-1].tag in ("voxel", "comment"):
            self.open[-1].text.append(text)


def parse(data: bytes, filename: str) -> tuple[Puzzle, ...]:
    root = _root(_unzipped(data, filename), filename)
    if root.number("version") not in (1, 2):
        raise InputError(f"{root.where}: version {root.number('version')} is unknown; 1 and 2 can be read")
    grid = _grid(root)
    voxels, problems = root.find("shapes", "voxel"), root.find("problems", "problem")
    if not problems:
        raise InputError(f"{filename}: there is no problem to solve; add one on BurrTools' Puzzle tab")
    shapes = _shapes(voxels, problems, grid, filename)
    about = "".join(text for comment in root.find("comment") for text in comment.text).strip()
    puzzles, names = [], set()
    for number, problem in enumerate(problems, 1):
        name = problem.attributes.get("name", "").strip()
        if not name or name.isdigit() or name == "all" or name in names:  # --board could not single it out
            name = str(number)
        names.add(name)
        parts: dict[str, Any] = {"name": PurePath(filename).stem, "grid": grid.name, "description": about}
        try:
            puzzles.append(Puzzle(**parts, **_problem(problem, name, voxels, shapes)))
        except LimitError:
            raise
        except InputError as error:
            puzzles.append(Puzzle(**parts, board=Board(Shape(()), name), pieces=(), fault=str(error)))
    if all(puzzle.fault for puzzle in puzzles):
        raise InputError(puzzles[0].fault)
    return tuple(puzzles)


def _unzipped(data: bytes, filename: str) -> bytes:
    if data.startswith(b"\x1f\x8b"):
        try:
            file, parts = gzip.GzipFile(fileobj=io.BytesIO(data)), list[bytes]()
            while len(parts) << 20 <= limits.LIMITS["file bytes"] and (part := file.read(1 << 20)):
                parts.append(part)
                reserve(3 * (len(parts) - 1) << 20, f"reading {filename}")
                tick()
            data = b"".join(parts)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"{filename}: its gzip compression is damaged: {error}") from None
    limits.check("file bytes", len(data), f"{filename}, decompressed")
    return data


def _check_attributes(data: bytes, filename: str) -> None:
    """A tag with too many attributes is long, so it spans one of these places."""
    end = 0
    for place in range(0, len(data), ATTRIBUTES):
        if place >= end:
            begin, end = data.rfind(b"<", 0, place + 1), data.find(b"<", place + 1) % (len(data) + 1)
            if data.count(b"=", max(begin, 0), end) > ATTRIBUTES:
                raise LimitError(
                    f"{filename}: a tag is past the limit on XML attributes, which is {ATTRIBUTES:,}"
                )


def _root(data: bytes, filename: str) -> Element:
    _check_attributes(data, filename)
    data = data.removeprefix(b"\xef\xbb\xbf").lstrip()
    # BurrTools declares no encoding, and copies names and comments in whichever one the author's system had.
    declared = re.match(rb"<\?xml[^>]*encoding|\xff\xfe|\xfe\xff", data)
    tree = Tree(filename)
    try:
        tree.parser.Parse(
            data if declared else data.decode(errors="surrogateescape").translate(LATIN_1), True
        )
    except expat.ExpatError as error:
        raise InputError(
            f"{filename}, line {error.lineno}: bad XML: {expat.ErrorString(error.code)}"
        ) from None
    except DefusedXmlException:
        raise LimitError(f"{filename}: it declares XML entities, and the limit on entities is 0") from None
    except InputError:
        raise
    except (LookupError, ValueError) as error:
        raise InputError(f"{filename}, line 1: its encoding cannot be read: {error}") from None
    roots = tree.open[0].find("puzzle")
    if not roots:
        raise InputError(f"{filename}: this XML is not a BurrTools file, whose outer element is <puzzle>")
    return roots[0]


def _grid(root: Element) -> Voxels:
    for element in root.find("gridtype"):
        kind = element.number("type")
        if kind >= len(GRID_TYPES):
            raise InputError(
                f"{element.where}: the unknown grid (type {kind}) is not supported; "
                f"types 0 to {len(GRID_TYPES) - 1} are"
            )
        return GRID_TYPES[kind]
    return GRID_TYPES[0]


def _shapes(voxels: list[Element], problems: list[Element], grid: Voxels, filename: str) -> dict[int, Board]:
    """The shapes that some problem uses, each as a board, since any may have variable cells."""
    uses = [each for problem in problems for each in problem.find("shapes", "shape") + problem.find("result")]
    for problem in problems:
        limits.check("kinds of piece", len(problem.find("shapes", "shape")), problem.where)
    texts = {i: "".join(voxels[i].text) for i in {use.number("id") for use in uses} if i < len(voxels)}
    sizes = {i: text.count("#") + text.count("+") for i, text in texts.items()}
    for i, size in sizes.items():
        limits.check("cells", size, voxels[i].where)
    limits.check("cells in a file", sum(sizes.values()), filename)
    reserve(CELL_BYTES * sum(sizes.values()), f"reading {filename}")
    return {i: _shape(voxels[i], text, grid) for i, text in texts.items()}


def _shape(voxel: Element, text: str, grid: Voxels) -> Board:
    tick()
    width, height, _ = box = [voxel.number(axis) for axis in "xyz"]
    text = text.translate(dict.fromkeys(b" \t\r\n"))
    if not (valid := re.match(r"(?:_++|[#+][0-9]{0,2}+)*+", text)) or valid.end() < len(text):
        wrong = quoted(text[valid.end()] if valid else text)
        raise InputError(f"{voxel.where}: {wrong} cannot stand here; a cell is _, or # or + and a colour")
    tokens = sum(map(text.count, "_#+"))
    if tokens != math.prod(box):
        size = "x".join(map(str, box))
        if math.prod(box) > limits.LIMITS["file bytes"]:
            limits.check("cells", math.prod(box), voxel.where)
        raise InputError(
            f"{voxel.where}: a box of {size} has {math.prod(box):,} cells, but {tokens:,} are given"
        )
    cells, marks, variable = [], {}, set()
    digits = 0
    for match in re.finditer(r"([#+])([0-9]*)", text):
        index, digits = match.start() - digits, digits + len(match[2])
        at = (index % width, index // width % height, index // width // height)
        if (cell := grid.cell(*at)) is None:
            raise InputError(f"{voxel.where}: {grid.no_cell(at)}")
        cells.append(cell)
        if match[1] == "+":
            variable.add(cell)
        if colour := int(match[2] or 0):
            if colour > 63:
                raise InputError(f"{voxel.where}: colours go from 1 to 63, so {colour} is none")
            marks[cell] = str(colour)
    return Board(Shape(tuple(cells), marks), optional=frozenset(variable))


def _problem(problem: Element, name: str, voxels: list[Element], shapes: dict[int, Board]) -> dict[str, Any]:
    """The fields of a puzzle that differ from one problem to the next."""
    results, entries = problem.find("result"), problem.find("shapes", "shape")
    target = shapes.get(results[0].number("id")) if results else None
    if target is None:
        raise InputError(f"{problem.where}: problem {quoted(name)} has no result shape to fill")
    if not entries:
        raise InputError(f"{problem.where}: problem {quoted(name)} has no pieces")
    ids = [entry.number("id") for entry in entries]
    for entry, i in zip(entries, ids):
        if i not in shapes:
            raise InputError(f"{entry.where}: there is no shape {i}; the ids go from 0 to {len(voxels) - 1}")
        if shapes[i].optional:
            raise InputError(f"{voxels[i].where}: shape {i} is a piece, so it cannot have variable cells (+)")
    names = fields.piece_names([voxels[i].attributes.get("name", "").strip() or f"S{i + 1}" for i in ids])
    pieces = tuple(
        Piece(called, (shapes[i].shape,), *_amount(entry), "rotate", together=_groups(entry))
        for entry, i, called in zip(entries, ids, names)
    )
    pairs = problem.find("bitmap", "pair")
    fits = frozenset((str(pair.number("piece") + 1), str(pair.number("result") + 1)) for pair in pairs)
    coloured = target.shape.marks or any(shapes[i].shape.marks for i in ids)
    varies = any(piece.low < piece.high and piece.shapes[0].cells for piece in pieces)
    limited = varies and target.optional and "maxholes" in problem.attributes
    return {
        "board": Board(target.shape, name, target.optional),
        "pieces": pieces,
        "fits": fits if coloured else None,
        "max_gaps": problem.number("maxholes") if limited else None,
    }


def _amount(entry: Element) -> tuple[int, int]:
    if "count" in entry.attributes or not {"min", "max"} <= entry.attributes.keys():
        return entry.number("count", 1), entry.number("count", 1)
    low, high = entry.number("min"), entry.number("max")
    if low > high:
        raise InputError(f"{entry.where}: min {low} is more than max {high}")
    return low, high


def _groups(entry: Element) -> tuple[tuple[int, int], ...]:
    """Each group that copies of a piece may belong to, and how many may. Group 0 stands for none."""
    listed = [(entry.number("group", 0), _amount(entry)[1])]
    listed += [(each.number("group"), each.number("count")) for each in entry.find("group")]
    return tuple((group, copies) for group, copies in listed if group and copies)
