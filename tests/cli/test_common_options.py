"""What all commands share: --size, limits while reading, the input's safety, and streams that misbehave."""

import json
import os
import signal
import subprocess
import sys

import pytest
from conftest import ROOT, need

DOMINOES = 'pieces.D = { shape = "##", amount = "any" }\n'
PROGRAM = [sys.executable, "-m", "gpusolve"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


def count(cli, *args, **more):
    return json.loads(cli("count", *args, "--json", **more).stdout)


def test_size_replaces_the_board_or_supplies_one(cli):
    for board in ('board = "#"\n', ""):
        record = count(cli, "-", "--size", "4x3", input=board + DOMINOES)
        assert (record["board"], record["count"]) == ("4x3", 11)
    assert count(cli, "-", "--size", "2x2x2", input=DOMINOES)["count"] == 9
    assert count(cli, "-", "--size", "4x4", input='wrap = "xy"\n' + DOMINOES)["count"] == 272
    assert count(cli, "trominoes", "--size", "3x2", "--only", "V3,V3")["count"] == 2
    assert cli("show", "pentominoes", "--size", "5x3", "--brief").stderr == ""


@pytest.mark.parametrize(
    "text", ["##\n#\n\n##\n#\n", "##  ##\n#   #\n", "######\n\n##\n#\n\n##\n#\n", "6x1\n##\n#\n\n##\n#\n"]
)
def test_size_on_plain_text_with_a_board_or_without(cli, text):
    assert count(cli, "-", "--size", "3x2", input=text)["count"] == 2


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["solve", "soma", "--size", "big"], "'big' is not a size"),
        (["solve", "soma", "--size", "4x1..9"], "only a count takes a range"),
        (["solve", "soma", "--size", "999x999"], "limit on cells"),
        (["solve", "tangram", "--size", "2x2x2"], "needs a solid grid"),
        (["solve", "soma", "--only", "Q"], "no piece is named 'Q'"),
        (["solve", "-", "--format", "matirx"], "did you mean 'matrix'"),
        (["sovle", "soma"], "did you mean 'solve'"),
        (["soma"], "gpusolve solve soma"),
    ],
)
def test_wrong_arguments(cli, args, message):
    result = cli(*args, input="")
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


def test_no_command_replaces_its_input(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text = '# my notes\nboard = "2x2"\n' + DOMINOES
    for name, *args in (
        ("a.toml", "convert", "a.toml", "./a.toml"),
        ("a.toml", "hint", "a.toml", "-o", "a.toml"),
        ("a.toml", "generate", "a.toml", "-o", "a.toml"),
        ("in.svg", "solve", "in.svg", "-o", "in.svg"),
        ("in.svg", "show", "in.svg", "-o", tmp_path / "in.svg"),
    ):
        (tmp_path / name).write_text(text)
        result = cli(*args)
        assert (result.exit_code, "being read" in result.stderr) == (2, True)
        assert (tmp_path / name).read_text() == text


def test_a_saved_position_may_be_replaced_by_the_next(cli, tmp_path):
    need("tomli_w")
    saved = tmp_path / "position.toml"
    assert cli("hint", "tangram", "-o", saved).exit_code == cli("hint", saved, "-o", saved).exit_code == 0
    assert saved.read_text().count("piece = ") == 2


LONG = {
    "long.dlx": lambda: "a b\n" + "a b\n" * 400_000,
    "long.csv": lambda: "1,0,1\n" * 400_000,
    "long.txt": lambda: "2x2\n" + "\n##\n#.\n" * 19_000,
    "long.toml": lambda: DOMINOES + "[boards]\n" + "".join(f'{n} = "100x100"\n' for n in range(150)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", LONG)
def test_the_limits_hold_while_reading(cli, tmp_path, name):
    (tmp_path / name).write_text(LONG[name]())
    result = cli("count", tmp_path / name, "--timeout", "0", "--json")
    assert (result.exit_code, "while reading long" in result.stderr) == (3, True)
    assert json.loads(result.stdout).items() >= {"puzzle": "long", "board": "1", "status": "timeout"}.items()
    if name != "long.txt":
        result = cli("count", tmp_path / name, "--memory", "16M")
        assert result.exit_code == 2 and "reading" in result.stderr and "--memory" in result.stderr


@pytest.mark.slow
def test_the_time_runs_out_on_a_pipe_that_stays_open():
    command = [*PROGRAM, "count", "-", "--timeout", "0.1"]
    with subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.wait(60) == 3
        assert process.stderr.read().count(b"\n") == 1


@pytest.mark.slow
@pytest.mark.parametrize(("command", "shown"), [("trace", "11,520"), ("solve", "+-")])
def test_output_that_is_not_utf8(command, shown):
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    result = subprocess.run([*PROGRAM, command, "soma"], cwd=ROOT, env=environment, capture_output=True)
    notes = [line[:16] for line in result.stderr.splitlines()]
    assert (result.returncode, notes) == (0, [b"Solutions here a"] * (command == "trace"))
    assert shown in result.stdout.decode("cp1252") and b"?" not in result.stdout


@posix
@pytest.mark.slow
@pytest.mark.parametrize("rest", ["count soma > /dev/full", "--help > /dev/full", "count - <&-", "list >&-"])
def test_a_stream_that_fails_gives_one_line(rest):
    if "full" in rest and not os.path.exists("/dev/full"):
        pytest.skip("there is no full device")
    result = subprocess.run(
        ["sh", "-c", f'"$0" -m gpusolve {rest}', sys.executable], cwd=ROOT, capture_output=True
    )
    assert (result.returncode, result.stderr.count(b"\n"), result.stderr[:6]) == (2, 1, b"Error:")


@posix
@pytest.mark.slow
@pytest.mark.parametrize("module", ["click", "numpy", "tomllib"])
def test_ctrl_c_during_an_import(module):
    interrupt = f"event == 'import' and args[0] == {module!r} and os.kill(os.getpid(), {int(signal.SIGINT)})"
    script = f"import os, sys; sys.addaudithook(lambda event, args: {interrupt})\n"
    script += "from gpusolve.__main__ import run; run()"
    result = subprocess.run([sys.executable, "-c", script, "count", "soma"], cwd=ROOT, capture_output=True)
    assert (result.returncode, b"Traceback" in result.stderr) == (130, False)
