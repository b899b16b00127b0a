"""What `doctor` asks of the backtracker's kernels: dominoes and a square in a small box."""

from gpusolve.search.levels.trays import tray
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.resources import Resources


def run(resources: Resources) -> object:
    problem = tray(4, 3, {"##": (4, 4), "##/##": (1, 1)})
    methods = [Backtrack(problem, resources, listing=listing) for listing in (False, True)]
    return [
        (sorted(sorted(row) for batch in each.run(10) for row in batch.tolist()), each.total, each.ended)
        for each in (*methods, Restarts(problem, resources))
    ]
