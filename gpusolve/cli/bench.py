"""`gpusolve bench`."""

import json

import click

from gpusolve.backends import NAMES
from gpusolve.cli.options import json_option, threads_option
from gpusolve.cli.report import say
from gpusolve.operations.bench import bench


@click.command("bench")
@click.argument("names", metavar="[PUZZLE]...", nargs=-1)
@click.option("--backend", type=click.Choice(NAMES), help="[default: each that works]")
@threads_option
@click.option(
    "--timeout", type=click.FloatRange(0), default=60, metavar="SECONDS", help="For each count. [default: 60]"
)
@json_option
def command(
    names: tuple[str, ...], backend: str | None, threads: int | None, timeout: float, as_json: bool
) -> None:
    """Time the backends on catalogue puzzles, checking each answer first."""
    hardware = {}
    for timing in bench(names, backend, threads, timeout):
        hardware[timing.backend] = timing.hardware
        if as_json:
            known = {key: value for key, value in vars(timing).items() if value is not None}
            say(json.dumps(known | {"status": "timeout" if timing.count is None else "solved"}))
        else:
            outcome = "out of time" if timing.count is None else f"{timing.count:,} in total, checked"
            say(f"{timing.puzzle:20} {timing.backend:6} {timing.seconds:9.3f} s   {outcome}")
    if not as_json:
        say("\n" + "\n".join(f"{name}: {about}" for name, about in hardware.items()))
