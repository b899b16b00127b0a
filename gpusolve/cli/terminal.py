"""Printing. A user's text, such as a name, can neither begin a line of its own nor steer the terminal."""

import os
import sys

import click

from gpusolve.cli.progress import ProgressBar
from gpusolve.cli.remedies import REMEDIES
from gpusolve.model.messages import worded

IMPOSSIBLE, FAILED, TIMEOUT, NOT_FOUND, INTERRUPTED = 1, 2, 3, 4, 130  # exit statuses


def words(message: str | Exception) -> str:
    return worded(message, REMEDIES)


def say(line: str = "") -> None:
    """Print one line of a result."""
    put(words(line) + "\n")


def put(text: str | bytes) -> None:
    """Print what is safe already, such as a drawing or JSON. Bytes keep their line ends on Windows too."""
    ProgressBar.clear()
    click.echo(text, nl=False)


def remark(message: str) -> None:
    """Print a note or an error on standard error."""
    ProgressBar.clear()
    click.echo(words(message), err=True)


def colourful() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")
