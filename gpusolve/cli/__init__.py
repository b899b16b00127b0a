"""The command line. Each command is a module of its own, imported only when it is run."""

import errno
import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import click

from gpusolve.version import VERSION

# gpusolve does no floating-point algebra, and a pool of BLAS threads is slow to start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

COMMANDS = {  # each with its folder
    **dict.fromkeys(("solve", "count", "trace", "polysolve"), "searches"),
    **dict.fromkeys(("apart", "explain", "hint", "generate", "orchard"), "tools"),
    **dict.fromkeys(("show", "list", "convert"), "files"),
    **dict.fromkeys(("serve", "site", "doctor", "bench"), "system"),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return importlib.import_module(f"gpusolve.cli.{COMMANDS[cmd_name]}.{cmd_name}").command
        if ctx.resilient_parsing or cmd_name.startswith("-"):
            return None
        ctx.fail(f"No such command {cmd_name!r}; {_advice(cmd_name)}")

    def make_context(self, *args: Any, **kwargs: Any) -> click.Context:
        with _failures_reported():  # --help and --version print from here
            from gpusolve.cli.streams import prepare_streams

            prepare_streams()
            return super().make_context(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        sys.set_int_max_str_digits(200_000)  # 20,000 cells cannot have a count of more digits
        with _failures_reported():
            return super().invoke(ctx)


def _advice(word: str) -> str:
    from difflib import get_close_matches

    from gpusolve.operations.reading import entry_names

    if os.path.isfile(word) or word.lower() in entry_names():
        return f"a command comes before the puzzle, as in {f'gpusolve solve {word}'!r}"
    near = get_close_matches(word[:100].lower(), COMMANDS, n=1)
    return f"did you mean '{near[0]}'?" if near else f"choose from {', '.join(COMMANDS)}"


@contextmanager
def _failures_reported() -> Iterator[None]:
    """Turn each way to fail into one line and an exit status. Status 1 is kept for "no solution"."""
    from gpusolve.cli.remedies import flag
    from gpusolve.cli.terminal import FAILED, INTERRUPTED, TIMEOUT
    from gpusolve.model import Error, SearchTimeout
    from gpusolve.model.messages import message_of, prefixed
    from gpusolve.operations.requests import OptionError, spelled

    try:
        yield
    except SearchTimeout as error:
        _leave(TIMEOUT, message_of(error))
    except OptionError as error:
        _leave(FAILED, f"Error: {spelled(error.fault, flag)}{error.given}")
    except Error as error:
        _leave(FAILED, prefixed("Error: ", error))
    except MemoryError:
        _leave(FAILED, "Error: out of memory. Try a lower --memory.")
    except KeyboardInterrupt:
        _leave(INTERRUPTED, "Interrupted.")
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        _leave(0)
    except OSError as error:  # such as a full disk under `> FILE`
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            _leave(0)  # this is how Windows reports a broken pipe
        _leave(FAILED, f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")


def _leave(status: int, message: str = "") -> NoReturn:
    from gpusolve.cli.streams import discard_unwritten
    from gpusolve.cli.terminal import remark

    if message:
        with suppress(OSError):
            remark(message)
    if sys.stdout is not None:
        discard_unwritten()
    raise click.exceptions.Exit(status)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="gpusolve")
@click.pass_obj
def main(imported: Callable[[], None] | None) -> None:
    """Solve, count and explain packing puzzles.

    PUZZLE is a file, - for standard input, or a name from `gpusolve list`.
    """
    if imported:  # click calls this once it has imported the command; see `gpusolve.__main__`
        imported()
