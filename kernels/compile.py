"""Compile the kernels for this machine's processor. Run it directly in a checkout that is not installed."""

import os
import platform
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FLAGS = ["-O3", "-std=c++17", "-shared", "-fPIC", "-pthread", "-fvisibility=hidden", "-fno-strict-aliasing"]
# The backend picks one of these when it loads, so a wheel runs on any processor of its kind.
BUILDS: dict[str, list[str]] = {"plain": []}
if platform.machine().lower() in ("x86_64", "amd64"):
    BUILDS["avx2"] = ["-mavx2", "-mbmi", "-mbmi2", "-mpopcnt"]


def compile_libraries() -> list[Path]:
    """Build each library, or raise OSError or CalledProcessError and leave none behind."""
    compiler = shlex.split(os.environ.get("CXX", "c++"))
    libraries = [HERE / f"host-{name}.so" for name in BUILDS]
    try:
        for library, flags in zip(libraries, BUILDS.values()):
            fresh = library.with_suffix(".new.so")
            subprocess.run([*compiler, *FLAGS, *flags, HERE / "host.cpp", "-o", fresh], check=True)
            fresh.replace(library)
    except BaseException:
        for stale in HERE.glob("*.so"):
            stale.unlink()
        raise
    return libraries


if __name__ == "__main__":
    print(*compile_libraries(), sep="\n", file=sys.stderr)
