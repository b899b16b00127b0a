"""A request is a record of options. Each is stated once, with its type, default, range and help.

A text names an option in braces, as in "give {limit} or {all}", and each front end spells it in its own way.
"""

import math
import os
import re
from collections.abc import Callable, Iterable
from dataclasses import Field, field, fields
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, dataclass_transform, get_args, get_origin

from gpusolve.model import InputError
from gpusolve.model.record import record
from gpusolve.model.wording import listed

T = TypeVar("T")
Conflicts = Iterable[tuple[object, str]]  # whether the options are at fault, and how
Words = tuple[str, ...]
NUMBERS: dict[Any, tuple[Any, str]] = {int: (Integral, "a whole number"), float: (Real, "a number")}


def spelled(text: str, spell: Callable[[str], str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: spell(match[1]), text)


class OptionError(InputError):
    """Options are wrong, or do not go together. `given` is the user's own text, which ends the message."""

    def __init__(self, fault: str, given: str = "") -> None:
        super().__init__(spelled(fault, str) + given)
        self.fault, self.given = fault, given


def wrong(name: str, expected: str, value: object) -> OptionError:
    shown = repr(value) if isinstance(value, str | int | float | None) else f"a {type(value).__name__}"
    return OptionError(f"{{{name}}}: expected {expected}, not ", shown[:80])


def refuse(conflicts: Conflicts) -> None:
    for at_fault, fault in conflicts:
        if at_fault:
            raise OptionError(fault)


def option(default: Any, help: str = "", example: str = "N", least: int = 0, most: float = math.inf) -> Any:
    """A field of a request. One with no help is not offered by the commands."""
    about = {"help": help, "example": example, "least": least, "most": most}
    return field(default=default, kw_only=True, metadata=about)


@dataclass_transform(kw_only_default=True, frozen_default=True)
def request(cls: type[T]) -> type[T]:
    """A record whose fields mypy lets be given only by name."""
    return record(cls)


@request
class Request:
    """Whatever a user gave may be passed in. It is checked, and converted to the field's type."""

    def __post_init__(self) -> None:
        for each in fields(self):
            if (value := getattr(self, each.name)) is not each.default:
                setattr(self, each.name, _checked(each, value))
        refuse(self.conflicts())

    def conflicts(self) -> Conflicts:
        return ()


def types_of(each: Field[Any]) -> tuple[list[Any], list[str]]:
    """The types that an option takes, but for None, and the words that it takes."""
    members = get_args(each.type) if get_origin(each.type) in (Union, UnionType) else (each.type,)
    words = [word for member in members if get_origin(member) is Literal for word in get_args(member)]
    return [one for one in members if one is not NoneType and get_origin(one) is not Literal], words


def _checked(each: Field[Any], value: Any) -> Any:
    (types, words), about = types_of(each), each.metadata
    if Any in types or (isinstance(value, str) and (str in types or value in words)):
        return value
    if bool in types:
        return bool(value)
    if Words in types:
        return _words(each.name, value)
    expected = [f'"{word}"' for word in words]
    if str in types:
        expected.append(f"text such as {about['example']!r}")
    for kind in types:
        if kind in NUMBERS:
            family, noun = NUMBERS[kind]
            least, most = about["least"], about["most"]
            if isinstance(value, family) and not isinstance(value, bool) and least <= value <= most:
                return kind(value)
            expected.append(f"{noun} from {least} to {most:,}" if most < 1e9 else f"{noun}, {least} or more")
    raise wrong(each.name, listed(expected, last="or"), value)


def _words(name: str, value: object) -> Words:
    """One word or several. A number stands for its digits."""
    words = list(value) if isinstance(value, Iterable) and not isinstance(value, str | bytes) else [value]
    for word in words:
        if not isinstance(word, str | Integral):
            raise wrong(name, "a name or a list of names", word)
    return tuple(map(str, words))


def file_name(name: str, value: object) -> str:
    if not isinstance(value, str | os.PathLike) or "\0" in os.fsdecode(value):
        raise wrong(name, "the name of a file", value)
    return os.fsdecode(value)


def seed_or_random(seed: int | None) -> int:
    return int.from_bytes(os.urandom(4)) if seed is None else seed


@request
class Equivalence(Request):
    """Whether solutions are sorted into classes, and under which symmetries."""

    distinct: bool = option(False, "Sort the solutions into classes under the puzzle's symmetries.")
    symmetry: Literal["all", "rotations"] | None = option(
        None, "With rotations, mirror images are distinct. Implies {distinct}. [default: all]"
    )

    @property
    def classed(self) -> bool:
        return self.distinct or self.symmetry is not None

    @property
    def reflections(self) -> bool:
        return self.symmetry != "rotations"
