"""The key format: which bits of a state's key stand for each item and each counter.

From the lowest bit up, a key has the cells in the plan's order, the secondary items, and a field for each
counter. Checkpoints store keys, so a change here needs a migration.
"""

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.model.record import record
from gpusolve.search.presolve.bounds import single
from gpusolve.search.presolve.quotas import wanted_items

ONE = np.uint64(1)
# Two colours that only the search gives to secondary items. A placement with UNLESS needs the item to be
# free and leaves it so. One with REGARDLESS covers the item, whether or not it is free.
UNLESS, REGARDLESS = -1, -2

Pairs = tuple[Array, Array]  # placements, and a bit for each


def bit_values(places: Array) -> Array:
    """The value of each bit within its word."""
    return ONE << (places & 63).astype(np.uint64)


def bitset(places: Array, words: int) -> Array:
    """Different places, as a row of words."""
    out = np.zeros(words, np.uint64)
    np.add.at(out, places >> 6, bit_values(places))
    return out


@record
class ItemBits:
    first: Array  # the first bit of each item
    count: int  # of bits
    sets: Pairs  # the bits that each placement sets
    clashes: Pairs  # and those that must be clear for it


def item_bits(problem: Problem, order: Array) -> ItemBits:
    """An item that has colours gets two bits for each binary digit of the colour. A use sets one of each pair
    and clashes with the other, so uses agree only on the same colour. A use with no colour takes both.

    A wanted item has one bit, which says that some placement has taken it, and clashes with none.
    """
    owner, item, cells = problem.owners().astype(np.intp), problem.covers, problem.cells
    first = np.arange(problem.items)
    first[order] = np.arange(cells)
    if problem.features <= {"secondary items"}:
        uses = owner, first.take(item)
        return ItemBits(first, problem.items, uses, uses)

    colour = np.where(item >= cells, 0 if problem.colours is None else problem.colours, 0).astype(np.int64)
    colour[np.isin(item, wanted_items(problem))] = REGARDLESS
    painted = np.flatnonzero(colour > 0)
    known, rank = np.unique(item[painted].astype(np.int64) << 32 | colour[painted], return_inverse=True)
    rank -= np.searchsorted(known >> 32, item[painted])
    digits = np.zeros(problem.items, np.intp)
    np.maximum.at(digits, item[painted], np.frexp(np.maximum(rank, 1))[1])
    sizes = np.maximum(2 * digits[cells:], 1)
    first[cells:] = cells + np.cumsum(sizes) - sizes

    pairs = np.stack([owner, first[item]])
    both = pairs[:, (colour == 0) & (digits[item] > 0)] + [[0], [1]]
    sets = [pairs[:, (colour == 0) | (colour == REGARDLESS)], both]
    clashes = [pairs[:, (colour == 0) | (colour == UNLESS)], both]
    for digit in range(digits.max()):
        has = digits[item[painted]] > digit
        (who, bit), value = pairs[:, painted[has]], rank[has] >> digit & 1
        sets.append(np.stack([who, bit + 2 * digit + value]))
        clashes.append(np.stack([who, bit + 2 * digit + 1 - value]))
    (a, b), (c, d) = np.hstack(sets), np.hstack(clashes)
    return ItemBits(first, cells + int(sizes.sum()), (a, b), (c, d))


class CounterFields:
    """A field for each counter. It starts at such a value that its top bit comes on when it is full.

    No field crosses a word. The `soft` counters have one bit each, together at the end of the last word.
    """

    def __init__(self, problem: Problem, soft: Array, bit: int) -> None:
        self.problem, self.soft, self.high = problem, soft, np.maximum(problem.high, 1)
        widths = [(most - 1).bit_length() + 1 for most in self.high.tolist()]
        self.first = np.zeros(len(widths), np.intp)
        for counter in np.flatnonzero(~soft).tolist():
            if bit % 64 + widths[counter] > 64:
                bit += -bit % 64
            self.first[counter], bit = bit, bit + widths[counter]
        if bit % 64 + (count := int(soft.sum())) > 64:
            bit += -bit % 64
        self.first[soft] = bit + np.arange(count)
        self.bits = bit + count  # in the whole key
        self.words = max(1, -(-self.bits // 64))
        self.widths = np.array(widths, np.intp)
        self.top = self.first + self.widths - 1
        self.full = 1 << self.widths - 1  # the value of each field at its most
        # A counter that a placement raises by 2 or more can pass its most without ever being full.
        self.jumps = (problem.uses > 1).any(axis=0) & (self.high > 1)

    def shifted(self, values: Array) -> Array:
        """A value for each field, moved to the field's place in its word."""
        return values.astype(np.uint64) * bit_values(self.first)

    def key(self, values: Array) -> Array:
        """uint64[words] with these values in the fields."""
        key = np.zeros(self.words, np.uint64)
        np.add.at(key, self.first >> 6, self.shifted(values))
        return key

    def adds(self) -> Array:
        """uint64[kinds, words]: what a placement of each kind adds to a key."""
        uses = self.problem.uses
        adds, (kind, counter) = np.zeros((len(uses), self.words), np.uint64), np.nonzero(uses)
        amounts = uses[kind, counter].astype(np.uint64) * bit_values(self.first[counter])
        np.add.at(adds, (kind, self.first[counter] >> 6), amounts)
        return adds

    def checks(self) -> Array:
        """uint64[n, 4]: the word, mask, least and most of each field that its top bit alone does not keep
        within bounds. Those that jump come first."""
        low = self.problem.low
        short = ~self.jumps & (low > 0) & ~single(self.problem)
        checked = np.concatenate([np.flatnonzero(self.jumps), np.flatnonzero(short)])
        values = [2 * self.full - 1, self.full - self.high + low, self.full]
        table = np.column_stack([(self.first >> 6).astype(np.uint64), *map(self.shifted, values)])
        return table[checked[~self.soft[checked]]]

    def clashes(self) -> Pairs:
        """Each placement clashes with the top bit of each counter that its kind uses."""
        problem = self.problem
        user, counter = np.nonzero(problem.uses)
        per_kind = np.bincount(user, minlength=len(problem.uses))
        repeats = per_kind[problem.kind]
        nth = np.arange(repeats.sum()) - np.repeat(np.cumsum(repeats) - repeats, repeats)
        at = np.repeat((np.cumsum(per_kind) - per_kind)[problem.kind], repeats) + nth
        return np.repeat(np.arange(problem.placements), repeats), self.top[counter[at]]
