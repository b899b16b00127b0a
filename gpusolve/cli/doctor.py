"""`gpusolve doctor`."""

import json

import click

from gpusolve.cli.options import json_option
from gpusolve.cli.report import say
from gpusolve.operations.doctor import examine


@click.command("doctor")
@json_option
def command(as_json: bool) -> None:
    """Say which backends and extras work, and why the others do not."""
    for finding in examine():
        verdict = "works" if finding.works else "no"
        say(json.dumps(vars(finding)) if as_json else f"{finding.name:8} {verdict:6} {finding.detail}")
