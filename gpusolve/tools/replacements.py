"""Which other shape, in place of one piece, would give a puzzle a solution.

Solving once for each shape would repeat the same work, so one search is given a stand-in that may take
any of them, and each of its solutions names one. Where the shapes are too many to list, the piece is
left out and the holes that the others leave are looked at.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from itertools import chain, islice
from typing import TYPE_CHECKING

from gpusolve.geometry.orientations import normalise
from gpusolve.geometry.validate import may_lie
from gpusolve.geometry.verify import verify
from gpusolve.model import LimitError, Mobility, Piece, Placed, Puzzle, Shape, Solution, printable
from gpusolve.tools import counting, polyforms
from gpusolve.tools.polyforms import Key
from gpusolve.tools.position import connected, most_gaps, remainder
from gpusolve.tools.repairs import Change, Repair, Trial, exchanged, loose_pieces, one_copy, stand_in
from gpusolve.tools.wording import many

if TYPE_CHECKING:
    from gpusolve.api import Solver

FEW_SHAPES = 20  # so few are not worth splitting into the near ones and the rest
MOST_SHAPES = 3_000  # listed for one piece
BATCH_PLACEMENTS = 100_000  # of a stand-in, roughly
SOLUTIONS_PER_SEARCH = 100  # after which it is quicker to start again without the shapes that were found


def replacement_trials(puzzle: Puzzle) -> Iterator[Trial]:
    """First the shapes that are near each piece, which are the likeliest slips, and then the rest."""
    searches = [Replacements(puzzle, piece) for piece in loose_pieces(puzzle) if counting.sizes(piece)]
    resize = any(counting.area(puzzle))
    for search in searches:
        topic = f"{'resizing' if resize else 'replacing'} piece {printable(search.piece.name)}"
        yield Trial(topic, search.resize if resize else search.near)
    for search in () if resize else searches:
        if search.piece.mobility != "stationary":
            yield Trial(f"replacing piece {printable(search.piece.name)}", search.far)


@lru_cache(maxsize=20_000)  # the boards of a set ask about the same shapes
def _images(grid: str, shape: Key, mobility: Mobility) -> tuple[Shape, ...]:
    return tuple(sorted(polyforms.held(grid, polyforms.from_key(shape), mobility), key=polyforms.key))


class Replacements:
    """The search for one piece on one board. It keeps the settled shapes, to go on after a timeout."""

    def __init__(self, puzzle: Puzzle, piece: Piece) -> None:
        self.puzzle, self.piece = puzzle, piece
        self.name = stand_in(puzzle, piece)
        self.shapes = [shape for shape in piece.shapes if shape.cells]
        self.settled: set[Key] = set()
        self.adds_up: dict[tuple[int, tuple[str, ...]], bool] = {}

    def near(self, solver: "Solver") -> Iterator[Repair]:
        every = self._all_shapes(FEW_SHAPES)
        grid, marks = self.puzzle.grid, self._marks()
        near = chain.from_iterable(polyforms.nearby(grid, shape, marks) for shape in self.shapes)
        return self._search(near if every is None else every, solver)

    def resize(self, solver: "Solver") -> Iterator[Repair]:
        resized = partial(polyforms.resized, self.puzzle.grid, marks=self._marks())
        return self._search(chain.from_iterable(map(resized, self.shapes)), solver)

    def far(self, solver: "Solver") -> Iterator[Repair]:
        every = self._all_shapes(MOST_SHAPES)
        return self._holes(solver) if every is None else self._search(every, solver)

    def _marks(self) -> list[str]:
        shapes = [*self.shapes, *([self.puzzle.board.shape] if self.puzzle.fits is None else [])]
        return sorted({""}.union(*(shape.marks.values() for shape in shapes)))

    def _mark_sets(self, shape: Shape) -> Iterator[Counter[str]]:
        """The shape's own marks and, if the puzzle's do not add up, those with one more or less."""
        own = Counter(shape.marks.values())
        yield own
        if any(counting.marks(self.puzzle)):
            for mark in self._marks()[1:]:
                yield own + Counter([mark])
                yield own - Counter([mark])

    def _all_shapes(self, most: int) -> list[Shape] | None:
        if self.piece.mobility == "stationary":
            return None
        found: dict[Key, None] = {}
        for old in self.shapes:
            outlines = polyforms.polyforms(self.puzzle.grid, len(old.cells), self.piece.mobility)
            if outlines is None or len(outlines) > most:
                return None
            marked = (
                Shape(outline.cells, marks)
                for mark_set in self._mark_sets(old)
                for outline in outlines
                for marks in polyforms.markings(outline.cells, mark_set)
            )
            shapes = list(islice(marked, 2 * most + 1))  # symmetry makes some of them equal
            if len(shapes) > 2 * most:
                return None
            found.update(dict.fromkeys(map(polyforms.key, shapes)))
        return list(map(polyforms.from_key, found))

    def _images(self, shape: Key) -> tuple[Shape, ...]:
        return _images(self.puzzle.grid, shape, self.piece.mobility)

    def _canonical(self, shape: Shape) -> Key:
        return polyforms.key(self._images(polyforms.key(shape))[0])

    def _with(self, shapes: Iterable[Shape]) -> Puzzle:
        return exchanged(self.puzzle, self.piece.name, tuple(shapes))

    def _search(self, shapes: Iterable[Shape], solver: "Solver") -> Iterator[Repair]:
        self.settled.update(map(self._canonical, self.shapes))
        batch: dict[Key, None] = {}
        images = 0
        for shape in shapes:
            solver.check()
            census = len(shape.cells), tuple(sorted(shape.marks.values()))
            if census not in self.adds_up:
                self.adds_up[census] = not counting.miscounted(self._with([shape]))
            if (
                self.adds_up[census]
                and (key := self._canonical(shape)) not in self.settled
                and key not in batch
            ):
                batch[key] = None
                images += len(self._images(key))
            if images * len(self.puzzle.board.shape.cells) > BATCH_PLACEMENTS:
                yield from self._settle(list(batch), solver)
                batch, images = {}, 0
        yield from self._settle(list(batch), solver)

    def _settle(self, batch: list[Key], solver: "Solver") -> Iterator[Repair]:
        while batch := [key for key in batch if key not in self.settled]:
            seen = 0
            for solution in solver.solutions(self._with(map(polyforms.from_key, batch))):
                # The puzzle has no solution as it is, so even an optional stand-in is always used.
                placed = next(placed for placed in solution if placed.piece == self.name)
                for key in self._fitting(batch, placed):
                    yield self._repair(key, solution)
                if (seen := seen + 1) == SOLUTIONS_PER_SEARCH or self.settled.issuperset(batch):
                    break
            else:
                self.settled.update(batch)

    def _fitting(self, batch: list[Key], placed: Placed) -> Iterator[Key]:
        """The unsettled shapes that can lie where the stand-in does."""
        cells, marks = tuple(sorted(placed.cells)), self.puzzle.board.shape.marks
        still = self.piece.mobility == "stationary"
        outline = cells if still else normalise(self.puzzle.grid, Shape(cells)).cells
        for key in batch:
            for image in () if key in self.settled else self._images(key):
                pairs = ((image.marks.get(a, ""), marks.get(b, "")) for a, b in zip(outline, cells))
                if image.cells == outline and all(may_lie(self.puzzle, *pair) for pair in pairs):
                    yield key
                    break

    def _holes(self, solver: "Solver") -> Iterator[Repair]:
        puzzle, rest = self.puzzle, remainder(self.puzzle)
        if most_gaps(rest):
            raise LimitError("with gaps, a hole does not show which shape is missing")
        sizes, marks = counting.sizes(self.piece), rest.board.shape.marks if puzzle.fits is None else {}
        for solution in solver.solutions(replace(self._with([]), gaps=True, max_gaps=max(sizes))):
            hole = tuple(sorted(set(rest.board.shape.cells).difference(*(each.cells for each in solution))))
            if len(hole) in sizes and connected(puzzle.grid, hole):
                key = self._canonical(Shape(hole, {cell: marks[cell] for cell in hole if cell in marks}))
                if key not in self.settled:
                    yield self._repair(key, (*solution, Placed(self.name, hole)))

    def _repair(self, key: Key, solution: Solution) -> Repair:
        self.settled.add(key)
        images = self._images(key)
        likenesses = [(*polyforms.likest(self.puzzle.grid, old, images), old) for old in self.shapes]
        distance, shape, old = min(likenesses, key=lambda likeness: likeness[0])
        if len(shape.cells) in counting.sizes(self.piece):
            kind, text = "replace-piece", f"replace {one_copy(self.piece)} by another shape"
        else:
            kind, text = (
                "resize-piece",
                f"redraw {one_copy(self.piece)} with {many(len(shape.cells), 'cell')}",
            )
        mended = self._with([shape])
        verify(mended, solution)
        change = Change(kind, text, self.piece.name, old=old, shape=shape, distance=distance)
        return Repair(change, mended, solution)
