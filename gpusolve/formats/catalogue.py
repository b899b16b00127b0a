"""The puzzles that ship with gpusolve: one TOML file each, named for its entry."""

import os
from pathlib import Path

from gpusolve.formats.spelling import nearest
from gpusolve.model import Puzzle


def folder() -> Path:
    """Inside the package once it is installed, and beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "puzzles" if (package / "puzzles").is_dir() else package.parent / "puzzles"


def names() -> list[str]:
    return sorted(path.stem for path in folder().glob("*.toml"))


def load(name: str) -> tuple[Puzzle, ...]:
    """The boards of one of `names()`."""
    from gpusolve.formats.toml_read import parse

    return parse((folder() / f"{name}.toml").read_text(encoding="utf-8"), f"{name}.toml")


def bare_set(name: str | Path) -> tuple[Puzzle, ...]:
    """The pieces of a named set, with no board; nothing for a file, a catalogue entry or any other name."""
    from gpusolve.formats.sets import SETS
    from gpusolve.formats.toml_read import from_keys

    if (
        not isinstance(name, str)
        or os.path.isfile(name)
        or name.lower() in names()
        or name.lower() not in SETS
    ):
        return ()
    return from_keys({"grid": SETS[name.lower()].grids[0], "pieces": name}, name, draft=True)


def not_found(name: str) -> str:
    match = nearest(name, names())
    advice = f"did you mean '{match}'?" if match else "`gpusolve list` shows the catalogue"
    return f"no such file, and no such puzzle in the catalogue; {advice}"
