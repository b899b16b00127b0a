"""The tasks that open puzzles and that write files of them."""

import base64

from gpusolve.model import InputError, Puzzle
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.operations import editor, export, reading, writing
from gpusolve.operations.searches.answers import packing
from gpusolve.render import pictures
from gpusolve.render.figure import unfinished
from gpusolve.web.document import plain, puzzle_fields
from gpusolve.web.request import Body, Reply


def list_catalogue(body: Body, reply: Reply) -> None:
    reply.emit("answer", entries=[entry._asdict() for entry in reading.catalogue()])


def open_puzzle(body: Body, reply: Reply) -> None:
    if body.file:
        puzzles = editor.read_draft(body.file.data, body.file.name, body.set)
    elif body.catalogue is not None:
        puzzles = reading.entry(body.catalogue)
    else:  # a link's puzzle is checked, and comes back as it was
        body.draft()
        assert body.puzzle
        return reply.emit("answer", puzzle=plain(body.puzzle), boards=[])
    puzzle, at, boards, shared = editor.open_board(puzzles, body.board, reply.run)
    reply.emit("answer", puzzle=puzzle_fields(puzzle), boards=boards, board=at, shared=shared)


def piece_set(body: Body, reply: Reply) -> None:
    draft = editor.named_set(body.set or "", body.grid, body.flip, body.holes)
    reply.emit("answer", pieces=puzzle_fields(draft)["pieces"])


def download(body: Body, reply: Reply) -> None:
    if body.suffix not in (".svg", ".png", ".html"):
        sizes = writing.Convert(**body.options("cell", "clearance"))
        data = export.draft_file(body.draft(), f"puzzle{body.suffix}", sizes, reply.run)
    elif body.plan or body.suffix == ".html":
        data = _plan_file(body)
    else:
        data = _picture(body)
    reply.emit("answer", data=base64.b64encode(data).decode())


def _picture(body: Body) -> bytes:
    puzzle = editor.with_board(body.draft())
    if body.solution is None:
        return pictures.picture(body.suffix, puzzle)
    export.check_solution(puzzle, solution := body.shown(), gaps=body.fullest)
    remark = unfinished(puzzle, solution) if body.fullest and isinstance(puzzle, Puzzle) else ""
    return pictures.picture(body.suffix, puzzle, [solution], remark)


def _plan_file(body: Body) -> bytes:
    from gpusolve.render.steps import plan_picture
    from gpusolve.web.offline import plan_page

    if not body.plan:
        raise InputError("There is no plan yet. Take the puzzle apart first.")
    puzzle = packing(body.finished(), "pieces to take apart")
    moves = tuple(Move(move.pieces, move.by, move.removes) for move in body.plan.moves)
    export.check_plan(puzzle, plan := Disassembly(body.shown(), body.plan.level, moves))
    return plan_page(puzzle, [plan]) if body.suffix == ".html" else plan_picture(body.suffix, puzzle, plan)
