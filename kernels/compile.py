"""Compile the kernels for the host. Run it directly in a checkout, after every change to a header.

With no argument it makes the one build that this processor uses. Name builds, or `all`, for others.
"""

import ctypes
import os
import platform
import shlex
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
SUFFIX = ".dll" if os.name == "nt" else ".so"
FLAGS = [
    *("-O3", "-std=c++17", "-fPIC", "-pthread", "-fvisibility=hidden"),
    *("-fno-strict-aliasing", "-fno-exceptions", "-fno-rtti"),
]
# The instructions that each build may use, in the order of features.cpp, which checks for them at run time.
AVX2 = ["avx2", "bmi", "bmi2", "popcnt"]
AVX512BW = [*AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl"]
AVX512 = [*AVX512BW, "avx512vpopcntdq"]
BUILDS: dict[str, list[str]] = {"portable": [], "avx2": AVX2, "avx512bw": AVX512BW, "avx512": AVX512}


def builds_for(machine: str) -> list[str]:
    return list(BUILDS) if machine.lower() in ("x86_64", "amd64") else ["portable"]


def system_compiler() -> list[str] | None:
    """$CXX, or else `c++` if it works. A Mac has that command even without a compiler."""
    if "CXX" in os.environ:
        return shlex.split(os.environ["CXX"], posix=os.name != "nt")
    with suppress(OSError, subprocess.CalledProcessError):
        subprocess.run(["c++", "--version"], check=True, capture_output=True)
        return ["c++"]
    return None


def zig(*options: str) -> list[str]:
    """The compiler of the package ziglang. `cc` compiles C++ too, and does not link its library."""
    lean = ["-s", "-fomit-frame-pointer", "-fno-stack-protector"]
    return [sys.executable, "-m", "ziglang", "cc", "-mcpu=baseline", *lean, *options]


def webassembly_commands(source: str, library: Path) -> list[list[str | Path]]:
    """The two steps that make a library which Pyodide can load. `gpusolve site` runs them."""
    processor = "-mcpu=generic+simd128+bulk_memory+nontrapping_fptoint+sign_ext"
    flags = [flag for flag in FLAGS if flag != "-pthread"]
    shared = ["--experimental-pic", "-shared", "--import-memory", "--allow-undefined", "--export-dynamic"]
    return [
        [*zig("-target", "wasm32-emscripten", processor), *flags, "-g0", "-c", source, "-o", "code.o"],
        [sys.executable, "-m", "ziglang", "wasm-ld", *shared, "code.o", "-o", library],
    ]


def compile_library(compiler: Sequence[str], name: str, folder: Path, suffix: str = SUFFIX) -> Path:
    """One of BUILDS, or `features`. It replaces the old file whole, so a program that uses that runs on."""
    source = HERE / ("host.cpp" if name in BUILDS else "features.cpp")
    flags = [*FLAGS, *(f"-m{instruction}" for instruction in BUILDS.get(name, []))]
    if name == "avx512bw":  # its processors slow their clock for wide vectors, so it only gains instructions
        flags.append("-mprefer-vector-width=256")
    with TemporaryDirectory(dir=folder) as scratch:
        code, fresh = Path(scratch, "code.o"), Path(scratch, f"host-{name}{suffix}")
        subprocess.run([*compiler, *flags, "-c", source, "-o", code], check=True)
        # Linking is a step apart, or zig would build the C runtime again for each set of instructions.
        subprocess.run([*compiler, "-shared", "-pthread", code, "-o", fresh], check=True)
        return fresh.replace(folder / fresh.name)


def compile_libraries(
    compiler: Sequence[str], names: Sequence[str], folder: Path, suffix: str = SUFFIX
) -> list[Path]:
    """Raises OSError or CalledProcessError if one cannot be made."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(lambda name: compile_library(compiler, name, folder, suffix), names))


def compile_in_place(builds: Sequence[str] = ()) -> list[Path]:
    """Make these builds, or the one for this processor, and remove the others, which may be out of date."""
    compiler, made = system_compiler() or zig(), []
    try:
        features = compile_library(compiler, "features", HERE)
        builds = builds or [list(BUILDS)[ctypes.CDLL(str(features)).gpusolve_best_build()]]
        made = [features, *compile_libraries(compiler, builds, HERE)]
    finally:
        for stale in set(HERE.glob(f"host-*{SUFFIX}")) - set(made):
            stale.unlink()
    return made


def is_current(builds: Sequence[str] = ()) -> bool:
    """Whether the checkout has these builds, or any one, and none of them is older than its sources."""
    edited = max(path.stat().st_mtime for path in [*HERE.rglob("*.h"), *HERE.glob("*.cpp")])
    made = {path.stem.removeprefix("host-"): path.stat().st_mtime for path in HERE.glob(f"host-*{SUFFIX}")}
    return {"features", *builds} <= made.keys() and len(made) > 1 and min(made.values()) >= edited


if __name__ == "__main__":
    possible = builds_for(platform.machine())
    wanted = possible if sys.argv[1:] == ["all"] else sys.argv[1:]
    if not set(wanted) <= set(possible):
        sys.exit(f"usage: compile.py [all | {' | '.join(possible)}]...")
    try:
        print(*compile_in_place(wanted), sep="\n", file=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The kernels were not built: {error}")
