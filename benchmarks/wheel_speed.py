"""Time the host library of a wheel beside that of a checkout, in CPU seconds on one thread."""

import argparse
import ctypes
import time
import zipfile
from tempfile import TemporaryDirectory
from unittest.mock import patch

from gpusolve.backends import cpu
from gpusolve.operations.bench import known_answer
from gpusolve.solver import Solver

CASES = "one-sided-6x15", "y-15x15", "n-5x5x5", "bedlam"


def seconds(name: str, library: ctypes.CDLL, build: str) -> float:
    puzzle, total, _ = known_answer(name)
    with patch.object(cpu, "library", return_value=(library, build)):
        began = time.process_time()
        assert Solver("cpu", 1).count(puzzle).count == total
        return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", help="built from this checkout, for this system")
    parser.add_argument("cases", nargs="*", default=CASES, metavar="PUZZLE")
    parser.add_argument("--runs", type=int, default=3, help="taken in turns; the best counts [default: 3]")
    args = parser.parse_args()
    local, build = cpu.library()
    with TemporaryDirectory() as folder, zipfile.ZipFile(args.wheel) as wheel:
        packed = ctypes.CDLL(wheel.extract(f"gpusolve/kernels/host-{build}{cpu.SUFFIX}", folder))
        print(f"| puzzle | local {build} build | wheel |\n|---|--:|--:|")
        for name in args.cases:
            runs = [[seconds(name, library, build) for library in (local, packed)] for _ in range(args.runs)]
            print(f"| {name} |", *(f"{min(times):.2f} |" for times in zip(*runs)), flush=True)


if __name__ == "__main__":
    main()
