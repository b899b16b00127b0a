"""`gpusolve count`."""

from collections.abc import Iterable
from typing import Any

import click

from gpusolve.cli.console import Console, status_of
from gpusolve.cli.options import as_command
from gpusolve.cli.terminal import put, say
from gpusolve.model import Cover, Puzzle, Result, printable
from gpusolve.model.wording import amounts, many
from gpusolve.operations.reading import ReadPosition, one_board
from gpusolve.operations.requests import refuse
from gpusolve.operations.searches import counting
from gpusolve.operations.searches.counting import Count, Estimating, LongCount

NO_RECURRENCE = "These terms bear out no recurrence. One of order k needs at least 2k + 1 of them."


@as_command()
@click.option("--by", type=click.Choice(["pieces"]), help="Give a total for each choice of pieces.")
@click.option("--recurrence", is_flag=True, help="Find the shortest linear recurrence of a range of sizes.")
@click.option("--b-file", is_flag=True, help='Print a range of sizes as the "n a(n)" lines of OEIS.')
def command(
    console: Console,
    read: ReadPosition,
    request: Count,
    estimating: Estimating,
    long: LongCount,
    by: str | None,
    recurrence: bool,
    b_file: bool,
) -> None:
    """Count the solutions and, with --distinct, their classes.

    On a board with groups of labels, such as a calendar's months and days, a group that has no --open
    is counted for each of its labels. A range such as --size 4x1..30 gives a count for each size.
    """
    sizes = read.size if ".." in (read.size or "") else None
    refuse(
        [
            (b_file and console.as_json, "give --b-file or --json, not both"),
            (
                (recurrence or b_file) and not sizes,
                "--recurrence and --b-file need a range, such as --size 4x1..30",
            ),
            (
                estimating.estimate and (sizes or by or request.classed or long.wanted),
                "--estimate gives one total, with no --distinct, --by, range of sizes, checkpoint or cluster",
            ),
            (sizes and (by or long.wanted), "--by, --checkpoint and clusters take one size, not a range"),
            (
                by and long.wanted,
                "--by gives totals, with no checkpoint or cluster",
            ),
        ]
    )
    console.load(read, "pieces" if sizes else "puzzle")
    if sizes:
        return _count_sizes(console, sizes, request, recurrence, b_file)
    with counting.long_count(console.puzzles, long, console.run):
        for puzzle, title in console.boards():
            if estimating.estimate:
                _estimate(console, puzzle, estimating, title)
            elif by:
                _count_by_pieces(console, puzzle, title, request)
            elif isinstance(puzzle, Puzzle) and counting.has_challenges(puzzle) and not request.classed:
                _count_challenges(console, puzzle, title)
            else:
                result = counting.count(puzzle, request, console.run)
                if console.as_json:
                    _answer(console, result)
                else:
                    say(title + _in_words(result, request))


def _in_total(count: int) -> str:
    return f"{many(count, 'solution')} in total"


def _in_words(result: Result, request: Count) -> str:
    under = "" if request.reflections else " under rotations"
    return _in_total(result.count) + (f", {result.distinct:,} distinct{under}" if request.classed else "")


def _answer(console: Console, result: Result, **more: Any) -> None:
    counts = {"count": result.count} | ({} if result.distinct is None else {"distinct": result.distinct})
    keys = {"seconds": round(result.seconds, 6), **counts, "plan": result.plan, **more}
    console.answer(status_of(result.count), **keys)


def _estimate(console: Console, puzzle: Puzzle | Cover, request: Estimating, title: str) -> None:
    found = counting.estimate(puzzle, request, console.run)
    if console.as_json:
        keys = {"estimate": found.estimate, "low": found.low, "high": found.high}
        keys |= {"count": found.estimate} if found.exact else {"runs": found.runs}
        console.answer(status_of(found.estimate), **keys)
    elif found.exact:
        say(f"{title}Exactly {_in_total(found.estimate)}")
    else:
        say(f"{title}About {found.value} solutions in total ({found.interval})")


def _say_table(rows: Iterable[tuple[str, int, str]]) -> None:
    """A name, a count and a remark on each line."""
    shown = [(printable(name), f"{count:,}", remark) for name, count, remark in rows]
    width, digits = (max((len(row[column]) for row in shown), default=0) for column in (0, 1))
    put("".join(f"{name:{width}}  {count:>{digits}}{remark}\n" for name, count, remark in shown))


def _count_by_pieces(console: Console, puzzle: Puzzle | Cover, title: str, request: Count) -> None:
    found = (
        counting.count_classes_by_pieces(puzzle, request, console.run)
        if request.classed
        else counting.count_by_pieces(puzzle, console.run)
    )
    groups: list[dict[str, Any]] = [dict(zip(("pieces", "count", "distinct"), group)) for group in found]
    total = sum(group["count"] for group in groups)
    if console.as_json:
        return console.answer(status_of(total), count=total, groups=groups)
    _say_table(
        (
            amounts(each["pieces"]),
            each["count"],
            f"  ({each['distinct']:,} distinct)" if request.classed else "",
        )
        for each in groups
    )
    say(f"{title}{_in_total(total)}, over {many(len(groups), 'choice')} of pieces")


def _count_challenges(console: Console, puzzle: Puzzle, title: str) -> None:
    counts = counting.count_each(puzzle, console.run)
    unreal = {labels for labels in counts if any(set(each) <= set(labels) for each in puzzle.board.unreal)}
    total, real_total = sum(counts.values()), sum(counts[labels] for labels in counts.keys() - unreal)
    if console.as_json:
        keys: dict[str, Any] = {"count": total}
        if unreal:
            keys |= {"real": real_total, "unreal": [each for each in counts if each in unreal]}
        challenges = [{"open": labels, "count": count} for labels, count in counts.items()]
        keys |= {"plan": "one search for every challenge", "challenges": challenges}
        return console.answer(status_of(total), **keys)
    _say_table((" ".join(each), n, "  (not real)" if each in unreal else "") for each, n in counts.items())
    if unreal:
        say(f"{title}{real_total:,} for the {len(counts) - len(unreal):,} real challenges")
    say(f"{title}{_in_total(total)}, over {len(counts):,} challenges")


def _count_sizes(console: Console, sizes: str, request: Count, recurrence: bool, b_file: bool) -> None:
    """Print each term as it is found."""
    from gpusolve.operations.searches import sequences

    puzzle = one_board(console.puzzles, "a range of sizes takes the pieces of")
    family, terms = sequences.family(puzzle, sizes, request, console.run), list[int]()
    console.unanswered = [
        {"puzzle": puzzle.name, "board": size, "size": size} for size in map(family.size, family.lengths)
    ]
    console.flush()
    for length, result in zip(family.lengths, sequences.terms(family, console.run)):
        terms.append(family.term(result))
        if b_file:
            put(sequences.b_line(length, terms[-1]).encode())
        elif not console.as_json:
            say(f"{family.size(length)}: {_in_words(result, request)}")
        elif not recurrence or length != family.lengths[-1]:
            _answer(console, result)
    if not recurrence:
        return
    found = sequences.recurrence(terms, family, console.run)
    if console.as_json:
        keys = {"recurrence": found and found.coefficients, "start": found and found.start}
        return _answer(console, result, **keys, proved=bool(found and found.proved))
    lines = str(found or NO_RECURRENCE).split("\n")
    put("".join(f"# {line}\n" for line in lines).encode() if b_file else "\n".join(lines) + "\n")
