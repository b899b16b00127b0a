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

from gpusolve.compile.verify.solution import Verifier, passes, verify
from gpusolve.geometry import polyforms
from gpusolve.geometry.grids import GRIDS
from gpusolve.geometry.polyforms import Key
from gpusolve.geometry.position import outline, remainder
from gpusolve.geometry.wrapping import surface
from gpusolve.model import LimitError, Mobility, Piece, Placed, Puzzle, Shape, Solution, printable
from gpusolve.model.wording import many
from gpusolve.rules import NAMED
from gpusolve.rules.gaps import most_gaps, with_gaps
from gpusolve.rules.marks import may_lie
from gpusolve.solver import Solver
from gpusolve.tools.explain import counting
from gpusolve.tools.explain.repairs import Change, Repair, Trial, exchanged, loose_pieces, one_copy, stand_in

Batch = dict[Key, tuple[Shape, ...]]  # the orientations of each shape

FEW_SHAPES = 20  # so few are not worth splitting into the near ones and the rest
LARGEST_PIECE = 100  # cells; one step of the work on a larger piece could outlast the time limit
MOST_SHAPES = 3_000  # listed for one piece
BATCH_PLACEMENTS = 100_000  # of a stand-in, roughly
SOLUTIONS_PER_SEARCH = 100  # after which it is quicker to start again without the shapes that were found


def replacement_trials(puzzle: Puzzle) -> Iterator[Trial]:
    """First the shapes that are near each piece, which are the likeliest slips, and then the rest."""
    plain = [
        piece for piece in loose_pieces(puzzle) if not piece.labelled
    ]  # a new shape would have no labels
    searches = [Replacements(puzzle, piece) for piece in plain if counting.sizes(piece)]
    resize = any(counting.area(puzzle))
    verb = "resizing" if resize else "replacing"
    for stage in (Replacements.resize,) if resize else (Replacements.near, Replacements.far):
        for search in searches:
            large = max(counting.sizes(search.piece)) > LARGEST_PIECE
            yield Trial(
                f"{verb} piece {printable(search.piece.name)}", _decline if large else partial(stage, search)
            )


def _decline(solver: Solver) -> Iterator[Repair]:
    raise LimitError(f"only pieces of up to {LARGEST_PIECE} cells are reshaped")


@lru_cache(maxsize=512)  # the boards of a set ask about the same shapes
def _images(grid: str, shape: Key, mobility: Mobility) -> tuple[Shape, ...]:
    return tuple(sorted(polyforms.held(grid, polyforms.from_key(shape), mobility), key=polyforms.key))


class Replacements:
    """The search for one piece on one board. It keeps the settled shapes, to go on after a timeout."""

    def __init__(self, puzzle: Puzzle, piece: Piece) -> None:
        self.puzzle, self.piece = puzzle, piece
        self.name = stand_in(puzzle, piece)
        self.shapes = [shape for shape in piece.shapes if shape.cells]
        self.settled: set[Key] = set()
        self.counted: dict[tuple[int, tuple[str, ...]], bool] = {}

    def near(self, solver: Solver) -> Iterator[Repair]:
        every = self._all_shapes(FEW_SHAPES)
        grid, marks = self.puzzle.grid, self._marks()
        near = chain.from_iterable(polyforms.nearby(grid, shape, marks) for shape in self.shapes)
        return self._search(chain(self._mirror_images(), near) if every is None else every, solver)

    def _mirror_images(self) -> list[Shape]:
        """Of a solid piece that only turns. Flat ones are mended by letting them flip."""
        if self.piece.mobility != "rotate" or not GRIDS[self.puzzle.grid].solid:
            return []
        return [image for shape in self.shapes for image in polyforms.held(self.puzzle.grid, shape, "mirror")]

    def resize(self, solver: Solver) -> Iterator[Repair]:
        resized = partial(polyforms.resized, self.puzzle.grid, marks=self._marks())
        return self._search(chain.from_iterable(map(resized, self.shapes)), solver)

    def far(self, solver: Solver) -> Iterator[Repair]:
        if self.piece.mobility == "stationary":  # any other shape, anywhere, would be no small repair
            return iter(())
        every = self._all_shapes(MOST_SHAPES)
        return self._holes(solver) if every is None else self._search(every, solver)

    def _marks(self) -> list[str]:
        shapes = [*self.shapes, *([self.puzzle.board.shape] if self.puzzle.fits is None else [])]
        return sorted({""}.union(*(shape.marks.values() for shape in shapes)))

    def _mark_sets(self, shape: Shape) -> Iterator[Counter[str]]:
        """The shape's own marks and, if the puzzle's do not add up, those with one more or less."""
        own = Counter(shape.marks.values())
        yield own
        for mark in counting.marks(self.puzzle):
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

    def _search(self, shapes: Iterable[Shape], solver: Solver) -> Iterator[Repair]:
        self.settled.update(map(self._canonical, self.shapes))
        batch: Batch = {}
        placements = 0
        for shape in shapes:
            solver.check()
            if self._adds_up(shape) and (key := self._canonical(shape)) not in self.settled:
                batch[key] = self._images(polyforms.key(shape))
                placements += len(batch[key]) * len(self.puzzle.board.shape.cells)
            if placements > BATCH_PLACEMENTS:
                yield from self._settle(batch, solver)
                batch, placements = {}, 0
        yield from self._settle(batch, solver)

    def _adds_up(self, shape: Shape) -> bool:
        census = len(shape.cells), tuple(sorted(shape.marks.values()))
        if census not in self.counted:
            self.counted[census] = not counting.miscounted(self._with([shape]))
        return self.counted[census]

    def _settle(self, batch: Batch, solver: Solver) -> Iterator[Repair]:
        while shapes := [images[0] for key, images in batch.items() if key not in self.settled]:
            for seen, solution in enumerate(solver.solutions(self._with(shapes)), 1):
                # The puzzle has no solution as it is, so even an optional stand-in is always used.
                placed = next(placed for placed in solution if placed.piece == self.name)
                for key in self._fitting(batch, placed):
                    yield self._repair(key, solution)
                if seen == SOLUTIONS_PER_SEARCH or self.settled.issuperset(batch):
                    break
            else:
                self.settled.update(batch)

    def _fitting(self, batch: Batch, placed: Placed) -> Iterator[Key]:
        """The unsettled shapes that can lie where the stand-in does."""
        if surface(self.puzzle).wraps:  # its cells may go round the board, and then do not show its outline
            for key in [key for key in batch if key not in self.settled]:
                if Verifier(self._with(batch[key][:1])).allows(placed):
                    yield key
            return
        spots, marks = outline(self.puzzle.grid, self.piece, placed), self.puzzle.board.shape.marks
        cells = tuple(spots)
        for key, images in batch.items():
            for image in () if key in self.settled else images:
                pairs = ((image.marks.get(own, ""), marks.get(spot, "")) for own, spot in spots.items())
                if image.cells == cells and all(may_lie(self.puzzle, *pair) for pair in pairs):
                    yield key
                    break

    def _holes(self, solver: Solver) -> Iterator[Repair]:
        puzzle, rest = self.puzzle, remainder(self.puzzle)
        if most_gaps(rest):
            raise LimitError("with gaps, a hole does not show which shape is missing")
        sizes, marks = counting.sizes(self.piece), rest.board.shape.marks if puzzle.fits is None else {}
        on = surface(puzzle)
        lasting = tuple(name for name in puzzle.rules if NAMED[name].check.lasting)
        for solution in solver.solutions(with_gaps(replace(self._with([]), rules=lasting), max(sizes))):
            hole = tuple(sorted(set(rest.board.shape.cells).difference(*(each.cells for each in solution))))
            if len(hole) in sizes and len(flat := on.unrolled(hole)) == len(hole):
                key = self._canonical(
                    Shape(tuple(flat), {a: marks[b] for a, b in flat.items() if b in marks})
                )
                filled = (*solution, Placed(self.name, hole))
                if key not in self.settled and passes(self._with(self._images(key)[:1]), filled):
                    yield self._repair(key, filled)

    def _repair(self, key: Key, solution: Solution) -> Repair:
        self.settled.add(key)
        images = self._images(key)
        likenesses = [(*polyforms.likest(self.puzzle.grid, old, images), old) for old in self.shapes]
        distance, shape, old = min(likenesses, key=lambda likeness: likeness[0])
        copy = one_copy(self.piece)
        if len(shape.cells) in counting.sizes(self.piece):
            other = "its mirror image" if shape in self._mirror_images() else "another shape"
            kind, text = "replace-piece", f"replace {copy} by {other}"
        else:
            kind, text = "resize-piece", f"redraw {copy} with {many(len(shape.cells), 'cell')}"
        mended = self._with([shape])
        verify(mended, solution)
        change = Change(kind, text, self.piece.name, old=old, shape=shape, distance=distance)
        return Repair(change, mended, solution)
