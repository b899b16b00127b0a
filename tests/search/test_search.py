"""Every rule, plan and way of splitting the work gives what brute force gives."""

import itertools
import random
from collections import Counter
from dataclasses import replace
from functools import cache

import brute
import numpy as np
import pytest
from random_puzzles import random_cover, random_puzzle
from sketches import domino_tilings, dominoes, problem_of, sketch

import gpusolve
from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.model import Cover
from gpusolve.search import tuning
from gpusolve.search.levels.counting.job import Job
from gpusolve.search.levels.encoding.plan import sweep_plan, tightest_plan
from gpusolve.search.levels.listing import PlanListing
from gpusolve.search.levels.loop import root, walk
from gpusolve.search.levels.space import open_space
from gpusolve.search.levels.study import Study, drop_hopeless
from gpusolve.search.methods.sweep.lister import SweepLister
from gpusolve.search.methods.tightest.counter import Tightest
from gpusolve.search.methods.tightest.lister import TightestLister
from gpusolve.search.presolve.bounds import ruled_out
from gpusolve.search.presolve.symmetry import hold_piece, symmetries
from gpusolve.search.race.shares import SHORTEST_TURN
from gpusolve.search.resources import Resources
from gpusolve.solver import Solver

CASES = [
    pytest.param(make, first + at, marks=[] if at < quick else pytest.mark.slow)
    for make, first, quick, every in [(random_puzzle, 200, 12, 60), (random_cover, 100, 6, 20)]
    for at in range(every)
]
each_case = pytest.mark.parametrize(("make", "seed"), CASES)


@cache
def truth(make, seed):
    puzzle = make(seed)
    return puzzle, Counter(map(brute.key, brute.solutions(puzzle)))


def run(problem, plan, resources):
    job = Job(problem, plan, resources)
    ledger = job.start()
    list(job.run(ledger))
    return ledger.total


def check_every_plan(backend, make, seed):
    puzzle, solutions = truth(make, seed)
    problem, dice, resources = problem_of(puzzle), random.Random(seed), Resources(backend, threads=3)
    order = np.array(dice.sample(range(problem.cells), problem.cells), np.intp)
    if ruled_out(problem):
        assert not solutions
        return
    group = symmetries(problem)
    tightest = drop_hopeless(problem, tightest_plan(problem, order), resources)
    sweep = sweep_plan(problem, order, hold_piece(problem, group).weights(problem, order) * tightest.weights)
    needed = np.unpackbits(
        open_space(problem, tightest, resources).encoding.layout.needed.view(np.uint8), bitorder="little"
    )
    start = dice.choice(np.flatnonzero(needed).tolist() or [-1])
    plans = {
        "sweep": sweep,
        "grouped": replace(sweep, grouped=True),
        "forgetful": replace(sweep, forgets=True),
        "forgetful and grouped": replace(sweep, forgets=True, grouped=True),
        "tightest": tightest,
        "dive": replace(tightest, below=(1.0,)),
        "dive from a symmetric start": replace(
            tightest, below=(1e9, 1e9, 1.0), first_item=start, symmetries=len(group)
        ),
    }
    for resources.widest in (None, 1 + seed % 7) if solutions.total() < 200 else (None, 500):
        totals = {name: run(problem, plan, resources) for name, plan in plans.items()}
        assert totals == dict.fromkeys(plans, solutions.total())


@each_case
def test_every_plan_gives_the_total_whole_and_in_chunks(any_backend, make, seed):
    check_every_plan(any_backend, make, seed)


@each_case
@pytest.mark.parametrize("only", ["backtrack", "sweep", "tightest"])
def test_each_entrant_answers_alone(backend, only, make, seed):
    puzzle, solutions = truth(make, seed)
    solver = Solver(backend)
    solver.resources.only = only
    result, listed = solver.count(puzzle, distinct=True), list(solver.solutions(puzzle, distinct=True))
    assert result.count == solutions.total()
    assert (
        result.distinct
        == len(listed)
        == (result.count if isinstance(puzzle, Cover) else brute.distinct(puzzle))
    )
    assert Counter(map(brute.key, solver.solutions(puzzle, seed=seed % 2 or None))) == solutions


@each_case
@pytest.mark.parametrize("lister", [SweepLister, TightestLister])
def test_mirror_images_restore_what_a_hold_leaves_out(lister, make, seed):
    puzzle, solutions = truth(make, seed)
    compiled, resources = compile_puzzle(puzzle), Resources()
    if ruled_out(compiled.problem):
        assert not solutions
        return
    method = lister(Study(compiled.problem, resources), resources, holds=True)
    found = [compiled.solution(row[row >= 0]) for batch in method.run(np.inf) for row in batch]
    assert Counter(map(brute.key, found)) == solutions


@each_case
def test_every_trace_ends_in_the_total(any_backend, make, seed):
    puzzle, solutions = truth(make, seed)
    solver = Solver(any_backend)
    options = [("auto", None, False), ("sweep", 2, False), ("tightest", 1, False), ("tightest", None, True)]
    if not isinstance(puzzle, Cover) and len(puzzle.board.shape.cells) <= 14:
        options += [("pieces", None, False), ("pieces", None, True)]
    for option in options:
        result = solver.trace(puzzle, *option)
        assert result.count == solutions.total(), option
        assert [level.level for level in result.levels] == list(range(1, len(result.levels) + 1))


@each_case
def test_each_method_lists_every_solution_by_itself(any_backend, make, seed):
    puzzle, solutions = truth(make, seed)
    compiled, resources = compile_puzzle(puzzle), Resources(any_backend)
    order = np.arange(compiled.problem.cells)
    if ruled_out(compiled.problem):
        assert not solutions
        return
    for plan in (sweep_plan, tightest_plan):
        method = PlanListing(compiled.problem, resources, plan(compiled.problem, order), 5)
        found = [compiled.solution(row[row >= 0]) for batch in method.run(np.inf) for row in batch]
        assert Counter(map(brute.key, found)) == solutions


@pytest.mark.slow
def test_methods_that_take_turns_repeat_nothing(backend, monkeypatch):
    monkeypatch.setattr("gpusolve.search.queries.listing.REMEMBERED", 30_000)
    monkeypatch.setattr("gpusolve.search.race.shares.LEAST_SHARE", 1)
    for name, value in {"LONGEST_TURN": 1e-5, "OPENING": 0}.items():
        monkeypatch.setattr(tuning, name, value)
    found = list(gpusolve.solutions(dominoes(6, 6), backend=backend))
    assert len(found) == len(set(found)) == 6728


def test_merging_proves_what_depth_first_search_cannot(backend):
    rows = ["." + "#" * 11, *["#" * 12] * 10, "#" * 11 + "."]
    assert gpusolve.solve(sketch("/".join(rows), ("##", 71)), backend=backend) is None


@pytest.mark.parametrize(("width", "height"), [(2, 47), (2, 100), (8, 40), (3, 400)])
@pytest.mark.slow
def test_counts_are_exact_past_any_width_of_integer(any_backend, width, height):
    assert gpusolve.count(dominoes(width, height), backend=any_backend) == domino_tilings(width, height)


def test_rows_are_exact_past_64_bits(any_backend):
    # Three kinds of domino colour each tiling in as many ways as there are to deal out its 48 dominoes.
    from math import comb

    result = Solver(any_backend).count(sketch("2x48", ("##", 16), ("##", 16), ("##", 16)))
    assert result.count == domino_tilings(2, 48) * comb(48, 16) * comb(32, 16) > 2**96
    assert "grouped" in result.plan


@pytest.mark.parametrize("cells", [n + d for n in (64, 128, 256, 512, 1024) for d in (-1, 0, 1, 2)])
def test_nothing_changes_at_the_width_of_a_word(backend, cells):
    row = sketch(f"{cells}x1", ("##", [0, cells]))
    assert gpusolve.count(row, backend=backend) == 1 - cells % 2
    assert (gpusolve.solve(row, backend=backend) is None) == cells % 2


@pytest.mark.slow
def test_more_pieces_than_a_word_has_bits(any_backend):
    bars = sketch("120x1", *[("#" * n, [0, 1]) for n in range(31, 121)])
    sizes = range(31, 121)
    expected = sum(sum(p) == 120 for k in (1, 2, 3) for p in itertools.permutations(sizes, k))
    assert gpusolve.count(bars, backend=any_backend) == expected


@pytest.mark.parametrize("threads", [1, 2, 7])
@pytest.mark.parametrize("widest", [1, 2, 3, 100])
def test_work_split_deeper_than_the_search_goes(backend, threads, widest):
    solver = Solver(backend, threads)
    solver.resources.widest, solver.resources.only = widest, "sweep"
    assert solver.count(sketch("3x2", ("##/#.", 2))).count == 2


@pytest.mark.parametrize(
    ("name", "memory", "total"), [("langford-12", 2**23, 216288), ("soma", 2**12, 11520)]
)
@pytest.mark.slow
def test_a_small_memory_budget_changes_no_count(backend, name, memory, total):
    solver = Solver(backend)
    solver.resources.memory = memory
    assert solver.count(gpusolve.load(name)).count == solver.trace(gpusolve.load(name)).count == total


def test_tables_that_would_not_fit_the_machine_are_refused():
    solver = Solver()
    solver.resources.machine_memory, solver.resources.only = 1_200_000, "sweep"
    with pytest.raises(gpusolve.InputError, match="clash tables"):
        solver.count(gpusolve.load("pentominoes"))


@pytest.mark.slow
def test_rows_that_outgrow_the_budget_are_split(backend):
    problem, resources = problem_of(gpusolve.load("pentominoes")), Resources(backend)
    study = Study(problem, resources)
    job = Job(problem, study.counting_sweep(study.order, study.usable), resources)
    resources.memory, ledger = 300_000, job.start()
    assert len(list(job.run(ledger))) > 4 and ledger.total == 9356


@pytest.mark.slow
def test_a_backend_that_runs_out_of_memory_gets_smaller_slices(backend, monkeypatch):
    solver = Solver(backend)
    merge, solver.resources.widest = solver.resources.backend.merge, 4096

    def fragile(keys, soft):
        if len(keys) > 600:
            raise MemoryError
        return merge(keys, soft)

    monkeypatch.setattr(solver.resources.backend, "merge", fragile)
    solver.resources.only = "sweep"
    assert solver.count(gpusolve.load("soma")).count == 11520


@pytest.mark.slow
def test_the_race_gives_up_a_sweep_that_merges_badly(cpu):
    assert Solver(cpu).count(gpusolve.load("n-5x5x5")).plan.startswith("tightest")
    assert Solver(cpu).count(gpusolve.load("y-15x15")).plan.startswith("sweep")


@pytest.mark.slow
def test_a_few_large_pieces_on_a_large_loose_board(backend):
    # Two squares miss each other unless they overlap both across and down.
    def overlaps(side, a, b):
        return sum(x < y + b and y < x + a for x in range(side - a + 1) for y in range(side - b + 1))

    puzzle = sketch("32x32", *("/".join(["#" * n] * n) for n in (12, 9)), top="gaps = true")
    assert gpusolve.count(puzzle, backend=backend) == 21**2 * 24**2 - overlaps(32, 12, 9) ** 2
    assert gpusolve.solve(puzzle, backend=backend)


@pytest.mark.parametrize("pieces", [[("##", 3)], [("##/#.", 2), ("#", 2)], [("###", 2), "##"]])
def test_copies_in_a_loose_packing(backend, pieces):
    puzzle = sketch("4x4", *pieces, top="gaps = true")
    result = Solver(backend).count(puzzle, distinct=True)
    assert (result.count, result.distinct) == (brute.count(puzzle), brute.distinct(puzzle))


def test_gaps(backend):
    assert gpusolve.count(sketch("3x2", "##/#.", "##", top="gaps = true"), backend=backend) == 12
    assert gpusolve.count(sketch("3x2", ("##", 2), top="gaps = true"), backend=backend) == 11
    assert len(gpusolve.solve(sketch("9x9", ("###", 26), top="gaps = true"), backend=backend)) == 26


def test_solutions_stream(any_backend):
    assert len(set(itertools.islice(gpusolve.solutions(dominoes(100, 2), backend=any_backend), 3))) == 3


@pytest.mark.parametrize("widest", [None, 3000])
def test_the_published_trace_of_coincidix(any_backend, widest):
    solver = Solver(any_backend)
    solver.resources.widest = widest
    levels = solver.trace(gpusolve.load("coincidix", board=3), "pieces").levels
    assert [level.ways for level in levels] == [14, 152, 1658, 11200, 19192, 6580, 943, 18, 1]
    assert [level.piece for level in levels] == ["L1", "L2", "L3", "L4", "T1", "T2", "S1", "S2", "S3"]
    if widest is None:
        assert [level.states for level in levels] == [14, 152, 1650, 10983, 18646, 6237, 830, 13, 1]


def test_a_trace_counts_copies_as_combinations(backend):
    levels = gpusolve.trace(dominoes(3, 2), order="pieces", backend=backend)
    assert [level.ways for level in levels] == [7, 11, 3]


def test_a_deep_trace_ends_with_one_depth_first_row(backend, monkeypatch):
    monkeypatch.setattr("gpusolve.search.queries.tracer.DEEP", 50)
    levels = gpusolve.trace("soma", order="tightest", backend=backend)
    assert [level.depth_first for level in levels] == [False] * (len(levels) - 1) + [True]
    assert levels[-1].ways == 11520


@pytest.mark.slow
def test_every_date_of_the_calendar(backend, samples):
    counts = Solver(backend).count_openings(gpusolve.load("calendar"))
    months = list(dict.fromkeys(month for month, _ in counts))
    lines = [line.split() for line in (samples / "calendar" / "dates.txt").read_text().splitlines()]
    dates = {
        (months[int(w[0][:2]) - 1], str(int(w[0][3:]))): int(w[2]) for w in lines if w and w[0][0].isdigit()
    }
    assert len(dates) == 366 and {date: counts[date] for date in dates} == dates


@pytest.mark.slow
def test_openings_of_any_labelled_board_match_separate_counts(any_backend):
    puzzle = sketch("3x3", ("##", 3))
    labels = dict(zip("abcdefghi", sorted(puzzle.board.shape.cells)))
    board = replace(puzzle.board, labels=labels, groups=(("a", "d"), ("b", "e", "f"), ("c", "i")))
    for opened, only in itertools.product([(), ("e",)], [None, "sweep", "tightest", "backtrack"]):
        solver, challenges = Solver(any_backend), replace(puzzle, board=replace(board, opened=opened))
        solver.resources.only = only
        counts = solver.count_openings(challenges)
        assert solver.decide_openings(challenges) == {labels: n > 0 for labels, n in counts.items()}
        assert len(counts) == (4 if opened else 12)
        assert counts == {
            k: brute.count(replace(puzzle, board=replace(board, opened=k + opened))) for k in counts
        }


def test_a_packing_given_as_a_matrix_is_grouped_like_one(backend):
    problem = problem_of(gpusolve.load("pentominoes", board="3x20"))
    matrix = np.zeros((problem.placements, 72), bool)
    matrix[problem.owners(), problem.covers] = matrix[np.arange(len(matrix)), 60 + problem.kind] = True
    from gpusolve.formats.covers.matrix import cover_of

    shuffled = np.random.default_rng(0).permutation(72)
    for columns in (matrix, matrix[:, shuffled]):
        solver = Solver(backend)
        solver.resources.only = "sweep"
        result = solver.count(cover_of(columns))
        assert result.count == 8 and "grouped" in result.plan


def test_the_forecast_of_a_grouped_sweep_allows_for_the_rows_of_every_level():
    study = Study(problem_of(gpusolve.load("kanoodle-5x11")), Resources("numpy"))
    job = Job(study.problem, study.counting_sweep(study.order, study.usable), study.resources)
    flows = [len(link[0]) * len(codes) for link, codes in zip(job.graph.links, job.graph.tallies.levels)]
    assert job.chunks.work(*job.start().pending) >= tuning.NUMPY_SLOWNESS * tuning.ROW_FLOW * sum(flows)


@pytest.mark.slow
def test_a_deep_stack_of_long_keys_keeps_near_the_memory_budget():
    problem, resources = problem_of(dominoes(50, 50)), Resources(memory=2**24)
    space = open_space(problem, sweep_plan(problem, problem.orders[0]), resources)
    stack = [root(space)]
    most = max(step.after.held for step in itertools.islice(walk(space, stack), 1500))
    assert stack[-1].level > 1000 and most < 1.5 * resources.memory


def test_sampling_a_deep_tree_keeps_to_short_turns():
    study = Study(problem_of(dominoes(4, 60)), Resources())
    method = Tightest(study, study.resources)
    list(method.run(0.0))
    before = method.work
    list(method.run(0.0))
    assert 0 < method.work - before < 3 * SHORTEST_TURN
