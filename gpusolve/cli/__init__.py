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

COMMANDS = (
    *("solve", "apart", "count", "trace", "show", "list", "explain", "hint", "generate", "orchard"),
    *("convert", "polysolve", "serve", "doctor", "bench"),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in COMMANDS:
            return importlib.import_module(f"gpusolve.cli.{cmd_name}").command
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
    from gpusolve.formats.own import catalogue
    from gpusolve.formats.spelling import suggest

    if os.path.isfile(word) or word.lower() in catalogue.names():
        return f"a command comes before the puzzle, as in {f'gpusolve solve {word}'!r}"
    return suggest(word, COMMANDS)


@contextmanager
def _failures_reported() -> Iterator[None]:
    """Turn each way to fail into one line and an exit status. Status 1 is kept for "no solution"."""
    from gpusolve.cli.report import TIMEOUT
    from gpusolve.model import Error, SearchTimeout
    from gpusolve.model.messages import prefixed

    try:
        yield
    except SearchTimeout as error:
        _leave(TIMEOUT, str(error))
    except Error as error:
        _leave(2, prefixed("Error: ", error))
    except MemoryError:
        _leave(2, "Error: out of memory. Try a lower --memory.")
    except KeyboardInterrupt:
        _leave(130, "Interrupted.")
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        _leave(0)
    except OSError as error:  # such as a full disk under `> FILE`
        if sys.platform == "win32" and error.errno == errno.EINVAL and not error.filename:
            _leave(0)  # this is how Windows reports a broken pipe
        _leave(2, f"Error: {f'{error.filename}: ' if error.filename else ''}{error.strerror or error}")


def _leave(status: int, message: str = "") -> NoReturn:
    from gpusolve.cli.report import note
    from gpusolve.cli.streams import discard_unwritten

    if message:
        with suppress(OSError):
            note(message)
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
