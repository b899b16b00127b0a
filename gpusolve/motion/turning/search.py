"""A plan for one assembly of cubes whose pieces may turn.

As with slides alone, any removal will do, and each side is then taken apart by itself. The search for a
removal walks over positions on the grid. It follows every slide at once, since those are cheap. Each position
also waits in a queue for each of the EFFORTS, and when slides lead nowhere new, the kernel is given the next
job of the least effort. So few turns are used, and the result does not depend on the number of threads.
"""

import math
from collections import Counter, deque
from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

from gpusolve.compile.verify.replay import replay
from gpusolve.model import Array, Puzzle, Solution
from gpusolve.model.disassembly import Disassembly, Move
from gpusolve.motion.assemblies import fit_in_groups
from gpusolve.motion.turning.launcher import Ends, Job, compiled, find_turns
from gpusolve.motion.turning.paths import Draft, cleared, ending, is_simple, with_least_bevel
from gpusolve.motion.turning.positions import Position, Shapes, Slide, members, other_side
from gpusolve.rules.opening import bodies
from gpusolve.solver import Solver


class Effort(NamedTuple):
    several: bool  # whether sets of several pieces turn, or single pieces
    pushes: int  # from each bin of poses
    budget: int  # of work for one job


EFFORTS = (
    Effort(False, 12, 400),
    Effort(False, 24, 2_500),
    Effort(True, 16, 1_500),
    Effort(False, 64, 10_000),
    Effort(True, 48, 6_000),
    Effort(False, 256, 40_000),
)
HEAD_START = 100_000  # of work, that each effort has over the next
MOST_WORK = 2_000_000  # for one assembly, in poses that the kernel looks at
FIRST_SHARE = 0.04  # of that, for a first search with half the bevel
POSITION_WORK = 10  # what a position costs in the same unit, for each of its pieces
JOB_WORK = 10
PATIENCE = 20_000  # of work, for which an intricate turn waits in case simple ones will do
JOBS_TO_A_THREAD = 4  # in one launch, if there are several threads
FEW = 7  # in a set of up to this many pieces any may turn together, and in a larger one any two


class Step(NamedTuple):
    """How a position was first reached."""

    before: Position
    side: int
    how: Slide | Array  # with the distance as its room, or the path of a turn


def plan_with_turns(
    puzzle: Puzzle,
    pieces: Solution,
    solver: Solver,
    bevel: float,
    work: int | None = None,
    least: bool = True,
) -> Disassembly | None:
    """A checked plan for any pieces that do not overlap, or None if no way was found within so much work.

    The plan's bevel is lowered as far as its paths allow, if the `least` is wanted.
    """
    work = MOST_WORK if work is None else work
    with solver.limits():
        # A large bevel lets pieces squeeze out by odd ways. Those that a small one allows are the plain ones.
        search = _Search(puzzle, pieces, solver, math.floor(50 * bevel) / 100, int(FIRST_SHARE * work))
        if (moves := search.take_apart()) is None:
            search = _Search(puzzle, pieces, solver, bevel, work - int(FIRST_SHARE * work))
            if (moves := search.take_apart()) is None:
                return None
        level = next((number for number, move in enumerate(moves, 1) if move.removes), 0)
        plan = Disassembly(
            tuple(pieces), level, tuple(moves), search.bevel if any(move.turn for move in moves) else 0.0
        )
        if least:
            return with_least_bevel(puzzle, plan, search.backend)
        replay(puzzle, plan)
    return plan


class _Search:
    """The set in hand is `pieces`, as indices into the solution. A box comes after those, and never moves."""

    def __init__(self, puzzle: Puzzle, solution: Solution, solver: Solver, bevel: float, work: int) -> None:
        self.puzzle, self.solution, self.solver, self.bevel, self.work = puzzle, solution, solver, bevel, work
        self.backend, self.shapes = compiled(solver.resources.backend), Shapes()
        self.pieces: list[int] = []
        self.found: dict[tuple[Position, int, int], Ends] = {}  # by the position, the side and the effort

    def take_apart(self) -> list[Move] | None:
        whole = tuple(self.shapes.body(placed.cells) for placed in bodies(self.puzzle, self.solution))
        waiting = [(list(range(len(whole))), whole)]
        kept: list[Counter[str]] = []
        moves: list[Move] = []
        while waiting:
            self.pieces, position = waiting.pop()
            if len(position) < 2:
                continue
            names = Counter(self.solution[at].piece for at in self.pieces if at < len(self.solution))
            may_stay = not self.has_box and fit_in_groups(self.puzzle, [*kept, names])
            if outcome := self.first_removal(position, () if may_stay else EFFORTS):
                made, position, side = outcome
                moves += made
                for part in map(members, (side, other_side(position, side))):
                    waiting.append(([self.pieces[at] for at in part], tuple(position[at] for at in part)))
            elif may_stay:
                kept.append(names)
            else:
                return None
        return moves

    @property
    def has_box(self) -> bool:
        return self.pieces[-1] == len(self.solution)

    def first_removal(
        self, start: Position, efforts: tuple[Effort, ...]
    ) -> tuple[list[Move], Position, int] | None:
        """The moves up to a removal, the position after it, and the side that it takes out."""
        while steps := self.walk(start, efforts):
            moves: list[Move] = []
            for step in steps:
                if (move := self.checked(step)) is None:
                    for ends in self.found.values():
                        ends.paths[:] = [path for path in ends.paths if path is not step.how]
                    break
                moves.append(move)
            else:
                return moves, self.shapes.moved(step.before, step.side, moves[-1].by), step.side
        return None

    def checked(self, step: Step) -> Move | None:
        position, side, how = step
        pieces = tuple(self.pieces[at] for at in members(side))
        moving, staying = (
            [self.shapes.cells(position[at]) for at in members(each)]
            for each in (side, other_side(position, side))
        )
        if not isinstance(how, Slide):
            draft = Draft(pieces, self.job(position, side), how, moving, staying)
            return cleared(self.backend, draft, self.bevel)
        own, others = (
            [sum(a * b for a, b in zip(cell, how.step)) for cells in each for cell in cells]
            for each in (moving, staying)
        )
        distance = max(1, max(others) - min(own) + 1) if how.room == math.inf else int(how.room)
        x, y, z = (distance * part for part in how.step)
        return Move(pieces, (x, y, z), how.room == math.inf)

    def walk(self, start: Position, efforts: tuple[Effort, ...]) -> list[Step]:
        """The steps up to a removal, or none."""
        reached: dict[Position, Step | None] = {start: None}
        keys, fresh = {self.shapes.key(start, start[0][0])}, deque([start])
        queues: list[deque[tuple[Position, int]]] = [deque() for _ in efforts]
        intricate: deque[tuple[int, Position, Step]] = deque()  # each with the work left when it is due
        positions, queued = [], [0] * len(efforts)
        spent = [HEAD_START * level for level in range(len(efforts))]

        def reach(position: Position, step: Step) -> None:
            if (key := self.shapes.key(position, start[0][0])) not in keys:
                keys.add(key)
                reached[position] = step
                fresh.append(position)

        while self.work > 0:
            self.solver.check()
            if fresh:
                positions.append(position := fresh.popleft())
                self.work -= POSITION_WORK * len(position)
                for slide in self.slides(position):
                    if slide.room == math.inf:
                        steps = [Step(position, slide.side, slide)]
                        while earlier := reached[steps[-1].before]:
                            steps.append(earlier)
                        return steps[::-1]
                    x, y, z = (int(slide.room) * part for part in slide.step)
                    reach(
                        self.shapes.moved(position, slide.side, (x, y, z)), Step(position, slide.side, slide)
                    )
                continue
            for level in sorted(range(len(efforts)), key=spent.__getitem__):
                queue = queues[level]
                while len(queue) < JOBS_TO_A_THREAD * self.backend.teams and queued[level] < len(positions):
                    position = positions[queued[level]]
                    queue.extend((position, side) for side in self.sides(position, efforts[level].several))
                    queued[level] += 1
                if queue:
                    break
            if intricate and (self.work < intricate[0][0] or (not queues[0] and queued[0] == len(positions))):
                reach(*intricate.popleft()[1:])
                continue
            if not any(queues):
                break
            self.solver.report(f"looking for turns: {len(positions):,} positions of {len(start)} pieces")
            ends = self.ends(queue, level)
            position, side = queue.popleft()
            self.work -= ends.work + JOB_WORK
            spent[level] += ends.work + JOB_WORK
            for path in ends.paths:
                rotation, by = ending(self.job(position, side), path)
                after, step = self.shapes.moved(position, side, by, rotation), Step(position, side, path)
                if is_simple(path):
                    reach(after, step)
                else:
                    intricate.append((self.work - PATIENCE, after, step))
        return []

    def mover(self, position: Position, side: int) -> int:
        """Which of a side and the rest is said to move: that with fewer cells, but never the box."""
        rest = other_side(position, side)
        if self.has_box:
            return min(side, rest)
        return min(side, rest, key=lambda each: (self.shapes.size(position, each), each))

    def slides(self, position: Position) -> Iterator[Slide]:
        """Each slide by each distance."""
        for side, (x, y, z), room in self.shapes.slides(position):
            mover = self.mover(position, side)
            for distance in [room] if room == math.inf else range(1, int(room) + 1):
                yield Slide(mover, (x, y, z) if mover == side else (-x, -y, -z), distance)

    def sides(self, position: Position, several: bool) -> list[int]:
        """Those that may turn. Of several pieces, each must touch another."""
        count = len(position)
        if not several:
            return list(dict.fromkeys(self.mover(position, 1 << at) for at in range(count)))
        rooms = self.shapes.rooms(position)
        sizes = range(2, min(count // 2, FEW // 2 if count <= FEW else 2) + 1)
        sets = (
            each
            for size in sizes
            for each in combinations(range(count), size)
            if all(any(room[a][b] == 0 for room in rooms for b in each) for a in each)
        )
        return list(dict.fromkeys(self.mover(position, sum(1 << at for at in each)) for each in sets))

    def job(self, position: Position, side: int) -> Job:
        both = (side, other_side(position, side))
        return Job(*(self.shapes.boxes(position[at] for at in members(each)) for each in both))

    def ends(self, queue: deque[tuple[Position, int]], level: int) -> Ends:
        """What the first job of a queue finds. Other threads do those behind it meanwhile."""
        if (*queue[0], level) not in self.found:
            teams, effort = self.backend.teams, EFFORTS[level]
            batch = list(islice(queue, JOBS_TO_A_THREAD * teams if teams > 1 else 1))
            jobs = [self.job(*each) for each in batch]
            results = find_turns(self.backend, jobs, self.bevel, effort.pushes, effort.budget, level)
            for each, ends in zip(batch, results):
                self.found.setdefault((*each, level), ends)
        return self.found[*queue[0], level]
