"""Time gpusolve beside the exact-cover libraries xcover and miniexact. One thread each.

    pip install . xcover miniexact
    python benchmarks/libraries.py [--timeout 60] [CASE...]

Each solver runs in a process of its own, is warmed up on a tiny problem, and is then timed from a problem
in memory to its total. The libraries are given the placements ready made; gpusolve has to find them.
"""

import argparse
import itertools
import multiprocessing
import time
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.operations.bench import CASES, known_answer
from gpusolve.search.presolve.bounds import single, without_idle_counters

Cover = tuple[list[list[str]], list[str]]  # options, and the items that are secondary


def queens(size: int) -> Cover:
    options = [[f"r{r}", f"c{c}", f"a{r + c}", f"b{r - c}"] for r in range(size) for c in range(size)]
    return options, sorted({item for option in options for item in option[2:]})


def latin_squares(size: int) -> Cover:
    """Those whose first row is in order."""
    cube = itertools.product(range(size), repeat=3)
    return [[f"p{r},{c}", f"r{r},{n}", f"c{c},{n}"] for r, c, n in cube if r or c == n], []


COVERS = {
    "queens-6": (queens(6), 4),
    "queens-13": (queens(13), 73712),
    "latin-6": (latin_squares(6), 1128960),
}


def cover_of(name: str) -> Cover:
    if name in COVERS:
        return COVERS[name][0]
    problem = without_idle_counters(compile_puzzle(known_answer(name)[0]).problem)[0]
    assert single(problem).all(), f"{name} has copies, which a plain exact cover cannot count"
    cells = (problem.covers[a:b] for a, b in itertools.pairwise(problem.starts))
    pieces = (problem.uses[kind].nonzero()[0] for kind in problem.kind)
    return [[f"c{c}" for c in some] + [f"p{p}" for p in piece] for some, piece in zip(cells, pieces)], []


def by_gpusolve(name: str) -> Callable[[], int]:
    given: Any = COVERS[name][0] if name in COVERS else (known_answer(name)[0], None)
    return lambda: gpusolve.count(given[0], optional=given[1], threads=1)


def by_xcover(name: str) -> Callable[[], int]:
    from xcover import covers

    options, secondary = cover_of(name)
    return lambda: sum(1 for _ in covers(options, secondary=secondary or None))


def by_miniexact(name: str) -> Callable[[], int]:
    from miniexact import miniexacts_x

    options, secondary = cover_of(name)

    def count() -> int:
        solver, items = miniexacts_x(), dict.fromkeys(item for option in options for item in option)
        number = {item: solver.primary(item) for item in items if item not in secondary}
        number |= {item: solver.secondary(item) for item in secondary}
        for option in options:
            solver.add([number[item] for item in option])
        return sum(1 for _ in iter(solver.solve, 20))

    return count


SOLVERS = {"gpusolve": by_gpusolve, "xcover": by_xcover, "miniexact": by_miniexact}


def measure(solver: str, name: str, pipe: Any) -> None:
    SOLVERS[solver]("queens-6")()
    count = SOLVERS[solver](name)
    pipe.send("ready")
    began = time.perf_counter()
    pipe.send((count(), time.perf_counter() - began))


def in_a_process(solver: str, name: str, timeout: float) -> tuple[int, float] | None:
    mine, theirs = multiprocessing.Pipe()
    process = multiprocessing.Process(target=measure, args=(solver, name, theirs))
    process.start()
    theirs.close()
    mine.recv()
    outcome = mine.recv() if mine.poll(timeout) else None
    process.kill()
    process.join()
    return outcome


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("cases", nargs="*", default=["soma", *CASES, *COVERS])
    args = parser.parse_args()
    solvers = [name for name in SOLVERS if find_spec(name)]
    print("| case |", " | ".join(solvers), "|\n|---|" + "--:|" * len(solvers))
    for name in args.cases:
        total, cells = COVERS[name][1] if name in COVERS else known_answer(name)[1], []
        for solver in solvers:
            outcome = in_a_process(solver, name, args.timeout)
            assert outcome is None or outcome[0] == total, f"{solver} counted {outcome} for {name}"
            cells.append(f"{outcome[1]:.3g}" if outcome else f"over {args.timeout:g}")
        print(f"| {name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
