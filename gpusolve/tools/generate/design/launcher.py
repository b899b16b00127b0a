"""The launcher of kernels/design/design.h."""

import numpy as np

from gpusolve.backends.base import Backend
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.model import Array, LimitError, Message
from gpusolve.motion.tensors import DESIGN_STATES, Chains, Target
from gpusolve.tools.generate.design import reference

CHAINS_TO_A_TEAM = 4  # in one launch, which then lasts a fraction of a second


def anneal(backend: Backend, target: Target, owners: Array, seeds: Array, budget: int, memory: int) -> Chains:
    """Run a chain from each design, on a uint64 seed, for so much work. The host does this."""
    backend = backend.host
    if not isinstance(backend, CompiledBackend):
        return reference.anneal(backend, target, owners, seeds, budget)
    count, cells = owners.shape
    tables = 1 + target.pieces * (target.pieces - 1) // 2
    words = (
        DESIGN_STATES * (2 + (target.pieces + 4) // 2) + 2 * (cells + 1) + tables * len(target.border) // 4
    )
    words = (words + 16) // 8 * 8  # whole cache lines, so that threads share none
    if 8 * words > min(memory, 1 << 31):
        fact = (
            f"designing this needs about {-(-words >> 17):,} MB, but there is room for "
            f"{min(memory, 1 << 31) >> 20:,} MB; fewer pieces or a smaller solid would need less"
        )
        raise LimitError(Message(fact, "memory"))
    teams = min(backend.teams, count, memory // (8 * words))
    scratch = np.empty((teams, words), np.uint64)
    chains = Chains(owners.copy(), np.empty(count, np.int32), owners.copy(), np.empty(count, np.int32))
    for begin in range(0, count, CHAINS_TO_A_TEAM * teams):
        backend.tick()
        part = slice(begin, begin + CHAINS_TO_A_TEAM * teams)
        values = vars(target) | {name: array[part] for name, array in vars(chains).items()}
        values |= {
            "cells": cells,
            "volume": len(target.border),
            "axes": len(target.slides),
            "chains": len(seeds[part]),
            "seeds": seeds[part],
            "goal": target.goal,
            "budget": budget,
            "capacity": DESIGN_STATES,
            "queue": np.zeros(1, np.uint64),
            "scratch": scratch,
            "scratch_words": words,
        }
        backend.launch_teams("design", backend.args("design", values), teams)
    return chains
