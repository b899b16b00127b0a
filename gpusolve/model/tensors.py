"""The tensors that the search hands to a backend, and those that it gets back."""

from typing import Literal

import numpy as np

from gpusolve.model.problem import Array
from gpusolve.model.record import record, value_record

Rule = Literal["sweep", "tightest", "pieces"]


def key_bits(keys: Array) -> Array:
    """Keys on the host, with a byte for each bit of their last axis."""
    return np.unpackbits(keys.view(np.uint8), axis=-1, bitorder="little")


@record
class Layout:
    """A problem as bits.

    A state's key is `words` uint64, least significant bit first: the cells in sweep order, then secondary
    items, then one field per counter. A counter starts so that its top bit comes on when it is full, and
    that bit blocks placements just as a covered cell does. A child is (key | mask) + add.

    Placements are sorted by their first cell, and sets of them are bitsets of `width` words. The key is
    read in digits of 2, 4 or 8 bits. A digit matters only to a band of those words, and only the bands
    are stored, side by side, with `window` words of padding between them.
    """

    words: int
    cells: int
    placements: int
    width: int
    span: int  # words in a mask
    tail: int  # the first word that an add can change
    soft: int  # bits of the last word, for pieces used on every path to a footprint; ignored in merging
    root: Array  # uint64[1, words], the empty board
    depth: int  # no solution has more placements

    masks: Array  # uint64[placements, span]
    mask_word: Array  # int32[placements], the word of the key at which each mask starts
    kind: Array  # int32[placements]
    weights: Array  # uint32[placements]
    adds: Array  # uint64[kinds, words]
    needed: Array  # uint64[words], the bits that every solution sets, each with exactly one placement
    blocking: Array  # uint64[words], the bits that some placement clashes with
    fields: Array  # uint64[limits, 4]: the word, mask, least and most of each counter that must be checked
    limits: int
    overflows: int  # the first so many of those can jump past their most

    digit_shift: int  # a digit has 1 << digit_shift bits
    digits: int
    stride: int
    bands: Array  # int32[digits, 3]: first word, end word, and the column where word 0 would be
    table: Array  # uint64[values of a digit, stride], the placements that survive each value
    holds: Array  # uint64[bits of a digit, stride], the placements that clash with each bit

    window: int  # words of placements that a sweep filters at once
    fan: int  # the most words that one cell's placements touch
    first: Array  # int32[cells + 2], the first placement that starts at each cell
    reach: Array  # int32[width], the digit where the cells end that matter to the window at each word
    near: Array  # uint64[placements], the 64 cells from a placement's first
    ahead: Array  # uint64[cells + 1], those of the 64 cells from each that the look-ahead may test


@record
class Expiry:
    """What a sweep may forget. Once it has passed every placement that uses a secondary item or a counter,
    states that differ only there have the same completions, and can merge."""

    expired: Array  # uint64[cells + 1, words], the bits that no longer matter when the sweep is at each cell
    spent: Array  # uint64[words], what they are replaced by: items clear, counters full
    owed: Array  # uint64[words], the top bits of the counters that have a least amount
    leeway: Array  # uint64[words], which when added turns on those bits if the amounts are reached
    dead: Array  # uint64[words], a key with no children that is no solution, for a state that fell short


@record
class Children:
    """The expansion of the first `taken` of some states, ordered by source and then by placement."""

    taken: int
    done: Array  # uint8[taken], whether each state is a solution
    keys: Array  # uint64[children, words]
    source: Array  # int32[children]
    placement: Array  # int32[children]

    def __len__(self) -> int:
        return len(self.source)


@value_record
class Totals:
    """Sums over one step of the level loop."""

    done: int  # the expanded states that are solutions
    finished: int  # their ways
    tests: int  # the placements that start at the first empty cells of the expanded states
    ways: int  # of the states that were made


@record
class Rows:
    """A footprints x tallies tensor of ways, stored by rows with its zeros left out."""

    starts: Array  # int64[footprints]
    sizes: Array  # int32[footprints]
    entries: Array  # uint32[states, 1 + limbs]: a tally's index and its ways, in no order within a row


@record
class Edges:
    """The edges between two levels of footprints, grouped by the one that they lead to."""

    offsets: Array  # int64[targets + 1]
    source: Array  # int32[edges]
    placement: Array  # int32[edges]


@record
class Inflow:
    """Everything that flows into a level of the grouped frontier."""

    rows: Rows
    edges: Edges
    move_of: Array  # int32[placements]
    weights: Array  # uint32[placements]
    moves: (
        Array  # int32[moves, source tallies]: the tally reached, or from `tallies` to `tallies` + 7 if none
    )
    tallies: int  # a multiple of 32, and at most 2**22
