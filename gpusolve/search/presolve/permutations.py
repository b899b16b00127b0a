"""A group of permutations, as products of a few of its members.

A torus has thousands of symmetries, so nothing may take time for each pair of them, or memory for each of
them and each placement. But every member is a product of about log2(members) factors, each taken once at most
and in a fixed order. One pass for each factor then does the work of one for each member.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gpusolve.model import Array, allowance


class Factor(NamedTuple):
    """Each of `parents`, followed by `member`, is one of `products`, which no earlier factor has made."""

    member: int
    parents: Array
    products: Array


class Permutations:
    """The rows of a group, with the identity first. A member is the number of its row."""

    def __init__(self, rows: Sequence[Array]) -> None:
        self.rows, still = rows, np.arange(len(rows[0]))
        self.base = still[:0]  # a few points, of which every member but the identity moves one
        for row in rows[1:]:
            if (row[self.base] == self.base).all():
                self.base = np.append(self.base, (row != still).argmax())
        assert (rows[0] == still).all()
        self.names = np.array([row[self.base] for row in rows], np.int64)  # so these images tell them apart
        self._members = {name: member for member, name in enumerate(map(tuple, self.names.tolist()))}

    def find(self, names: Array) -> Array:
        """The members that give the base these images."""
        allowance.tick()
        return np.array([self._members[name] for name in map(tuple, names.tolist())], np.intp)

    def factors(self, admits: Callable[[int], bool] = lambda member: True) -> Iterator[Factor]:
        """Those of the subgroup whose members it `admits`. It is not asked about a product of known ones."""
        made, settled = np.zeros(1, np.intp), np.arange(len(self.rows)) == 0
        for member, row in enumerate(self.rows):
            if not settled[member]:
                products = self.find(row[self.names[made]])
                fresh, settled[products] = ~settled[products], True
                if admits(member):
                    yield Factor(member, made[fresh], products[fresh])
                    made = np.append(made, products[fresh])


def least_in_orbit(values: Array, moves: Sequence[Array]) -> Array:
    """For each point the least value in its orbit. `moves` says where each factor takes each point."""
    for move in reversed(moves):
        allowance.tick()
        values = np.minimum(values, values[move])
    return values
