"""A course for the beam: an order of the cells, its tables, and the rewards learnt on it."""

from collections.abc import Generator
from random import Random

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.model import Array
from gpusolve.search import tuning
from gpusolve.search.methods.beam.passes import Pass
from gpusolve.search.methods.beam.tables import Encoded
from gpusolve.search.methods.beam.tensors import (
    BLOCK_SLOTS,
    ENDLESS,
    INDEX_BITS,
    LOSS_SHIFT,
    BeamScores,
    Branching,
)


class Course:
    def __init__(self, encoded: Encoded, backend: Backend, random: Random) -> None:
        self.encoded, self.packing, self.tables = encoded, encoded.packing, encoded.tables
        self.backend, self.random, self.kernels = backend, random, backend.beam(self.tables)
        self.rewards = np.where(
            self.packing.is_gap, tuning.BEAM_GAP_REWARD, 0.0
        )  # for using a piece of each kind
        self.pinches: list[int] = []  # the levels at which the last pass was wide, yet ran short of children
        self.promise = 0.0  # how well the last pass ended, to compare with another of the same width

    def survey(self) -> Generator[float, None, None]:
        """Reward the pieces that seldom fit well where the course ends, so that the easy ones are left.

        Narrow passes go over the last cells, with no piece running out. Each state has one vote, which its
        children share by their losses. A piece's hardness is minus the logarithm of its votes.
        """
        packing, to_host = self.packing, self.backend.to_host
        start = max(0, packing.cells - packing.cells * tuning.BEAM_SURVEY_LEVELS // packing.levels)
        copies = np.where(packing.copies > 0, ENDLESS, 0).astype(np.uint8)
        how = Branching(tuning.BEAM_SURVEY_BROOD, tuning.BEAM_FOCUS, tuning.BEAM_LEAN)
        votes, voters = np.zeros(len(copies)), 0
        while voters < tuning.BEAM_SURVEY_STATES:
            survey = Pass(self.backend, self.kernels, self._scores(), copies, packing.cells, start)
            voters += tuning.BEAM_SURVEY_WIDTH  # so that passes which die at once are not repeated for long
            while voters < 2 * tuning.BEAM_SURVEY_STATES:
                voters += len(survey.states)
                ranks, slots = yield from survey.rank(len(survey.states) * how.brood, how)
                votes += self._votes(to_host(ranks), to_host(slots), how.brood)
                if not survey.keep(ranks[: tuning.BEAM_SURVEY_WIDTH], slots, how):
                    break
        hardness = -np.log(votes / (votes.mean() or 1) + tuning.BEAM_EASE_FLOOR)
        hardness += tuning.BEAM_SIZE_REWARD * (packing.sizes - packing.cells / packing.levels)
        # To use a piece that cannot run out takes nothing from the rest of the pass.
        rewards = np.where(packing.copies == ENDLESS, 0, tuning.BEAM_GAIN * hardness)
        self.rewards = np.where(
            packing.is_gap, rewards[~packing.is_gap].min() + tuning.BEAM_GAP_REWARD, rewards
        )

    def _votes(self, ranks: Array, slots: Array, brood: int) -> Array:
        index = (ranks % np.uint64(1 << INDEX_BITS)).astype(np.int64)
        losses = (ranks >> np.uint64(LOSS_SHIFT)) / tuning.BEAM_UNIT
        odds = np.exp(np.maximum(losses[:1] - losses, -100))
        shares = odds / np.bincount(index // brood, odds)[index // brood]
        return np.bincount(self.tables.blocks[slots[index] // BLOCK_SLOTS, 3], shares, self.tables.kinds)

    def _scores(self) -> BeamScores:
        """With these a state's loss is half the length of its front, less the rewards of its pieces."""
        contact, in_hand = round(tuning.BEAM_UNIT * tuning.BEAM_CONTACT), np.arange(ENDLESS + 1)
        rewards = tuning.BEAM_UNIT * self.rewards - contact * self.encoded.sides / 2
        copy_rewards = tuning.BEAM_UNIT * tuning.BEAM_COPY_GAIN * np.log((in_hand % ENDLESS).clip(1))
        salts = np.frombuffer(
            self.random.randbytes(8 * (self.tables.cells + 1 + len(rewards))), np.uint64
        ).copy()
        salts[self.tables.cells] = 0
        return BeamScores(
            contact=contact,
            noise=round(tuning.BEAM_UNIT * tuning.BEAM_NOISE),
            rewards=rewards.clip(-(1 << 14), 1 << 14).round().astype(np.int32),
            copy_rewards=copy_rewards.round().astype(np.int32),
            salts=salts,
        )

    def widths(self, widest: int, memory: int) -> Array:
        """The states to keep at each level, within `memory` bytes: most before the end and each pinch."""
        levels, half = np.arange(self.packing.levels), tuning.BEAM_ENDGAME // 2
        pinches = np.sort([*self.pinches, len(levels) - half, len(levels)])
        ahead = pinches[np.searchsorted(pinches, levels)] - levels + half
        shares = np.minimum(1, (tuning.BEAM_ENDGAME / ahead) ** tuning.BEAM_TAPER)
        # Two levels of states; a slot and a few copies of a rank for each child; and every level's trail.
        state = 8 * self.tables.words + self.tables.kinds + 16
        size = 2 * state + 36 * tuning.BEAM_BROOD + 8 * (shares.sum() + self.packing.spare)
        widest = max(1, min(widest, int(memory / size), (1 << INDEX_BITS) // tuning.BEAM_BROOD))
        return np.maximum(widest * shares, min(widest, tuning.BEAM_LEAST_WIDTH)).astype(np.int64)

    def run(self, widths: Array) -> Generator[float, None, Pass]:
        """Make a pass, yielding work, and learn from how it ends. Levels past the last take its width.

        Where it is narrow, all its states may share a dead end. It then goes back a little, and widens.
        """
        run = Pass(self.backend, self.kernels, self._scores(), self.packing.copies, self.packing.spare)
        widths, deepest, setbacks = widths.copy(), 0, 0
        while True:
            level = len(run.trails)
            width = int(widths.take(level, mode="clip"))
            brood = min(max(tuning.BEAM_BROOD, 2 * width // len(run.states)), tuning.BEAM_SURVEY_BROOD)
            if (yield from run.advance(width, Branching(brood, tuning.BEAM_FOCUS, tuning.BEAM_LEAN))):
                continue
            setbacks, deepest = 1 if level > deepest else setbacks + 1, max(deepest, level)
            wider = width * tuning.BEAM_WIDENING
            if run.finished is not None or not level or wider > widths.max():
                break
            run.rewind(max(0, level - tuning.BEAM_REWIND * setbacks))
            stretch = widths[len(run.trails) : deepest + tuning.BEAM_REWIND]
            np.maximum(stretch, wider, out=stretch)
        self._learn(run, widths)
        return run

    def _learn(self, run: Pass, widths: Array) -> None:
        packing, sizes = self.packing, np.array([*map(len, run.trails), 0])
        room = widths.take(np.arange(len(sizes)), mode="clip")
        shrank = (2 * sizes < room) & (sizes < np.roll(sizes, 1))
        self.pinches = np.flatnonzero(shrank & (room * tuning.BEAM_WIDENING > widths.max())).tolist()
        self.promise = len(sizes) + np.log1p(sizes[max(0, packing.levels - 5) :]).sum()
        left = self.backend.to_host(run.states.left[:64]).astype(np.int64)
        owed = np.maximum(left - (packing.copies - packing.low), 0) / np.maximum(packing.low, 1)
        blame = owed.mean(axis=0)
        blame /= max(
            1, blame.sum() / tuning.BEAM_ENDGAME
        )  # a pass that died early says little about any one piece
        # Some piece has to be last, and it should be an easy one. So a hard one gains more quickly.
        self.rewards += tuning.BEAM_LEFTOVER * blame * (1 + self.rewards.clip(0, 20))

    def placements(self, run: Pass) -> Array:
        """The problem's placements in the pass's finished state, or else in its best."""
        found = self.encoded.in_slot[run.slots(run.finished or 0)]
        return found[~self.packing.is_gap[self.packing.kind[found]]]
