"""The measurements that gpu.py takes, each in a process of its own. They are added to $GPUSOLVE_RESULTS."""

import json
import os
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

from gpusolve import backends
from gpusolve.backends.cuda import CudaBackend
from gpusolve.backends.cuda_setup import find_gpu
from gpusolve.model import BackendError
from gpusolve.operations.bench import known_answer
from gpusolve.operations.doctor import examine, families
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver

REPEAT_FOR = 2.0  # seconds; a quicker count is made up to five times


def record(kind: str, **fields: object) -> None:
    line = json.dumps({"kind": kind, **fields})
    print(line)
    with open(os.environ.get("GPUSOLVE_RESULTS", os.devnull), "a", encoding="utf-8") as file:
        print(line, file=file)


def count(name: str, backend: str, threads: int = 0) -> float:
    """The seconds from a loaded puzzle and a started backend to a count, which is checked."""
    puzzle, total, distinct = known_answer(name)
    solver = Solver(backend, threads or None)
    began = time.perf_counter()
    result = solver.count(puzzle, distinct=total is None)
    seconds = time.perf_counter() - began
    got, wanted = (result.distinct, distinct) if total is None else (result.count, total)
    if got != wanted:
        sys.exit(f"{backend} counted {got} for {name}, but the answer is {wanted}")
    return seconds


def start(when: str) -> None:
    """What a count pays before it can use the GPU. CuPy keeps what it compiles for later processes."""
    try:
        steps: dict[str, Callable[[], object]] = {
            "import CuPy": find_gpu,
            "make a context": lambda: find_gpu()[0].cuda.Device().mem_info,
            "our kernels": lambda: backends.create("cuda"),
            "first count": lambda: count("soma", "cuda"),
            "second count": lambda: count("soma", "cuda"),
        }
        for step, take in steps.items():
            began = time.perf_counter()
            take()
            record("start", when=when, step=step, seconds=time.perf_counter() - began)
    except BackendError as error:
        record("no gpu", reason=str(error))
        sys.exit(1)


def doctor() -> None:
    works = {}
    for finding in examine():
        record("doctor", **vars(finding))
        works[finding.name] = finding.works
    sys.exit(not all(works[name] for name in backends.NAMES))


def unpooled() -> None:
    """Launch every kernel for compute-sanitizer, which cannot see the ends of arrays within CuPy's pool."""
    find_gpu()[0].cuda.set_allocator(None)
    for family, run in families().items():
        if run(Resources("cuda")) != run(Resources("numpy")):
            sys.exit(f"the {family} kernels disagree with NumPy")
        print(family, "agrees")


def timings(backend: str, threads: str, *names: str) -> None:
    """On a GPU the first run may compile some of CuPy's kernels, so there are always two."""
    about = backends.create(backend, int(threads) or None).about
    for name in names:
        times: list[float] = []
        while len(times) < 1 + (backend == "cuda") or (len(times) < 5 and sum(times) < REPEAT_FOR):
            times.append(count(name, backend, int(threads)))
            setting = {"backend": backend, "threads": int(threads), "hardware": about}
            record("time", puzzle=name, **setting, first=times[0], best=min(times), runs=len(times))


def profile(*names: str) -> None:
    """The time in each of our kernels, with a wait around each launch. The rest is Python's and CuPy's."""
    run, launches, spent = CudaBackend._run, Counter[str](), defaultdict[str, float](float)

    def timed(backend: CudaBackend, kernel: str, *arguments: Any) -> None:
        backend.wait()
        began = time.perf_counter()
        run(backend, kernel, *arguments)
        backend.wait()
        spent[kernel] += time.perf_counter() - began
        launches[kernel] += 1

    for name in names:
        launches.clear()
        spent.clear()
        with patch.object(CudaBackend, "_run", timed):
            seconds = count(name, "cuda")
        busiest = sorted(spent, key=spent.__getitem__, reverse=True)
        kernels = [
            {"kernel": kernel, "seconds": spent[kernel], "launches": launches[kernel]} for kernel in busiest
        ]
        record("profile", puzzle=name, seconds=seconds, kernels=kernels)


PROBES: dict[str, Callable[..., None]] = {
    "start": start,
    "doctor": doctor,
    "unpooled": unpooled,
    "time": timings,
    "profile": profile,
}

if __name__ == "__main__":
    words = sys.argv[1:]
    if words[0] == "--emulate":
        sys.path.append(str(Path(__file__).resolve().parent.parent / "tests"))
        sys.modules["cupy"] = import_module("emulator").cupy(os.environ["CUPY_CACHE_DIR"])
        del words[0]
    PROBES[words[0]](*words[1:])
