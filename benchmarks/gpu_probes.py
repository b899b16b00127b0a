"""The measurements that gpu.py takes, each in a process of its own. They are added to $GPUSOLVE_RESULTS."""

import json
import os
import sys
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from typing import Any
from unittest.mock import patch

from gpusolve import backends
from gpusolve.backends.cuda import CudaBackend, traffic
from gpusolve.backends.cuda_setup import find_gpu
from gpusolve.backends.signatures import kernels
from gpusolve.formats.own import catalogue
from gpusolve.model import BackendError, LimitError
from gpusolve.motion.search import take_apart
from gpusolve.operations.bench import known_answer
from gpusolve.operations.doctor import examine, families
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver

REPEAT_FOR = 2.0  # seconds; a quicker job is done up to five times
TIMES = {"beam": "beam_rank", "apart": "apart"}  # the kernel that a job is there to time


@dataclass(frozen=True)
class Timing:
    seconds: float  # from a loaded puzzle and a started backend to an answer, which is checked
    winner: str  # the backend that found the answer
    plan: str
    launches: int
    waits: int
    kernels: dict[str, int]  # the launches of each


def record(kind: str, **fields: object) -> None:
    line = json.dumps({"kind": kind, **fields})
    print(line)
    with open(os.environ.get("GPUSOLVE_RESULTS", os.devnull), "a", encoding="utf-8") as file:
        print(line, file=file)


def job(case: str) -> Callable[[Solver], str]:
    """A case is a puzzle to count, or is beam:PUZZLE or apart:PUZZLE. Its job returns the plan that won."""
    kind, _, name = case.rpartition(":")
    puzzle, total, distinct = (catalogue.load(name)[0], None, None) if kind == "beam" else known_answer(name)

    def check(got: object, wanted: object) -> None:
        if got != wanted:
            sys.exit(f"{case}: the result is {got}, but the answer is {wanted}")

    def count(solver: Solver) -> str:
        result = solver.count(puzzle, distinct=total is None)
        check(*((result.distinct, distinct) if total is None else (result.count, total)))
        return result.plan

    def beam(solver: Solver) -> str:
        solver.resources.only = "beam"
        check(solver.solve(puzzle) is not None, True)  # the solver verifies what it gives
        return "beam"

    def apart(solver: Solver) -> str:
        check(take_apart(puzzle, solver).assemblies, distinct)  # and it replays its plan
        return "apart"

    return {"": count, "beam": beam, "apart": apart}[kind]


def timed(case: str, backend: str, threads: int = 0) -> Timing:
    run, solver = job(case), Solver(backend, threads or None)
    launches, waits, began = traffic.launches.copy(), traffic.waits, time.perf_counter()
    plan = run(solver)
    seconds = time.perf_counter() - began
    for thread in threading.enumerate():  # a lane that has lost must not run on into the next timing
        if thread.name.startswith("gpusolve"):
            thread.join()
    if solver.gpu_fault:
        sys.exit(f"{case}: the GPU was given up: {solver.gpu_fault}")
    launches = traffic.launches - launches
    return Timing(seconds, solver.backend, plan, launches.total(), traffic.waits - waits, dict(launches))


def on_device(case: str) -> Timing:
    """Raises BackendError rather than give the CPU's time as the GPU's."""
    timing = timed(case, "cuda")
    if timing.winner != "cuda" or not timing.launches:
        raise BackendError(f"the device did not win: {timing.winner} did, by {timing.plan}")
    if (kernel := TIMES.get(case.partition(":")[0])) and kernel not in timing.kernels:
        raise BackendError(f"the kernel {kernel} was never launched")
    return timing


def require_every_kernel() -> None:
    missed = sorted(kernels(on_device=True).keys() - traffic.launches.keys())
    record("kernels", launched=dict(traffic.launches), missed=missed)
    if missed:
        sys.exit(f"never launched: {', '.join(missed)}")


def start(when: str) -> None:
    """What a count pays before it can use the GPU. CuPy keeps what it compiles for later processes."""
    try:
        steps: dict[str, Callable[[], object]] = {
            "import CuPy": find_gpu,
            "make a context": lambda: find_gpu()[0].cuda.Device().mem_info,
            "our kernels": lambda: backends.create("cuda"),
            "first count": lambda: on_device("soma"),
            "second count": lambda: on_device("soma"),
        }
        for step, take in steps.items():
            began = time.perf_counter()
            take()
            record("start", when=when, step=step, seconds=time.perf_counter() - began)
    except BackendError as error:
        record("no gpu" if backends.trouble("cuda") else "failure", puzzle="soma", reason=str(error))
        sys.exit(1)


def doctor() -> None:
    works = {}
    for finding in examine():
        record("doctor", **vars(finding))
        works[finding.name] = finding.works
    if not all(works[name] for name in backends.NAMES):
        sys.exit(1)
    require_every_kernel()


def unpooled() -> None:
    """Launch every kernel for compute-sanitizer, which cannot see the ends of arrays within CuPy's pool."""
    find_gpu()[0].cuda.set_allocator(None)
    for family, run in families().items():
        if run(Resources("cuda")) != run(Resources("numpy")):
            sys.exit(f"the {family} kernels disagree with NumPy")
        print(family, "agrees")
    require_every_kernel()


class DeviceTests:
    """A plugin for pytest, which keeps the tests that use a real device. Every file and every test has a turn
    before any has a second, so that a time limit leaves none out. Those written for the device go first."""

    def __init__(self, most: int | None) -> None:
        self.most = most

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        turns, tests, cases = {}, defaultdict[Path, dict[str, int]](dict), Counter[object]()
        for item in items:
            values = item.callspec.params.values() if hasattr(item, "callspec") else ()
            words = {*item.fixturenames, *(value for value in values if isinstance(value, str))}
            if "card" not in words and ("device" in words or ("cuda" in words and "backend" in words)):
                test = tests[item.path].setdefault(item.originalname, len(tests[item.path]))
                turns[item] = "device" not in words, cases[item.path, test], test
                cases[item.path, test] += 1
        items[:] = sorted(turns, key=turns.__getitem__)[: self.most]


def tests(most: str = "") -> None:
    import pytest

    options = ["-v", "--tb=short", "-p", "no:cacheprovider", "--ignore=tests/web", "tests"]
    sys.exit(pytest.main(options, plugins=[DeviceTests(int(most) if most else None)]))


def timings(backend: str, threads: str, *cases: str) -> None:
    """On a GPU the first run may compile some of CuPy's kernels, so there are always two."""
    about, failed = (
        backends.create("cuda" if backend == "auto" else backend, int(threads) or None).about,
        False,
    )
    for case in cases:
        runs: list[Timing] = []
        try:
            while len(runs) < (1 if backend == "cpu" else 2) or (
                len(runs) < 5 and sum(run.seconds for run in runs) < REPEAT_FOR
            ):
                runs.append(on_device(case) if backend == "cuda" else timed(case, backend, int(threads)))
                best = min(runs, key=lambda run: run.seconds)
                setting = {"backend": backend, "threads": int(threads), "hardware": about, "runs": len(runs)}
                record(
                    "time",
                    puzzle=case,
                    **setting,
                    first=runs[0].seconds,
                    best=best.seconds,
                    **asdict(runs[-1]),
                )
        except (BackendError, LimitError, MemoryError) as error:
            record("failure", puzzle=case, reason=str(error))
            failed = True
    sys.exit(failed)


def profile(*names: str) -> None:
    """The time in each of our kernels, with a wait around each launch. The rest is Python's and CuPy's."""
    run, launches, spent = CudaBackend._run, Counter[str](), defaultdict[str, float](float)

    def waited(backend: CudaBackend, kernel: str, *arguments: Any) -> None:
        backend.wait()
        began = time.perf_counter()
        run(backend, kernel, *arguments)
        backend.wait()
        spent[kernel] += time.perf_counter() - began
        launches[kernel] += 1

    for name in names:
        launches.clear()
        spent.clear()
        with patch.object(CudaBackend, "_run", waited):
            seconds = on_device(name).seconds
        busiest = sorted(spent, key=spent.__getitem__, reverse=True)
        rows = [
            {"kernel": kernel, "seconds": spent[kernel], "launches": launches[kernel]} for kernel in busiest
        ]
        record("profile", puzzle=name, seconds=seconds, kernels=rows)


PROBES: dict[str, Callable[..., None]] = {
    "start": start,
    "doctor": doctor,
    "unpooled": unpooled,
    "tests": tests,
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
