"""Opening labelled cells, from the words that people type: `A1,B4`, `Dec 25`, `2026-12-25` or `today`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gpusolve.formats.fields import quoted
from gpusolve.formats.spelling import suggest
from gpusolve.model import InputError, Puzzle

if TYPE_CHECKING:
    from datetime import date

MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
DAYS_AHEAD = {"yesterday": -1, "today": 0, "tomorrow": 1}


def with_opened(puzzle: Puzzle, words: Sequence[str]) -> Puzzle:
    """The puzzle with these labelled cells kept empty too. One word may name several."""
    if not words:
        return puzzle
    if not puzzle.board.labels:
        raise InputError(
            f"{puzzle.name}: cannot open {quoted(words[0])}, because the board has no labelled cells"
        )
    named = (label for word in words for label in _labels(puzzle, word))
    opened = tuple(dict.fromkeys([*puzzle.board.opened, *named]))
    return settle_groups(replace(puzzle, board=replace(puzzle.board, opened=opened)), puzzle.name)


def settle_groups(puzzle: Puzzle, where: str) -> Puzzle:
    """Once two labels of one group are open, the open cells are the user's own choice, and no more open.

    The exception is a board on which the pieces leave exactly the room for one more from each other group.
    """
    board, opened = puzzle.board, set(puzzle.board.opened)
    doubled = next((both for group in board.groups if len(both := [a for a in group if a in opened]) > 1), ())
    chosen = tuple(group for group in board.groups if opened.intersection(group))
    if not doubled or chosen == board.groups:
        return puzzle
    area = sum(p.low * min((len(shape.cells) for shape in p.shapes), default=0) for p in puzzle.pieces)
    room = len(board.shape.cells) - area - len(opened) - (len(board.groups) - len(chosen))
    if room == 0 or (room > 0 and len(opened) < len(board.groups)):
        return puzzle
    if len(opened) < len(board.groups):
        raise InputError(
            f"{where}: {doubled[0]} and {doubled[1]} are in one group, so the other open cells cannot be "
            f"taken one from each group; name all {len(board.groups)}, not {len(opened)}"
        )
    return replace(puzzle, board=replace(board, groups=chosen))


def _labels(puzzle: Puzzle, text: str) -> Iterator[str]:
    """A label that itself has a comma or a space wins over the words in it."""
    words = [text] if _matches(puzzle, text) else re.findall(r"[^\s,;]+", text) or [text]
    for word in words:
        found = _matches(puzzle, word)
        if len(found) == 1:
            yield found[0]
        elif day := _date(word, puzzle.name):
            yield from _date_labels(puzzle, day, word)
        elif re.fullmatch(r"\d{1,2}[./-]\d{1,2}([./-]\d{2,4})?", word):
            raise InputError(
                f"{puzzle.name}: {quoted(word)} may have the day or the month first; "
                "write a date as Dec,25 or 2026-12-25"
            )
        else:
            advice = suggest(word, [*puzzle.board.labels, *(DAYS_AHEAD if _matches(puzzle, "may") else ())])
            raise InputError(f"{puzzle.name}: no cell is labelled {quoted(word)}; {advice}")


def _matches(puzzle: Puzzle, word: str) -> list[str]:
    """The label itself, or else its other spellings: Sep for SEPTEMBER, and 5 for 05 or 5th."""
    if word in puzzle.board.labels:
        return [word]
    wanted = _plain(word)
    in_full = wanted in MONTHS + WEEKDAYS
    return [
        label
        for label in puzzle.board.labels
        if (plain := _plain(label)) == wanted or (in_full and len(plain) > 2 and wanted.startswith(plain))
    ]


def _plain(word: str) -> str:
    word = word.strip().lower()
    number = re.fullmatch(r"0*([0-9]+)(st|nd|rd|th)?", word)
    return number[1] if number else word


def _date(word: str, where: str) -> "date | None":
    from datetime import date, timedelta

    if word.lower() in DAYS_AHEAD:
        return date.today() + timedelta(DAYS_AHEAD[word.lower()])
    if not (numbers := re.fullmatch(r"([0-9]{4})[-/.]([0-9]{1,2})[-/.]([0-9]{1,2})", word)):
        return None
    try:
        return date(*map(int, numbers.groups()))
    except ValueError as error:
        raise InputError(f"{where}: {quoted(word)} is not a date: {error}") from None


def _date_labels(puzzle: Puzzle, day: "date", word: str) -> list[str]:
    """The month, the day of the month and, if the board has them, the day of the week."""
    month, number = _matches(puzzle, MONTHS[day.month - 1]), _matches(puzzle, str(day.day))
    if not month or not number:
        raise InputError(
            f"{puzzle.name}: {quoted(word)} needs a calendar, with cells labelled Jan to Dec and 1 to 31"
        )
    return [month[0], number[0], *_matches(puzzle, WEEKDAYS[day.weekday()])[:1]]
