"""The tasks that make pieces and puzzles."""

from dataclasses import replace

from gpusolve.formats.own import sets
from gpusolve.geometry.grids import GRIDS
from gpusolve.model import Board, InputError, Mobility, Puzzle, Shape
from gpusolve.solver import Solver
from gpusolve.tools.generate.puzzles import generate
from gpusolve.web.request import Emit, Request, puzzle_fields, timing, with_board, with_pieces


def piece_set(request: Request, solver: Solver, emit: Emit) -> None:
    if request.grid not in GRIDS:
        raise InputError(f"The grids are {', '.join(GRIDS)}.")
    mobility: Mobility | None = None if request.flips else "rotate"  # None is the set's own
    pieces = sets.piece_set(request.set, GRIDS[request.grid], mobility, "set", request.holes)
    emit("answer", pieces=puzzle_fields(Puzzle("", request.grid, Board(Shape(())), tuple(pieces)))["pieces"])


def make_puzzle(request: Request, solver: Solver, emit: Emit) -> None:
    puzzle = with_board(request) if request.kind == "pieces" else with_pieces(request)
    if isinstance(puzzle, Puzzle):  # or each challenge would only add to the one before it
        puzzle = replace(puzzle, placed=())
    [made] = generate(puzzle, solver, request.seed, request.kind, unique=request.unique)
    if request.kind == "challenge" and not made.puzzle.placed and not made.puzzle.board.opened:
        # It needs no clue to have one solution, but with none it would be no new puzzle.
        [made] = generate(puzzle, solver, request.seed, request.kind, number=1, unique=request.unique)
    emit("answer", puzzle=puzzle_fields(made.puzzle), text=str(made.difficulty), **timing(solver))


def design_puzzle(request: Request, solver: Solver, emit: Emit) -> None:
    from gpusolve.tools.generate.design.search import design

    made = design(with_board(request), solver, request.pieces, request.level, request.seed)
    text = f"Its level is {made.level:,}. More > Take apart shows the moves."
    if not made.reached:
        text = f"The time ran out, and this is the best that was found. {text}"
    emit("answer", puzzle=puzzle_fields(made.puzzle), text=text, reached=made.reached, **timing(solver))
