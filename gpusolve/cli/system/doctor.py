"""`gpusolve doctor`."""

from gpusolve.cli.console import Console
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import put
from gpusolve.operations.doctor import examine


@as_command(searches=False)
def command(console: Console) -> None:
    """Say which backends and extras work, and why the others do not."""
    for finding in examine():
        if console.as_json:
            console.line(vars(finding))
        else:
            put(f"{finding.name:8} {'works' if finding.works else 'no':6} {finding.detail}\n")
