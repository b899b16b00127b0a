"""The backtracker in plain NumPy. It finds the same solutions, in another order.

Cells, secondary items and counters are all items here, and an entry is one placement's use of one item.
`live` marks the placements that can still be taken, and `sizes` counts them for each item.
"""

import random

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.problem import different
from gpusolve.search.methods.backtrack.prices import Prices
from gpusolve.search.methods.backtrack.searches import EXCLUDED, OPEN, TAKEN, Searches, Style
from gpusolve.search.methods.runs import ENDLESS, Round

BYTES_OF_AN_ENTRY = 64  # while the tables are being made
STEPS_OF_A_MOVE = 2_000  # NumPy's fixed costs, next to those of one entry
PACES = 1.1, 1.8  # the least and the most for a run, in even shares of the waste
MOST_COMPARED = 64  # placements, in the snug style


def _spans(starts: Array, chosen: Array) -> Array:
    """The indices from `starts[c]` up to `starts[c + 1]`, for each chosen c in turn."""
    ends = starts[chosen + 1]
    lengths = ends - starts[chosen]
    offsets = (ends - lengths.cumsum()).repeat(lengths)
    return offsets + np.arange(len(offsets))


class NumpySearches(Searches):
    count = 1

    def __init__(
        self, problem: Problem, gaps: int, memory: int, width: int, prices: Prices | None = None
    ) -> None:
        if BYTES_OF_AN_ENTRY * (len(problem.covers) + problem.placements) > memory:
            raise MemoryError
        self.gaps, self.width, self.items = gaps, width, problem.items
        self.prices, self.pace = prices, np.inf
        self._make_entries(problem)
        self.low, self.high = np.hstack([problem.item_bounds(), [problem.low, problem.high]])
        self.most = np.concatenate([np.ones(problem.items, np.int64), problem.uses.max(axis=0, initial=1)])
        self.optional = np.flatnonzero(~problem.required)
        self.used, self.weights = np.zeros_like(self.low), np.ones(len(self.low))
        self.live = np.ones(problem.placements, bool)
        self.sizes = np.diff(self.holder_starts)
        self._remove(different(self.owner[self.amount > self.high[self.item]]))
        self.moves: list[list[int]] | None = None
        self.made: list[tuple[Array, Array]] = []  # for each move made: the placements removed, entries used
        self.style, self.random, self._patience, self.steps = Style.PLAIN, random.Random(0), ENDLESS, 0

    def _make_entries(self, problem: Problem) -> None:
        """List the entries by placement and by item. A negative amount is the colour of a secondary item."""
        kinds, counters = problem.uses.nonzero()
        use_starts = kinds.searchsorted(np.arange(len(problem.uses) + 1))
        uses, everyone = _spans(use_starts, problem.kind), np.arange(problem.placements)
        amount = np.ones_like(problem.covers)
        if problem.colours is not None:
            coloured = (problem.covers >= problem.cells) & (problem.colours != 0)
            amount[coloured] = -problem.colours[coloured]
        owner = np.append(problem.owners(), everyone.repeat(np.diff(use_starts)[problem.kind]))
        order = owner.argsort(kind="stable")
        self.owner = owner[order]
        self.item = np.append(problem.covers, problem.items + counters[uses])[order]
        self.amount = np.append(amount, problem.uses[kinds, counters][uses])[order]
        self.starts = self.owner.searchsorted(np.arange(problem.placements + 1))
        self.holders = self.item.argsort(kind="stable")
        self.holder_starts = self.item[self.holders].searchsorted(
            np.arange(problem.items + len(problem.low) + 1)
        )

    def _tally(self, placements: Array) -> Array:
        """How many of these placements each item has."""
        return np.bincount(self.item[_spans(self.starts, placements)], minlength=len(self.sizes))

    def _remove(self, placements: Array) -> None:
        self.live[placements] = False
        self.sizes -= self._tally(placements)

    def _rivals(self, placement: int, mine: Array) -> Array:
        """A placement that has just been taken, and the live ones that clash with it."""
        items = self.item[mine]
        theirs = self.holders[_spans(self.holder_starts, items)]
        ours = self.amount[mine].repeat(self.holder_starts[items + 1] - self.holder_starts[items])
        amount, item = self.amount[theirs], self.item[theirs]
        clashes = np.where(ours < 0, amount != ours, self.used[item] + np.abs(amount) > self.high[item])
        owners = self.owner[theirs]
        self.steps += len(theirs)
        return different(owners[clashes & self.live[owners] | (owners == placement)])

    def _make(self, placement: int, verb: int) -> bool:
        """Make a move. Returns False if it takes a placement that is gone."""
        removed = mine = np.zeros(0, np.int64)
        possible = bool(self.live[placement])
        if possible and verb == EXCLUDED:
            removed = np.array([placement])
        elif possible:
            mine = np.arange(self.starts[placement], self.starts[placement + 1])
            self.used[self.item[mine]] += np.maximum(self.amount[mine], 0)
            removed = self._rivals(placement, mine)
        self._remove(removed)
        self.made.append((removed, mine))
        self.steps += STEPS_OF_A_MOVE + len(self.sizes) + 4 * len(removed)
        return possible or verb == EXCLUDED

    def _retreat(self, depth: int) -> None:
        if undone := self.made[depth:]:
            removed, mine = map(np.concatenate, zip(*undone))
            self.live[removed] = True
            self.sizes += self._tally(removed)
            np.subtract.at(self.used, self.item[mine], np.maximum(self.amount[mine], 0))
            del self.made[depth:]

    def _breadths(self) -> tuple[Array, Array] | None:
        """For each item the placements that it still needs, and how wide it would branch: infinitely if it
        is not open. None at a dead end."""
        needed = -((self.used - self.low) // self.most)
        breadths = np.where(needed > 0, self.sizes - needed + 1, np.inf)
        if (starved := breadths <= 0).any():
            self.weights += starved
            return None
        if len(self.optional):
            empty = self.optional[self.used[self.optional] == 0]
            undecided = empty[self.sizes[empty] > 0]
            if (spare := self.gaps - len(empty) + len(undecided)) < 0:
                return None
            breadths[undecided] = self.sizes[undecided] * (1 + (min(spare, 1) if self.snug else spare))
        return needed, breadths

    @property
    def snug(self) -> bool:
        return self.style == Style.SNUG

    def _choose(self, needed: Array, breadths: Array) -> list[int]:
        if self.style == Style.WEIGHTED and breadths.min() > 1:
            breadths = breadths / self.weights
        ties = np.flatnonzero(breadths == breadths.min())
        if self.made and len(removed := self.made[-1][0]):  # stay near the last move
            near = self._tally(removed)[ties]
            ties = ties[near == near.max()]
        item = ties[0 if self.style == Style.PLAIN else self.random.randrange(len(ties))]
        choices = self._live_holders(item).tolist()
        degree = len(choices) - max(int(needed[item]), 0) + 1
        if self.style != Style.PLAIN:
            choices = self.random.sample(choices, min(len(choices), MOST_COMPARED if self.snug else 1))
        if self.snug and degree > 1:
            scarcity = np.maximum(needed, 0) / np.maximum(self.sizes, 1)
            scarcity[: self.items] = 1 / np.maximum(self.sizes[: self.items], 1)
            scarcity[item] = 0
            rows = np.array(choices)
            lengths = self.starts[rows + 1] - self.starts[rows]
            scores = np.add.reduceat(
                scarcity[self.item[_spans(self.starts, rows)]], lengths.cumsum() - lengths
            )
            choices = [choices[(scores * [self.random.uniform(1, 1.2) for _ in choices]).argmax()]]
        return [choices[0], OPEN if degree > 1 else TAKEN, degree]

    def _wastes_too_much(self, prices: Prices, moves: list[list[int]]) -> bool:
        taken = [placement for placement, verb, _ in moves if verb != EXCLUDED]
        waste = prices.excess[taken].sum() + prices.items @ np.where(self.sizes, 0, self.high - self.used)
        return bool(waste > min(prices.allowance, self.pace * (len(taken) + 1)))

    def _choose_thriftily(self, prices: Prices) -> list[int] | None:
        """The least wasteful placement of the item that has fewest for its price, if any has some."""
        if not len(priced := np.flatnonzero((prices.items > 0) & (self.sizes > 0))):
            return None
        choices = self._live_holders(priced[(self.sizes[priced] / prices.items[priced]).argmin()])
        excess = prices.excess[choices]
        if self.style == Style.PACED:
            excess = excess + [self.random.uniform(0, self.pace / 2) for _ in choices]
        return [int(choices[excess.argmin()]), OPEN, len(choices) + 1]

    def _live_holders(self, item: int) -> Array:
        holders = self.owner[self.holders[self.holder_starts[item] : self.holder_starts[item + 1]]]
        return holders[self.live[holders]]

    def _advance(self, moves: list[list[int]], found: list[list[int]]) -> bool:
        """Make the next move. Returns False if there is nothing more to search beyond it."""
        if len(self.made) == len(moves):
            if (self.low > self.high).any() or (state := self._breadths()) is None:
                return False
            if state[1].min(initial=np.inf) == np.inf:
                found.append([placement for placement, verb, _ in moves if verb != EXCLUDED])
                return False
            if self.prices and self._wastes_too_much(self.prices, moves):
                return False
            moves.append((self.prices and self._choose_thriftily(self.prices)) or self._choose(*state))
        return self._make(*moves[len(self.made)][:2])

    def _turn_back(self, moves: list[list[int]]) -> None:
        del moves[len(self.made) :]
        while moves and moves[-1][1] != OPEN:
            moves.pop()
        if moves:
            self._retreat(len(moves) - 1)
            moves[-1][1] = EXCLUDED
            self._patience -= 1
        else:
            self.moves = None

    def start(self, search: int, path: Array, style: Style = Style.PLAIN, seed: int = 0) -> None:
        self._retreat(0)
        self.moves, self.style, self.random = path.tolist(), style, random.Random(seed)
        if self.prices and style == Style.PACED:
            self.pace = self.prices.pace * self.random.uniform(*PACES)

    def path(self, search: int) -> Array | None:
        return None if self.moves is None else np.array(self.moves, np.int32).reshape(-1, 3)

    def close(self, search: int, move: int) -> None:
        assert self.moves is not None
        self.moves[move][1] = TAKEN

    def run(self, steps: int, room: int = ENDLESS) -> Round:
        found: list[list[int]] = []
        self.steps = 0
        while self.moves is not None and self.steps < steps and len(found) < room and self._patience > 0:
            if not self._advance(self.moves, found):
                self._turn_back(self.moves)
        if not self.width:
            return Round(self.steps, len(found), None)
        listed = np.full((len(found), self.width), -1, np.int32)
        for row, placements in zip(listed, found):
            row[: len(placements)] = placements
        return Round(self.steps, len(found), listed)

    @property
    def patience(self) -> int:
        return self._patience

    @patience.setter
    def patience(self, dead_ends: int) -> None:
        self._patience = dead_ends
