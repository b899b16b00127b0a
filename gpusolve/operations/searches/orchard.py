"""Dr Wood's puzzle of trees in lines, and its relatives."""

from gpusolve.model import Puzzle
from gpusolve.operations.requests import Request, option, request
from gpusolve.operations.run import Run
from gpusolve.operations.searches.answers import note_outcome
from gpusolve.tools.orchard import fields
from gpusolve.tools.orchard.fields import Orchard, Packings


@request
class Plant(Request):
    size: int = option(8, "The field is N by N. [default: 8]")
    varieties: int = option(4, "Kinds of tree. [default: 4]")
    lines: int = option(5, "Each has N lines of N - 1 trees. [default: 5]")
    house: bool | None = option(None, "A 2x2 house at the bottom. [default: on 8x8 only]")
    different: bool = option(False, "No two varieties may have the same pattern.")


def as_puzzle(request: Plant) -> Puzzle:
    return fields.orchard_puzzle(**vars(request))


def survey(request: Plant, run: Run) -> Orchard:
    """The field, and the patterns that a variety can form in it."""
    return fields.orchard(request.size, request.varieties, request.lines, request.house, run.solver.check)


def plant(field: Orchard, request: Plant, run: Run) -> Packings:
    packings = fields.pack(field, request.different, run.solver)
    note_outcome(field.puzzle, packings.count, run)
    return packings
