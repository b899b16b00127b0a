"""Build a wheel with the compiled kernels for each system, from any one machine. Needs the extra `wheels`."""

import argparse
import os
from pathlib import Path
from typing import NamedTuple

from packaging.tags import mac_platforms

ROOT = Path(__file__).resolve().parent.parent
GLIBC, MACOS = (2, 17), (11, 0)  # the oldest that the wheels run on


class Target(NamedTuple):
    zig: str  # the processor, then the system
    platform: str  # in the wheel's tag
    suffix: str = ".so"


def _linux(machine: str) -> Target:
    return Target("{}-linux-gnu.{}.{}".format(machine, *GLIBC), "manylinux_{}_{}_{}".format(*GLIBC, machine))


def _macos(machine: str, apples_name: str) -> Target:
    return Target("{}-macos.{}.{}".format(machine, *MACOS), next(mac_platforms(MACOS, apples_name)))


TARGETS = {
    "linux-x86_64": _linux("x86_64"),
    "linux-arm64": _linux("aarch64"),
    "windows-x86_64": Target("x86_64-windows-gnu", "win_amd64", ".dll"),
    "windows-arm64": Target("aarch64-windows-gnu", "win_arm64", ".dll"),
    "macos-x86_64": _macos("x86_64", "x86_64"),
    "macos-arm64": _macos("aarch64", "arm64"),
}


def main() -> None:
    from hatchling.builders.wheel import WheelBuilder

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"{', '.join(TARGETS)} [default: all]")
    parser.add_argument("-o", "--output", default=ROOT / "dist", help="the folder for them [default: dist]")
    args = parser.parse_args()
    if unknown := set(args.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}: choose from {', '.join(TARGETS)}")
    for target in args.targets or TARGETS:
        os.environ["GPUSOLVE_TARGET"] = target  # for build.py
        print(*WheelBuilder(str(ROOT)).build(directory=str(args.output), versions=["standard"]), flush=True)


if __name__ == "__main__":
    main()
