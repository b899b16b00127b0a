"""Work that was done is not thrown away, and nor is a file of the user's own."""

import io
import json
import os
import signal
import subprocess
import sys
import tomllib

import pytest
from conftest import ROOT, need

import gpusolve
from gpusolve.model import InputError
from gpusolve.operations.run import Run
from gpusolve.operations.searches import making

MINE = '# my own\nboard = "2x1"\npieces.D = "##"\n'
DESIGN = "generate", "4x4x4", "--pieces", "3", "--seed", "1"


def stop_at_first_best(monkeypatch):
    def improve(run, best):
        run.best = best
        raise KeyboardInterrupt

    monkeypatch.setattr(Run, "improve", improve)


@pytest.mark.parametrize(
    "args",
    [
        [*DESIGN, "--level", "max", "-o", "absent/x.toml"],
        ["hint", "bedlam", "-o", "absent/x.toml"],
        ["apart", "bedlam", "-o", "absent/x.html"],
        ["trace", "bedlam", "-o", "absent/x.svg"],
        ["orchard", "-o", "absent/x.svg"],
        ["solve", "bedlam", "--all", "-o", "absent/x.png"],
    ],
    ids=lambda args: args[0],
)
def test_an_output_is_checked_before_the_search(cli, args, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    result = cli(*args, "--timeout", 0)
    assert (result.exit_code, result.stdout) == (2, "") and "cannot write" in result.stderr


@pytest.mark.parametrize(
    "args", [["generate", "4x4", "--pieces", "3"], ["hint", "tangram"]], ids=lambda a: a[0]
)
def test_only_force_replaces_a_puzzle_of_ones_own(cli, args, tmp_path):
    need("tomli_w")
    (mine := tmp_path / "mine.toml").write_text(MINE)
    result = cli(*args, "-o", mine)
    assert (result.exit_code, mine.read_text()) == (2, MINE) and "--force" in result.stderr
    assert cli(*args, "-o", mine, "--force").exit_code == 0 and mine.read_text() != MINE
    assert cli(*args, "-o", mine).exit_code == 0


@pytest.mark.parametrize("more", [[], ["--json"], ["--level", "1"]], ids=str)
def test_a_new_puzzle_is_printed_if_it_cannot_be_written(cli, more, tmp_path, monkeypatch):
    def full(path, data):
        raise InputError(f"{path}: cannot write: No space left on device")

    need("tomli_w")
    monkeypatch.setattr("gpusolve.operations.writing.write_file", full)
    result = cli("generate", "3x2x2", "--pieces", 2, "--seed", 1, *more, "-o", tmp_path / "x.toml")
    text = json.loads(result.stdout)["toml"] if "--json" in more else result.stdout
    assert (
        result.exit_code == 2
        and "No space" in result.stderr
        and "seed 1" in tomllib.loads(text)["description"]
    )


def test_ctrl_c_keeps_the_best_so_far(cli, monkeypatch):
    monkeypatch.setattr("gpusolve.motion.search.REPORT_SECONDS", -1)
    stop_at_first_best(monkeypatch)
    for args, key in ((["solve", "dominoes", "--fullest"], "solutions"), (["solve", "soma"], "solutions")):
        result = cli(*args, "--json")
        assert result.exit_code == 130 and json.loads(result.stdout)[key]
    result = cli("apart", "soma", "--json")
    assert result.exit_code == 130 and json.loads(result.stdout)["so_far"]["assemblies"]


@pytest.mark.slow
@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_sigterm_keeps_the_design(tmp_path):
    need("tomli_w")
    script = f"""
import os
from gpusolve.__main__ import run
from gpusolve.operations.run import Run
Run.improve = lambda self, best: (setattr(self, "best", best), os.kill(os.getpid(), {int(signal.SIGTERM)}))
run()"""
    command = [sys.executable, "-c", script, *DESIGN, "--level", "max", "-o", tmp_path / "x.toml"]
    assert subprocess.run(command, cwd=ROOT, capture_output=True).returncode == 130
    assert len(gpusolve.load(tmp_path / "x.toml").pieces) == 3


@pytest.mark.slow
def test_the_highest_level_has_the_same_time_everywhere(cli, monkeypatch):
    need("tomli_w")
    monkeypatch.setattr(making, "DESIGN_SECONDS", 2)
    assert gpusolve.design("4x4x4", pieces=3, level="max", seed=1).level >= 1
    assert json.loads(cli(*DESIGN, "--level", "max", "--json").stdout)["level"] >= 1


@pytest.mark.slow
def test_apart_out_of_time_has_its_partial():
    with pytest.raises(gpusolve.SearchTimeout) as caught:
        gpusolve.apart("bedlam", timeout=0.4)
    partial = caught.value.partial
    assert len(partial.plans) == min(partial.separable, 10)
    assert all(plan.solution.puzzle.name == "bedlam" for plan in partial.plans)


def test_a_challenge_always_has_a_clue(cli):
    need("tomli_w")
    text = 'board = "3x1"\npieces = { A = "##", B = "#" }\n'
    assert gpusolve.load(io.StringIO(cli("generate", "-", "--unique", input=text).stdout)).placed
    assert gpusolve.generate(gpusolve.puzzle("3x1", {"A": "##", "B": "#"}), unique=True).puzzle.placed
