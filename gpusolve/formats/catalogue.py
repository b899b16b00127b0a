"""The puzzles that ship with gpusolve: one TOML file each, named for its entry."""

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


def not_found(name: str) -> str:
    match = nearest(name, names())
    advice = f"did you mean '{match}'?" if match else "`gpusolve list` shows the catalogue"
    return f"no such file, and no such puzzle in the catalogue; {advice}"
