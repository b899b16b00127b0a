"""Where puzzles come from: files, the catalogue, and the one entry of it that is derived by search."""

import os
from pathlib import Path

from gpusolve import formats
from gpusolve.model import Cover, Puzzle

ORCHARD = "Dr Wood's Orchard: four varieties of tree, each in five lines of four"


def read(
    source: str | Path, format: str | None = None, *, placed: bool = False
) -> tuple[Puzzle | Cover, ...]:
    if isinstance(source, str) and source.lower() == "orchard" and not os.path.isfile(source):
        from gpusolve.tools.orchard import orchard_puzzle

        return (orchard_puzzle(),)
    return formats.read(source, format, placed=placed)
