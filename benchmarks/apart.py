"""Time `gpusolve apart` beside BurrTools' burrTxt, if that is on the PATH, and compare their levels.

    python benchmarks/apart.py [--timeout 120] [--no-reduce] PUZZLE...

A PUZZLE that is not an .xmpuzzle file is converted for burrTxt. Every time is of a whole command on one
thread, start-up included, and the best of three if it is under a second. The programs must agree on the
number of assemblies, and on how many come apart at each level.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

from rivals import timed

import gpusolve
from gpusolve.formats.write import encode

Answer = tuple[int, Counter[int]]  # the assemblies, and how many come apart at each level


def ours(puzzle: str, limit: float) -> tuple[float, Answer] | None:
    command = [sys.executable, "-m", "gpusolve", "apart", puzzle, "--threads", "1", "--json"]
    if not (run := timed(command, limit)):
        return None
    line = json.loads(run[1])
    return run[0], (line["assemblies"], Counter({int(level): n for level, n in line["levels"].items()}))


def theirs(puzzle: str, flags: list[str], limit: float) -> tuple[float, Answer] | None:
    with tempfile.TemporaryDirectory() as folder:
        if (path := Path(puzzle)).suffix != ".xmpuzzle":
            path = Path(folder, "puzzle.xmpuzzle")
            path.write_bytes(encode([gpusolve.load(puzzle)], path.name))
        if not (run := timed(["burrTxt", *flags, str(path)], limit)):
            return None
    if not (total := re.search(r"(\d+) assemblies and", run[1])):
        raise SystemExit(f"{puzzle}: burrTxt gave no count: {run[1][-200:]}")
    return run[0], (int(total[1]), Counter(map(int, re.findall(r"(?m)^level: (\d+)", run[1]))))


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--timeout", type=float, default=120, help="seconds for one run")
    parser.add_argument("--no-reduce", action="store_true", help="run burrTxt without -r")
    parser.add_argument("puzzles", nargs="+")
    args = parser.parse_args()
    flags, rival = ["-d"] if args.no_reduce else ["-d", "-r"], bool(shutil.which("burrTxt"))
    columns = [
        "assemblies",
        "come apart",
        "level",
        "gpusolve",
        *[f"`burrTxt {' '.join(flags)}`", "ratio"] * rival,
    ]
    print(f"| puzzle | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for puzzle in args.puzzles:
        runs = [ours(puzzle, args.timeout), *([theirs(puzzle, flags, args.timeout)] if rival else [])]
        finished = [run for run in runs if run]
        if any(answer != finished[0][1] for _, answer in finished):
            raise SystemExit(f"{puzzle}: gpusolve found {finished[0][1]}, and burrTxt {finished[1][1]}")
        cells = ["", "", ""]
        if finished:
            assemblies, levels = finished[0][1]
            cells = [f"{assemblies:,}", f"{levels.total():,}", str(max(levels, default=""))]
        cells += [f"{run[0]:.3g}" if run else f"over {args.timeout:g}" for run in runs]
        cells += [f"{finished[1][0] / finished[0][0]:.2f}" if len(finished) == 2 else ""] * rival
        print(f"| {Path(puzzle).stem} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
