"""Taking apart, against the definition and against BurrTools' answers."""

import json
from collections import Counter
from dataclasses import replace

import pytest
import sliding_brute as brute
from conftest import need
from sliding_brute import LINK, RING, cage, fixed_puzzle, scattered, solid

import gpusolve
from gpusolve.compile.verify.replay import BadPlan, replay
from gpusolve.model import Board, InputError, LimitError, Piece, Puzzle, SearchTimeout, Shape
from gpusolve.model.disassembly import Disassembly, Move, SeparabilityTimeout
from gpusolve.motion import launcher
from gpusolve.motion.search import disassemble, take_apart
from gpusolve.solver import Solver


@pytest.mark.slow
@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_levels_are_those_of_the_definition(cpu, grid):
    seen = Counter()
    for seed in range(60):
        puzzle, solution = scattered(seed, grid)
        plan = disassemble(puzzle, solution, Solver(cpu))
        expected = brute.level(grid, [placed.cells for placed in solution])
        assert (plan and plan.level) == expected, seed
        seen[expected] += 1
    assert {None, 1, 2} <= set(seen)


@pytest.mark.slow
@pytest.mark.parametrize("grid", ["cube", "prism"])
def test_every_backend_finds_the_same_plans(any_backend, grid):
    for seed in range(12):
        puzzle, solution = scattered(seed, grid)
        assert disassemble(puzzle, solution, Solver(any_backend)) == disassemble(
            puzzle, solution, Solver("numpy")
        )


@pytest.mark.slow
def test_the_burr_has_one_solution_of_level_nine(any_backend):
    found = take_apart(gpusolve.load("burr"), Solver(any_backend, threads=3))
    assert (found.assemblies, found.levels) == (10, {9: 1})
    assert sum(move.removes for move in found.plans[0].moves) == 5


def test_a_search_that_is_paused_at_every_step_and_given_little_room_ends_the_same(cpu, monkeypatch):
    puzzle, solver = gpusolve.load("burr"), Solver(cpu, threads=2)
    expected = take_apart(puzzle, solver)
    monkeypatch.setattr(launcher, "FIRST_CAPACITY", 16)
    monkeypatch.setattr(launcher, "GROWTH", 2)
    monkeypatch.setattr(launcher, "CACHE_BITS", 2)
    solver.resources.backend.batch = 1
    assert take_apart(puzzle, solver) == expected


@pytest.mark.slow
def test_assemblies_with_different_numbers_of_pieces(backend):
    shapes = {"ring": RING, "link": LINK, "cube": [(0, 0, 0)]}
    amounts = {"ring": (1, 1), "link": (0, 1), "cube": (0, 8)}
    pieces = tuple(
        Piece(name, (Shape(tuple(cells)),), *amounts[name], "translate") for name, cells in shapes.items()
    )
    puzzle = Puzzle("mixed", "cube", Board(Shape(tuple(RING + LINK))), pieces)
    found = take_apart(puzzle, Solver(backend))
    assert (found.assemblies, found.levels) == (2, {1: 1})
    assert len(found.plans[0].solution) == 9


SAMPLES = {
    "burrtools/PelikanBurr": (12, 1, 98),
    "burrtools/CubeInCage": (96, 1, 4),
    "burrtools/DraculasDentalDesaster": (84, 1, 3),
    "burrtools/AlPackino": (1, 1, 1),
    "burrtools/Prisgon": (1, 1, 9),
    "burrtools/demirhan.burrloop": (192, 12, 7),
    "burrtools/eyckmans.rhinoceros": (72, 1, 31),
    "burrtools/lohe.key-trap": (68, 1, 26),
    "solid/SolidSixPieceBurrs": (588, 179, 1),
    "solid/eyckmans.gargamel": (7680, 1, 62),
    "solid/eyckmans.ankes-cube": (17136, 2, 24),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_burrtools_answers(cpu, samples, name):
    need("defusedxml")
    found = take_apart(gpusolve.load(samples / f"{name}.xmpuzzle"), Solver(cpu), 10)
    assert (found.assemblies, found.separable, found.level) == SAMPLES[name]
    assert [plan.level for plan in found.plans] == list(Counter(found.levels).elements())[:10]


@pytest.mark.parametrize(
    ("groups", "level"),
    [
        ({}, None),
        ({"A": ((1, 1),)}, None),
        ({"A": ((1, 1),), "B": ((2, 1),)}, None),
        ({"A": ((1, 1),), "B": ((1, 1),)}, 1),
        ({"A": ((1, 1), (7, 1)), "B": ((2, 1), (7, 1))}, 1),
    ],
)
def test_linked_rings_must_share_a_group(backend, groups, level):
    assert (
        take_apart(fixed_puzzle("cube", [RING, LINK, [(0, 0, 0)]], groups)[0], Solver(backend)).level == level
    )


@pytest.mark.parametrize(
    ("together", "separable"),
    [
        (((1, 4),), 1),
        (((1, 3),), 0),
        (((1, 2), (2, 2)), 1),
        (((1, 3), (2, 1)), 0),
        (((1, 2), (2, 1), (3, 2)), 1),
    ],
)
def test_groups_hold_only_so_many_copies(backend, together, separable):
    pairs = [(x, y + far, z) for far in (0, 5) for x, y, z in RING + LINK]
    ring = Piece("ring", (Shape(tuple(RING)),), 4, 4, "rotate", together=together)
    found = take_apart(Puzzle("links", "cube", Board(Shape(tuple(pairs))), (ring,)), Solver(backend))
    assert (found.assemblies, found.separable) == (1, separable)


@pytest.mark.parametrize(("pieces", "groups"), [([RING], {}), ([RING, LINK], dict.fromkeys("AB", ((1, 1),)))])
def test_with_nothing_to_remove_the_level_is_zero(backend, pieces, groups):
    (plan,) = take_apart(fixed_puzzle("cube", pieces, groups)[0], Solver(backend)).plans
    assert (plan.level, plan.moves) == (0, ())


def test_long_pieces_far_from_the_origin(backend):
    far = 10**12
    tube = [cell for cell in solid("cube", 64, 3, 3) if cell[1:] != (1, 1) or cell[0] in (0, 63)]
    tube.remove((62, 1, 2))
    pieces = [[(x + far, y - far, z) for x, y, z in cells] for cells in (tube, [(1, 1, 1)])]
    plan = disassemble(*fixed_puzzle("cube", pieces), Solver(backend))
    assert plan.moves == (Move((1,), (61, 0, 0), False), Move((1,), (0, 0, 2), True))


def test_as_many_pieces_as_the_limit(cpu):
    cubes = [[cell] for cell in solid("cube", 4, 4, 4)]
    assert len(disassemble(*fixed_puzzle("cube", cubes), Solver(cpu)).moves) == 63
    with pytest.raises(LimitError, match="65 pieces"):
        disassemble(*fixed_puzzle("cube", [*cubes, [(4, 0, 0)]]), Solver(cpu))


@pytest.mark.parametrize(("length", "message"), [(65, "piece is 65 cells long"), (121, "board is 121 cells")])
def test_what_is_too_long_is_refused(length, message):
    with pytest.raises(LimitError, match=message):
        disassemble(*fixed_puzzle("cube", [solid("cube", length, 1, 1), [(0, 1, 0)]]), Solver())


def test_a_solution_of_another_puzzle_is_refused():
    puzzle, solution = fixed_puzzle("cube", [RING, LINK])
    with pytest.raises(InputError, match="no assembly"):
        disassemble(puzzle, solution[:1], Solver())


def test_a_trapped_piece_is_found_without_following_all_the_others(cpu):
    found = take_apart(cage(grouped=False), Solver(cpu, memory=1))
    assert (found.assemblies, found.separable) == (1, 0)


@pytest.mark.slow
def test_an_unfinished_search_gives_no_verdict(backend):
    with pytest.raises(SeparabilityTimeout) as caught:
        take_apart(cage(grouped=True), Solver(backend, timeout=0.15))
    assert caught.value.partial.assemblies == 0


@pytest.mark.parametrize("error", [KeyboardInterrupt, SearchTimeout])
def test_the_result_so_far_outlives_any_stop(error):
    def progress(state):
        if state.stage.startswith("taking apart"):
            raise error  # from then on at every check of the time, as a timeout does

    solver, reports = Solver(progress=progress), []
    with pytest.raises(error) as caught, solver.limits():
        take_apart(gpusolve.load("bedlam"), solver, 2, reports.append)
    assert 0 < reports[-1].assemblies < 19_186 and reports[-1].plans
    assert error is KeyboardInterrupt or caught.value.partial == reports[-1]


def test_the_result_so_far_is_reported_on_the_way(monkeypatch):
    monkeypatch.setattr("gpusolve.motion.search.REPORT_SECONDS", -1)
    reports = []
    found = take_apart(gpusolve.load("soma"), Solver(), 1, reports.append)
    assert reports[-1] == found


@pytest.mark.slow
def test_running_out_of_memory_gives_no_verdict(backend):
    with pytest.raises(LimitError, match="not known whether it comes apart"):
        take_apart(cage(grouped=True), Solver(backend, memory=1))


SLIDE, OUT = Move((1,), (1, 0, 0), False), Move((1,), (0, 0, 2), True)


@pytest.mark.parametrize(
    ("level", "moves", "message"),
    [
        (1, [OUT], "blocked after 0"),
        (2, [replace(SLIDE, by=(2, 0, 0)), OUT], "blocked after 1"),
        (1, [replace(SLIDE, removes=True)], "no removal"),
        (0, [SLIDE, replace(OUT, removes=False)], "a removal"),
        (1, [SLIDE, OUT], "first removal"),
        (0, [SLIDE], "left together"),
        (1, [replace(OUT, by=(1, 0, 1))], "not along an axis"),
        (1, [replace(OUT, pieces=(0, 1))], "past the others"),
    ],
)
def test_the_checker_rejects_bad_plans(level, moves, message):
    box = sorted(set(solid("cube", 4, 3, 3)) - {(1, 1, 1), (2, 1, 1), (2, 1, 2)})
    puzzle, solution = fixed_puzzle("cube", [box, [(1, 1, 1)]])
    replay(puzzle, Disassembly(solution, 2, (SLIDE, OUT)))
    with pytest.raises(BadPlan, match=message):
        replay(puzzle, Disassembly(solution, level, tuple(moves)))


def test_the_checker_knows_that_a_prism_cannot_jump_its_neighbour():
    puzzle, solution = fixed_puzzle("prism", [[(0, 0, 0, 0)], [(1, 0, 0, 0)]])
    replay(puzzle, Disassembly(solution, 1, (Move((0,), (-1, 0, 0), True),)))
    with pytest.raises(BadPlan, match="blocked"):
        replay(puzzle, Disassembly(solution, 1, (Move((0,), (1, 0, 0), True),)))


def test_the_command_in_json(cli):
    result = cli("apart", "soma", "--json")
    line = json.loads(result.stdout)
    assert (result.exit_code, line["status"], line["assemblies"], line["separable"]) == (
        0,
        "solved",
        240,
        240,
    )
    assert (line["level"], line["levels"], len(line["plans"])) == (1, {"1": 240}, 10)
    assert set(line["plans"][0]) == {"solution", "level", "moves"}
    assert set(line["plans"][0]["moves"][0]) == {"pieces", "by", "removes"}
    assert len(json.loads(cli("apart", "soma", "--json", "--limit", 12).stdout)["plans"]) == 12


def test_the_command_in_words(cli):
    lines = cli("apart", "burr").stdout.splitlines()
    assert lines[0].startswith("Level 9 ")
    assert next(line for line in lines if "Take" in line).startswith(" 9. Take ")
    assert lines[-1] == "10 distinct assemblies; 1 comes apart, at level 9."


LINKED = """
grid = "cube"
board = ["..../.###/....", "###./####/###.", "..../.###/...."]
pieces = { ring = { shape = "###/#.#/###", amount = 2 } }
"""


def test_the_command_when_nothing_comes_apart(cli, tmp_path):
    result = cli("apart", "-", "-o", tmp_path / "plan.svg", input=LINKED)
    assert (result.exit_code, result.stdout) == (
        1,
        "1 distinct assembly, and it does not come apart by straight slides.\n",
    )
    assert not (tmp_path / "plan.svg").exists()
    line = json.loads(cli("apart", "-", "--json", input=LINKED).stdout)
    assert (line["status"], line["separable"], line["level"], line["plans"]) == ("impossible", 0, None, [])


def test_the_command_out_of_time(cli):
    result = cli("apart", "bedlam", "--json", "--timeout", 0.1, "--backend", "numpy")
    line = json.loads(result.stdout)
    assert (result.exit_code, line["status"]) == (3, "timeout") and "separable" not in line


@pytest.mark.parametrize(("name", "grid"), [("pentominoes", "square"), ("lonpos-pyramid", "sphere")])
def test_the_command_names_a_grid_that_it_cannot_take_apart(cli, name, grid):
    result = cli("apart", name)
    assert result.exit_code == 2 and f"on the {grid} grid" in result.stderr
