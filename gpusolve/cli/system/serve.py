"""`gpusolve serve`: the web page."""

import socket

import click

from gpusolve.cli.console import Console
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import remark, say
from gpusolve.model import Error, InputError
from gpusolve.operations.run import Engine

ADDRESS = "127.0.0.1"


@as_command(searches=False, json=False)
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8737, metavar="N", help="0 takes any. [default: 8737]"
)
def command(console: Console, request: Engine, port: int) -> None:
    """Draw and solve puzzles on a web page, served to this machine only."""
    try:
        from gpusolve.web.app import serve
    except ModuleNotFoundError as error:
        raise Error(f"the web page needs {error.name}: install gpusolve with the extra `web`") from None
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        raise InputError(
            f"cannot listen on port {port} ({error.strerror}); choose another with --port"
        ) from None
    with listener:
        say(f"http://{ADDRESS}:{listener.getsockname()[1]}/")
        remark("Open that address in a browser. Ctrl-C stops the server.")
        serve(listener, request.backend, request.threads)
