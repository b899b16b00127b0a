"""Files that declare more than they hold, and files that are damaged at random."""

import gzip
import json
import re

import pytest
from conftest import need
from foreign import DOMINO, EXAMPLES, POLYCUBE, PSV, burrtools, polysolve, problem, read, voxel
from hypothesis import given, settings
from hypothesis import strategies as st

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats import parse
from gpusolve.model import InputError, LimitError

HUGE = 10**12
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))

PAST = {
    "json cells": lambda: polysolve(board={"tiles": [1] * 20_001}),
    "json cells, in a long file": lambda: polysolve(board={"coords": [[x] for x in range(100_000)]}),
    "json kinds of piece": lambda: polysolve(shapes=[DOMINO] * 1001),
    "json coordinate": lambda: polysolve(board={"coords": [[2**63]]}),
    "json numbers": lambda: polysolve().replace(": 3", ": " + "9" * 10**6),
    "json nesting": lambda: '{"grid": ' + "[" * 10**6,
    "psv cells": lambda: PSV.replace("(3,2)(", f"({HUGE},{HUGE})("),
    "psv cells, in version 1": lambda: f"Board ({HUGE},2) tile ((0,0))",
    "psv kinds of piece": lambda: PSV + "tile((0,0))" * 1000,
    "psv numbers": lambda: PSV.replace("4 4", "9" * 10**6),
    "txt cells": lambda: POLYCUBE.replace("zDim=1", f"zDim={HUGE}"),
    "txt cells in a file": lambda: "D:xDim=200:yDim=100\nC:name=a:layout=0 0 0\n~D\n" * 10_000,
    "txt coordinate": lambda: POLYCUBE.replace("0 1 0", f"0 {HUGE**2} 0"),
    "dlx cells": lambda: " ".join(map(str, range(20_001))),
    "dlx placements": lambda: "a\n" * 2_000_002,
    "xmpuzzle cells": lambda: burrtools().replace('x="3"', f'x="{HUGE}"'),
    "xmpuzzle cells, all given": lambda: burrtools([voxel("20001x1x1", "#" * 20_001)]),
    "xmpuzzle kinds of piece": lambda: burrtools(problems=[problem('<shape id="1"/>' * 1001)]),
    "xmpuzzle file bytes": lambda: gzip.compress(bytes(2**20)) * 4000,
    "xmpuzzle entities": lambda: f'<!DOCTYPE p [<!ENTITY e0 "ha">{LAUGHS}]><puzzle>&e12;</puzzle>',
    "xmpuzzle nesting": lambda: "<puzzle>" + "<a>" * 10**6,
    "xmpuzzle nesting, in solutions": lambda: "<puzzle><solutions>" + "<a>" * 10**6,
}


@pytest.mark.slow
@pytest.mark.parametrize("case", PAST)
def test_input_past_a_limit_is_refused_by_its_name(case):
    suffix, limit = case.partition(",")[0].split(" ", 1)
    if suffix == "xmpuzzle":
        need("defusedxml")
    with pytest.raises(LimitError, match=f"p.{suffix}.*limit on {limit}"):
        read(PAST[case](), suffix)


@pytest.mark.slow
def test_input_at_a_limit_is_read():
    padding = "x" * 2**21
    boards = [{"tiles": [[10] * 200] * 100}, {"coords": [[x, 1] for x in range(20_000)]}]
    for board in boards:
        puzzle = read(polysolve(board=board, shapes=[DOMINO] * 1000, notes=padding), "json")
        assert (len(puzzle.board.shape.cells), len(puzzle.pieces)) == (20_000, 1000)
    assert len(read(PSV.replace("(3,2)(", "(20000,0)(0,0)(3,2)("), "psv").board.shape.cells) == 20_000
    assert len(read("a\n" + "\n| note\n" * 10**6 + "a\n", "dlx").options) == 1


FORMS = {"json": "polysolve", "psv": "psv", "txt": "polycube", "xmpuzzle": "burrtools", "dlx": "dlx"}
SEEDS = {suffix: text for suffix, (text, _) in EXAMPLES.items()} | {
    "psv": PSV.replace("mode", "place (5 (0,0|1))\nsolution (1 (0,0))\nnotes fe\nmode"),
    "xmpuzzle": burrtools(
        problems=[problem('<shape id="1" min="0" max="3"/>', pairs=[(0, 0)], more='maxHoles="1"')]
    ),
}
ODD = ["", "0", "-1", "2", str(HUGE), "9" * 40, "1e999", "0.5", "٣", "²", "\0", "\n", *"()[]{}<>:;|+#,=\"'~&"]


def puzzle_or_error(data, suffix):
    """Whatever is read must compile too, or be refused there."""
    for form in (FORMS[suffix], None):
        try:
            for puzzle in parse(data, "fuzz", form, placed=True):
                assert compile_puzzle(puzzle).problem.cells <= 20_000
        except InputError as error:
            assert str(error)


@pytest.mark.parametrize("suffix", SEEDS)
@settings(max_examples=300)
@given(data=st.data())
@pytest.mark.slow
def test_damaged_files_give_a_puzzle_or_our_error(suffix, data):
    if suffix == "xmpuzzle":
        need("defusedxml")
    tokens = re.findall(r"\w+|\s+|.", SEEDS[suffix])
    new = st.sampled_from(ODD) | st.sampled_from(tokens[:]) | st.text(max_size=3)
    edits = st.tuples(st.integers(0, len(tokens) - 1), st.integers(0, 2), new)
    for at, length, token in data.draw(st.lists(edits, min_size=1, max_size=3)):
        tokens[at : at + length] = [token]
    puzzle_or_error("".join(tokens).encode(), suffix)


@pytest.mark.parametrize("suffix", SEEDS)
@given(start=st.sampled_from([b"", b"\x1f\x8b\x08", b"\xff\xfe", b"<puzzle", b"{", b"D:"]), rest=st.binary())
def test_any_bytes_give_a_puzzle_or_our_error(suffix, start, rest):
    need("defusedxml")
    puzzle_or_error(start + rest, suffix)


KEYS = st.sampled_from(["coords", "tiles", "morphs", "min", "max", "id", "position", "orientation", "morph"])
SCALARS = st.integers(-1, 3) | st.sampled_from(
    [None, True, 0.5, float("nan"), HUGE, "cube", "tan", "stationary", "\ud800"]
)
VALUES = st.recursive(
    SCALARS, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3)
)


@settings(max_examples=300)
@given(data=st.data())
@pytest.mark.slow
def test_any_json_value_anywhere_gives_a_puzzle_or_our_error(data):
    placement = [{"id": 1, "position": [0, 0], "morph": 1, "orientation": 0}]
    node = top = json.loads(polysolve({"name": "D", "mobility": "rotate"}, placement=placement))
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not isinstance(node[key], dict | list) or data.draw(st.integers(0, 3)) == 0:
            break
        node = node[key]
    node[key] = data.draw(VALUES)
    puzzle_or_error(json.dumps(top).encode(), "json")


def test_a_tag_with_too_many_attributes(cli, tmp_path):
    need("defusedxml")
    path = tmp_path / "wide.xmpuzzle"
    path.write_text('<puzzle version="2" ' + " ".join(f'a{n}=""' for n in range(100_001)) + "/>")
    result = cli("count", path)
    assert result.exit_code == 2 and "limit on XML attributes" in result.stderr
