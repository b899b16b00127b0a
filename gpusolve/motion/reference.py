"""The NumPy twin of kernels/motion/apart.h. It tries moves in the same order, and so finds the same plans."""

from collections.abc import Callable, Iterator
from functools import lru_cache, reduce
from itertools import permutations
from operator import and_

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.model import Array, LimitError, Message
from gpusolve.model.disassembly import Offset
from gpusolve.motion.tensors import KEPT_TOGETHER, Assemblies, Verdicts

FOR_EVER = 1 << 30
STATE_BYTES, PIECE_BYTES = 400, 80  # what Python takes for a state, and for each piece in it

State = tuple[Offset, ...]  # the corner of each piece
Entry = tuple[int, int]  # of a plan
Graph = dict[int, int]  # for each piece, the set of pieces in its way


def members(pieces: int) -> list[int]:
    return [piece for piece in range(pieces.bit_length()) if pieces >> piece & 1]


def closure(graph: Graph, pieces: int) -> int:
    """These pieces, and all that the graph leads to from them."""
    todo = members(pieces)
    while todo:
        fresh = graph[todo.pop()] & ~pieces
        pieces |= fresh
        todo += members(fresh)
    return pieces


def movable(ahead: Graph, behind: Graph, pieces: int, moving: int, staying: int) -> Iterator[int]:
    """In ascending order, each part of `pieces` that has no others in its way."""
    if undecided := pieces & ~moving & ~staying:
        last = 1 << undecided.bit_length() - 1
        yield from movable(ahead, behind, pieces, moving, closure(behind, staying | last))
        yield from movable(ahead, behind, pieces, closure(ahead, moving | last), staying)
    elif moving and staying:
        yield moving


def out_of_memory(states: int, memory: int) -> LimitError:
    fact = (
        f"the pieces of one assembly can take more than {states:,} positions, which is all that the memory "
        f"budget of {memory >> 20:,} MB holds, so it is not known whether it comes apart"
    )
    return LimitError(Message(fact, "memory"))


def take_apart(backend: Backend, assemblies: Assemblies, memory: int) -> Iterator[Verdicts]:
    """See `Sliding.take_apart`."""
    leeway = _leeway(assemblies)
    for row in range(len(assemblies.shape)):
        if (found := _Search(assemblies, row, leeway, backend.tick, memory).run()) is None:
            yield Verdicts.all_locked(1)
        else:
            level, plan = found
            entries = np.array(plan, np.uint64).reshape(1, len(plan), 2)
            yield Verdicts(0, np.array([row]), np.array([level]), np.array([len(plan)]), entries)


def _leeway(assemblies: Assemblies) -> Callable[[int, int, Offset], list[int]]:
    """How far one shape can slide in each direction, from an offset to another."""
    views, strides = assemblies.axes.views, assemblies.axes.strides.tolist()

    @lru_cache(1 << 14)
    def leeway(shape: int, other: int, offset: Offset) -> list[int]:
        mine, its = assemblies.shapes[shape] + (0, *offset), assemblies.shapes[other]
        found = []
        for view, stride in zip(views, strides):
            # One number for each cell, in which the cells of a line are near and all others are far.
            key = np.array([1 << 32, 1 << 16, 1]) @ view
            own, there = mine @ key, np.sort(np.append(its @ key, (-(1 << 60), 1 << 60)))
            after = np.searchsorted(there, own)
            for gap in (int((there[after] - own).min()), int((own - there[after - 1]).min())):
                found.append((gap - 1) // stride if gap < 1 << 15 else FOR_EVER)
        return found

    return leeway


class _Search:
    """The search in one assembly."""

    def __init__(
        self,
        assemblies: Assemblies,
        row: int,
        leeway: Callable[[int, int, Offset], list[int]],
        tick: Callable[[], None],
        memory: int,
    ) -> None:
        self.assemblies, self.row, self.leeway, self.tick, self.memory = assemblies, row, leeway, tick, memory
        self.shape = [shape for shape in assemblies.shape[row].tolist() if shape >= 0]
        self.steps = [(sign * step).tolist() for step in assemblies.axes.steps for sign in (1, -1)]

    def run(self) -> tuple[int, list[Entry]] | None:
        """The level and the plan, or None if the assembly is locked."""
        state: State = tuple(map(tuple, self.assemblies.corner[self.row].tolist()))
        level, waiting = 0, [(1 << len(self.shape)) - 1]
        plan: list[Entry] = []
        while waiting:
            pieces = waiting.pop()
            if pieces.bit_count() < 2:
                continue
            if level and self.share_a_group(self.assemblies.belongs, pieces):
                plan.append((pieces, KEPT_TOGETHER))
            elif found := self.first_removal(pieces, state):
                moves, state = found
                plan += moves
                level = level or len(moves)
                waiting += [pieces ^ moves[-1][0], moves[-1][0]]
            elif self.share_a_group(self.assemblies.may_join, pieces):
                plan.append((pieces, KEPT_TOGETHER))
            else:
                return None
        return level, plan

    def share_a_group(self, groups: Array, pieces: int) -> bool:
        return bool(reduce(and_, groups[self.row, members(pieces)].tolist()))

    def first_removal(self, pieces: int, start: State) -> tuple[list[Entry], State] | None:
        """The moves up to and including a removal, and the state in which that is made."""
        came_from: dict[State, tuple[State, Entry] | None] = {start: None}
        queue = [start]
        for state in queue:
            self.tick()
            free = {
                (i, j): self.leeway(self.shape[i], self.shape[j], _moved(state[i], state[j], -1))
                for i, j in permutations(members(pieces), 2)
            }
            if removal := self.removal(pieces, free):
                moves, back = [removal], came_from[state]
                while back:
                    moves.append(back[1])
                    back = came_from[back[0]]
                return moves[::-1], state
            for entry, child in self.slides(pieces, state, free):
                self.tick()
                if child not in came_from:
                    if len(queue) * (STATE_BYTES + PIECE_BYTES * len(state)) > self.memory:
                        raise out_of_memory(len(queue), self.memory)
                    came_from[child] = state, entry
                    queue.append(child)
        return None

    def graphs(self, pieces: int, free: dict[tuple[int, int], list[int]], within: int) -> list[Graph]:
        """For each direction, which pieces each would meet on sliding so far."""
        graphs = [dict.fromkeys(members(pieces), 0) for _ in self.steps]
        for (i, j), distances in free.items():
            for graph, distance in zip(graphs, distances):
                graph[i] |= (distance < within) << j
        return graphs

    def removal(self, pieces: int, free: dict[tuple[int, int], list[int]]) -> Entry | None:
        """The smallest set that can go on for ever, and its direction."""
        choices = [
            (closure(graph, 1 << piece), direction)
            for direction, graph in enumerate(self.graphs(pieces, free, FOR_EVER))
            for piece in reversed(graph)
        ]
        best = min(choices, key=lambda choice: choice[0].bit_count())
        return None if best[0] == pieces else best

    def slides(
        self, pieces: int, state: State, free: dict[tuple[int, int], list[int]]
    ) -> Iterator[tuple[Entry, State]]:
        """Every move that leaves the first piece where it is, and the state after it."""
        touches = self.graphs(pieces, free, 1)
        for direction, step in enumerate(self.steps):
            ahead, behind = touches[direction], touches[direction ^ 1]
            for movers in movable(ahead, behind, pieces, 0, closure(behind, pieces & -pieces)):
                most = min(free[i, j][direction] for i in members(movers) for j in members(pieces ^ movers))
                for distance in range(1, most + 1):
                    child = [_moved(at, step, distance * (movers >> i & 1)) for i, at in enumerate(state)]
                    yield (movers, direction | distance << 8), tuple(child)


def _moved(at: Offset, by: Offset, times: int) -> Offset:
    return at[0] + by[0] * times, at[1] + by[1] * times, at[2] + by[2] * times
