"""A problem as clauses. Variable p + 1 says that placement p is chosen, and -(p + 1) that it is not.

The usual way to keep placements apart is a clause for each pair that overlaps. Here each two neighbouring
cells have a variable instead, their link, which says that one placement covers both. Two connected
placements that overlap disagree on some link, unless they have just the same cells. What is learned about
links holds whichever pieces made that outline, so tilings take about a third of the conflicts.
"""

import math
from collections import defaultdict
from collections.abc import Generator, Iterator
from itertools import combinations, pairwise, product

import numpy as np

from gpusolve.model import Array, Problem
from gpusolve.search.presolve.nearness import nearness

Clause = list[int]
Unary = list[int]  # a number: variable k says that it is more than k

PAIRWISE = 8  # variables, of which so few are kept apart by a clause for each pair
CONNECTED = 0.9  # the share of the placements that must be so, if links are to be worth having


class Formula:
    def __init__(self, problem: Problem) -> None:
        """The problem must not limit its gaps, other than by a counter of blanks."""
        assert not problem.limits_gaps
        self.problem, self.variables = problem, problem.placements
        self.order = np.argsort(problem.covers, kind="stable")
        self.spans = list(pairwise(np.searchsorted(problem.covers[self.order], np.arange(problem.items + 1))))
        owners = problem.owners()[self.order] + 1
        self.takers: list[Clause] = [owners[begin:end].tolist() for begin, end in self.spans]  # of each item

    def clauses(self) -> Iterator[Clause]:
        problem, (low, high) = self.problem, self.problem.item_bounds().tolist()
        yield from (takers for takers, least in zip(self.takers, low) if least)
        unlinked = yield from self._links()
        for item, takers in enumerate(self.takers):
            if item < problem.cells:
                yield from self._at_most_one(takers if item in unlinked else [])
            elif high[item] > 1:
                yield from self._between([[each] for each in takers], 0, high[item])
            else:
                yield from self._one_colour(item)
        for counter in range(len(problem.low)):
            yield from self._counter(counter)

    def _new(self, count: int) -> list[int]:
        self.variables += count
        return list(range(self.variables - count + 1, self.variables + 1))

    def _links(self) -> Generator[Clause, None, set[int]]:
        """Returns the cells at which links do not keep the placements apart."""
        bare = self.problem.bare()
        if not bare.placements or np.diff(bare.starts).max() < 2:
            return set(range(bare.cells))
        neighbours = nearness(bare.padded_covers(), bare.kind, bare.cells).neighbours
        near = [set(row) - {bare.cells} for row in neighbours.tolist()]
        covers, alike = bare.covers.tolist(), defaultdict(list)
        for placement, (begin, end) in enumerate(pairwise(bare.starts.tolist()), 1):
            alike[frozenset(covers[begin:end])].append(placement)
        broken = [cells for cells in alike if not _is_connected(cells, near)]
        if len(broken) > (1 - CONNECTED) * len(alike):
            return set(range(bare.cells))
        for placements in alike.values():
            yield from self._at_most_one(placements)
        for cell, others in enumerate(near):
            for other in sorted(other for other in others if cell < other):
                yield from self._link(cell, other)
        return set().union(*broken)

    def _link(self, cell: int, other: int) -> Iterator[Clause]:
        [link], both = self._new(1), set(self.takers[cell]).intersection(self.takers[other])
        yield [-link, *sorted(both)]
        yield from ([-placement, link] for placement in sorted(both))
        for end in (cell, other):
            alone = [placement for placement in self.takers[end] if placement not in both]
            yield from ([-placement, -link] for placement in alone)
            if self.problem.required[end]:
                yield [link, *alone]

    def _at_most_one(self, variables: list[int]) -> Iterator[Clause]:
        """Many are laid out in a square, of which at most one row and one column may be used."""
        if len(variables) <= PAIRWISE:
            yield from ([-one, -other] for one, other in combinations(variables, 2))
            return
        width = math.isqrt(len(variables))
        rows, columns = self._new(-(-len(variables) // width)), self._new(width)
        for variable, (row, column) in zip(variables, product(rows, columns)):
            yield from ([-variable, row], [-variable, column])
        yield from self._at_most_one(rows)
        yield from self._at_most_one(columns)

    def _one_colour(self, item: int) -> Iterator[Clause]:
        """The placements that give a secondary item the same colour stand behind one variable."""
        rivals, variables = [], {}
        entries, given = self.order[slice(*self.spans[item])], self.problem.colours
        colours = [0] * len(entries) if given is None else given[entries].tolist()
        for placement, colour in zip(self.takers[item], colours):
            if not colour:
                rivals.append(placement)
                continue
            if colour not in variables:
                [variables[colour]] = self._new(1)
            yield [-placement, variables[colour]]
        yield from self._at_most_one([*rivals, *variables.values()])

    def _counter(self, counter: int) -> Iterator[Clause]:
        problem = self.problem
        amounts: Array = problem.uses[problem.kind, counter]
        users, low, high = np.flatnonzero(amounts), int(problem.low[counter]), int(problem.high[counter])
        if high == 1 >= low and (amounts <= 1).all():
            yield from [(users + 1).tolist()] if low else []
            yield from self._at_most_one((users + 1).tolist())
            return
        # Placements with the same first cell exclude each other, so they make one term of the sum.
        terms = defaultdict(list)
        for cell, user in zip(problem.covers[problem.starts[users]].tolist(), users.tolist()):
            terms[cell].append((user + 1, int(amounts[user])))
        numbers = []
        for _, members in sorted(terms.items()):
            numbers.append(self._new(max(amount for _, amount in members)))
            for level, variable in enumerate(numbers[-1]):
                enough = [placement for placement, amount in members if amount > level]
                yield [-variable, *enough]
                yield from ([-placement, variable] for placement in enough)
        yield from self._between(numbers, low, high)

    def _between(self, numbers: list[Unary], low: int, high: int) -> Iterator[Clause]:
        """Keep a sum within bounds, by adding its terms in pairs, and those sums in pairs."""
        most = sum(map(len, numbers))
        if low > most:
            yield []
        elif low or high < most:
            cap = high + 1 if high < most else low
            while len(numbers) > 1:
                sums = []
                for one, other in zip(numbers[::2], numbers[1::2]):
                    sums.append((yield from self._sum(one[:cap], other[:cap], cap)))
                numbers = sums + numbers[2 * len(sums) :]
            yield from ([variable] for variable in numbers[0][:low])
            yield from ([-variable] for variable in numbers[0][high:])

    def _sum(self, one: Unary, other: Unary, cap: int) -> Generator[Clause, None, Unary]:
        """A sum that is past `cap` reads as `cap`."""
        total = self._new(min(len(one) + len(other), cap))
        for i in range(len(one) + 1):
            for j in range(min(len(other), len(total) - i) + 1):
                if i + j:
                    yield [total[i + j - 1], *(-each for each in one[i - 1 : i] + other[j - 1 : j])]
                if i + j < len(total):
                    yield [-total[i + j], *one[i : i + 1], *other[j : j + 1]]
        return total


def _is_connected(cells: frozenset[int], near: list[set[int]]) -> bool:
    left = set(cells)
    reached = [left.pop()]
    for cell in reached:
        reached += near[cell] & left
        left -= near[cell]
    return not left
