"""The launcher of kernels/levels/whole.h. Its reference is the level loop's step, made piece by piece."""

import numpy as np

from gpusolve.backends.base import number
from gpusolve.backends.compiled import CompiledBackend
from gpusolve.backends.signatures import length, pack
from gpusolve.model import Array
from gpusolve.model.record import record
from gpusolve.model.tensors import Children, Totals
from gpusolve.search.levels.space import Space

TOTALS = 5  # where the report's sums of ways start
LEAST_CAPACITY, MARGIN = 1 << 16, 8  # room for so many children, or so many times those that are expected


@record
class WholeLevel:
    children: Children
    target: Array  # None if there are ways
    keys: Array
    ways: Array | None
    totals: Totals


def whole_level(
    space: Space, level: int, keys: Array, ways: Array | None, most: int, most_mirrored: int
) -> WholeLevel | None:
    """The next level, with one wait for the device; or None if it does not fit one batch."""
    backend, layout, states, sweep = space.backend, space.layout, len(keys), space.plan.rule == "sweep"
    assert isinstance(backend, CompiledBackend)
    xp, words, limbs = backend.xp, layout.words, 0 if ways is None else ways.shape[1]
    width, mirrors = layout.fan if sweep else layout.width, len(space.mirrors) if most_mirrored else 0
    expected = int(states * space.fanout.get(level, space.fanout.get(level - 1, 1)))
    cost = 100 + 20 * limbs + 20 * words + 64 * words * mirrors
    capacity = min(most, 64 * width * states, max(LEAST_CAPACITY, MARGIN * expected), backend.batch // cost)
    if expected > capacity or states > min(
        4 * most // width, backend.batch // backend.filter_cost(layout, sweep)
    ):
        return None

    parts = min(backend.teams, -(-max(states, capacity) // 32))
    part_size, reported = 32 * -(-states // (32 * parts)), TOTALS + 2 * (limbs + 1)
    sums = xp.zeros(reported + 2 * parts, np.uint64)
    counted, children = sums[reported : reported + parts], xp.empty((capacity, words), np.uint64)
    emit, done = backend.filter(layout, keys, sweep, space.allowed.get(level), counted, part_size)
    source, placement = xp.empty(capacity, np.int32), xp.empty(capacity, np.int32)
    emit |= {"ends": None, "children": children, "source": source, "placement": placement}
    forget = [0] * length("ForgetArgs")
    if space.expiry:
        own = {"keys": children, "words": words, "cells": layout.cells}
        forget = pack("ForgetArgs", vars(space.expiry) | own, backend.address)
    values = dict.fromkeys(("merged", "new_ways", "source", "target", "placement")) | {
        "emit": pack("EmitArgs", emit, backend.address),
        "forget": forget,
        "states": states,
        "done": done,
        "ways": ways,
        "limbs": limbs,
        "soft": layout.soft,
        "merges": int(space.merges_at(level)),
        "mirrors": space.mirror_table,
        "mirror_count": mirrors,
        "most_mirrored": most_mirrored,
        "images": xp.empty((capacity, words), np.uint64) if mirrors else children,
        "capacity": capacity,
        "table": xp.empty((2 * capacity, 2 + limbs), np.uint64),
        "slot": xp.empty(capacity, np.uint32),
        "report": sums[:reported],
        "parts": parts,
        "part_size": part_size,
        "counted": counted,
        "leaders": sums[reported + parts :],
        "new_limbs": 0,
    }
    args = backend.args("level_emit", values)
    backend.launch_teams("level_emit", args, -(-states // part_size))
    backend.launch_teams("level_claim", args, parts)

    report = backend.to_host(values["report"])
    count, merged, overflowed, solutions, tests = report[:TOTALS].tolist()
    if count > capacity:
        return None
    totals = Totals(solutions, number(report[TOTALS : -limbs - 1]), tests, number(report[-limbs - 1 :]))
    values["merged"], values["new_limbs"] = (
        xp.empty((merged, words), np.uint64),
        limbs + 1 if overflowed else limbs,
    )
    if ways is None:
        values |= {name: xp.empty(count, np.int32) for name in ("source", "target", "placement")}
        source, placement = values["source"], values["placement"]
    else:
        values["new_ways"] = xp.empty((merged, values["new_limbs"]), np.uint32)
    if count:
        args = backend.args("level_gather", values)
        backend.launch_teams("level_gather", args, min(parts, -(-count // 32)))
        if ways is None:
            backend.each("level_link", args, count, 20)
    made = Children(states, done, children[:count], source[:count], placement[:count])
    return WholeLevel(made, values["target"], values["merged"], values["new_ways"], totals)
