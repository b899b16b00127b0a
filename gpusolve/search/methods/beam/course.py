"""A course for the beam: an order of the cells, its tables, and the rewards learnt on it."""

from collections.abc import Generator
from random import Random

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.model import Array
from gpusolve.search.methods.beam import tuning
from gpusolve.search.methods.beam.launcher import beam_steps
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
        self.backend, self.random, self.kernels = backend, random, beam_steps(backend, self.tables)
        self.rewards = np.where(self.packing.is_gap, tuning.GAP_REWARD, 0.0)  # for using each kind
        self.pinches: list[int] = []  # the levels at which the last pass was wide, yet ran short of children
        self.promise = 0.0  # how well the last pass ended, to compare with another of the same width

    def survey(self) -> Generator[float, None, None]:
        """Reward the pieces that seldom fit well where the course ends, so that the easy ones are left.

        Narrow passes go over the last cells, with no piece running out. Each state has one vote, which its
        children share by their losses. A piece's hardness is minus the logarithm of its votes.
        """
        packing, to_host = self.packing, self.backend.to_host
        start = max(0, packing.cells - packing.cells * tuning.SURVEY_LEVELS // packing.levels)
        copies = np.where(packing.copies > 0, ENDLESS, 0).astype(np.uint8)
        how = Branching(tuning.SURVEY_BROOD, tuning.FOCUS, tuning.LEAN)
        votes, voters = np.zeros(len(copies)), 0
        while voters < tuning.SURVEY_STATES:
            survey = Pass(self.backend, self.kernels, self._scores(), copies, packing.cells, start)
            voters += tuning.SURVEY_WIDTH  # so that passes which die at once are not repeated for long
            while voters < 2 * tuning.SURVEY_STATES:
                voters += len(survey.states)
                ranks, slots = yield from survey.rank(len(survey.states) * how.brood, how)
                votes += self._votes(to_host(ranks), to_host(slots), how.brood)
                if not survey.keep(ranks[: tuning.SURVEY_WIDTH], slots, how):
                    break
        hardness = -np.log(votes / (votes.mean() or 1) + tuning.EASE_FLOOR)
        hardness += tuning.SIZE_REWARD * (packing.sizes - packing.cells / packing.levels)
        # To use a piece that cannot run out takes nothing from the rest of the pass.
        rewards = np.where(packing.copies == ENDLESS, 0, tuning.GAIN * hardness)
        self.rewards = np.where(packing.is_gap, rewards[~packing.is_gap].min() + tuning.GAP_REWARD, rewards)

    def _votes(self, ranks: Array, slots: Array, brood: int) -> Array:
        index = (ranks % np.uint64(1 << INDEX_BITS)).astype(np.int64)
        losses = (ranks >> np.uint64(LOSS_SHIFT)) / tuning.UNIT
        odds = np.exp(np.maximum(losses[:1] - losses, -100))
        shares = odds / np.bincount(index // brood, odds)[index // brood]
        return np.bincount(self.tables.blocks[slots[index] // BLOCK_SLOTS, 3], shares, self.tables.kinds)

    def _scores(self) -> BeamScores:
        """With these a state's loss is half the length of its front, less the rewards of its pieces."""
        contact, in_hand = round(tuning.UNIT * tuning.CONTACT), np.arange(ENDLESS + 1)
        rewards = tuning.UNIT * self.rewards - contact * self.encoded.sides / 2
        copy_rewards = tuning.UNIT * tuning.COPY_GAIN * np.log((in_hand % ENDLESS).clip(1))
        salts = np.frombuffer(
            self.random.randbytes(8 * (self.tables.cells + 1 + len(rewards))), np.uint64
        ).copy()
        salts[self.tables.cells] = 0
        return BeamScores(
            contact=contact,
            noise=round(tuning.UNIT * tuning.NOISE),
            rewards=rewards.clip(-(1 << 14), 1 << 14).round().astype(np.int32),
            copy_rewards=copy_rewards.round().astype(np.int32),
            salts=salts,
        )

    def widths(self, widest: int, memory: int) -> Array:
        """The states to keep at each level, within `memory` bytes: most before the end and each pinch."""
        levels, half = np.arange(self.packing.levels), tuning.ENDGAME // 2
        pinches = np.sort([*self.pinches, len(levels) - half, len(levels)])
        ahead = pinches[np.searchsorted(pinches, levels)] - levels + half
        shares = np.minimum(1, (tuning.ENDGAME / ahead) ** tuning.TAPER)
        # Two levels of states; a slot and a few copies of a rank for each child; and every level's trail.
        state = 8 * self.tables.words + self.tables.kinds + 16
        size = 2 * state + 36 * tuning.BROOD + 8 * (shares.sum() + self.packing.spare)
        widest = max(1, min(widest, int(memory / size), (1 << INDEX_BITS) // tuning.BROOD))
        return np.maximum(widest * shares, min(widest, tuning.LEAST_WIDTH)).astype(np.int64)

    def run(self, widths: Array) -> Generator[float, None, Pass]:
        """Make a pass, yielding work, and learn from how it ends. Levels past the last take its width.

        Where it is narrow, all its states may share a dead end. It then goes back a little, and widens.
        """
        run = Pass(self.backend, self.kernels, self._scores(), self.packing.copies, self.packing.spare)
        widths, deepest, setbacks = widths.copy(), 0, 0
        while True:
            level = len(run.trails)
            width = int(widths.take(level, mode="clip"))
            brood = min(max(tuning.BROOD, 2 * width // len(run.states)), tuning.SURVEY_BROOD)
            if (yield from run.advance(width, Branching(brood, tuning.FOCUS, tuning.LEAN))):
                continue
            setbacks, deepest = 1 if level > deepest else setbacks + 1, max(deepest, level)
            wider = width * tuning.WIDENING
            if run.finished is not None or not level or wider > widths.max():
                break
            run.rewind(max(0, level - tuning.REWIND * setbacks))
            stretch = widths[len(run.trails) : deepest + tuning.REWIND]
            np.maximum(stretch, wider, out=stretch)
        self._learn(run, widths)
        return run

    def _learn(self, run: Pass, widths: Array) -> None:
        packing, sizes = self.packing, np.array([*map(len, run.trails), 0])
        room = widths.take(np.arange(len(sizes)), mode="clip")
        shrank = (2 * sizes < room) & (sizes < np.roll(sizes, 1))
        self.pinches = np.flatnonzero(shrank & (room * tuning.WIDENING > widths.max())).tolist()
        self.promise = len(sizes) + np.log1p(sizes[max(0, packing.levels - 5) :]).sum()
        left = self.backend.to_host(run.states.left[:64]).astype(np.int64)
        owed = np.maximum(left - (packing.copies - packing.low), 0) / np.maximum(packing.low, 1)
        blame = owed.mean(axis=0)
        # A pass that died early says little about any one piece.
        blame /= max(1, blame.sum() / tuning.ENDGAME)
        # Some piece has to be last, and it should be an easy one. So a hard one gains more quickly.
        self.rewards += tuning.LEFTOVER * blame * (1 + self.rewards.clip(0, 20))

    def placements(self, run: Pass) -> Array:
        """The problem's placements in the pass's finished state, or else in its best."""
        found = self.encoded.in_slot[run.slots(run.finished or 0)]
        return found[~self.packing.is_gap[self.packing.kind[found]]]
