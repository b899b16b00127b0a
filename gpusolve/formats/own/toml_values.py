"""A value of a TOML file together with its place, so that each fault can be named where it is."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from itertools import islice
from typing import Any

from gpusolve.formats.fields import quoted
from gpusolve.formats.spelling import nearest, suggest
from gpusolve.formats.waiting import wait_for
from gpusolve.model import Cell, InputError, LimitError, limits
from gpusolve.model.allowance import reserve
from gpusolve.model.record import value_record

DEPTH = 100
LONG = 100_000  # characters that tomllib reads in about 0.05 s


class Misshapen(InputError):
    """A key or a kind of value that our format does not have. In JSON it shows that the file is another's."""


@value_record
class Value:
    raw: Any
    filename: str
    path: str = ""

    @property
    def where(self) -> str:
        return f"{self.filename}: {self.path}" if self.path else self.filename

    def wrong(self, fault: str) -> InputError:
        return InputError(f"{self.where}: {fault}")

    def expect(self, kind: type, described: str) -> Any:
        if type(self.raw) is not kind:  # to isinstance, true is a number
            shown = {dict: "a table", list: "a list", int: "a number"}.get(type(self.raw)) or quoted(self.raw)
            raise Misshapen(f"{self.where}: expected {described}, not {shown}")
        return self.raw

    def entries(self) -> dict[str, "Value"]:
        """A table whose keys are names of the user's choosing."""
        table = self.expect(dict, "a table")
        prefix = f"{self.path}." if self.path else ""
        return {key: Value(raw, self.filename, prefix + key[:60]) for key, raw in table.items()}

    def fields(self, known: Collection[str]) -> dict[str, "Value"]:
        """A table whose keys are ours, in any case."""
        found: dict[str, Value] = {}
        for key, value in self.entries().items():
            if key.lower() not in known:
                raise Misshapen(f"{self.where}: unknown key {quoted(key)}; {suggest(key, known)}")
            if found.setdefault(key.lower(), value) is not value:
                raise self.wrong(f"the key {quoted(key.lower())} is given twice")
        return found

    def items(self, described: str = "a list") -> list["Value"]:
        entries = enumerate(self.expect(list, described))
        return [Value(raw, self.filename, f"{self.path}[{index}]") for index, raw in entries]

    def one_or_more(self) -> list["Value"]:
        return self.items() if type(self.raw) is list else [self]

    def layers(self) -> list[str] | None:
        """The layers of a picture, or None for a value that is no picture."""
        layers = self.raw if type(self.raw) is list else [self.raw]
        return layers if layers and all(type(layer) is str for layer in layers) else None

    def text(self) -> str:
        return self.expect(str, "text in quotes")

    def name(self) -> str:
        """Text, or a number that stands for its digits, as a day of the month does."""
        return str(self.raw) if type(self.raw) is int and abs(self.raw) < 10**30 else self.text()

    def names(self) -> list[str]:
        return [each.name() for each in self.one_or_more()]

    def choice(self, known: Collection[str], what: str) -> Any:
        word = self.text().strip().lower()
        if word not in known:
            raise self.wrong(f"unknown {what} {quoted(self.raw)}; {suggest(word, known)}")
        return word

    def colour(self) -> str:
        """The form #rrggbb of any colour as CSS writes it."""
        word = self.text().replace(" ", "").lower()
        if re.fullmatch("#[0-9a-f]{6}", word):
            return word
        from PIL import ImageColor

        try:
            return "#" + bytes(ImageColor.getrgb(word)[:3]).hex()
        except ValueError:
            advice = f"did you mean '{near}'?" if (near := nearest(word, ImageColor.colormap)) else ""
            example = 'write one such as "#e69f00" or "orange"'
            raise self.wrong(f"unknown colour {quoted(self.raw)}; {advice or example}") from None

    def count(self) -> int:
        if self.expect(int, "a whole number") < 0:
            raise self.wrong("expected 0 or more")
        if self.raw >= 10**30:
            raise LimitError(f"{self.where}: this is past the limit on numbers, which is 30 digits")
        return self.raw

    def cell(self) -> Cell:
        if type(self.raw) is not list or any(type(part) is not int for part in self.raw):
            raise Misshapen(f"{self.where}: expected a cell: whole numbers in brackets, such as [0, 1]")
        limits.check("coordinate", max(map(abs, self.raw), default=0), self.where)
        return tuple(self.raw)

    def cells(self) -> tuple[Cell, ...]:
        limits.check("cells", len(self.expect(list, "a list of cells")), self.where)
        return tuple(item.cell() for item in self.items())


def load(text: str, filename: str) -> Value:
    size_up(text, filename)
    reserve(2 * len(text) + 100 * (text.count("[") + text.count("=")), f"reading {filename}")
    try:
        return Value(
            tomllib.loads(text) if len(text) < LONG else wait_for(lambda: tomllib.loads(text)), filename
        )
    except RecursionError:
        raise LimitError(f"{filename}: the brackets are past the limit on nesting") from None
    except ValueError as error:
        found = re.search(r"at line (\d+)", str(error))
        line = text.split("\n", int(found[1]))[int(found[1]) - 1] if found else text[text.rfind("\n") + 1 :]
        shown = f": {quoted(line)}" if line else ""
        if re.fullmatch(r"[-+|/\s\w.?]*(\\[-+|/\s\w.?]*)+", line):
            shown += "; put a picture that has a backslash between ''' and '''"
        raise InputError(f"{filename}: this is not valid TOML: {str(error)[-200:]}{shown}") from None


def from_python(data: Any, where: str) -> Value:
    """Python data as tomllib would give it: tuples, sets and arrays become lists, and None is left out."""

    def plain(value: Any, depth: int) -> Any:
        if depth > DEPTH:
            raise LimitError(f"{where}: this is past the limit on nesting, which is {DEPTH}")
        if isinstance(value, str):
            return str(value)
        if hasattr(value, "tolist"):  # an array or a number of NumPy's
            value = value.tolist()
        if isinstance(value, Mapping):
            return {str(key): plain(each, depth + 1) for key, each in value.items() if each is not None}
        if isinstance(value, Iterable) and not isinstance(value, bytes):
            listed = list(islice(value, limits.LIMITS["cells"] + 1))
            limits.check("cells", len(listed), where)
            return [plain(each, depth + 1) for each in listed]
        return value

    return Value(plain(data, 0), where)


def size_up(text: str, filename: str) -> None:
    """Refuse a file that is plainly past a limit before it is parsed: tomllib reads 2 MB a second."""
    if len(text) < 10_000:
        return
    most = limits.LIMITS["cells"]
    for match in re.finditer(r"""["']([#*x?./\s]{20000,}+)["']""", text):
        if (cells := sum(map(match[1].count, "#*x?"))) > most:
            limits.check("cells", cells, _line(text, match.start(), filename))
    if text.count("=") + text.count("[") > limits.LIMITS["TOML keys"]:
        for keys, _ in enumerate(re.finditer(r"""=[ \t]*+["'\[{\dtf]|\n[ \t\[]++[a-zA-Z]\w*+\.""", text), 1):
            limits.check("TOML keys", keys, filename)
    if long := re.search(r"\[(?:\s*+[-+]?\d++\s*+,){20001}", text):
        limits.check("cells", most + 1, _line(text, long.start(), filename))
    total = 0
    for match in re.finditer(r"\[[-+\d\s,]*+\](?:[\s,]*+\[[-+\d\s,]*+\]){0,20000}+", text):
        if (cells := match[0].count("[")) > most:
            limits.check("cells", cells, _line(text, match.start(), filename))
        limits.check("cells in a file", total := total + cells, filename)
    if re.search(
        rf"""^[ \t\[]*+(?:[\w"'-]++[ \t]*+\.[ \t]*+){{{DEPTH},}}+[\w"'-]++[ \t]*+[=\]]""", text, re.M
    ):
        raise LimitError(f"{filename}: a dotted key is past the limit on nesting, which is {DEPTH}")


def _line(text: str, position: int, filename: str) -> str:
    return f"{filename}, line {text.count(chr(10), 0, position) + 1}"
