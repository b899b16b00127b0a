"""Errors, notes and reasons whose remedy depends on the front end.

The core states the fact, and names the kind of remedy. It never spells an option, since what is `--memory`
in a command is `memory=` in Python and has no control on the page. A plain string has no remedy.
"""

from collections.abc import Callable, Mapping
from typing import Literal, Self

from gpusolve.model.errors import printable

Kind = Literal[
    "memory",  # raise the memory budget
    "board",  # choose one of the file's boards
    "boards",  # choose another of the file's boards, or all of them
    "flip",  # let the pieces turn over
    "no-flip",  # forbid that
    "same-flip",  # let all of the pieces turn over, or none
    "gaps",  # let cells stay empty
    "open",  # choose the labelled cells to leave empty
    "open-these",  # the same, with an example in `labels`, joined by commas
    "keep-placed",  # honour the pieces that the file has placed
    "size",  # give the board's size
    "size-for",  # the same, for the set of pieces in `name`
    "set",  # name a set of pieces
    "catalogue",  # look at the catalogue
    "explain",  # ask why there is no solution
    "apart",  # ask which assemblies come apart
    "moves",  # ask for the moves that take an assembly apart
    "turns",  # let the pieces turn as they are taken apart
    "estimate",  # ask for an estimate of the count
    "force",  # replace the file anyway
    "example",  # look at the sample in `lines`
]
Remedy = str | Callable[..., str]  # a template such as "{fact}; try again", or a function of its values


class Message(str):
    """As a string it is the fact alone, with no full stop. Formatting it into another drops the remedy."""

    kind: Kind | None
    values: dict[str, str]

    def __new__(cls, fact: str, kind: Kind | None = None, **values: str) -> Self:
        message = super().__new__(cls, fact)
        message.kind, message.values = kind, values
        return message


def message_of(source: str | Exception) -> Message:
    """The message of an error, or a string as a message."""
    first = source.args[0] if isinstance(source, Exception) and source.args else source
    return first if isinstance(first, Message) else Message(str(source))


def prefixed(prefix: str, source: str | Exception) -> Message:
    """The same message and remedy after `prefix`, such as "mine.toml: "."""
    message = message_of(source)
    return Message(prefix + message, message.kind, **message.values)


def worded(source: str | Exception, remedies: Mapping[Kind, Remedy]) -> str:
    """The message in a front end's words. Only the `lines` of an example can begin a new line."""
    message = message_of(source)
    remedy = remedies.get(message.kind, "{fact}") if message.kind else "{fact}"
    values = {key: text if key == "lines" else printable(text) for key, text in message.values.items()}
    fill = remedy.format if isinstance(remedy, str) else remedy
    return fill(fact=printable(str(message)), **values)
