"""The puzzles that ship with gpusolve: one TOML file each, named for its entry."""

import os
import re
from dataclasses import replace

from gpusolve.formats.spelling import nearest
from gpusolve.model import Puzzle
from gpusolve.model.messages import Message
from gpusolve.version import shipped

FOLDER = shipped("puzzles")


def names() -> list[str]:
    return sorted(name.removesuffix(".toml") for name in os.listdir(FOLDER) if name.endswith(".toml"))


def load(name: str) -> tuple[Puzzle, ...]:
    """The boards of one of `names()`."""
    from gpusolve.formats.own.toml_read import parse

    with open(os.path.join(FOLDER, f"{name}.toml"), encoding="utf-8") as file:
        puzzles = parse(file.read(), f"{name}.toml")
    return tuple(replace(puzzle, notes=()) for puzzle in puzzles)  # how our own files are read is no news


def bare_set(name: str | os.PathLike[str]) -> tuple[Puzzle, ...]:
    """The pieces of a named set, with no board; nothing for a file, a catalogue entry or any other name."""
    from gpusolve.formats.own.sets import SETS
    from gpusolve.formats.own.toml_read import from_keys

    if (
        not isinstance(name, str)
        or os.path.isfile(name)
        or name.lower() in names()
        or name.lower() not in SETS
    ):
        return ()
    return from_keys({"grid": SETS[name.lower()].grids[0], "pieces": name}, name, draft=True)


def entry_for(word: str) -> str | None:
    """The entry that a word names, whatever its capitals, spaces and hyphens: "IQ Puzzler Pro"."""
    return {_letters(name): name for name in names()}.get(_letters(word))


def _letters(name: str) -> str:
    return re.sub(r"^the\b|[\s_-]", "", name.lower())


def not_found(name: str) -> Message:
    """The end of a message about a name that is neither a file nor an entry: what may have been meant."""
    from pathlib import Path

    from gpusolve.formats.own.sets import SETS

    path, entries = Path(name), [*names(), "orchard"]
    if name.lower() in SETS:
        return Message("this is a set of pieces and has no board", "size-for", name=name)
    try:
        files = [str(path.with_name(each)) for each in os.listdir(path.parent) if "." in each[1:]]
    except (OSError, ValueError):
        files = []
    stem = _letters(path.stem)
    matches = (
        [file for file in files if Path(file).stem.lower() == path.stem.lower()]
        or [entry for entry in entries if _letters(entry) == stem]
        or [entry for entry in entries if len(stem) > 1 and stem in _letters(entry)][:6]
        or [match for match in [nearest(name, [*files, *entries])] if match]
    )
    listed = " or ".join(f"'{match}'" for match in sorted(matches))
    fact = "no such file, and no such puzzle in the catalogue"
    return Message(f"{fact}; did you mean {listed}?") if matches else Message(fact, "catalogue")
