"""The tightest rule as an entrant. A sample of its tree gives its forecast, and picks its first item."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from gpusolve.model.tensors import key_bits
from gpusolve.search import tuning
from gpusolve.search.levels.counting.method import Counting
from gpusolve.search.levels.encoding.plan import Plan, tightest_plan
from gpusolve.search.levels.encoding.tables import holders
from gpusolve.search.levels.loop import advance, root
from gpusolve.search.levels.sampling import sample_tree
from gpusolve.search.levels.space import Space, open_space, table_work
from gpusolve.search.levels.study import Study, hopeless_work
from gpusolve.search.presolve.needed import restated
from gpusolve.search.presolve.second_hold import second_piece
from gpusolve.search.resources import Resources

WALKERS = 512  # states that a sample follows down
FEWEST_WALKERS = 32  # fewer die out by chance
STARTS = 9  # first items that are sampled: two rounds, each of which keeps a third
WORTH_CHOOSING = 5  # times the work of those samples, from which a search repays them
WORTH_HOLDING = 10**6  # nodes, from which a second piece may be held
UNMERGED = 0.2  # it is, if merging mirror images leaves this share of the states with symmetry unused
MIRRORED_ITEMS = 1 << 22  # items times symmetries, past which the tables of mirror images are not made


class Tightest(Counting):
    name = "tightest"

    def __init__(self, study: Study, resources: Resources, restates: bool = True) -> None:
        """If it `restates` the problem, it may tell copies apart, require pieces, and hold two pieces."""
        super().__init__(study.given, resources)
        self.study, self.restates = study, restates
        self.next_step = 4 * self.next_step + hopeless_work(study.given, study.resources)

    def steps(self) -> Iterator[float]:
        study = self.study
        study.require_room()
        form, self.repeats = restated(study.given) if self.restates else (study.given, 1)
        if form is not study.given:
            study = Study(form, study.resources)
        self.problem = problem = study.problem
        order = study.order if study.on_grid else study.first_order
        mirrors = len(study.group) if len(study.group) * problem.items <= MIRRORED_ITEMS else 1
        plan = replace(tightest_plan(problem, order, study.hopeful), symmetries=mirrors)
        space = open_space(problem, plan, study.resources)
        work, self.next_step = self.next_step, 0.0
        yield work
        if _most_walkers(space) >= FEWEST_WALKERS:
            before, first_item = self.work, -1
            sizes = yield from self._sample(space, WALKERS // 4)
            self._forecast = sum(sizes) * space.finish_work / mirrors  # if a good start is found
            if space.mirrors and sum(sizes) * space.finish_work > WORTH_CHOOSING * STARTS * (
                self.work - before
            ):
                self._forecast += STARTS * (self.work - before)  # each start is sampled too
                first_item, sizes = yield from self._best_start(space, sizes)
            plan = replace(plan, first_item=first_item)
            if self.restates and sum(sizes) > WORTH_HOLDING and (held := _holding(study, space, plan)):
                yield 3 * table_work(problem)
                plan, sizes = held[0], (yield from self._sample(held[1], WALKERS, seed=1))
            plan = replace(plan, below=tuple((np.cumsum(sizes[::-1])[::-1] / sizes).tolist()))
        yield from self.follow(plan)

    def _sample(self, space: Space, walkers: int, seed: int = 0) -> Generator[float, None, list[float]]:
        return sample_tree(space, min(walkers, _most_walkers(space)), seed)

    def _best_start(
        self, space: Space, sizes: list[float]
    ) -> Generator[float, None, tuple[int, list[float]]]:
        """The first item that samples best, or -1 for the rule's own choice, which `sizes` samples."""
        space.mirror_depth, space.mirrors_while_whole, space.merge_depth = 1, False, 1
        items = _likely_starts(space)
        seen = dict.fromkeys(items, 0.0)
        while len(items) > 1:
            # A round costs a few hundredths of the search.
            walkers = int(np.clip(sum(sizes) / 25_000 / len(items) / space.depth, 64, 1024))
            for item in items:
                space.start_with(item)
                seen[item] += walkers * sum((yield from self._sample(space, walkers, len(items))))
            items = sorted(items, key=seen.__getitem__)[: -(-len(items) // 3)]
        # The winner's own samples are the lucky ones, so its size is taken from a new one.
        space.start_with(items[0])
        fresh = yield from self._sample(space, WALKERS // 2, seed=1)
        return (items[0], fresh) if sum(fresh) < sum(sizes) else (-1, sizes)


def _holding(study: Study, space: Space, plan: Plan) -> tuple[Plan, Space] | None:
    """The plan that holds the first piece and another, and its space; or None if that would gain little."""
    problem, first = study.problem, {bit: at for at, bit in space.piece_bits.items()}.get(plan.first_item, -1)
    if not 0 <= first < len(problem.low) or (second := second_piece(problem, study.group, first)) < 0:
        return None
    if _unmerged(space, plan.first_item, sum(each.kinds[first] == first for each in study.group)) < UNMERGED:
        return None
    plan = replace(plan, held=(first, second), first_item=-1)
    space = open_space(problem, plan, study.resources)
    space.start_with(bit := space.piece_bits[first])
    return replace(plan, first_item=bit), space


def _unmerged(space: Space, first_item: int, images: int) -> float:
    """The share of the states that, after the levels on which images merge, stand for fewer than `images`."""
    space.start_with(first_item)
    space.mirror_depth, space.merge_depth, frontier = tuning.MIRROR_LEVELS, None, root(space)
    while frontier.level < tuning.MIRROR_LEVELS and len(frontier):
        frontier = advance(space, frontier, tuning.SLICE).after
    assert frontier.ways is not None
    return np.count_nonzero(frontier.ways[:, 0] < images) / max(1, len(frontier))


def _likely_starts(space: Space) -> list[int]:
    """The needed bits that should leave fewest states once images are merged, and no two from one orbit."""
    bits = np.flatnonzero(key_bits(space.encoding.layout.needed))
    images = np.array([bits, *(source[bits] for source in space.mirrors)])
    first = images.min(axis=0) == bits
    bits, keeping = bits[first], (images == bits).sum(axis=0)[first]
    states = key_bits(holders(space.encoding.layout, bits)).sum(axis=1) / keeping
    return list(bits[np.argsort(states, kind="stable")[:STARTS]].tolist())


def _most_walkers(space: Space) -> int:
    node = space.matrix_words * space.backend.node_cost
    return int(tuning.AFFORDABLE / node / (space.depth + 1)) if space.can_dive else 0
