"""The same requests through the commands, the Python functions and the page's server.

Each request is a class with a method for each front end that has it. All must give one answer, and the same
notes, which may differ only in the remedy that follows the fact.
"""

import base64
import json
import warnings
from itertools import islice

import pytest
from served import serving

import gpusolve
from gpusolve.cli.remedies import REMEDIES

pytestmark = pytest.mark.slow

SHELL = 'shell = ["###/###/###", "###/#.#/###", "###/###/###"]\ncore = "#"\n'
WITH_NICHE = ["###./###./###.", "###./####/###.", "###./###./###."]
FILES = {
    "uux.toml": 'board = "5x3"\n[pieces]\nU = { shape = "#.#/###", amount = 2 }\nX = ".#./###/.#."\n',
    "dominoes.toml": 'board = "4x2"\n[pieces]\nD = { shape = "##", amount = 4 }\n',
    "chessboard.toml": 'board = ".###/####/####/###."\n[pieces]\nD = { shape = "##", amount = 7 }\n',
    "turned.toml": 'mobility = "rotate"\nboard = "##./.##"\n[pieces]\nS = ".##/##."\n',
    "screws.toml": 'board = "2x2x2"\n[pieces]\nA = ["##/#.", ".#/.."]\nB = ["##/#.", "../#."]\n',
    "sealed.toml": f'board = "3x3x3"\n[pieces]\n{SHELL}',
    "either.toml": f"gaps = true\nboard = {WITH_NICHE}\n[pieces]\n{SHELL}",
    "crowded.toml": 'board = "3x2x2"\n[pieces]\nD = { shape = "##", amount = 7 }\n',
    "loose.toml": 'board = "3x3"\n[pieces]\nT = { shape = "###/.#.", amount = [0, 3] }\n',
    "stock.toml": 'board = "3x2"\nopening = [[0, -1], [1, -1]]\n[pieces]\n'
    'O = { shape = "##/##", amount = [0, 1] }\nI = { shape = "##", amount = [0, 3] }\n',
    "plain.txt": "3x2\n\n**\n\n**\n\n**\n",
    "cover.dlx": "p q | s\np s\nq s\np\nq\n",
    "figure.txt": "*****\n*****\n*****\n*****\n\n**.**\n.***.\n.....\n.....\n",
    "labelled.toml": 'groups = [["a", "b"]]\nlabels = { a = [0, 0], b = [2, 0] }\n'
    'board = "3x1"\n[pieces]\nD = "##"\n',
    "slip.toml": 'bord = "3x2"\n',
}


class Refused(Exception):
    pass


class Command:
    """Runs a command on the file, and gives its JSON."""

    def __init__(self, cli, path):
        self.cli, self.path, self.notes = cli, path, []

    def plain(self, name, *options):
        result = self.cli(name, self.path, *options)
        if result.exit_code == 2:
            raise Refused(result.stderr)
        return result

    def __call__(self, name, *options):
        fields = json.loads(self.plain(name, *options, "--json", "--threads", 1).stdout)
        self.notes = fields["notes"]
        return fields


class Page:
    """Opens the file as the page does, and gives the events of a task by their names."""

    def __init__(self, server, path):
        self.server, self.path, self.notes = server, path, []

    def ask(self, task, **request):
        events = {}
        for event in self.server.events(task, **request):
            if event["event"] == "error":
                raise Refused(event["message"])
            if event["event"] == "note":
                self.notes.append(event["text"])
            events.setdefault(event["event"], []).append(event)
        return events

    def __call__(self, task, set=None, **request):
        file = {"name": str(self.path), "data": base64.b64encode(self.path.read_bytes()).decode()}
        [opened] = self.ask("open", file=file, set=set)["answer"]
        return self.ask(task, puzzle=opened["puzzle"], **request)

    def file_of(self, puzzle, suffix):
        [answer] = self.ask("download", puzzle=puzzle, suffix=suffix)["answer"]
        return base64.b64decode(answer["data"])


def pieces(solution):
    """A solution from any front end, in one form."""

    def entry(placed):
        name, cells = (
            (placed["piece"], placed["cells"]) if isinstance(placed, dict) else (placed.piece, placed.cells)
        )
        return name, sorted(cell if isinstance(cell, str) else ",".join(map(str, cell)) for cell in cells)

    return sorted(map(entry, solution or ()))


def unnamed(toml):
    return [line for line in toml.decode().splitlines() if not line.startswith(("name =", "#"))]


class Count:
    files = tuple(name for name in FILES if name not in ("figure.txt", "labelled.toml"))

    def command(self, run):
        return run("count")["count"]

    def python(self, path):
        return gpusolve.count(path)

    def page(self, ask):
        return int(ask("total")["count"][0]["count"])


class CountWithSet:
    files = ("figure.txt",)

    def command(self, run):
        return run("count", "--set", "soma")["count"]

    def python(self, path):
        return gpusolve.count(gpusolve.load(path, set="soma"))

    def page(self, ask):
        return int(ask("total", set="soma")["count"][0]["count"])


class Distinct:
    files = ("dominoes.toml", "either.toml", "cover.dlx")

    def command(self, run):
        return run("count", "--distinct")["distinct"]

    def python(self, path):
        return gpusolve.count(path, distinct=True)

    def page(self, ask):
        return int(ask("total", distinct=True)["count"][0]["distinct"])


class Trace:
    files = ("uux.toml", "chessboard.toml")

    def command(self, run):
        return [(level["states"], level["ways"]) for level in run("trace")["levels"]]

    def python(self, path):
        return [(level.states, level.ways) for level in gpusolve.trace(path)]

    def page(self, ask):
        return [(int(level["states"]), int(level["ways"])) for level in ask("count").get("level", ())]


class Solve:
    files = ("uux.toml", "chessboard.toml", "screws.toml", "sealed.toml", "either.toml", "labelled.toml")

    def command(self, run):
        return pieces(next(iter(run("solve")["solutions"]), None))

    def python(self, path):
        return pieces(gpusolve.solve(path))

    def page(self, ask):
        return pieces(ask("solve").get("solution", [{}])[0].get("pieces"))


class SolveAll:
    files = ("dominoes.toml", "either.toml", "crowded.toml")

    def command(self, run):
        return sorted(map(pieces, run("solve", "--all")["solutions"]))

    def python(self, path):
        return sorted(map(pieces, gpusolve.solutions(path)))

    def page(self, ask):
        return sorted(pieces(each["pieces"]) for each in ask("solve", limit=100).get("solution", ()))


class Draw:
    files = ("dominoes.toml", "either.toml", "chessboard.toml")

    def command(self, run):
        return list(map(pieces, run("solve", "--random", "--seed", 3, "--limit", 4)["solutions"]))

    def python(self, path):
        return list(map(pieces, islice(gpusolve.samples(path, seed=3), 4)))

    def page(self, ask):
        return [pieces(each["pieces"]) for each in ask("random", seed=3, limit=4).get("solution", ())]


class Fullest:
    files = ("loose.toml", "sealed.toml", "cover.dlx")

    def command(self, run):
        found = run("solve", "--fullest")
        return found["gaps"], found["proved"]

    def python(self, path):
        found = gpusolve.fullest(path)
        return found.gaps, found.proved

    def page(self, ask):
        found = ask("fullest")["packing"][-1]
        return found["gaps"], found["proved"]


class Explain:
    files = ("turned.toml", "screws.toml")

    def command(self, run):
        found = run("explain")
        run.notes += found["reasons"]
        return min(len(found["repairs"]), 12)

    def python(self, path):
        found = gpusolve.explain(path)
        for reason in found.reasons:
            warnings.warn(reason, gpusolve.NoteWarning, stacklevel=1)
        return min(len(found.repairs), 12)

    def page(self, ask):
        return len(ask("explain")["repairs"][0]["repairs"])


class Hint:
    files = ("uux.toml", "sealed.toml", "either.toml", "chessboard.toml")

    def command(self, run):
        return pieces(run("hint")["hint"])

    def python(self, path):
        return pieces(gpusolve.hint(path).pieces)

    def page(self, ask):
        return pieces(ask("hint")["answer"][0]["pieces"])


class Apart:
    files = ("either.toml", "sealed.toml", "crowded.toml", "uux.toml")

    def command(self, run):
        found = run("apart")
        return found["assemblies"], found["separable"], [plan["level"] for plan in found["plans"]]

    def python(self, path):
        found = gpusolve.apart(path)
        return found.assemblies, found.separable, [plan.level for plan in found.plans]

    def page(self, ask):
        [found] = ask("apart")["answer"]
        return found["assemblies"], found["separable"], [plan["level"] for plan in found["plans"]]


class ApartWithTurns:
    files = ("either.toml", "sealed.toml", "uux.toml")

    def command(self, run):
        found = run("apart", "--turns", "--bevel=0.3")
        return found["assemblies"], found["separable"], [len(plan["moves"]) for plan in found["plans"]]

    def python(self, path):
        found = gpusolve.apart(path, turns=True, bevel=0.3)
        return found.assemblies, found.separable, [len(plan.moves) for plan in found.plans]

    def page(self, ask):
        [found] = ask("apart", turns=True, bevel=0.3)["answer"]
        return found["assemblies"], found["separable"], [len(plan["moves"]) for plan in found["plans"]]


class Generate:
    """The answer is the new puzzle's file."""

    def command(self, run):
        words = [
            f"--{name}" if value is True else f"--{name}={value}" for name, value in self.options.items()
        ]
        run("generate", *words, "-o", made := run.path.with_name("made.toml"))
        return unnamed(made.read_bytes())

    def python(self, path):
        make = gpusolve.design if "level" in self.options else gpusolve.generate
        gpusolve.save(make(path, threads=1, **self.options).puzzle, made := path.with_name("saved.toml"))
        return unnamed(made.read_bytes())

    def page(self, ask):
        options = {"kind": "challenge" if self.options.get("challenge") else "pieces", **self.options}
        options.pop("challenge", None)
        return unnamed(ask.file_of(ask("generate", **options)["answer"][0]["puzzle"], ".toml"))


class NewPieces(Generate):
    files, options = ["uux.toml", "turned.toml", "crowded.toml"], {"pieces": 2, "seed": 5}


class Challenge(Generate):
    files, options = ["uux.toml", "chessboard.toml"], {"challenge": True, "unique": True, "seed": 5}


class Design(Generate):
    files, options = ["sealed.toml"], {"pieces": 3, "level": 1, "seed": 5}


class Choose:
    files = ("stock.toml", "crowded.toml")

    def command(self, run):
        groups = run("apart", "--by", "pieces")["groups"]
        return [(group["level"], group["separable"]) for group in groups if group["separable"]]

    def python(self, path):
        return [(each.level, each.separable) for each in gpusolve.apart_by_pieces(path) if each.separable]

    def page(self, ask):
        return [(each["level"], each["separable"]) for each in ask("choices")["answer"][0]["best"]]


class Convert:
    files = ("uux.toml", "either.toml", "labelled.toml")

    def command(self, run):
        run.plain("convert", written := run.path.with_name("command.dlx"))
        return written.read_bytes()

    def python(self, path):
        gpusolve.save(gpusolve.load(path), written := path.with_name("python.dlx"))
        return written.read_bytes()

    def page(self, ask):
        return base64.b64decode(ask("download", suffix=".dlx")["answer"][0]["data"])


REQUESTS = [Count, CountWithSet, Distinct, Trace, Solve, SolveAll, Draw, Fullest, Explain, Hint, Apart]
REQUESTS += [NewPieces, Challenge, Design, Choose, Convert, ApartWithTurns]
REFUSED = {(Fullest, "cover.dlx"), (Apart, "uux.toml"), (Challenge, "chessboard.toml")}
REFUSED |= {(ApartWithTurns, "uux.toml")}


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


def outcome(action, *arguments):
    try:
        return action(*arguments)
    except (Refused, gpusolve.InputError):
        return "refused"


@pytest.mark.parametrize(
    ("asked", "name"),
    [pytest.param(each(), name, id=f"{each.__name__}-{name}") for each in REQUESTS for name in each.files],
)
def test_all_front_ends_agree(asked, name, cli, server, tmp_path, monkeypatch):
    (path := tmp_path / name).write_text(FILES[name])
    for kind in REMEDIES:  # so that the command's notes are the bare facts
        monkeypatch.setitem(REMEDIES, kind, "{fact}")
    command, page = Command(cli, path), Page(server, path)
    answer = outcome(asked.command, command)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        assert outcome(asked.python, path) == answer
    assert outcome(asked.page, page) == answer
    assert (answer == "refused") == (name in ("labelled.toml", "slip.toml") or (type(asked), name) in REFUSED)
    facts = [fact.lower().removesuffix(".") for fact in command.notes]
    for notes in ([str(each.message) for each in caught], page.notes):
        assert len(notes) == len(facts), (notes, facts)
        assert [note.lower()[: len(fact)] for note, fact in zip(notes, facts)] == facts
        assert not any("--" in note for note in notes)


def test_all_front_ends_list_one_catalogue(cli, server):
    on_page = [entry["name"] for entry in server.events("catalogue")[0]["entries"]]
    listed = cli("list").stdout.split()
    assert on_page == list(gpusolve.catalogue()) and set(on_page) <= set(listed)
