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
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUFFIX = ".dll" if os.name == "nt" else ".so"
FLAGS = [
    *("-O3", "-std=c++17", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden"),
    *("-fno-strict-aliasing", "-fno-exceptions", "-fno-rtti"),
]
# The instructions that each build may use, in the order of features.cpp, which checks for them at run time.
AVX2 = ["avx2", "bmi", "bmi2", "popcnt"]
AVX512 = [*AVX2, "avx512f", "avx512bw", "avx512dq", "avx512vl", "avx512vpopcntdq"]
BUILDS: dict[str, list[str]] = {"portable": [], "avx2": AVX2, "avx512": AVX512}


def builds_for(machine: str) -> list[str]:
    return list(BUILDS) if machine.lower() in ("x86_64", "amd64") else ["portable"]


def compile_library(source: str, name: str, instructions: Sequence[str] = ()) -> Path:
    """Build beside the old library and then replace it, so that a program that is using it runs on."""
    library, fresh = HERE / f"host-{name}{SUFFIX}", HERE / f"host-{name}.new{SUFFIX}"
    compiler = shlex.split(os.environ.get("CXX", "c++"), posix=os.name != "nt")
    flags = [*FLAGS, *(f"-m{instruction}" for instruction in instructions)]
    subprocess.run([*compiler, *flags, HERE / source, "-o", fresh], check=True)
    return fresh.replace(library)


def compile_libraries(builds: Sequence[str] = ()) -> list[Path]:
    """Make these builds, or the one for this processor, and remove the others, which may be out of date.

    Raises OSError or CalledProcessError, and then leaves no library behind.
    """
    made: list[Path] = []
    try:
        features = compile_library("features.cpp", "features")
        builds = builds or [list(BUILDS)[ctypes.CDLL(str(features)).gpusolve_best_build()]]
        made = [features, *(compile_library("host.cpp", name, BUILDS[name]) for name in builds)]
    finally:
        for stale in set(HERE.glob(f"host-*{SUFFIX}")) - set(made):
            stale.unlink()
    return made


if __name__ == "__main__":
    possible = builds_for(platform.machine())
    wanted = possible if sys.argv[1:] == ["all"] else sys.argv[1:]
    if not set(wanted) <= set(possible):
        sys.exit(f"usage: compile.py [all | {' | '.join(possible)}]...")
    try:
        print(*compile_libraries(wanted), sep="\n", file=sys.stderr)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The kernels were not built: {error}")
