"""What `doctor` asks of the skyline's kernel: dominoes and a square in a small box."""

from gpusolve.search.levels.trays import tray
from gpusolve.search.methods.skyline.method import Skyline
from gpusolve.search.resources import Resources


def run(resources: Resources) -> object:
    problem = tray(4, 3, {"##": (4, 4), "##/##": (1, 1)})
    return [
        (sorted(sorted(row) for batch in each.run(10) for row in batch.tolist()), each.total, each.ended)
        for each in (Skyline(problem, resources, listing=listing) for listing in (False, True))
    ]
