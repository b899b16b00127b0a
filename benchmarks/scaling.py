"""How gpusolve scales, and what its features cost. The machine should be idle and have two cores or more.

python benchmarks/scaling.py [start|threads|memory|length|listing|dates|checkpoint|workers|join|parts]...
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.operations.bench import known_answer
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.counting.ledger import Ledger
from gpusolve.search.levels.loop import Frontier
from gpusolve.search.levels.study import Study
from gpusolve.search.methods.sweep.counter import Sweep
from gpusolve.search.methods.tightest.counter import Tightest
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver

GPUSOLVE = [sys.executable, "-m", "gpusolve"]
LARGE = ("one-sided-6x15", "bedlam")


def run(*command: object, keep_output: bool = True) -> tuple[float, float, str]:
    """The wall seconds, the peak resident megabytes and the output of a command."""
    began, words = time.perf_counter(), list(map(str, command))
    output = subprocess.PIPE if keep_output else subprocess.DEVNULL
    with subprocess.Popen(words, stdout=output, stderr=subprocess.DEVNULL, text=True) as process:
        text = process.stdout.read() if process.stdout else ""
        _, status, usage = os.wait4(process.pid, 0)
    assert not status, words
    return time.perf_counter() - began, usage.ru_maxrss / 1024, text


def count(name: str, *options: object, times: int = 3) -> tuple[float, float]:
    """The best seconds that a count reports for itself, so without start-up, and its peak megabytes."""
    runs = [run(*GPUSOLVE, "count", name, "--json", *options) for _ in range(times)]
    records = [json.loads(output) for _, _, output in runs]
    assert os.path.exists(name) or all(record["count"] == known_answer(name)[1] for record in records)
    return min(record["seconds"] for record in records), max(peak for _, peak, _ in runs)


def start() -> None:
    """Commands take turns with the yardstick, since a shared machine's speed drifts."""

    def beside_numpy(*arguments: str) -> None:
        pairs = [
            (run(sys.executable, "-c", "import numpy")[0], run(*GPUSOLVE, *arguments)[0]) for _ in range(15)
        ]
        floor, seconds = map(min, zip(*pairs))
        print(*arguments, f"takes {seconds:.3f} s, {seconds / floor:.2f} times the {floor:.3f} s of NumPy")

    beside_numpy("count", "soma")
    meiji, blocks = [f"meiji-{kind}" for kind in ("white", "milk", "black")], [f"blocks-{n}" for n in "123"]
    for name in ["coincidix", *meiji, *blocks, "pentominoes", "soma", "tangram"]:
        beside_numpy("solve", name)


def threads() -> None:
    for name in LARGE:
        one, two = (count(name, "--threads", n, times=5)[0] for n in (1, 2))
        print(f"{name}: {one:.2f} s on one thread, {two:.2f} s on two, {one / two:.2f} times as fast")


def memory() -> None:
    for options in ([], ["--memory", "400M"], ["--memory", "100M"]):
        seconds, peak = count(LARGE[0], *options)
        print(f"{LARGE[0]} {' '.join(options)}: {seconds:.2f} s, {peak:.0f} MB")


def length() -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "strip.toml")
        for cells in (40, 400):
            path.write_text(f'board = "8x{cells}"\n[pieces]\nD = {{ shape = "##", amount = {4 * cells} }}')
            print(f"dominoes in 8x{cells}: {count(str(path))[0]:.3f} s")


def listing() -> None:
    for limit in (20_000, 200_000):
        seconds, peak, _ = run(
            *GPUSOLVE, "solve", "kanoodle-5x11", "--json", "--limit", limit, keep_output=False
        )
        print(f"listing {limit:,} solutions: {seconds:.1f} s, {peak:.0f} MB")


def dates() -> None:
    for options in (["--open", "Jan", "--open", "25"], []):
        runs = [run(*GPUSOLVE, "count", "calendar", "--json", *options) for _ in range(5)]
        inside = min(json.loads(output)["seconds"] for _, _, output in runs)
        print(f"calendar {' '.join(options)}: {min(runs)[0]:.3f} s, of which counting {inside:.3f} s")


def checkpoint() -> None:
    for name in (*LARGE, "y-15x15"):
        plain, kept = [], []
        for _ in range(5):
            with tempfile.TemporaryDirectory() as folder:
                plain.append(run(*GPUSOLVE, "count", name, "--threads", 1)[0])
                kept.append(
                    run(*GPUSOLVE, "count", name, "--threads", 1, "--checkpoint", Path(folder, "c"))[0]
                )
        print(f"{name}: {min(plain):.2f} s, and {min(kept):.2f} s with a checkpoint")


def workers() -> None:
    one, two = (count("bedlam", "--workers", n, "--threads", 1)[0] for n in (1, 2))
    print(f"bedlam: {one:.2f} s on one worker, {two:.2f} s on two, {one / two:.2f} times as fast")


def _job(name: str) -> Job:
    """Plan a count by the method that wins its race."""
    problem, resources = compile_puzzle(known_answer(name)[0]).problem, Resources("cpu", 1)
    method = (Tightest if name == "bedlam" else Sweep)(Study(problem, resources), resources)
    while method.job is None:
        list(method.run(0.0))
    assert method.repeats == 1
    return Job(method.problem, method.job.plan, resources, method.job.graph)


def join() -> None:
    """What the backward pass and the join in the middle save, and how full the stored rows are."""
    for name in ("langford-15", LARGE[0]):
        puzzle, job = known_answer(name)[0], _job(name)
        assert job.graph is not None
        joined, forward = Solver("cpu", 1).count(puzzle), Solver("cpu", 1).trace(puzzle)
        level = forward.levels[job.plan.middle - 2]
        fill = level.states / job.graph.sizes[level.level] / len(job.graph.tallies.levels[level.level])
        print(f"{name}: {joined.seconds:.2f} s joined, {forward.seconds:.2f} s forward all the way")
        print(f"  the last rows stored before the join are {fill:.1%} full")


def parts() -> None:
    """Cut a count as a cluster does, and work off each chunk on one thread."""
    for name in LARGE:
        Solver("cpu", 1).count(known_answer(name)[0])
        began = time.perf_counter()
        job = _job(name)
        ledger = job.start()
        steps = job.run(ledger)
        while isinstance(first := ledger.pending[0], Frontier) and len(first) < 512:
            next(steps)
        print(f"{name}: {time.perf_counter() - began:.2f} s before it can be cut")
        chunks = ledger.pending
        for wanted in (1, 2, 16, 256):
            while len(chunks) < wanted:
                chunks.sort(key=job.share)
                chunks[-1:] = job.halves(chunks[-1])
            times, total = [], ledger.total
            for chunk in chunks:
                began, own = time.perf_counter(), Ledger(job.plan, pending=[chunk])
                list(job.run(own))
                times.append(time.perf_counter() - began)
                total += own.total
            assert total == known_answer(name)[1]
            print(f"  {wanted} parts: {sum(times):.2f} s in all, the longest {max(times):.3f} s")


MEASURES: list[Callable[[], Any]] = [
    start,
    threads,
    memory,
    length,
    listing,
    dates,
    checkpoint,
    workers,
    join,
    parts,
]

if __name__ == "__main__":
    for measure in MEASURES:
        if measure.__name__ in sys.argv or len(sys.argv) == 1:
            measure()
