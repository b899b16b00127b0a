"""Quick actions at random, in two tabs, with slow and failed replies. The page's rules hold after each."""

import json
import re
from functools import cache
from random import Random

import pytest
from conftest import need
from driving import MANY_DOMINOES, U_U_X, expect, hold, keys, open_file
from served import eventually

from gpusolve import count
from gpusolve.compile.verify.solution import verify
from gpusolve.operations import editor

msgspec = need("msgspec")
from gpusolve.web.document import Document, PlacedRecord, placed_of, puzzle_of  # noqa: E402

pytest_plugins = ["driving"]
pytestmark = pytest.mark.slow

STEPS = 150
FILES = [
    U_U_X,
    MANY_DOMINOES,
    'board = "3x2"\ngaps = true\n[pieces]\nL = "##/#."\nD = { shape = "##", amount = [0, 2] }\n',
    '[boards]\na = "4x2"\nb = "2x4"\n[pieces]\nL = { shape = "###/#..", amount = 2 }\n',
]
# Everything is read at one moment, since a reply may come between two readings.
LOOK = """Promise.all([import("./store/store.js"), import("./store/library.js")]).then((
[{ state }, { records }]) => ({
    puzzle: state.puzzle,
    left: state.past.at(-1)?.puzzle,
    kept: records().map((record) => record.work.puzzle),
    titles: [...document.querySelectorAll("#outcome :is(h2, h3)")].map((title) => title.textContent),
    solution: state.mode === "solution" ? state.gallery.items[state.gallery.shown].pieces : null,
    busy: !document.getElementById("cancel").disabled,
    text: document.body.innerText,
    name: document.activeElement.id === "name" ? null : document.getElementById("name").value,
}))"""


def read(text):
    return puzzle_of(msgspec.json.decode(text, type=Document))


@cache
def true_total(text):
    return count(editor.with_pieces(read(text)), threads=1)


def is_blank(puzzle):
    return puzzle["name"] == "My puzzle" and not puzzle["board"]["cells"] and not puzzle["pieces"]


class Tab:
    def __init__(self, page, random):
        self.page, self.random = page, random
        self.held = hold(page, "*")
        self.just_cleared = False  # by New, after which no reply may bring another puzzle

    def click(self, selector, double=False):
        """Like a person, it does not wait to see whether the thing stays where it is."""
        boxes = self.page.locator(selector).evaluate_all(
            "all => all.filter((e) => e.checkVisibility()).map((e) => e.getBoundingClientRect().toJSON())"
        )
        if boxes:
            box = self.random.choice(boxes)
            at = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
            self.page.mouse.click(*at, click_count=1 + double)

    def reply(self):
        if self.held:
            route = self.held.pop(self.random.randrange(len(self.held)))
            match self.random.randrange(10):
                case 0:
                    route.abort()
                case 1:
                    route.fulfill(status=self.random.choice([500, 503]), body="")
                case 2:
                    route.fulfill(body='{"event": "progress", "stage": "cut short", "fraction": null}\n')
                case _:
                    route.fulfill(response=route.fetch())

    def new(self):
        self.click("#new"), self.click("#grids button:first-child", double=True)
        self.just_cleared = True
        now = self.page.evaluate(LOOK)
        assert is_blank(now["left"]) or now["left"] in now["kept"]

    def is_kept(self):
        now = self.page.evaluate(LOOK)
        return is_blank(now["puzzle"]) or now["puzzle"] in now["kept"]

    def open(self):
        buffer = self.random.choice(FILES).encode()
        self.page.set_input_files("#file", {"name": "p.toml", "mimeType": "text/plain", "buffer": buffer})

    def type(self):
        self.click("#name, #piece-name, #piece-high", double=True)
        self.page.keyboard.type(self.random.choice(["2", "x", "3"]))

    def act(self):
        random, page = self.random, self.page
        twice = random.random() < 0.2
        actions = [
            (1, self.new),
            (3, self.open),
            (1, self.type),
            (0.5, lambda: (page.reload(), expect(page.locator("main")).to_be_visible())),
            (5, lambda: self.click("#solve, #count, #hint", twice)),
            (3, lambda: self.click("#canvas .cell, #canvas .piece", twice)),
            (2, lambda: self.click("#tray button:not(:last-child)", twice)),
            (3, lambda: self.click("#modes button, .tools button, #undo, #redo, #cancel, #remove", twice)),
            (1, lambda: self.click("#outcome button, .switches input", twice)),
            (1, lambda: keys(page, *random.choices(["n", "n", "r", "f", "Escape"], k=3))),
        ]
        [action] = random.choices([action for _, action in actions], [weight for weight, _ in actions])
        self.just_cleared = False
        action()

    def check(self):
        now = self.page.evaluate(LOOK)
        text = json.dumps(now["puzzle"])
        puzzle = read(text)  # so every placed piece may lie where it is
        assert now["name"] in (None, puzzle.name)
        assert not re.search(r"--[a-z]|undefined|NaN|\[object", now["text"])
        for title in now["titles"]:
            assert now["busy"] or not title.endswith("…")
            if claim := re.match(r"([\d,]+) solutions? in total", title):
                assert int(claim[1].replace(",", "")) == true_total(text)
            if title in ("Solved", "Impossible"):
                assert (title == "Solved") == (true_total(text) > 0)
        if now["solution"]:
            records = (PlacedRecord(piece=each["piece"], cells=each["cells"]) for each in now["solution"])
            verify(puzzle, tuple(map(placed_of, records)))
        assert not self.just_cleared or is_blank(now["puzzle"])
        return now["titles"]


@pytest.mark.parametrize("seed", [1, 2])
def test_the_rules_hold_whatever_is_done(visit, seed):
    random, first = Random(seed), visit()
    open_file(first, "uux.toml", U_U_X)
    tabs = [Tab(first, random), Tab(visit(beside=first), random)]
    tab, answers = tabs[0], set()
    for _ in range(STEPS):
        if random.random() < 0.15:
            tab = random.choice(tabs)
        tab.reply() if tab.held and random.random() < 0.6 else tab.act()
        answers.update(tab.check())
        for each in tabs:  # the other tab hears of a change a moment later
            eventually(each.is_kept)
    assert len(answers) >= 4
