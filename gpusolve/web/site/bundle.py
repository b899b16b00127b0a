"""Runs in Pyodide, under Node, while the site is built: only that Python can write its own bytecode.

The bundle is a line of JSON that lists paths and sizes, and then those files one after another.
"""

import io
import json
import marshal
import runpy
import zipfile
from collections.abc import Callable, Iterator
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from types import CodeType

Files = Iterator[tuple[str, bytes]]


def _lean(source: bytes, name: str) -> CodeType:
    return compile(source, name, "exec", dont_inherit=True, optimize=2)


def _bytecode(name: str, data: bytes, compiler: Callable[[bytes, str], CodeType]) -> tuple[str, bytes]:
    if not name.endswith(".py"):
        return name, data
    return name + "c", MAGIC_NUMBER + bytes(12) + marshal.dumps(compiler(data, name))


def _folder(folder: Path, compiler: Callable[[bytes, str], CodeType]) -> Files:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            yield _bytecode(f"/site/{path.relative_to(folder)}", path.read_bytes(), compiler)


def _write(files: Files, target: Path) -> None:
    contents = dict(files)
    index = json.dumps([[name, len(data)] for name, data in contents.items()])
    target.write_bytes(b"".join([index.encode(), b"\n", *contents.values()]))


def libraries(folder: Path, target: Path) -> None:
    """Pyodide, its standard library, and the packages."""
    standard = io.BytesIO()
    with zipfile.ZipFile(folder / "pyodide/python_stdlib.zip") as old, zipfile.ZipFile(standard, "w") as new:
        for name in old.namelist():
            name, data = _bytecode(name, old.read(name), _lean)
            new.writestr(zipfile.ZipInfo(name), data)

    def files() -> Files:
        yield "python_stdlib.zip", standard.getvalue()
        for name in ("pyodide.asm.wasm", "pyodide-lock.json"):
            yield name, (folder / "pyodide" / name).read_bytes()
        yield from _folder(folder / "packages", _lean)

    _write(files(), target)


def solver(folder: Path, target: Path) -> None:
    """gpusolve itself."""
    compiled = runpy.run_path(str(folder / "gpusolve/web/site/widening.py"))["compiled"]
    plain = _bytecode("/site/_integers.py", (folder / "gpusolve/web/site/integers.py").read_bytes(), _lean)
    _write(iter([plain, *_folder(folder, compiled)]), target)
