"""A first solution of a plain exact cover by a general solver, in the usual encoding, for rivals.py.

    python benchmarks/general_solvers.py cadical|cp-sat FILE.dlx

They need python-sat and ortools.
"""

import sys
from collections import defaultdict
from itertools import combinations
from pathlib import Path


def cadical(options: int, holders: list[list[int]]) -> bool:
    """A clause for each item, and one for each pair of options that clash."""
    from pysat.solvers import Cadical195

    clashes = {(-one - 1, -other - 1) for each in holders for one, other in combinations(each, 2)}
    with Cadical195([*([option + 1 for option in each] for each in holders), *sorted(clashes)]) as solver:
        return solver.solve()


def cp_sat(options: int, holders: list[list[int]]) -> bool:
    from ortools.sat.python import cp_model

    model, solver = cp_model.CpModel(), cp_model.CpSolver()
    chosen = [model.new_bool_var("") for _ in range(options)]
    for each in holders:
        model.add_exactly_one(chosen[option] for option in each)
    solver.parameters.num_workers = 1
    status = solver.solve(model)
    assert status in (cp_model.OPTIMAL, cp_model.INFEASIBLE)
    return status == cp_model.OPTIMAL


def main(name: str, path: str) -> None:
    lines = Path(path).read_text().splitlines()
    items, *options = (line.split() for line in lines if line.strip() and not line.startswith("|"))
    if any("|" in item for item in items):
        raise SystemExit(f"{path} has secondary items or multiplicities")
    holders = defaultdict(list)
    for number, option in enumerate(options):
        for item in option:
            holders[item].append(number)
    solve = {"cadical": cadical, "cp-sat": cp_sat}[name]
    print("solutions:", int(solve(len(options), [holders[item] for item in items])))


if __name__ == "__main__":
    main(*sys.argv[1:])
