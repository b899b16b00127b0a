"""The beam's two steps in plain NumPy, a state at a time. They read placements' cells, and no bitsets."""

import numpy as np

from gpusolve.model import Array
from gpusolve.search.methods.beam.tensors import (
    BEST_LOSS,
    BLOCK_SLOTS,
    ENDLESS,
    INDEX_BITS,
    LOSS_SHIFT,
    NO_RANK,
    WORST_LOSS,
    BeamScores,
    BeamStates,
    BeamTables,
    Branching,
    Ranked,
)

STATE_COST, PLACEMENT_COST = 4e-4, 6e-8  # seconds for a state, and for each placement that it looks at


class BeamSteps:
    """Ranks the children of states, and makes those that are kept. Compiled backends give the same arrays."""

    def __init__(self, tables: BeamTables) -> None:
        self.tables = tables

    def rank(
        self, states: BeamStates, which: range, scores: BeamScores, how: Branching, cut: int, slots: Array
    ) -> Ranked:
        """Rank the children of some states, but none whose loss is above `cut`.

        The slot of each is written in `slots`, at the index that its rank holds.
        """
        ranks = np.full((len(which), how.brood), NO_RANK, np.uint64)
        finished, work = None, 0.0
        for state in which:
            filled = np.unpackbits(states.footprints[state].view(np.uint8), bitorder="little").astype(bool)
            if filled.all():
                finished = state if finished is None else finished
                continue
            kinds = np.flatnonzero(self._in_hand(states, state))
            tried, looked_at = self._branch(filled, kinds, how)
            work += STATE_COST + PLACEMENT_COST * looked_at
            pocket = self.tables.pieces[kinds, 2].min(initial=self.tables.size)
            children = self._best_first(states, state, filled, tried, scores, cut)
            sound = (child for child in children if not self._seals(filled, child[1], pocket))
            for place, (loss, slot) in zip(range(how.brood), sound):
                index = state * how.brood + place
                mark = int(self._hashes(states, [state], np.array([slot]), scores)[0]) >> 40
                noisy = loss + ((mark & 255) * scores.noise >> 8)
                ranks[state - which.start, place] = noisy << LOSS_SHIFT | mark << INDEX_BITS | index
                slots[index] = slot
        return Ranked(ranks.ravel(), finished, work)

    def make(
        self, states: BeamStates, ranks: Array, scores: BeamScores, brood: int, slots: Array
    ) -> tuple[BeamStates, Array]:
        """The children with these ascending ranks, and int32[children, 2], the parent and slot of each."""
        index = (ranks % np.uint64(1 << INDEX_BITS)).astype(np.int32)
        parents, slots, each = index // brood, slots[index], np.arange(len(ranks))
        footprints, left, kinds = states.footprints[parents], states.left[parents], self._kinds(slots)
        for cells in self.tables.covers[slots].T:
            footprints[each, cells >> 6] |= np.uint64(1) << (cells & 63).astype(np.uint64)
        spare = states.spare[parents] - self._waste(slots, left[each, kinds])
        left[each, kinds] -= left[each, kinds] != ENDLESS
        noisy = (ranks >> np.uint64(LOSS_SHIFT)).astype(np.int32)
        noise = (ranks >> np.uint64(INDEX_BITS) & np.uint64(255)).astype(np.int32) * scores.noise >> 8
        hashes = self._hashes(states, parents, slots, scores)
        made = BeamStates(footprints, left, spare, noisy - noise - noisy[0] + BEST_LOSS, hashes)
        return made, np.column_stack([parents, slots])

    def _kinds(self, slots: Array) -> Array:
        return self.tables.blocks[slots // BLOCK_SLOTS, 3]

    def _in_hand(self, states: BeamStates, state: int) -> Array:
        """Whether each kind has a copy left that must be placed, or for which there is room to spare."""
        size, optional, _ = self.tables.pieces.T
        left = states.left[state]
        return (left > optional) | ((left > 0) & (size <= states.spare[state]))

    def _waste(self, slots: Array, left: Array) -> Array:
        """The spare cells that placements take, given the copies in hand of their kinds."""
        least, optional, _ = self.tables.pieces[self._kinds(slots)].T
        sizes = (self.tables.covers[slots] < self.tables.cells).sum(axis=1, dtype=np.int32)
        return np.where(left <= optional, sizes, sizes - least)

    def _hashes(self, states: BeamStates, parents: Array, slots: Array, scores: BeamScores) -> Array:
        kinds = self._kinds(slots)
        used = scores.salts[self.tables.cells + 1 + kinds] * (states.left[parents, kinds] != ENDLESS)
        return states.hashes[parents] + scores.salts[self.tables.covers[slots]].sum(axis=1) + used

    def _branch(self, filled: Array, kinds: Array, how: Branching) -> tuple[Array, int]:
        """The slots of a state's children, and how many placements were looked at to find them."""
        tables, focus = self.tables, np.flatnonzero(~filled)[: how.focus]
        spans = map(np.arange, tables.starts[focus[0], kinds], tables.starts[focus[-1] + 1, kinds])
        near = np.concatenate([np.zeros(0, np.int64), *spans])
        covers = tables.covers[near]
        fits = ~(filled[covers] & (covers < tables.cells)).any(axis=1)
        counts = np.bincount(covers[fits].ravel(), minlength=tables.cells)[focus]
        tightest = focus[np.argmin(counts * (16 * how.focus + how.lean * np.arange(len(focus))))]
        return near[fits & (covers == tightest).any(axis=1)], len(near)

    def _best_first(
        self, states: BeamStates, state: int, filled: Array, slots: Array, scores: BeamScores, cut: int
    ) -> list[tuple[int, int]]:
        """The loss and the slot of each child that is allowed, with ties broken at random."""
        tables, kinds = self.tables, self._kinds(slots)
        covers, left = tables.covers[slots], states.left[state, kinds]
        touching = (filled[tables.neighbours[covers]].sum(axis=2) * (covers < tables.cells)).sum(axis=1)
        reward = scores.rewards[kinds] + scores.copy_rewards[left] + scores.contact * touching
        losses = np.clip(states.losses[state] - reward, 0, WORST_LOSS)
        ties = (states.hashes[state] + slots.astype(np.uint64)) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(
            52
        )
        order = np.lexsort((slots, ties, losses))
        order = order[((losses <= cut) & (self._waste(slots, left) <= states.spare[state]))[order]]
        return list(zip(losses[order].tolist(), slots[order].tolist()))

    def _seals(self, filled: Array, slot: int, pocket: int) -> bool:
        """Whether a placement seals off a region of fewer than `pocket` cells."""
        neighbours, covers, free = self.tables.neighbours, self.tables.covers[slot], ~filled
        free[covers] = False
        for start in neighbours[covers][free[neighbours[covers]]].tolist():
            region = [start]
            for cell in region:
                if len(region) >= pocket:
                    break
                region += [near for near in neighbours[cell].tolist() if free[near] and near not in region]
            else:
                return True
        return False
