"""The arrays that the beam and its kernels share. The kernels have a struct for each of the first three.

Cells are numbered in the order in which the beam fills them. The number `cells` stands for no cell: it pads
lists, and its bit is set in every footprint, so that it acts as a wall. A slot is a place for a placement.
Each kind's placements fill consecutive slots, sorted by their first cells, and start a new block of 512.

A child's rank is a uint64, and the least is the best: 16 bits of loss with noise added, 24 bits of the
child's hash, and 24 bits of index, which is its parent's number times the brood, plus its place in the brood.
Children whose ranks differ only in the index are taken to be the same state.
"""

from gpusolve.model.problem import Array
from gpusolve.model.record import record, value_record

BLOCK_SLOTS = 512
ENDLESS = 255  # in `left`: this kind cannot run out
BEST_LOSS, WORST_LOSS = 1 << 15, 65000  # the loss of a level's best state, and the most that a child may have
INDEX_BITS, LOSS_SHIFT = 24, 48
NO_RANK = 2**64 - 1


@record
class BeamTables:
    cells: int
    words: int  # of a footprint, with room for the bit of no cell
    kinds: int
    size: int  # of the largest placement
    degree: int  # the most neighbours that a cell has
    covers: Array  # int32[slots, size], padded at the end
    neighbours: Array  # int32[cells + 1, degree], padded
    starts: Array  # int32[cells + 1, kinds], the first slot whose placement has no earlier cell
    # int32[blocks, 4]: where cell 0 would have its row; the first cell with one, and the last plus 1; kind
    blocks: Array
    rows: Array  # uint64[rows, 8], the slots of a block that cover a cell
    # int32[kinds, 3]: the least size; the copies that may stay unused; the least pocket that it can enter
    pieces: Array


@record
class BeamStates:
    footprints: Array  # uint64[states, words], the filled cells
    left: Array  # uint8[states, kinds], the copies in hand
    spare: Array  # int32[states], the open cells beyond those that the copies which must be placed will take
    losses: Array  # int32[states]; less is better
    hashes: Array  # uint64[states], the sum of the salts of the filled cells and of the copies used

    def __len__(self) -> int:
        return len(self.losses)


@record
class BeamScores:
    """A child's loss is its parent's less these rewards."""

    contact: int  # for each filled cell or wall that a cell of the placement has as a neighbour
    noise: int  # up to this much, at most 512, is added to a state's loss while it is ranked
    rewards: Array  # int32[kinds]
    copy_rewards: Array  # int32[256], by the copies in hand before the placement
    salts: Array  # uint64[cells + 1 + kinds], random but for a 0 for no cell


@value_record
class Branching:
    """Which children of a state are ranked: the best `brood` of those that cover its tightest cell."""

    brood: int
    focus: int  # the tightest cell is sought among this many of the first open cells
    lean: int  # the count of the last of them weighs this many sixteenths more than that of the first


@record
class Ranked:
    """The children of some states."""

    ranks: Array  # uint64[states * brood], with NO_RANK where a state has too few children
    finished: int | None  # the first state that has no open cell
    work: float  # in nominal seconds
