"""The kernels of backtrack.h and skyline.h, on dominoes and a square in a small box."""

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats.own.toml_read import from_keys
from gpusolve.search.methods.backtrack.method import Backtrack
from gpusolve.search.methods.backtrack.restarts import Restarts
from gpusolve.search.methods.skyline.method import Skyline
from gpusolve.search.resources import Resources

PUZZLE = {"board": "4x3", "pieces": {"D": {"shape": "##", "amount": 4}, "O": "2x2"}}


def run(resources: Resources) -> object:
    problem = compile_puzzle(from_keys(PUZZLE)[0]).problem
    methods = [
        *(
            kind(problem, resources, listing=listing)
            for kind in (Backtrack, Skyline)
            for listing in (False, True)
        ),
        Restarts(problem, resources),
    ]
    listed = [
        sorted({tuple(sorted(row)) for batch in method.run(10) for row in batch.tolist()})
        for method in methods
    ]
    return listed, [(method.total, method.ended) for method in methods]
