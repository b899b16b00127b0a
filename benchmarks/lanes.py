"""What a very slow GPU costs under `auto`, shown with the emulator. Linux only, from a checkout.

    python benchmarks/lanes.py [--threads N]

Each job is timed on the `cpu` backend alone, and under `auto` beside a device whose first launch outlasts the
job. The device's lane still does all its work on the host up to that launch. Each time is the best of three.
The exit status is 1 if a job takes more than 1.2 times as long beside the device.
"""

import argparse
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from gpusolve.backends.cuda import CudaBackend
from gpusolve.formats.own import catalogue
from gpusolve.model import Puzzle
from gpusolve.solver import Solver

ALLOWED = 1.2
JOBS: list[tuple[str, str, Callable[[Solver, Puzzle], object]]] = [
    ("count", "langford-15", Solver.count),
    ("count", "one-sided-6x15", Solver.count),
    ("count", "y-15x15", Solver.count),
    ("count", "bedlam", Solver.count),
    ("trace", "one-sided-5x18", Solver.trace),
    ("solve", "heptominoes-33x23", Solver.solve),
    ("list", "n-5x5x5", lambda solver, puzzle: list(solver.solutions(puzzle))),
]


def seconds(job: Callable[[Solver, Puzzle], object], puzzle: Puzzle, solver: Solver) -> float:
    over = threading.Event()

    def launch(*arguments: object) -> None:
        over.wait()
        raise MemoryError

    with patch.object(CudaBackend, "_run", launch):
        began = time.perf_counter()
        job(solver, puzzle)
        spent = time.perf_counter() - began
        over.set()
        for thread in set(threading.enumerate()) - {threading.main_thread()}:
            thread.join()
    return spent


def main() -> bool:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--threads", type=int)
    threads, ratios = parser.parse_args().threads, []
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    with tempfile.TemporaryDirectory() as folder:
        sys.modules["cupy"] = import_module("emulator").cupy(folder)
        Solver("cuda")  # compiles the kernels
        print(f"{'job':28}{'cpu':>7}{'auto':>7}{'ratio':>7}")
        for verb, name, job in JOBS:
            puzzle = catalogue.load(name)[0]
            runs = [
                [seconds(job, puzzle, Solver(each, threads)) for each in ("cpu", "auto")] for _ in range(3)
            ]
            alone, beside = map(min, zip(*runs))
            ratios.append(beside / alone)
            print(f"{verb + ' ' + name:28}{alone:7.2f}{beside:7.2f}{ratios[-1]:7.2f}", flush=True)
    return max(ratios) > ALLOWED


if __name__ == "__main__":
    sys.exit(main())
