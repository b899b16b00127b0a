"""Numbers, cells and lists as they appear in sentences."""

from collections.abc import Mapping, Sequence

from gpusolve.model import Cell


def many(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def at(cell: Cell) -> str:
    return f"({','.join(map(str, cell))})"


def listed(words: Sequence[str], most: int = 6, last: str = "and") -> str:
    """Such as `a, b and c`. A long list is cut short."""
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1:,} more"]
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def amounts(copies: Mapping[str, int]) -> str:
    """A choice of pieces, as in "L T*2"."""
    return " ".join(f"{name}*{n}" if n > 1 else name for name, n in copies.items()) or "no pieces"
