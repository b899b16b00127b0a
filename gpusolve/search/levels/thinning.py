"""The level loop with thinning: one run of it gives a random number whose mean is the count.

Of a level with too many states some are kept at random. A state that had the chance p stands for 1 / p times
its ways, so any chances give the right mean. Good ones make it vary less: they follow a state's ways, times
a guess of how many completions it has. Keys and ways are on the host between steps.
"""

from fractions import Fraction

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.problem import different, padded_lists
from gpusolve.model.tensors import key_bits
from gpusolve.search.levels.encoding.tables import holders
from gpusolve.search.levels.loop import Frontier, advance, room_for, root, step_work
from gpusolve.search.levels.space import Space
from gpusolve.search.presolve.bounds import single
from gpusolve.search.presolve.nearness import nearness

# The guess, in natural logarithms. These were chosen by the spread of runs on sets of 13 to 19 pieces.
COMPACT = 0.5  # for each pair of neighbours that are both empty
RARE = 0.8  # times the log odds against having used a piece: the easy ones should be left for the end
UNGUIDED = 0.15  # of the chances follow the ways alone, which bounds the harm of a wrong guess
# Most of a sweep's spread arises late, where few states have any completion. So early levels are narrower.
WIDEST_AT, NARROWEST = 0.7, 0.2  # as shares of the depth, and of the width
# The tightest rule finishes states depth-first, which is far quicker, once a few of them have proved small.
PROBED, SMALL = 16, 1.5e-4  # states, and the work of each
FINISHED = 0.5  # of the width
GUESS_CALLS, GUESS_WORK = 5e-4, 1e-9  # seconds for a level, and for each bit of its keys


class Thinning:
    def __init__(self, space: Space, problem: Problem, guesses: bool) -> None:
        """Unless it `guesses`, all states are taken to have equally many completions."""
        self.space, self.weights = space, space.encoding.layout.weights
        self.work, self.thinned = 0.0, False  # of the latest run
        self.may_finish = space.plan.rule == "tightest" and space.backend.teams > 0 and space.can_dive
        self.last_level: int | None = None  # from which states are finished, once that is known
        self.pairs, self.pieces = np.zeros((0, 2), np.int64), list[int]()  # bits of a key
        if guesses:
            self.pairs = space.encoding.item_bit[_neighbouring_cells(problem)]
            once = np.flatnonzero(single(problem)).tolist()
            self.pieces = [bit for piece, bit in space.piece_bits.items() if piece in once]
        self.lateness = _lateness(space, self.pieces) if space.plan.rule == "sweep" else {}

    def run(self, width: int, random: np.random.Generator) -> Fraction:
        """Keep at most about `width` states of each level."""
        space, self.work, self.thinned = self.space, 0.0, False
        keys, ways, unit, total = space.backend.to_host(root(space).keys), np.ones(1), Fraction(1), Fraction()
        level = 0
        while len(keys):
            keys, ways, finished = self._advance(Frontier(level, space.backend.xp.asarray(keys), None), ways)
            total += unit * Fraction(finished)
            if not len(keys):
                break
            # The ways are in a unit that grows with them, since a count may be too large for a float.
            scale = 2.0 ** np.frexp(ways.max())[1]
            ways, unit, level = ways / scale, unit * Fraction(scale), level + 1
            if len(keys) > (kept := self._kept(level, width)):
                chances = _chances(self._promise(keys, ways), kept)
                # Evenly spaced tickets vary less than a draw for each state, since neighbours are alike.
                won = np.flatnonzero(np.diff(np.floor(np.cumsum(np.append(random.random(), chances)))))
                keys, ways, self.thinned = keys.take(won, axis=0), ways[won] / chances[won], True
            if self.may_finish and self.last_level is None and len(keys):
                some = keys[:: -(-len(keys) // PROBED)].copy()
                self.last_level = None if self._finish(some, SMALL * len(some)) is None else level
            if level == self.last_level and (found := self._finish(keys, np.inf)) is not None:
                return total + unit * Fraction(float(ways @ found))
        return total

    def _kept(self, level: int, width: int) -> int:
        if level == self.last_level:
            share = FINISHED
        elif self.last_level is not None:
            share = 1.0
        else:
            share = min(max((level / (WIDEST_AT * max(1, self.space.depth))) ** 2, NARROWEST), 1.0)
        return 1 + int(width * share)

    def _finish(self, keys: Array, most_work: float) -> Array | None:
        """The solutions below each state, or None if that takes more than so much work."""
        space, work = self.space, 0.0
        found = space.backend.xp.zeros(len(keys), np.uint64)
        for launch in space.finish(space.backend.xp.asarray(keys), found, lambda: min(most_work, 0.05)):
            space.resources.tick()
            self.work, work = self.work + launch, work + launch
            if work > most_work:
                return None
        return space.backend.to_host(found).astype(np.float64)

    def _advance(self, frontier: Frontier, ways: Array) -> tuple[Array, Array, float]:
        """The keys and ways of the next level, and the ways of this one's solutions."""
        space, to_host, keys, sums, finished = self.space, self.space.backend.to_host, [], [], 0.0
        while len(ways):
            space.resources.tick()
            step = advance(space, frontier, room_for(space, frontier, space.resources.memory // 2))
            children, taken = step.children, len(step.before)
            finished += ways[:taken][to_host(children.done)[:taken] > 0].sum()
            flow = ways.take(to_host(children.source)) * self.weights.take(to_host(children.placement))
            keys.append(to_host(step.after.keys))
            sums.append(np.bincount(to_host(step.target), flow, len(step.after)))
            self.work += step_work(space, step) + GUESS_CALLS + GUESS_WORK * 64 * keys[-1].size
            frontier, ways = frontier.cut(taken, len(frontier)), ways[taken:]
        return np.concatenate(keys), np.concatenate(sums), float(finished)

    def _promise(self, keys: Array, ways: Array) -> Array:
        """A guess of the solutions through each state, up to a common factor."""
        octets, logarithms = np.ascontiguousarray(~keys.view(np.uint8).T), np.zeros(len(keys), np.float32)

        def is_clear(bit: int) -> Array:
            return octets[bit >> 3] & 1 << (bit & 7) != 0

        # Only cells that differ between states matter, which in a sweep are few.
        always, ever = np.unpackbits(
            [np.bitwise_and.reduce(octets, axis=1), np.bitwise_or.reduce(octets, axis=1)],
            1,
            bitorder="little",
        )
        pairs = self.pairs[ever[self.pairs].all(axis=1) & ~always[self.pairs].all(axis=1)]
        empty = {bit: is_clear(bit) for bit in different(pairs).tolist()}
        joined = np.zeros(len(keys), np.int16)
        for one, other in pairs.tolist():
            joined += empty[one] & empty[other]
        logarithms += np.float32(COMPACT) * joined
        shares = (ways / ways.sum()).astype(np.float32)
        if self.lateness:
            backend = self.space.backend
            first = backend.to_host(backend.first_empty(self.space.layout, backend.xp.asarray(keys)))
        for bit in self.pieces:
            unused = is_clear(bit).astype(np.float32)
            if bit in self.lateness:
                logarithms += self.lateness[bit].take(first, mode="clip") * unused
            else:
                share = min(max(float(shares @ unused), 0.02), 0.999)
                logarithms -= np.float32(RARE * np.log(share / (1 - share))) * unused
        guessed = ways * np.exp(np.maximum(logarithms - logarithms.max(), -60))
        return guessed + UNGUIDED * guessed.sum() * shares


def _lateness(space: Space, pieces: list[int]) -> dict[int, Array]:
    """For each piece that a sweep leaves behind early, as it may the held one: by the first empty cell, what
    it costs not to have used it. That follows the share of its placements that are still ahead.
    """
    layout, found = space.encoding.layout, {}
    first = np.minimum(layout.first[: layout.cells + 1], layout.placements)
    for bit in pieces:
        own = np.flatnonzero(key_bits(holders(layout, np.array([bit])))[0, : layout.placements])
        ahead = (1 - np.searchsorted(own, first) / max(1, len(own))) / (1.001 - first / layout.placements)
        if ahead[layout.cells * 2 // 3] < 0.1:
            found[bit] = (2 * RARE * np.log(np.clip(ahead, 1e-5, 1)) - 2 * RARE).astype(np.float32)
    return found


def _neighbouring_cells(problem: Problem) -> Array:
    """int64[pairs, 2]."""
    cells = problem.cells
    covers = np.minimum(padded_lists(problem.covers, np.diff(problem.starts), cells), cells)
    neighbours = nearness(covers, np.arange(len(covers)), cells).neighbours
    cell, place = np.nonzero((neighbours < cells) & (neighbours > np.arange(cells)[:, None]))
    return np.column_stack([cell, neighbours[cell, place]])


def _chances(promise: Array, width: int) -> Array:
    """In proportion to the promise, but at most 1, and about `width` in all."""
    threshold = promise.sum() / width
    for _ in range(3):
        light = promise < threshold
        if not (rest := promise @ light) or (room := width - len(promise) + np.count_nonzero(light)) <= 0:
            break
        threshold = rest / room
    return np.clip(promise / threshold, 1e-9, 1)
