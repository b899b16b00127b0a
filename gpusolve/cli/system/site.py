"""`gpusolve site`: the web page as static files."""

from importlib.util import find_spec
from pathlib import Path

import click

from gpusolve.cli.console import Console
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import remark
from gpusolve.model import Error


@as_command(searches=False, json=False)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def command(console: Console, folder: Path) -> None:
    """Write the web page as static files, which solve in the visitor's browser."""
    for name in ("msgspec", "ziglang", "pip"):
        if not find_spec(name):
            raise Error(f"building the site needs {name}: install gpusolve with the extra `site`")
    from gpusolve.web.site.writing import write_site

    write_site(folder, remark)
    remark(
        f"Wrote the site in {folder}. Put it on any web server, or try it: python3 -m http.server -d {folder}"
    )
