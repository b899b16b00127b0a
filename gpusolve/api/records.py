"""Puzzles and solutions as the public functions return them: the model's records, able to draw themselves.

Jupyter looks for the methods `_repr_svg_` and `_repr_pretty_`, so no package is needed for that.
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import fields
from functools import partial
from typing import Any, overload

from gpusolve import model
from gpusolve.model import Level, Placed
from gpusolve.model.record import public_record


class Drawn:
    """Something that has a picture."""

    def picture(self) -> "Picture":
        raise NotImplementedError

    def _repr_svg_(self) -> str:
        return self.picture().svg

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(self.picture().text)


class Picture(Drawn):
    """A drawing. `str` gives it as text."""

    def __init__(self, encode: Callable[[str], bytes], write: Callable[[], str]) -> None:
        self._encode, self._write = encode, write

    def picture(self) -> "Picture":
        return self

    @property
    def svg(self) -> str:
        return self._encode(".svg").decode()

    @property
    def png(self) -> bytes:
        return self._encode(".png")

    @property
    def text(self) -> str:
        return self._write()

    def __str__(self) -> str:
        return self.text


def picture_of(
    puzzle: model.Puzzle | model.Cover, solutions: Sequence[model.Solution] = (), remark: str = ""
) -> Picture:
    from gpusolve.render.pictures import picture
    from gpusolve.render.terminal import draw_board, draw_solution

    def write() -> str:
        drawn = "\n\n".join(draw_solution(puzzle, each) for each in solutions) or draw_board(puzzle)
        return f"{drawn}\n{remark}".rstrip()

    return Picture(lambda suffix: picture(suffix, puzzle, solutions, remark), write)


class Puzzle(Drawn, model.Puzzle):
    """A board and its pieces."""

    def picture(self) -> Picture:
        return picture_of(self)

    def __repr__(self) -> str:
        sizes = f"cells: {len(self.board.shape.cells):,}, kinds of piece: {len(self.pieces):,}"
        return f"<Puzzle {self.name!r}, board {self.board.name!r}; {sizes}>"


@public_record
class ExactCover(Drawn, model.Cover):
    """Rows of items, from which to choose."""

    names: tuple[Hashable, ...] | None = None  # of the rows; without them, a row goes by its index

    def picture(self) -> Picture:
        return picture_of(self)

    def __repr__(self) -> str:
        return f"<ExactCover {self.name!r}; items: {len(self.items):,}, rows: {len(self.options):,}>"


class Solution(Drawn, tuple[Placed, ...]):
    """A tuple of placed pieces, each with a `piece` name and its `cells`."""

    puzzle: model.Puzzle
    separable: bool | None = None  # whether it comes apart, if `solve` decided that

    def picture(self) -> Picture:
        return picture_of(self.puzzle, [self])


class Levels(Drawn, list[Level]):
    """A list of the levels of a search."""

    title = ""

    def picture(self) -> Picture:
        from gpusolve.render.chart import chart

        rows = [("level", "states", "ways"), *((e.level, f"{e.states:,}", f"{e.ways:,}") for e in self)]
        table = "\n".join(f"{level:>5} {states:>14} {ways:>14}" for level, states, ways in rows)
        return Picture(partial(chart, title=self.title, levels=self), lambda: table)


def values(record: Any) -> dict[str, Any]:
    """The fields of a dataclass, from which to make one of a subclass."""
    return {field.name: getattr(record, field.name) for field in fields(record)}


@overload
def public(puzzle: model.Puzzle) -> Puzzle: ...
@overload
def public(puzzle: model.Cover) -> ExactCover: ...
def public(puzzle: model.Puzzle | model.Cover) -> Puzzle | ExactCover:
    return Puzzle(**values(puzzle)) if isinstance(puzzle, model.Puzzle) else ExactCover(**values(puzzle))


def answer(puzzle: model.Puzzle | model.Cover, solution: model.Solution) -> Any:
    """A solution as it is returned: a Solution or, for an exact cover, a list of rows."""
    if isinstance(puzzle, model.Cover):
        rows, names = [placed.option for placed in solution], getattr(puzzle, "names", None)
        return rows if names is None else [names[row] for row in rows]
    drawn = Solution(solution)
    drawn.puzzle = puzzle
    return drawn
