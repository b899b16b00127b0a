"""The size of a search, from a seeded sample of it."""

from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from gpusolve.search import tuning
from gpusolve.search.levels.loop import Step, advance, room_for, root
from gpusolve.search.levels.space import Space
from gpusolve.search.presolve.symmetry import scramble


def _thinned(space: Space, walkers: int, seed: int) -> Iterator[tuple[Step, float]]:
    """Follow a random few states of each level. Yields each step, and the states that each stands for."""
    salt, xp = seed << 32, space.backend.xp
    frontier, scale = root(space, with_ways=False), 1.0
    while len(frontier):
        space.resources.tick()
        step = advance(space, frontier, room_for(space, frontier, space.resources.memory))
        scale *= len(frontier) / len(step.before)
        yield step, scale
        if (frontier := step.after).level >= space.depth:
            return
        if (states := len(frontier)) > walkers:
            scale = min(scale * states / walkers, 1e200)
            # Evenly spaced states vary less than a free choice, since neighbours are alike.
            offset = float(scramble(np.array([salt + frontier.level]))[0]) / 2.0**64
            chosen = (np.arange(walkers) + offset) * (states / walkers)
            keys = frontier.keys.take(xp.asarray(np.minimum(chosen.astype(np.intp), states - 1)), axis=0)
            frontier = replace(frontier, keys=keys, share=1 / scale)


def sample_tree(space: Space, walkers: int, seed: int = 0) -> Generator[float, None, list[float]]:
    """Returns the states of each level if few of them merge: Knuth's estimate of a search tree.

    Yields its work level by level, since a deep tree takes long to sample.
    """
    sizes = [1.0]
    for step, scale in _thinned(space, walkers, seed):
        if len(step.after):
            sizes.append(scale * len(step.after))
        yield tuning.CALL + 2 * walkers * space.child_work
    # A dive counts the placements of the last piece without visiting them.
    return (
        sizes[:-1]
        if space.backend.teams and not space.layout.limits and len(sizes) > space.depth > 1
        else sizes
    )
