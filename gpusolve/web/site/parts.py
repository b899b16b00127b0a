"""The solver's parts: Pyodide with the packages, and gpusolve with its kernels. Slow steps are cached."""

import gzip
import hashlib
import os
import re
import runpy
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from gpusolve.model import Error
from gpusolve.version import shipped

PYODIDE = "pyodide@314.0.8"
PLATFORM = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")
PACKAGES = "numpy==2.6.0", "tomli-w==1.2.0", "defusedxml==0.7.1", "msgspec==0.23.0"
UNUSED = (
    *("**/tests", "**/*.pyi", "**/*.pxd", "**/*.a", "**/*_tests.*.so", "bin", "*.dist-info/RECORD"),
    *("numpy/f2py", "numpy/_core/include", "numpy/random/_examples", "numpy/typing", "numpy/_pyinstaller"),
)
EMPTIED = "numpy/_core/_add_newdocs*.py"  # docstrings, which are slow to attach

HERE = Path(__file__).parent
PACKAGE = HERE.parent.parent
POINTER_MEMBER = re.compile(r"^( +)((?:const )?\w+\* \w+;)", re.MULTILINE)

Say = Callable[[str], None]


def fingerprint(paths: Iterable[Path], *words: str) -> str:
    digest = hashlib.sha256(" ".join(words).encode())
    for path in sorted(paths):
        if path.is_file():
            digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()[:12]


def _run(*command: str | Path, folder: Path | None = None) -> None:
    program = shutil.which(command[0])
    if not program:
        raise Error(f"building the site needs {command[0]}: install Node.js, version 20 or later")
    result = subprocess.run([program, *command[1:]], cwd=folder, capture_output=True, errors="replace")
    if result.returncode:
        name = command[2] if command[1] == "-m" else command[0]
        raise Error(f"{name} failed while the site was being built: {result.stderr.strip()[-600:]}")


def _cached(name: str, make: Callable[[Path], None]) -> Path:
    """A folder that `make` has filled, now or in an earlier run."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gpusolve", "site")
    if not (cache / name).exists():
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            (fresh := Path(scratch, name)).mkdir()
            make(fresh)
            if not (cache / name).exists():
                fresh.rename(cache / name)
    return cache / name


def _bundle(pyodide: Path, name: str, folder: Path, target: Path) -> None:
    _run("node", HERE / "bundle.mjs", pyodide, name, folder, target)
    target.write_bytes(gzip.compress(target.read_bytes(), mtime=0))


def libraries(say: Say) -> Path:
    """A folder with Pyodide's package in `pyodide`, and the bundle `libraries.bin`."""

    def make(folder: Path) -> None:
        say("Fetching Pyodide and NumPy.")
        _run("npm", "pack", PYODIDE, folder=folder)
        with tarfile.open(next(folder.glob("*.tgz"))) as archive:
            archive.extractall(folder, filter="data")
        (folder / "package").rename(folder / "pyodide")
        packages = folder / "packages"
        options = (
            "--no-deps",
            "--no-compile",
            "--ignore-requires-python",
            "--only-binary",
            ":all:",
            *PLATFORM,
        )
        _run(sys.executable, "-m", "pip", "install", *options, "--target", packages, *PACKAGES)
        for path in [path for pattern in UNUSED for path in packages.glob(pattern)]:
            shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        for path in packages.glob(EMPTIED):
            path.write_bytes(b"")
        _bundle(folder / "pyodide", "libraries", folder, folder / "libraries.bin")
        shutil.rmtree(packages)

    return _cached(
        f"libraries-{fingerprint([HERE / 'bundle.py'], PYODIDE, EMPTIED, *PACKAGES, *UNUSED)}", make
    )


def _kernels(say: Say) -> Path:
    kernels = Path(shipped("kernels"))
    sources = [*kernels.rglob("*.h"), *kernels.glob("*.cpp")]

    def make(folder: Path) -> None:
        say("Compiling the kernels to WebAssembly.")
        script = runpy.run_path(str(kernels / "compile.py"))
        with TemporaryDirectory() as scratch:
            # A pointer has four bytes there, and the launchers give each argument eight.
            for source in sources:
                (copy := Path(scratch, source.relative_to(kernels))).parent.mkdir(parents=True, exist_ok=True)
                copy.write_text(POINTER_MEMBER.sub(r"\1alignas(8) \2", source.read_text("utf-8")), "utf-8")
            for main, name in (("host.cpp", "portable"), ("features.cpp", "features")):
                for command in script["webassembly_commands"](main, folder / f"host-{name}.so"):
                    _run(*command, folder=Path(scratch))

    return _cached(f"kernels-{fingerprint([*sources, kernels / 'compile.py'])}", make)


def write_solver(pyodide: Path, target: Path, say: Say) -> None:
    """The bundle of gpusolve, laid out as in a wheel."""
    with TemporaryDirectory() as scratch:
        package = Path(scratch, "gpusolve")
        left_out = shutil.ignore_patterns("__pycache__", "cli", "*.so", "*.dll", "*.cpp")
        shutil.copytree(PACKAGE, package, ignore=left_out)
        for name in ("kernels", "puzzles"):
            shutil.copytree(shipped(name), package / name, ignore=left_out, dirs_exist_ok=True)
        shutil.copytree(_kernels(say), package / "kernels", dirs_exist_ok=True)
        # Pillow has no build for WebAssembly, but its names of colours are plain Python.
        (pillow := Path(scratch, "PIL")).mkdir()
        colours = find_spec("PIL.ImageColor")
        assert colours and colours.origin
        shutil.copy(colours.origin, pillow)
        (pillow / "__init__.py").write_text("Image = None\n")
        _bundle(pyodide, "solver", Path(scratch), target)
