"""All that is wanted from a machine with a GPU, from a bare checkout and with no network.

The stages go in order of value, each in a process of its own and under a time limit. The limits up to
`one-thread` add up to less than ten minutes. What has been learnt is on disk at every moment: log.txt has
the output, results.jsonl each stage's outcome and each measurement, and summary.txt the tables.
"""

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PROBES = str(ROOT / "benchmarks" / "gpu_probes.py")
SHORT = ("bedlam", "one-sided-6x15", "y-15x15", "n-5x5x5", "pentominoes-6x10")
LONG = ("mixed-8x10", "one-sided-9x10")  # these take one thread of a CPU over ten seconds
OTHERS = ("beam:pentahexes-11x10", "apart:burr", "apart:soma")
EMULATED = ("soma", "beam:one-sided-9x10", "apart:burr"), ("pentominoes-6x10",)  # in their place


@dataclass(frozen=True)
class Stage:
    name: str
    seconds: float
    command: list[str]
    needs_gpu: bool = False


def stages(emulate: bool, cases: list[str]) -> Iterator[Stage]:
    def probe(*words: str) -> list[str]:
        return [sys.executable, PROBES, *(["--emulate"] if emulate else []), *words]

    def sanitizer(tool: str, seconds: float) -> Stage:
        prefix = [] if emulate else ["compute-sanitizer", "--tool", tool, "--error-exitcode", "1"]
        return Stage(tool, seconds, [*prefix, *probe("unpooled")], needs_gpu=True)

    short, long = (cases, ()) if cases else EMULATED if emulate else ((*OTHERS, *SHORT), LONG)
    tests = [sys.executable, PROBES, "tests", *(["8"] if emulate else [])]  # they start their own emulator
    timed = (*short[:5], *long, *short[5:])
    yield Stage("build", 60, [sys.executable, "kernels/compile.py"])
    yield Stage("first-start", 50, probe("start", "first"), needs_gpu=True)
    yield Stage("doctor", 60, probe("doctor"))
    yield Stage("tests", 80, tests, needs_gpu=True)
    yield sanitizer("memcheck", 60)
    yield Stage("later-start", 15, probe("start", "later"), needs_gpu=True)
    yield Stage("cuda", 80, probe("time", "cuda", "0", *timed), needs_gpu=True)
    yield Stage("auto", 60, probe("time", "auto", "0", *timed), needs_gpu=True)
    yield Stage("all-threads", 45, probe("time", "cpu", "0", *short, *long))
    yield Stage("one-thread", 85, probe("time", "cpu", "1", *short, *long[:1]))
    yield Stage("profile", 60, probe("profile", *short[:4], *long), needs_gpu=True)
    for tool in ("racecheck", "synccheck", "initcheck"):
        yield sanitizer(tool, 90)
    yield Stage("one-thread-long", 300, probe("time", "cpu", "1", *long[1:]))


def run(stage: Stage, log: Path, environment: dict[str, str], scale: float) -> str:
    """The outcome. At the limit the stage is killed, with whatever it has started."""
    if not shutil.which(stage.command[0]):
        return f"skipped: there is no {stage.command[0]}"
    with log.open("a", encoding="utf-8") as output:
        print(f"\n=== {stage.name}", file=output, flush=True)
        process = subprocess.Popen(
            stage.command, cwd=ROOT, env=environment, stdout=output, stderr=output, start_new_session=True
        )
    try:
        status = process.wait(stage.seconds * scale)
        return f"failed with status {status}" if status else "passed"
    except subprocess.TimeoutExpired:
        return "out of time"
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def summary(records: list[dict[str, Any]]) -> str:
    def of(kind: str) -> list[dict[str, Any]]:
        return [record for record in records if record["kind"] == kind]

    lines = [f"{r['stage']:16} {r['seconds']:6.1f} s  {r['outcome']}" for r in of("stage")]
    lines += ["", *(f"{r['name']:8} {'works' if r['works'] else 'no':6} {r['detail']}" for r in of("doctor"))]
    lines += ["", *(f"{r['when']} start: {r['step']:14} {r['seconds']:7.3f} s" for r in of("start"))]
    lines += ["", *(f"failed: {r['puzzle']}: {r['reason']}" for r in of("failure"))]
    table: dict[str, dict[str, Any]] = {}
    for r in sorted(of("time"), key=lambda r: -r["seconds"]):  # so that the best run has the last word
        row = table.setdefault(r["puzzle"], {})
        if r["backend"] == "cuda":
            row |= {
                "cuda, first": r["first"],
                "cuda": r["seconds"],
                "launches": r["launches"],
                "waits": r["waits"],
            }
        elif r["backend"] == "auto":
            row |= {"auto": r["seconds"], "won by": r["winner"]}
        else:
            row["1 thread" if r["threads"] == 1 else "all threads"] = r["seconds"]
    columns = (
        "cuda, first",
        "cuda",
        "launches",
        "waits",
        "auto",
        "won by",
        "all threads",
        "1 thread",
        "1 / cuda",
    )
    lines += ["", f"{'seconds':24}" + "".join(f"{column:>12}" for column in columns)]
    for puzzle, row in sorted(table.items()):
        if {"cuda", "1 thread"} <= row.keys():
            row["1 / cuda"] = row["1 thread"] / row["cuda"]
        cells = (row.get(column, "-") for column in columns)
        lines.append(
            f"{puzzle:24}" + "".join(f"{c:12.3f}" if isinstance(c, float) else f"{c:>12}" for c in cells)
        )
    for r in of("profile"):
        busiest = ", ".join(
            f"{k['kernel']} {k['seconds']:.3f} s in {k['launches']}" for k in r["kernels"][:5]
        )
        lines += ["", f"{r['puzzle']}, {r['seconds']:.3f} s: {busiest}"]
    return "\n".join(lines) + "\n"


def main() -> int:
    names = [stage.name for stage in stages(False, [])]
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=f"{', '.join(names)} [default: all]")
    parser.add_argument(
        "-o", "--output", type=Path, default=Path("gpu-results"), help="[default: %(default)s]"
    )
    parser.add_argument(
        "--case", action="append", default=[], help="PUZZLE, beam:PUZZLE or apart:PUZZLE to time"
    )
    parser.add_argument("--scale", type=float, default=1.0, help="multiplies every time limit")
    parser.add_argument(
        "--emulate", action="store_true", help="rehearse without a GPU; its times mean nothing"
    )
    args = parser.parse_args()
    if unknown := set(args.stages) - set(names):
        parser.error(f"there is no stage {min(unknown)}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the stage in hand is killed too

    folder = args.output.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    log, results = folder / "log.txt", folder / "results.jsonl"
    log.write_bytes(b"")
    results.write_bytes(b"")
    records: list[dict[str, Any]] = []
    heading = "The GPU was emulated, so the times of cuda mean nothing.\n\n" if args.emulate else ""
    with tempfile.TemporaryDirectory() as cache:  # an empty one, so that the first start compiles
        environment = os.environ | {
            "CUPY_CACHE_DIR": cache,
            "GPUSOLVE_RESULTS": str(results),
            "PYTHONPATH": os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")])),
            "PYTHONUNBUFFERED": "1",
        }
        for stage in stages(args.emulate, args.case):
            if args.stages and stage.name not in args.stages:
                continue
            began, absent = time.monotonic(), any(record["kind"] == "no gpu" for record in records)
            outcome = (
                "skipped: no GPU" if stage.needs_gpu and absent else run(stage, log, environment, args.scale)
            )
            record = {
                "kind": "stage",
                "stage": stage.name,
                "outcome": outcome,
                "seconds": time.monotonic() - began,
            }
            with results.open("a", encoding="utf-8") as file:
                print(json.dumps(record), file=file)
            records = [json.loads(line) for line in results.read_text(encoding="utf-8").splitlines()]
            (folder / "summary.txt").write_text(heading + summary(records), encoding="utf-8")
            print(f"{stage.name}: {outcome}", flush=True)
            if outcome.startswith("failed"):
                print(
                    *log.read_text(encoding="utf-8", errors="replace").splitlines()[-15:],
                    sep="\n",
                    flush=True,
                )
    print("\n" + heading + summary(records))
    return any(r["kind"] == "stage" and not r["outcome"].startswith(("passed", "skipped")) for r in records)


if __name__ == "__main__":
    sys.exit(main())
