"""Writes the site: index.html, a service worker and a manifest, and all the rest in a folder for its version.

An address never changes its content, but for those three, so no cache can mix two versions.
"""

import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gpusolve.model import InputError
from gpusolve.operations.run import Settings
from gpusolve.web import toys
from gpusolve.web.offline import STATIC
from gpusolve.web.site import parts
from gpusolve.web.tasks import perform, starting_facts

VERSION_FOLDER = re.compile("gpusolve-[0-9a-f]{12}")
ICON_SIZES = (192, 512)
HEAD = """\
<meta http-equiv="content-security-policy"
 content="default-src 'self'; img-src 'self' data:; base-uri 'self'; form-action 'none'">
<base href="{version}/">
<link rel="manifest" href="../manifest.json">
<link rel="apple-touch-icon" href="icon-192.png">
<title>"""


def write_site(folder: Path, say: parts.Say) -> None:
    """Only an earlier site is replaced. Other files in the folder stay."""
    folder.mkdir(parents=True, exist_ok=True)
    earlier = [path for path in folder.iterdir() if VERSION_FOLDER.fullmatch(path.name)]
    for name in ("index.html", "sw.js", "manifest.json"):
        if (folder / name).exists() and not earlier:
            raise InputError(f"{folder / name} was not written by gpusolve; choose another folder")
    with TemporaryDirectory() as scratch:
        shutil.copytree(STATIC, files := Path(scratch, "files"))
        _add_solver(files, say)
        version = "gpusolve-" + parts.fingerprint(files.rglob("*"), HEAD)
        page = (files / "index.html").read_text("utf-8").replace("<title>", HEAD.format(version=version), 1)
        worker = (files / "site/sw.js").read_text("utf-8")
        for name in ("index.html", "site/sw.js"):
            (files / name).unlink()
        names = sorted(
            f"{version}/{path.relative_to(files).as_posix()}" for path in files.rglob("*") if path.is_file()
        )
        shutil.copytree(files, folder / version, dirs_exist_ok=True)
    release = json.dumps({"version": version, "files": names})
    (folder / "manifest.json").write_text(json.dumps(_manifest(version)), "utf-8")
    (folder / "sw.js").write_text(worker.replace("RELEASE = {}", f"RELEASE = {release}"), "utf-8")
    (folder / "index.html").write_text(page, "utf-8")
    for path in earlier:
        if path.name != version:
            shutil.rmtree(path)


def _add_solver(files: Path, say: parts.Say) -> None:
    """All that `serve` would answer with."""
    libraries, site = parts.libraries(say), files / "site"
    shutil.copy(libraries / "libraries.bin", site)
    for name in ("pyodide", "pyodide.asm"):  # some servers do not know that .mjs is a script
        shutil.copy(libraries / f"pyodide/{name}.mjs", site / f"{name}.js")
    parts.write_solver(libraries / "pyodide", site / "solver.bin", say)
    for name in ("api", "toys"):
        (files / name).mkdir()
    for name in toys.TOYS:
        (files / f"toys/{name}.svg").write_bytes(toys.picture(name))
    for size in ICON_SIZES:
        _write_icon(files / f"icon-{size}.png", size)
    sizes = {name: (site / name).stat().st_size for name in ("libraries.bin", "solver.bin")}
    facts = starting_facts() | {"site": {"bundles": sizes, "prepared": _prepare_answers(files)}}
    (files / "api/facts").write_text(json.dumps(facts), "utf-8")


def _prepare_answers(files: Path) -> dict[str, str]:
    """The file for each request that is answered now, so that a toy opens before the solver has come."""
    prepared: dict[str, str] = {}
    for task, request in [("catalogue", {}), *(("open", {"catalogue": name}) for name in toys.TOYS)]:
        body, events = json.dumps(request, separators=(",", ":")), list[dict[str, Any]]()
        events.append(perform(task, body.encode(), Settings(), events.append))
        prepared[f"{task} {body}"] = name = f"api/prepared-{len(prepared)}"
        (files / name).write_text("".join(json.dumps(event) + "\n" for event in events), "utf-8")
    return prepared


def _write_icon(path: Path, size: int) -> None:
    """The three pieces of icon.svg. A home screen wants a PNG, with a margin that it may crop."""
    from PIL import Image, ImageDraw

    pieces = {
        "#e69f00": [(0, 0), (2, 0), (2, 1), (1, 1), (1, 2), (0, 2)],
        "#56b4e9": [(2, 0), (3, 0), (3, 2), (1, 2), (1, 1), (2, 1)],
        "#009e73": [(0, 2), (3, 2), (3, 3), (0, 3)],
    }
    image = Image.new("RGB", (size, size), "white")
    for fill, corners in pieces.items():
        points = [((x + 1) * size // 5, (y + 1) * size // 5) for x, y in corners]
        ImageDraw.Draw(image).polygon(points, fill, "#1c2430", size // 64)
    image.save(path)


def _manifest(version: str) -> dict[str, Any]:
    icons = [{"src": f"{version}/icon-{n}.png", "sizes": f"{n}x{n}", "type": "image/png"} for n in ICON_SIZES]
    return {"name": "gpusolve", "start_url": ".", "scope": ".", "display": "standalone", "icons": icons}
