"""The tasks that open puzzles and that write files of them."""

import base64

from gpusolve import formats
from gpusolve.compile.verify.solution import verify
from gpusolve.formats.adjust import adjust, select
from gpusolve.formats.own import catalogue
from gpusolve.model import Cover, InputError, Puzzle, Solution
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.operations.sources import ORCHARD
from gpusolve.render import pictures
from gpusolve.render.figure import shorten, unfinished
from gpusolve.solver import Solver
from gpusolve.tools.orchard import fields as orchard
from gpusolve.web.document import placed_of, plain
from gpusolve.web.request import Emit, Request, carried, puzzle_fields, ready, with_board, with_pieces
from gpusolve.web.wording import reworded

BOARD_FREE = ("name", "description", "pieces", "gaps", "max_gaps", "fits")  # what boards of a file may share


def list_catalogue(request: Request, solver: Solver, emit: Emit) -> None:
    described = {name: catalogue.load(name)[0].description for name in catalogue.names()}
    described["orchard"] = ORCHARD
    emit("answer", entries=[{"name": name, "description": described[name]} for name in sorted(described)])


def open_puzzle(request: Request, solver: Solver, emit: Emit) -> None:
    puzzles = _read(request)
    sound = (at for at, each in enumerate(puzzles) if isinstance(each, Cover) or not each.fault)
    at = next(sound, 0) if request.board is None else min(request.board, len(puzzles) - 1)
    [puzzle] = select(puzzles[at : at + 1], None)
    left = puzzles[min(request.leaving or 0, len(puzzles) - 1)]
    shared = [name for name in BOARD_FREE if getattr(left, name, None) == getattr(puzzle, name, None)]
    own = request.puzzle if not request.file and request.catalogue is None else None  # checked, and unchanged
    emit(
        "answer",
        puzzle=plain(own) if own else puzzle_fields(puzzle),
        boards=[each.board.name for each in puzzles if isinstance(each, Puzzle)],
        board=at,
        shared=shared,
        notes=list(map(reworded, puzzle.notes)),
    )


def _read(request: Request) -> tuple[Puzzle | Cover, ...]:
    if request.file:
        return formats.parse(request.file.data, request.file.name, draft=bool(request.file.data.strip()))
    if request.catalogue == "orchard":
        return (orchard.orchard_puzzle(),)
    if request.catalogue in catalogue.names():
        return catalogue.load(str(request.catalogue))
    if request.catalogue is not None:
        raise InputError(f"The catalogue has no puzzle named {shorten(request.catalogue, 40)}.")
    return (carried(request, draft=True),)


def download(request: Request, solver: Solver, emit: Emit) -> None:
    drawn = request.suffix in (".svg", ".png", ".html")
    data = _picture(request, solver) if drawn else _puzzle_file(request)
    emit("answer", data=base64.b64encode(data).decode())


def _puzzle_file(request: Request) -> bytes:
    from gpusolve.formats import write
    from gpusolve.formats.own import toml_write

    name = f"puzzle{request.suffix}"
    if request.suffix in (".stl", ".3mf"):
        return write.encode([with_pieces(request)], name, cell=request.cell, clearance=request.clearance)
    if request.suffix == ".toml" and isinstance(draft := carried(request, draft=True), Puzzle):
        return toml_write.dumps([draft], draft=True).encode(errors="replace")
    return write.encode([ready(request)], name)


def _picture(request: Request, solver: Solver) -> bytes:
    puzzle = with_board(request)
    if request.solution is None and request.suffix != ".html":
        return pictures.picture(request.suffix, puzzle)
    solution = tuple(placed_of(chosen, chosen.option) for chosen in request.solution or ())
    try:
        verify(adjust(puzzle, gaps=request.fullest), solution)
    except AssertionError:
        raise InputError("That is not a solution of this puzzle.") from None
    if request.plan or request.suffix == ".html":
        return _plan_file(request, puzzle, solution)
    remark = unfinished(puzzle, solution) if request.fullest and isinstance(puzzle, Puzzle) else ""
    return pictures.picture(request.suffix, puzzle, [solution], remark)


def _plan_file(request: Request, puzzle: Puzzle | Cover, solution: Solution) -> bytes:
    from gpusolve.compile.verify.replay import replay
    from gpusolve.render.steps import plan_picture
    from gpusolve.web.offline import plan_page

    if not request.plan or not isinstance(puzzle, Puzzle):
        raise InputError("There is no plan yet. Take the puzzle apart first.")
    moves = tuple(Move(move.pieces, move.by, move.removes) for move in request.plan.moves)
    plan = Disassembly(solution, request.plan.level, moves)
    try:
        replay(puzzle, plan)
    except (AssertionError, LookupError):
        raise InputError("Those moves do not take this puzzle apart.") from None
    return (
        plan_page(puzzle, [plan]) if request.suffix == ".html" else plan_picture(request.suffix, puzzle, plan)
    )
