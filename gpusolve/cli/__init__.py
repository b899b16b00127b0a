"""The command line. Each command is a module of its own, imported only when it is run."""

import importlib
import os
import sys
from typing import Any

import click

from gpusolve.version import VERSION

COMMANDS = (
    *("solve", "count", "trace", "show", "list", "explain", "hint", "generate", "orchard"),
    *("convert", "polysolve", "serve", "doctor", "bench"),
)


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return importlib.import_module(f"gpusolve.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        # gpusolve does no floating-point algebra, and a pool of BLAS threads is slow to start.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        sys.set_int_max_str_digits(200_000)  # 20,000 cells cannot have a count of more digits
        from gpusolve.cli.report import TIMEOUT, note
        from gpusolve.model import Error, SearchTimeout

        try:
            return super().invoke(ctx)
        except SearchTimeout as error:
            note(str(error))
            ctx.exit(TIMEOUT)
        except Error as error:
            note(f"Error: {error}")
            ctx.exit(2)
        except MemoryError:
            note("Error: out of memory. Try a lower --memory.")
            ctx.exit(2)
        except KeyboardInterrupt:
            note("Interrupted.")
            ctx.exit(130)
        except BrokenPipeError:  # the reader, such as `head`, has all that it wants
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            ctx.exit(0)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="gpusolve")
def main() -> None:
    """Solve, count and explain packing puzzles.

    PUZZLE is a file, - for standard input, or a name from `gpusolve list`.
    """
