"""A command is a function whose parameters say what it takes. Each request among them gives it options."""

import functools
import re
from collections.abc import Callable
from dataclasses import Field, fields, is_dataclass
from typing import Any

import click

from gpusolve.cli.console import Console
from gpusolve.cli.remedies import flag
from gpusolve.operations.reading import Read
from gpusolve.operations.requests import Request, Words, spelled, types_of
from gpusolve.operations.run import Settings

Function = Callable[..., Any]
PICTURE = "Also write a picture: .svg or .png."


def as_command(
    output: str = "", searches: bool = True, json: bool = True
) -> Callable[[Function], click.Command]:
    """The function gets a Console, then its requests and its own options. It may return an exit status.

    A Read adds PUZZLE. `output` is the help of -o, and a parameter `force` adds --force.
    """

    def decorate(function: Function) -> click.Command:
        hints = function.__annotations__
        requests: dict[str, Any] = {name: kind for name, kind in hints.items() if is_dataclass(kind)}
        kinds = [*requests.values(), Settings] if searches else list(requests.values())

        @functools.wraps(function)
        def run(as_json: bool = False, **values: Any) -> None:
            given = {name: value for name, value in values.items() if value is not None}
            arguments = {name: values[name] for name in hints.keys() & values.keys()}
            arguments |= {name: _asked(kind, given) for name, kind in requests.items()}
            with Console(given, _asked(Settings, given) if searches else None, as_json) as console:
                status = function(console, **arguments)
            click.get_current_context().exit(status or 0)

        command = click.command(function.__module__.rpartition(".")[2])(run)
        command.params[:0] = [_option(each) for kind in kinds for each in _offered(kind)]
        if any(issubclass(kind, Read) for kind in kinds):
            command.params.insert(0, click.Argument(["source"], metavar="PUZZLE"))
        if output:
            command.params.append(click.Option(["-o", "--output"], metavar="FILE", help=output))
        if "force" in hints:
            about = "Replace a puzzle file that gpusolve did not write."
            command.params.append(click.Option(["--force"], is_flag=True, help=about))
        if json:
            about = "Print one JSON object per line."
            command.params.append(click.Option(["--json", "as_json"], is_flag=True, help=about))
        return command

    return decorate


def _offered(kind: type[Request]) -> list[Field[Any]]:
    return [each for each in fields(kind) if each.metadata["help"]]


def _asked(kind: Any, given: dict[str, Any]) -> Any:
    return kind(**{each.name: given[each.name] for each in _offered(kind) if each.name in given})


def _option(each: Field[Any]) -> click.Option:
    (types, words), name, about = types_of(each), flag(each.name), spelled(each.metadata["help"], flag)
    if bool in types:
        both = f"{name}/--no-{name[2:]}" if each.default is None else name
        return click.Option([both], is_flag=True, default=each.default, help=about)
    if not types:
        return click.Option([name], type=click.Choice(words), help=about)
    read = _PARSERS.get(each.name) or (types[0] if types[0] in (int, float) else str)
    return click.Option(
        [name], type=read, multiple=Words in types, metavar=each.metadata["example"], help=about
    )


def _memory(text: str) -> float:
    match = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?([KMGT]?)(?:I?B)?", text.strip().upper())
    if not match or not float(match[1]):
        raise click.BadParameter(f"{text!r} is not a size such as 500M or 8G")
    return float(match[1]) * 1024 ** " KMGT".index(match[2] or " ")


def _level(text: str) -> int | str:
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else text.lower()


_PARSERS: dict[str, Callable[[str], object]] = {"memory": _memory, "level": _level}
