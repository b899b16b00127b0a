"""Plans as one HTML file that needs no server and no network. It holds the page's own viewer."""

import html
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from gpusolve.model import Puzzle
from gpusolve.model.disassembly import Disassembly
from gpusolve.operations.grids import grid_facts
from gpusolve.render import palette
from gpusolve.render.directions import plan_in_words
from gpusolve.render.figure import legend, solution_figure
from gpusolve.render.glass import in_three_dimensions
from gpusolve.web.facts import key, plan_facts

STATIC = Path(__file__).parent / "static"
STYLES = ("styles/controls.css", "styles/viewer.css")
IMPORT = re.compile(r'from "([\w./]+/([\w.]+))"')  # the path, and the file's name

PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="content-security-policy"
 content="default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:">
<title>{title}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="importmap">{modules}</script>
</head>
<body class="plan">
<main>
<h1>{title}</h1>
<select id="plans" aria-label="Assembly" hidden></select>
<div id="solid"></div>
<div id="player"></div>
</main>
<details id="list">
<summary>The moves in words</summary>
<p id="legend"></p>
<ol id="words">{words}</ol>
</details>
<script id="data" type="application/json">{data}</script>
<script type="module">import "offline.js";</script>
</body>
</html>
"""


def plan_page(puzzle: Puzzle, plans: Sequence[Disassembly]) -> bytes:
    """The first plan is also written out in words, for a reader that runs no scripts."""
    shown = [_plan(*in_three_dimensions(puzzle, plan)) for plan in plans]
    data = {"grid": grid_facts("cube" if puzzle.grid == "square" else puzzle.grid), "plans": shown}
    return PAGE.format(
        title=html.escape(puzzle.name),
        style="".join((STATIC / name).read_text("utf-8") for name in STYLES),
        modules=json.dumps({"imports": _modules(STATIC / "viewer" / "offline.js", {})}),
        words="".join(f"<li>{html.escape(sentence)}</li>" for sentence in plan_in_words(puzzle, plans[0])),
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),  # no name can end the element
    ).encode(errors="replace")


def _plan(puzzle: Puzzle, plan: Disassembly) -> dict[str, Any]:
    figure, board = solution_figure(puzzle, plan.solution), None
    parts = [
        {"piece": placed.piece, "tag": letter, "fill": fill, "cells": list(map(key, placed.cells))}
        for placed, letter, fill in zip(plan.solution, figure.letters, palette.colours(figure))
    ]
    if (opening := puzzle.board.opening) is not None:
        board = {
            "cells": dict.fromkeys(map(key, puzzle.board.shape.cells)),
            "opening": list(map(key, opening)),
        }
    words = plan_in_words(puzzle, plan)
    return {
        **plan_facts(puzzle, plan),
        "parts": parts,
        "board": board,
        "words": words,
        "legend": "; ".join(legend(figure)),
    }


def _modules(script: Path, found: dict[str, str]) -> dict[str, str]:
    """A script and all that it imports, as data URLs. Those have no folder, so they import by bare names."""
    source = script.read_text("utf-8")
    found[script.name] = "data:text/javascript;charset=utf-8," + quote(IMPORT.sub(r'from "\2"', source))
    for path, name in IMPORT.findall(source):
        if name not in found:
            _modules(script.parent / path, found)
    return found
