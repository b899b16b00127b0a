"""The options of a command, made from the fields of its requests."""

import re
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any, TypeVar

import click

from gpusolve.cli.remedies import flag
from gpusolve.operations.reading import Read
from gpusolve.operations.requests import Request, Words, spelled, types_of

Command = Callable[..., Any]
R = TypeVar("R", bound=Request)


def takes(*requests: type[Request], only: Words = ()) -> Command:
    """Give a command the options of these requests, and PUZZLE if it reads one. It gets them with `asked`."""

    def decorate(command: Command) -> Command:
        for kind in reversed(requests):
            for each in reversed(_offered(kind)):
                if each.name in only or not only:
                    command = _option(each)(command)
            if issubclass(kind, Read):
                command = click.argument("source", metavar="PUZZLE", **_KEPT)(command)
        return command

    return decorate


def output_option(help: str = "Also write a picture: .svg or .png.") -> Command:
    return click.option("-o", "--output", metavar="FILE", help=help)


force_option = click.option(
    "--force", is_flag=True, help="Replace a puzzle file that gpusolve did not write."
)


def given() -> dict[str, Any]:
    """What the user gave for the options of `takes`."""
    return click.get_current_context().meta.setdefault("gpusolve.given", {})


def asked(kind: type[R], **defaults: Any) -> R:
    """The request that the command line makes."""
    names = {each.name for each in _offered(kind)}
    return kind(**defaults | {name: value for name, value in given().items() if name in names})


def _offered(kind: type[Request]) -> list[Field[Any]]:
    return [each for each in fields(kind) if each.metadata["help"]]


def _keep(ctx: click.Context, param: click.Parameter, value: Any) -> None:
    if value is not None:
        given()[str(param.name)] = value


_KEPT: dict[str, Any] = {"expose_value": False, "callback": _keep}


def _option(each: Field[Any]) -> Command:
    (types, words), name = types_of(each), flag(each.name)
    common = {**_KEPT, "help": spelled(each.metadata["help"], flag)}
    if bool in types:
        both = f"{name}/--no-{name[2:]}" if each.default is None else name
        return click.option(both, is_flag=True, default=each.default, **common)
    if not types:
        return click.option(name, type=click.Choice(words), **common)
    read = _PARSERS.get(each.name) or (types[0] if types[0] in (int, float) else str)
    return click.option(name, type=read, multiple=Words in types, metavar=each.metadata["example"], **common)


def _memory(text: str) -> float:
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", text.strip().upper())
    if not match or not float(match[1]):
        raise click.BadParameter(f"{text!r} is not a size such as 500M or 8G")
    return float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")


def _level(text: str) -> int | str:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else text.lower()


_PARSERS: dict[str, Callable[[str], object]] = {"memory": _memory, "level": _level}
