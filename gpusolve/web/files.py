"""The tasks that open puzzles and that write files of them."""

import base64

from msgspec.structs import asdict

from gpusolve.model import InputError, Puzzle
from gpusolve.model.disassembly import Disassembly, Move, Turn
from gpusolve.operations import editor, export, reading, writing
from gpusolve.operations.searches.answers import packing
from gpusolve.render import pictures
from gpusolve.render.figure import dressed, unfinished
from gpusolve.web.document import plain, puzzle_fields
from gpusolve.web.request import Posted, Reply


def list_catalogue(posted: Posted, reply: Reply) -> None:
    reply.emit("answer", entries=[entry._asdict() for entry in reading.catalogue()])


def open_puzzle(posted: Posted, reply: Reply) -> None:
    if posted.file:
        puzzles = editor.read_draft(posted.file.data, posted.file.name, posted.set)
    elif posted.catalogue is not None:
        puzzles = reading.entry(posted.catalogue)
    else:  # a link's puzzle is checked, and comes back as it was
        posted.draft()
        assert posted.puzzle
        return reply.emit("answer", puzzle=plain(posted.puzzle), boards=[])
    puzzle, at, boards, shared = editor.open_board(puzzles, posted.board, reply.run)
    reply.emit("answer", puzzle=puzzle_fields(puzzle), boards=boards, board=at, shared=shared)


def piece_set(posted: Posted, reply: Reply) -> None:
    draft = editor.named_set(posted.set or "", posted.grid, posted.flip, posted.holes)
    reply.emit("answer", pieces=puzzle_fields(draft)["pieces"])


def download(posted: Posted, reply: Reply) -> None:
    if posted.suffix not in (".svg", ".png", ".html"):
        sizes = writing.Convert(**posted.options("cell", "clearance", "bevel", "turns", "plate", "whole"))
        data = export.draft_file(posted.draft(), f"puzzle{posted.suffix}", sizes, reply.run)
    else:
        looks = [chosen.look for chosen in posted.solution or () if chosen.look]
        with dressed(looks if len(looks) == len(posted.shown()) else ()):
            data = _plan_file(posted) if posted.plan or posted.suffix == ".html" else _picture(posted)
    reply.emit("answer", data=base64.b64encode(data).decode())


def _picture(posted: Posted) -> bytes:
    puzzle = editor.with_board(posted.draft())
    if posted.solution is None:
        return pictures.picture(posted.suffix, puzzle)
    export.check_solution(puzzle, solution := posted.shown(), gaps=posted.fullest)
    remark = unfinished(puzzle, solution) if posted.fullest and isinstance(puzzle, Puzzle) else ""
    return pictures.picture(posted.suffix, puzzle, [solution], remark)


def _plan_file(posted: Posted) -> bytes:
    from gpusolve.render.steps import plan_picture
    from gpusolve.web.offline import plan_page

    if not posted.plan:
        raise InputError("There is no plan yet. Take the puzzle apart first.")
    puzzle = packing(posted.finished(), "pieces to take apart")
    moves = tuple(
        Move(move.pieces, move.by, move.removes, Turn(**asdict(move.turn)) if move.turn else None)
        for move in posted.plan.moves
    )
    export.check_plan(
        puzzle, plan := Disassembly(posted.shown(), posted.plan.level, moves, posted.plan.bevel)
    )
    return (
        plan_page(puzzle, [plan]) if posted.suffix == ".html" else plan_picture(posted.suffix, puzzle, plan)
    )
