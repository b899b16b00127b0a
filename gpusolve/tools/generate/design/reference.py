"""The NumPy twin of kernels/design/design.h. It draws the same numbers and counts the same work, so it
makes the same designs.
"""

from collections.abc import Callable, Iterator
from itertools import islice, permutations, product

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.model import Array
from gpusolve.motion.reference import members, movable
from gpusolve.motion.tensors import DESIGN_STATES, Chains, Target

TRIES = 20  # to find a second change near the first
MOST_EXITS = 64
EXIT_ODDS = 64  # one change in so many may add to the exits
WORST = -(1 << 30)
FOR_EVER = 1 << 30

Part = dict[int, int]  # some pieces, and the offset of each
Change = tuple[int, int, int]  # a cell, its old owner and its new one


def anneal(backend: Backend, target: Target, owners: Array, seeds: Array, budget: int) -> Chains:
    """See `Sliding.anneal`."""
    ends = [
        _Chain(target, each.tolist(), int(seed), backend.tick).run(budget)
        for each, seed in zip(owners, seeds)
    ]
    types = (np.uint8, np.int32, np.uint8, np.int32)
    return Chains(*(np.array(column, kind) for column, kind in zip(zip(*ends), types)))


class _Judge:
    """Scores one design, and counts the work."""

    def __init__(self, target: Target, owner: list[int]) -> None:
        self.target, self.work = target, 0
        self.exits = 0  # the removals that can be the first move, up to MOST_EXITS
        spots = [target.spot[np.equal(owner, piece)] for piece in range(target.pieces)]
        # The offsets of piece i from piece j at which they overlap.
        self.overlaps = {
            (i, j): set(np.subtract.outer(spots[j], spots[i]).ravel().tolist())
            for i, j in permutations(range(target.pieces), 2)
        }

    def score(self, faults: int, needed: int) -> int:
        found = self.first_removal(dict.fromkeys(range(self.target.pieces), 0))
        if needed > 0 and (not found or found[0] < needed):
            return WORST
        if not found:
            return -faults - (self.target.pieces - 1)
        faults += sum(map(self.stuck, found[1]))
        return -faults if faults else min(found[0], self.target.goal)

    def stuck(self, part: Part) -> int:
        found = self.first_removal(part) if len(part) > 1 else None
        return sum(map(self.stuck, found[1])) if found else len(part) - 1

    def first_removal(self, part: Part) -> tuple[int, list[Part]] | None:
        """The level and the two halves; None if there is no removal, or if the search is given up."""
        pieces, numbers = list(part), range(len(part))
        level = {tuple(part.values()): 1}
        queue = list(level)
        for state in queue:
            self.work += len(part) ** 2
            slides = self.slides(pieces, state)
            for movers, step, free, inside in slides:
                if free == FOR_EVER:
                    if level[state] == 1 and len(part) == self.target.pieces:
                        others = (slide for slide in slides if slide[2] == FOR_EVER)
                        self.exits = 1 + len(list(islice(others, MOST_EXITS - 1)))
                    halves = [
                        {pieces[i]: state[i] for i in numbers if movers >> i & 1 == side} for side in (0, 1)
                    ]
                    return level[state], halves
                if free > inside:
                    return None
                for distance in range(1, free + 1):  # the first piece is held still
                    child = tuple(
                        state[i] + distance * step * ((movers >> i & 1) - (movers & 1)) for i in numbers
                    )
                    if child not in level:
                        if len(queue) == DESIGN_STATES:
                            return None
                        level[child] = level[state] + 1
                        queue.append(child)
        return None

    def slides(self, pieces: list[int], state: tuple[int, ...]) -> Iterator[tuple[int, int, int, int]]:
        """Each set that can slide along an axis, with the step and the `room` that it has."""
        numbers, everything = range(len(pieces)), (1 << len(pieces)) - 1
        for step, passed in self.target.slides.tolist():
            rooms = {
                (i, j): self.room(self.overlaps[pieces[i], pieces[j]], state[i] - state[j], step, passed)
                for i, j in permutations(numbers, 2)
            }
            ahead, behind = dict.fromkeys(numbers, 0), dict.fromkeys(numbers, 0)
            for i, j in (pair for pair, (free, _) in rooms.items() if not free):
                ahead[i] |= 1 << j
                behind[j] |= 1 << i
            for movers in movable(ahead, behind, everything, 0, 0):
                self.work += 4 * len(pieces)
                pairs = product(members(movers), members(everything ^ movers))
                free, inside = map(min, zip(*(rooms[pair] for pair in pairs)))
                yield movers, step, free, inside

    def room(self, overlaps: set[int], offset: int, step: int, passed: int) -> tuple[int, int]:
        """The steps before two pieces meet, and those before they reach the border. One is FOR_EVER."""
        border, free = self.target.border, 0
        ways = (step, passed, step - passed) if passed else (step,)
        while overlaps.isdisjoint(offset + way for way in ways):
            offset += step
            if border[len(border) // 2 + offset]:
                return FOR_EVER, free
            free += 1
        return free, FOR_EVER


class _Chain:
    def __init__(self, target: Target, owner: list[int], seed: int, tick: Callable[[], None]) -> None:
        self.target, self.owner, self.random, self.tick = target, owner, seed, tick
        self.neighbours: list[list[int]] = target.neighbours.tolist()
        self.work = 0

    def run(self, budget: int) -> tuple[list[int], int, list[int], int]:
        score, exits = self.score(self.owner, WORST)
        best_owner, best = self.owner, score
        while self.work < budget:
            self.tick()
            owner, changes = self.choose()
            if changes:
                needed = score
                while needed > 1 and self.below(1 << 32) < self.target.downhill[score]:
                    needed -= 1
                fresh, fresh_exits = self.score(owner, needed)
                opens = score == fresh == 1 and fresh_exits > exits and self.below(EXIT_ODDS)
                if accepted := fresh >= needed and not opens:
                    self.owner, score, exits = owner, fresh, fresh_exits
                self.work += len(changes) * (len(owner) // 4) * (1 if accepted else 2)
            self.work += 1
            if score > best:
                best_owner, best = self.owner, score
        return self.owner, score, best_owner, best

    def score(self, owner: list[int], needed: int) -> tuple[int, int]:
        judge = _Judge(self.target, owner)
        score = judge.score(self.shortfall(owner), needed)
        self.work += judge.work
        return score, judge.exits

    def below(self, bound: int) -> int:
        self.random = (self.random * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.random >> 32) * bound >> 32

    def neighbour(self, cell: int) -> int:
        return self.neighbours[cell][self.below(6)]

    def shortfall(self, owner: list[int]) -> int:
        return sum(max(0, self.target.least - owner.count(piece)) for piece in range(self.target.pieces))

    def choose(self) -> tuple[list[int], list[Change]]:
        """A changed design, and its changes; none if they are turned down at once."""
        cells, owner = len(self.owner), self.owner.copy()
        changes: list[Change] = []
        if not self.propose(cell := self.below(cells), owner, changes):
            return owner, []
        for _ in range(TRIES if self.below(5) < 2 else 0):
            near = cell
            for _ in range(1 + self.below(3)):
                near = self.neighbour(near) if near < cells else near
            if near < cells and near != cell and self.propose(near, owner, changes):
                break
        shrinks = self.shortfall(owner) - self.shortfall(self.owner)
        faces = sum(
            (owner[near] == piece) - (owner[near] == taker)
            for lost, piece, taker in changes
            for near in self.neighbours[lost]
            if near < cells
        )
        sound = (
            shrinks <= 0
            and all(self.below(1 << 32) < self.target.rough for _ in range(0 if shrinks else faces))
            and all(
                piece == self.target.pieces or self.connected(owner, piece, lost)
                for lost, piece, _ in changes
            )
        )
        return owner, changes if sound else []

    def propose(self, cell: int, owner: list[int], changes: list[Change]) -> bool:
        """Give a cell to the piece beside it. If it was a hole, another cell becomes one."""
        empty, near = self.target.pieces, self.neighbour(cell)
        if near == len(owner) or (to := owner[near]) in (owner[cell], empty):
            return False
        if owner[cell] == empty:
            hole = self.neighbour(cell) if self.below(2) else self.below(len(owner))
            if hole == len(owner) or owner[hole] == empty or not self.target.may_be_hole[hole]:
                return False
            changes.append((hole, owner[hole], empty))
            owner[hole] = empty
        changes.append((cell, owner[cell], to))
        owner[cell] = to
        return True

    def connected(self, owner: list[int], piece: int, lost: int) -> bool:
        left = {cell for cell, each in enumerate(owner) if each == piece}
        reached = [near for near in self.neighbours[lost] if near in left][:1]
        left.difference_update(reached)
        for cell in reached:
            reached += left.intersection(self.neighbours[cell])
            left.difference_update(self.neighbours[cell])
        self.work += len(reached)
        return bool(reached) and not left
