"""Time gpusolve beside those of polysolve, polycube and BurrTools' burrTxt that are on the PATH.

For first solutions the rivals are CaDiCaL and CP-SAT, if python-sat and ortools are installed.

    python benchmarks/rivals.py [--timeout 40] [--budget 240] [CASE | FILE.xmpuzzle ...]

Every time is of a whole command on one thread, start-up included, and the best of three if it is under a
second. Each count is checked against gpusolve's. A BurrTools file is taken apart, where a case is counted.
Once one rival has finished a case, the others get twice its time, or five seconds.
"""

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats.write import encode
from gpusolve.model import Puzzle


@dataclass(frozen=True)
class Case:
    puzzle: str
    question: str  # total, distinct, apart or first
    flags: dict[str, str]  # the rivals that can answer it, the likely fastest first, with their best flags
    text: str = ""  # the puzzle as TOML, if it is not in the catalogue


def tiling(name: str, shape: str) -> Case:
    """The name ends with the board's size."""
    text = f'board = "{name.split("-")[-1]}"\npieces.A = {{ shape = "{shape}", amount = "any" }}'
    return Case(name, "first", {"CaDiCaL": "", "CP-SAT": ""}, text)


# polysolve knows no symmetry, and burrTxt always uses it. Polycube's -r removes the rotations of the box,
# which is gpusolve's distinct count on a flat board, or if the pieces have no mirror images among them.
CASES = {
    "soma": Case("soma", "total", {"polycube": "-b7", "polysolve": ""}),
    "soma-apart": Case("soma", "apart", {"burrTxt": "-d -r"}),
    "pentominoes": Case("pentominoes-6x10", "total", {"polycube": "-V -b12", "polysolve": ""}),
    "pentominoes-distinct": Case("pentominoes-6x10", "distinct", {"polycube": "-r -V -b11", "burrTxt": "-r"}),
    "kanoodle": Case("kanoodle-5x11", "total", {"polycube": "-V -b12", "polysolve": ""}),
    "n-5x5x5": Case("n-5x5x5", "total", {"polysolve": ""}),
    "bedlam-distinct": Case("bedlam", "distinct", {"polycube": "-r -V -F -m12 -e6 -b4", "burrTxt": "-r"}),
    **{name: tiling(name, "###/.#.") for name in ["t-30x32"]},
    **{name: tiling(name, "####/.#..") for name in ["y-22x15", "y-35x13"]},
    **{name: tiling(name, "#####/.##..") for name in ["heptomino-28x19", "heptomino-26x21"]},
}


def polycube_text(puzzle: Puzzle) -> bytes:
    """A full box, with its longest side along x, where Polycube's fixed order of cells does best."""
    sides = sorted([*(max(axis) + 1 for axis in zip(*puzzle.board.shape.cells)), 1][:3], reverse=True)
    lines = ["D:xDim={}:yDim={}:zDim={}".format(*sides)]
    for number, piece in enumerate(puzzle.pieces):
        layout = ", ".join(" ".join(map(str, (*cell, 0)[:3])) for cell in piece.shapes[0].cells)
        lines += [f"C:name=p{number}c{copy}:layout={layout}" for copy in range(piece.high)]
    return "\n".join([*lines, "~D", ""]).encode()


@dataclass(frozen=True)
class Rival:
    suffix: str
    write: Callable[[Puzzle], bytes]
    always: str  # flags that only make it quiet
    counts: dict[str, str]  # for each question, where its counts are in its output
    command: tuple[str, ...] = ()  # if it is not the rival's name
    module: str = ""  # that this command needs


def cells_text(puzzle: Puzzle) -> bytes:
    """A tiling by pieces in any number, as an exact cover of its cells."""
    problem = compile_puzzle(puzzle).problem
    rows = [range(problem.cells), *np.split(problem.covers, problem.starts[1:-1])]
    return "\n".join(" ".join(map(str, row)) for row in rows).encode()


def general_solver(name: str, module: str) -> Rival:
    command = sys.executable, str(Path(__file__).with_name("general_solvers.py")), name
    return Rival(".dlx", cells_text, "", {"first": r"solutions: (\d)"}, command, module)


def is_installed(name: str) -> bool:
    return bool(find_spec(RIVALS[name].module) if RIVALS[name].module else shutil.which(name))


RIVALS = {
    "polycube": Rival(
        ".txt", polycube_text, "-i -q", dict.fromkeys(["total", "distinct"], r"(?m)^SOLUTIONS=\s*(\d+)")
    ),
    "polysolve": Rival(
        ".json",
        lambda puzzle: encode([puzzle], "p.json"),
        "--discard-solution -pl 0",
        {"total": r"number of solutions = (\d+)"},
    ),
    "burrTxt": Rival(
        ".xmpuzzle",
        lambda puzzle: encode([puzzle], "p.xmpuzzle"),
        "-q",
        {"distinct": r"(\d+) assemblies", "apart": r"(\d+) assemblies and (\d+) solutions"},
    ),
    "CaDiCaL": general_solver("cadical", "pysat"),
    "CP-SAT": general_solver("cp-sat", "ortools"),
}
OURS = {  # for each question: the arguments, and the keys of the answer
    "total": (["count"], ["count"]),
    "distinct": (["count", "--distinct"], ["distinct"]),
    "apart": (["apart"], ["assemblies", "separable"]),
    "first": (["solve"], ["solutions"]),
}


def timed(command: list[str], limit: float) -> tuple[float, str] | None:
    """The seconds and the output, or None if the limit cut it off."""
    times: list[float] = []
    while len(times) < 3 and min(times, default=0) < 1:
        began = time.perf_counter()
        try:
            done = subprocess.run(command, capture_output=True, errors="replace", timeout=limit, check=False)
        except subprocess.TimeoutExpired:
            return None
        times.append(time.perf_counter() - began)
        if done.returncode and not done.stdout:
            raise SystemExit(f"{' '.join(command)} failed: {done.stderr}")
    return min(times), done.stdout


def row(case: Case, rivals: list[str], limits: Iterator[float], folder: Path) -> list[str]:
    """The cells of one row of the table. `limits` gives the most seconds that the next run may take."""
    arguments, keys = OURS[case.question]
    if case.text:
        case = replace(case, puzzle=str(folder / f"{case.puzzle}.toml"))
        Path(case.puzzle).write_text(case.text)
    command = [sys.executable, "-m", "gpusolve", *arguments, case.puzzle, "--threads", "1", "--json"]
    ours = timed(command, limit := next(limits))
    answer = ours and [json.loads(ours[1])[key] for key in keys]
    answer = answer and [len(each) if isinstance(each, list) else each for each in answer]
    cells, best = {"gpusolve": f"{ours[0]:.3g}" if ours else f"over {limit:.3g}"}, float("inf")
    for name in (name for name in case.flags if name in rivals):
        rival, path = RIVALS[name], Path(case.puzzle)
        if path.suffix != rival.suffix:
            puzzle, path = gpusolve.load(case.puzzle), folder / f"puzzle{rival.suffix}"
            assert isinstance(puzzle, Puzzle)
            path.write_bytes(rival.write(puzzle))
        limit = min(next(limits), max(2 * best, 5))
        theirs = timed(
            [*(rival.command or [name]), *rival.always.split(), *case.flags[name].split(), str(path)], limit
        )
        flags = f" `{case.flags[name]}`" if case.flags[name] else ""
        cells[name] = (f"{theirs[0]:.3g}" if theirs else f"over {limit:.3g}") + flags
        if theirs:
            found = re.search(rival.counts[case.question], theirs[1])
            counts = found and list(map(int, found.groups()))
            if not counts or counts != (answer := answer or counts):
                raise SystemExit(f"{case.puzzle}: {name} found {counts}, and gpusolve {answer}")
            best = min(best, theirs[0])
    finished = ours and best < float("inf")
    ratio = f"{best / ours[0]:.2f}" if ours and finished else ""
    if ours and finished and best < ours[0]:
        ratio = f"**{ratio}**"
    shown = " / ".join(f"{count:,}" for count in answer or ())
    return [
        f"{Path(case.puzzle).stem}, {case.question}",
        shown,
        *(cells.get(name, "") for name in ["gpusolve", *rivals]),
        ratio,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--timeout", type=float, default=40, help="seconds for one run")
    parser.add_argument("--budget", type=float, default=240, help="seconds for the whole table")
    parser.add_argument(
        "cases", nargs="*", help=f"BurrTools files, to be added to all of or some of: {', '.join(CASES)}"
    )
    args = parser.parse_args()
    files = [name for name in args.cases if name.endswith(".xmpuzzle")]
    if unknown := set(args.cases) - {*CASES, *files}:
        parser.error(f"no case is named {min(unknown)}; the cases are {', '.join(CASES)}")
    cases = [Case(name, "apart", {"burrTxt": "-d -r"}) for name in files]
    cases += [CASES[name] for name in [name for name in args.cases if name in CASES] or CASES]
    if not (rivals := list(filter(is_installed, RIVALS))):
        parser.error(f"none of {', '.join(RIVALS)} is installed")
    end = time.monotonic() + args.budget
    limits = iter(lambda: max(0.1, min(args.timeout, end - time.monotonic())), None)
    print(f"| case | count | gpusolve | {' | '.join(rivals)} | fastest rival / gpusolve |")
    print("|---|" + "--:|" * (len(rivals) + 3))
    with tempfile.TemporaryDirectory() as folder:
        for case in cases:
            if time.monotonic() < end and set(case.flags) & set(rivals):
                print(f"| {' | '.join(row(case, rivals, limits, Path(folder)))} |", flush=True)
    if time.monotonic() >= end:
        print("The budget ran out, and any later cases were left out.", file=sys.stderr)


if __name__ == "__main__":
    main()
