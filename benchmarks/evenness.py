"""Is the automatic choice ever much worse than the best single method? One thread, CPU seconds.

    python benchmarks/evenness.py [--tuning] [--quick] [--most SECONDS] [--worst ROWS] [--backend B] [WORD...]

The problems are those of held_out.py, on which nothing is tuned; with --tuning, those of families.py.
Each whose name has one of the words is run through the race, then by each method of
ours alone, and by miniexact if that is installed and the problem is a plain exact cover. A rival is stopped
as soon as it has taken longer than the best so far. The race is allowed 3 times the best, plus 0.2 s.
Every time includes turning the puzzle into tables, but miniexact is given its options ready made.
The exit status is 1 if answers differ or the race is past its allowance. It needs POSIX timers and fork.
"""

import argparse
import gc
import multiprocessing
import signal
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from typing import Any

import held_out
from families import Case, as_cover, cases

from gpusolve.model import Cover, LimitError, Puzzle
from gpusolve.search.race.race import NoAnswerError
from gpusolve.search.race.table import names
from gpusolve.solver import Solver

FACTOR, GRACE = 3, 0.2
MEMORY = 2**30
NAMES = {"count": names("counts"), "solve": names("lists")}

Outcome = tuple[int, float]  # the count or, for `solve`, 0 or 1; and the seconds


class StoppedError(BaseException):
    """Like Ctrl-C, so that no handler in the search takes it for a fault of its own."""


@dataclass(frozen=True)
class Row:
    case: Case
    auto: float
    finished: bool  # if not, `auto` is the time after which it was stopped
    rival: str  # the quickest, or "" if none beat the race
    best: float
    raced: bool  # whether the rivals were run

    @property
    def used(self) -> float:
        """The share of its allowance that the race took."""
        return self.auto / (FACTOR * self.best + GRACE)

    @property
    def fails(self) -> bool:
        return self.used > 1 or (not self.finished and bool(self.rival))

    def __str__(self) -> str:
        over = "" if self.finished else "over "
        best = (
            f"{self.best:.3f} | {self.rival}"
            if self.rival
            else " | none is quicker"
            if self.raced
            else " | not tried"
        )
        return f"| {self.case} | {over}{self.auto:.3f} | {best} | {over}{self.used:.2f} |"


def stop(*_: Any) -> None:
    raise StoppedError


def timed(answer: Callable[[], int], most: float) -> Outcome | None:
    """None if there is no answer within so many seconds."""
    began = time.thread_time()  # the clock of the whole process turns coarse while the timer runs
    try:
        try:
            signal.setitimer(signal.ITIMER_PROF, most)
            return answer(), time.thread_time() - began
        finally:
            signal.setitimer(signal.ITIMER_PROF, 0)
    except (StoppedError, NoAnswerError, LimitError):
        return None


def by_gpusolve(puzzle: Puzzle | Cover, query: str, backend: str, only: str | None) -> int:
    solver = Solver(backend, threads=1, memory=MEMORY)
    solver.resources.only = only
    return solver.count(puzzle).count if query == "count" else int(solver.solve(puzzle) is not None)


def by_miniexact(cover: Cover, query: str) -> int:
    from miniexact import miniexacts_x

    solver = miniexacts_x()
    number = {at: solver.primary(f"i{at}") for at, item in enumerate(cover.items) if not item.secondary}
    number |= {at: solver.secondary(f"i{at}") for at, item in enumerate(cover.items) if item.secondary}
    for option in cover.options:
        solver.add([number[item] for item in option])
    solved, exhausted = 10, 20
    return (
        sum(1 for _ in iter(solver.solve, exhausted)) if query == "count" else int(solver.solve() == solved)
    )


def plain_cover(puzzle: Puzzle | Cover) -> Cover | None:
    """The puzzle as an exact cover with no colours or multiplicities, if it is one."""
    cover = puzzle if isinstance(puzzle, Cover) else as_cover(lambda: puzzle)
    plain = all(item.secondary or item.low == item.high == 1 for item in cover.items)
    return cover if plain and not cover.colours else None


def timed_apart(answer: Callable[[], int], most: float) -> Outcome | None:
    """The same as `timed`, in a process that the timer kills, for code that does not return to Python."""

    def work() -> None:
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        theirs.send(timed(answer, most))

    mine, theirs = multiprocessing.Pipe()
    process = multiprocessing.get_context("fork").Process(target=work)
    process.start()
    process.join()
    return mine.recv() if mine.poll() else None


def measure(case: Case, backend: str, most: float, quick: bool, answers: dict[str, int]) -> Row:
    """Adds to `answers` what each method that finished has said."""
    puzzle = case.make()
    gc.collect()
    gc.freeze()  # so that no method pays for collecting the puzzle
    auto = timed(partial(by_gpusolve, puzzle, case.query, backend, None), most)
    if auto:
        answers[f"auto {case.form}"] = auto[0]
    rivals = {
        name: partial(timed, partial(by_gpusolve, puzzle, case.query, backend, name))
        for name in NAMES[case.query]
    }
    if find_spec("miniexact") and (cover := plain_cover(puzzle)):
        rivals["miniexact"] = partial(timed_apart, partial(by_miniexact, cover, case.query))
    winner, best = "", auto[1] if auto else most / FACTOR
    raced = not quick or auto is None or best > GRACE
    for name, run in rivals.items() if raced else ():
        if outcome := run(best):
            answers[f"{name} {case.form}"] = outcome[0]
            if outcome[1] < best:
                winner, best = name, outcome[1]
    gc.unfreeze()
    seconds = auto[1] if auto else most
    return Row(case, seconds, auto is not None, winner, best if winner else seconds, raced)


def warm_up(backend: str) -> None:
    """Import everything, which a process does only once."""
    if find_spec("miniexact"):
        import miniexact  # noqa: F401
    for case in cases():
        if case.name in ("Soma", "pentominoes 3x20", "12 rectangles in 20x20"):
            puzzle = case.make()
            for name in NAMES[case.query]:
                timed(partial(by_gpusolve, puzzle, case.query, backend, name), 0.1)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("--most", type=float, default=6, help="seconds after which the race is stopped")
    parser.add_argument("--worst", type=int, default=10, help="rows in the final table")
    parser.add_argument(
        "--quick", action="store_true", help=f"run no rival if the race takes under {GRACE} s"
    )
    parser.add_argument("--tuning", action="store_true", help="run the problems that the search is tuned on")
    parser.add_argument("--backend", default="cpu")
    parser.add_argument("words", nargs="*", default=[""])
    args = parser.parse_args()
    signal.signal(signal.SIGPROF, stop)
    warm_up(args.backend)
    rows: list[Row] = []
    answers: dict[tuple[str, str], dict[str, int]] = {}
    for case in cases() if args.tuning else cases(held_out.COUNTS, held_out.FIRSTS):
        if any(word in str(case) for word in args.words):
            said = answers.setdefault((case.query, case.name), {})
            rows.append(measure(case, args.backend, args.most, args.quick, said))
            print(rows[-1], file=sys.stderr, flush=True)
    print("| problem | race | best | by | share of the allowance |\n|---|--:|--:|---|--:|")
    print(*sorted(rows, key=lambda row: -row.used)[: args.worst], sep="\n")
    print(f"\n{sum(not row.fails for row in rows)} of {len(rows)} are within {FACTOR} x best + {GRACE} s.")
    if unfinished := [str(row.case) for row in rows if not row.finished]:
        print(f"The race did not finish in {args.most:g} s:", "; ".join(unfinished))
    disputed = {problem: said for problem, said in answers.items() if len(set(said.values())) > 1}
    for problem, said in disputed.items():
        print("ANSWERS DIFFER:", *problem, said)
    return int(bool(disputed) or any(row.fails for row in rows))


if __name__ == "__main__":
    sys.exit(main())
