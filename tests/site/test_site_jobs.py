"""A job as the site's worker runs it. test_site_answers.py runs these under Pyodide too."""

import importlib
import json

import numpy as np
import pytest
from conftest import need

need("msgspec")
job, tasks = need("gpusolve.web.site.job"), need("gpusolve.web.tasks")
pytestmark = pytest.mark.usefixtures("cpu")


def events(task, wanted=lambda: True, **request):
    lines = []
    lines.append(job.work(task, json.dumps(request), 60, 2**28, lines.append, wanted))
    return list(map(json.loads, lines))


def puzzle(name):
    return events("open", catalogue=name)[-2]["puzzle"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "name", "options", "answer"),
    [
        ("solve", "tangram", {}, "solution"),
        ("random", "soma", {"seed": 1}, "solution"),
        ("fullest", "tetrahexes", {}, "packing"),
        ("total", "soma", {"distinct": True}, "count"),
        ("count", "coincidix", {}, "level"),
        ("explain", "tangram", {}, "repairs"),
        ("hint", "kanoodle", {}, "answer"),
        ("apart", "burr", {"limit": 1}, "answer"),
        ("generate", "soma", {"kind": "challenge", "seed": 1}, "answer"),
        ("generate", "soma", {"level": 2, "pieces": 3, "seed": 1}, "answer"),
        *(("download", "soma", {"suffix": end}, "answer") for end in (".toml", ".dlx", ".xmpuzzle", ".svg")),
    ],
)
def test_tasks(task, name, options, answer):
    sent = events(task, puzzle=puzzle(name), **options)
    assert sent[-1] == {"event": "done"} and answer in [event["event"] for event in sent]


def test_a_job_that_is_not_wanted_ends():
    assert events("solve", lambda: False, puzzle=puzzle("tangram")) == [{"event": "done"}]


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda: np.empty(2**60, np.uint8), "ran out of memory"),
        (lambda: np.empty((2**30, 2**30, 2**30), np.uint8), "ran out of memory"),
        (lambda: importlib.import_module("absent_library"), "needs absent_library"),
    ],
)
def test_what_a_browser_cannot_do(fault, words, monkeypatch):
    monkeypatch.setitem(tasks.TASKS, "solve", lambda posted, reply: fault())
    [last] = events("solve")
    assert words in last["message"] and "gpusolve serve" in last["message"]
