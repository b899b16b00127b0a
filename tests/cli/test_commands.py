"""solve, count, trace, doctor and bench, as a script sees them; and the public functions."""

import json
import subprocess
import sys
import xml.dom.minidom

import pytest
from conftest import ROOT
from sketches import toml

import gpusolve
from gpusolve import backends
from gpusolve.model import BackendError
from gpusolve.solver import Solver

COMMON = {"puzzle", "board", "backend", "seconds", "status", "notes"}
IMPOSSIBLE = toml(".###/####/####/###.", ("##", 7))


def line(result):
    (text,) = result.stdout.splitlines()
    return json.loads(text)


@pytest.mark.slow
def test_count_says_which_number_is_which(cli, backend):
    result = cli("count", "soma", "--distinct", "--backend", backend)
    assert (result.exit_code, result.stdout) == (0, "11,520 solutions in total, 240 distinct\n")
    record = line(cli("count", "soma", "--distinct", "--json", "--backend", backend))
    assert record.keys() >= COMMON and record["backend"] == backend
    assert (record["status"], record["count"], record["distinct"]) == ("solved", 11520, 240)


def test_a_count_of_none_is_no_failure(cli):
    result = cli("count", "-", "--json", "--format", "toml", input=IMPOSSIBLE)
    assert (result.exit_code, line(result)["status"], line(result)["count"]) == (0, "impossible", 0)


def test_the_first_of_several_boards_is_used_and_named(cli):
    result = cli("count", "coincidix")
    assert result.stdout == "2 solutions in total\n" and "38 boards; this is board 1" in result.stderr
    assert (
        cli("count", "coincidix", "--board", "all").stdout.splitlines()[16]
        == "Board 17: 5 solutions in total"
    )


def test_solve_draws_the_holes(cli, backend):
    drawing = cli("solve", "coincidix", "--board", 1, "--backend", backend).stdout
    assert sum(row.count("(") for row in drawing.splitlines() if "│" in row) == 10


def test_an_impossible_solve_gives_the_reason_and_status_1(cli):
    result = cli("solve", "-", "--format", "toml", input=IMPOSSIBLE)
    assert result.exit_code == 1 and "colour" in result.stdout and "gpusolve explain" in result.stderr
    record = line(cli("solve", "-", "--format", "toml", "--json", input=IMPOSSIBLE))
    assert (record["status"], record["solutions"]) == ("impossible", [])


@pytest.mark.parametrize(
    ("options", "listed"), [([], 1), (["--limit", 5], 5), (["--all"], 36), (["--all", "--distinct"], 9)]
)
def test_solve_lists_as_many_as_asked(cli, options, listed):
    record = line(cli("solve", "dominoes", "--board", "4x4", "--json", *options))
    assert record.keys() == COMMON | {"solutions"} and len(set(map(str, record["solutions"]))) == listed
    cells = sorted(cell for placed in record["solutions"][0] for cell in placed["cells"])
    assert cells == [[x, y] for x in range(4) for y in range(4)]
    assert cli("solve", "dominoes", "--board", "4x4", *options).stdout.count("┌─") >= listed


@pytest.mark.parametrize("command", ["solve", "count", "trace"])
def test_a_timeout_is_status_3_and_never_impossible(cli, command):
    result = cli(command, "one-sided-9x10", "--timeout", 0, "--json")
    assert result.exit_code == 3 and line(result)["status"] == "timeout" and "count" not in line(result)


def test_trace_prints_a_row_for_each_piece(cli):
    rows = cli("trace", "coincidix", "--board", 3, "--order", "pieces").stdout.splitlines()
    assert rows[4].split()[:4] == ["3", "L3", "1,650", "1,658"] and rows[-1] == "1 solution in total"
    assert rows[6].count("█") > rows[2].count("█")
    record = line(cli("trace", "pentominoes", "--json"))
    assert record["levels"][-1]["ways"] == record["count"] == 9356 and record["levels"][0]["piece"] is None


@pytest.mark.parametrize("command", ["solve", "trace"])
def test_pictures(cli, tmp_path, command):
    assert cli(command, "tangram", "-o", tmp_path / "p.SVG").exit_code == 0
    assert xml.dom.minidom.parse(str(tmp_path / "p.SVG")).documentElement.tagName == "svg"


def test_one_date_or_all_of_them(cli):
    assert cli("count", "calendar", "--open", "Jan", "--open", 25).stdout == "216 solutions in total\n"
    rows = cli("count", "calendar", "--open", "Oct").stdout.splitlines()
    assert len(rows) == 32 and rows[5].split() == ["Oct", "6", "7"]
    assert {"open": ["Jan", "1"], "count": 64} in line(cli("count", "calendar", "--json"))["challenges"]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["solve", "calendar"], "--open Jan --open 1"),
        (["count", "calendar", "--distinct"], "--open"),
        (["solve", "soma", "-o", "soma.gif"], ".svg or .png"),
        (["solve", "coincidix", "--board", "all", "-o", "all.svg"], "one board"),
        (["solve", "soma", "--all", "--limit", 2], "not both"),
        (["count", "soma", "--memory", "lots"], "such as 500M"),
        (["count", "soma", "--timeout", "nan"], "timeout"),
        (["count", "somma"], "soma"),
        (["trace", "soma", "--order", "sweep", "--mirrors"], "pieces or tightest"),
    ],
)
def test_bad_usage_is_status_2_with_the_cause(cli, args, cause):
    result = cli(*args)
    assert result.exit_code == 2 and cause in result.stderr and not result.stdout


@pytest.mark.slow
def test_names_cannot_steer_the_terminal(cli):
    text = 'name = "a\\u001b[2J"\n[boards]\n"b\\u001b[2J" = "2x1"\nc = "2x1"\n[pieces]\n"p\\u001b[2J" = "##"'
    for command in (["solve"], ["count"], ["trace", "--order", "pieces"]):
        run = [sys.executable, "-m", "gpusolve", *command, "-", "--format", "toml", "--board", "all"]
        done = subprocess.run(run, cwd=ROOT, input=text, text=True, capture_output=True, check=True)
        assert "\\x1b[2J" in done.stdout and "\x1b" not in done.stdout + done.stderr


def test_a_reader_may_stop_early():
    command = [sys.executable, "-m", "gpusolve", "solve", "dominoes-14x14", "--all"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline().rstrip() == b"Solution 1"
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_solving_imports_nothing_that_it_does_not_need():
    code = (
        "import sys, gpusolve.cli as c; c.main(['solve', 'soma'], standalone_mode=False); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert not {"rich", "cupy", "PIL", "distributed", "fastapi", "numpy.ma", "numpy.random"} & set(modules)


# Each module costs every command a quarter of a millisecond. Import a new one on the path that needs it.
MOST_MODULES = 105
NOT_FOR_A_COUNT = (
    *("gpusolve.api", "gpusolve.motion", "gpusolve.render", "gpusolve.tools", "gpusolve.web"),
    *("gpusolve.search.jobs", "gpusolve.search.race", "gpusolve.search.methods", "pathlib"),
    *("json", "decimal", "fractions", "random", "hashlib", "subprocess", "numpy.ma", "numpy.random"),
)


def test_a_small_count_imports_little(cpu):
    """What NumPy and click import is left out."""
    code = (
        "import sys, numpy, click; before = set(sys.modules); import gpusolve.cli as c;"
        "c.main(['count', 'soma', '--backend', 'cpu'], standalone_mode=False); print();"
        "print(*set(sys.modules) - before)"
    )
    modules = (
        subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split("\n")[-2].split()
    )
    assert not [
        name for name in modules for unwanted in NOT_FOR_A_COUNT if f"{name}.".startswith(f"{unwanted}.")
    ]
    assert {name.partition(".")[0] for name in modules} <= {"gpusolve", *sys.stdlib_module_names}
    assert sum(name.startswith("gpusolve") for name in modules) <= MOST_MODULES


def test_without_the_host_library_numpy_serves(cli, monkeypatch, tmp_path):
    from gpusolve.backends import cpu

    monkeypatch.setattr(cpu, "KERNELS", tmp_path)
    monkeypatch.setattr(cpu, "library", cpu.library.__wrapped__)
    assert line(cli("count", "soma", "--json"))["backend"] == "numpy"
    result = cli("count", "soma", "--backend", "cpu")
    assert result.exit_code == 2 and "install a C++ compiler" in result.stderr


def test_without_cupy_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "cupy", None)
    with pytest.raises(BackendError, match="cuda12 or cuda13"):
        Solver("cuda")


def test_doctor(cli):
    findings = {f["name"]: f for f in map(json.loads, cli("doctor", "--json").stdout.splitlines())}
    assert {name: findings[name]["works"] for name in backends.NAMES} == {
        name: backends.trouble(name) is None for name in backends.NAMES
    }


@pytest.mark.slow
def test_bench_checks_the_answer_before_it_gives_a_time(cli, monkeypatch):
    record = line(cli("bench", "soma", "--backend", "numpy", "--json"))
    assert (record["count"], record["status"]) == (11520, "solved") and record["seconds"] > 0
    monkeypatch.setattr("gpusolve.search.queries.totals.ProblemCounter.total", lambda *args, **more: 7)
    result = cli("bench", "soma", "--backend", "numpy")
    assert result.exit_code == 2 and "counted 7" in result.stderr


def test_the_public_names():
    released = {"Error", "InputError", "SearchTimeout", "count", "load", "solutions", "solve", "trace"}
    assert released <= set(dir(gpusolve))
    puzzle = gpusolve.load("meiji-white", flip=True)
    assert type(gpusolve.count(puzzle)) is int and gpusolve.count(puzzle) == 31056
    assert sum(len(placed.cells) for placed in gpusolve.solve(puzzle)) == 40
    assert gpusolve.count(gpusolve.load("calendar", open=["Jan", 25])) == 216
    with pytest.raises(gpusolve.SearchTimeout):
        gpusolve.count("bedlam", timeout=0)
    for bad in ({"threads": -1}, {"backend": "gpu"}, {"optional": [1]}, {"memory": "1G"}):
        with pytest.raises(gpusolve.Error):
            gpusolve.count(puzzle, **bad)
    with pytest.raises(gpusolve.InputError, match="open"):
        gpusolve.count("calendar")
