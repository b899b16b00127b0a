"""Choosing pieces from a stock, by how hard they are to take apart."""

from dataclasses import replace
from typing import Literal

from gpusolve.model import Cover, Puzzle, printable
from gpusolve.model.wording import many
from gpusolve.operations.requests import Conflicts, Request, option, request
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import note_reasons, packing, require_challenge
from gpusolve.tools.choices import Choice as Choice
from gpusolve.tools.choices import chosen, ranked


@request
class Choose(Request):
    by: Literal["pieces"] | None = option(None, "Rank the choices of pieces by their easiest assembly.")
    unique: bool = option(False, "With {by}: keep those of which just one distinct assembly comes apart.")

    def conflicts(self) -> Conflicts:
        return [(self.unique and not self.by, "{unique} goes with {by}")]


def apart_by_pieces(puzzle: Puzzle | Cover, request: Choose, run: Run) -> list[Choice]:
    """Each choice that has an assembly, the hardest first. No level is known until all have been listed."""
    require_challenge(puzzle)
    choices = ranked(packing(puzzle, "pieces to take apart"), run.solver)
    if not choices:
        note_reasons(puzzle, run)
    return [choice for choice in choices if choice.separable == 1 or not request.unique]


def as_puzzle(stock: Puzzle, choice: Choice) -> Puzzle:
    solutions = many(choice.separable, "distinct solution")
    about = f"Chosen from {printable(stock.name)}: {solutions}, the easiest of level {choice.level}."
    return replace(chosen(stock, choice.pieces), description=about, notes=())
