"""Turns on the page, and in the file of a plan."""

import pytest
from driving import button, download, expect, field, open_file, outcome, press
from test_web_solids import painted, words

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

HATCH = b"""grid = "cube"
board = "2x2x1"
gaps = true
opening = [[0, 2, 0]]
[pieces]
D = { shape = "##", mobility = "translate" }
"""


def test_turns_are_offered_played_and_saved(visit, cpu, tmp_path):
    page = visit(reduced_motion="reduce")
    open_file(page, "hatch.toml", HATCH)
    press(page, "More", "Take apart")
    outcome(page, "None of 2 assemblies comes apart by straight slides")
    field(page, "with a bevel of").fill("0")
    press(page, "Try turns")
    outcome(page, "No way was found to take apart any of 2 assemblies")
    field(page, "with a bevel of").fill("0.4")
    press(page, "Try turns")
    outcome(page, "2 of 2 assemblies come apart")
    saved = visit(download(page, "A viewer that works offline", tmp_path).as_uri(), reduced_motion="reduce")
    for each in (saved, page):
        expect(words(each)).to_contain_text("proved clear")
        digests = set()
        for moment in ("0", "0.3", "0.6"):
            field(each, "Moves made").fill(moment)
            digests.add(painted(each)["digest"])
        assert len(digests) == 3
        expect(words(each)).to_contain_text("a quarter turn")
        button(each, "Next move").click()
        expect(field(each, "Moves made")).to_have_value("1")
