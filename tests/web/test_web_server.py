import base64
import gzip
import json
import re
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest
from conftest import ROOT, need
from random_puzzles import random_cover, random_puzzle
from served import ENDLESS, eventually, serving

pytestmark = pytest.mark.slow

STATIC = ROOT / "gpusolve" / "web" / "static"


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


def dominoes(width, height, name="D"):
    board = {"cells": {f"{x},{y}": "" for x in range(width) for y in range(height)}}
    amount = width * height // 2
    piece = {"name": name, "shapes": [{"0,0": "", "1,0": ""}], "low": amount, "high": amount}
    return {"version": 1, "name": "dominoes", "board": board, "pieces": [piece]}


def start_endless(server):
    connection = server.send("POST", "/api/count", json.dumps({"puzzle": server.puzzle(ENDLESS)}))
    response = connection.getresponse()
    assert json.loads(response.readline())["event"] in ("level", "progress")
    return connection, response


def test_a_document_holds_every_puzzle():
    msgspec = need("msgspec")
    from gpusolve.web.document import Document, document_of, puzzle_of

    for puzzle in (make(seed) for make in (random_puzzle, random_cover) for seed in range(40)):
        text = msgspec.json.encode(document_of(puzzle))
        if hasattr(puzzle, "pieces"):  # a shape without cells is one that has not been drawn yet
            drawn = (replace(p, shapes=tuple(s for s in p.shapes if s.cells)) for p in puzzle.pieces)
            puzzle = replace(puzzle, pieces=tuple(drawn))
        assert puzzle_of(msgspec.json.decode(text, type=Document)) == puzzle


def test_a_document_keeps_the_later_keys_and_leaves_out_their_defaults():
    msgspec = need("msgspec")
    from gpusolve.formats import parse
    from gpusolve.web.document import Document, document_of, plain, puzzle_of

    piece = '{ shape = "##", amount = "any", colour = "#123456", group = 1 }'
    text = f'wrap = "x"\nboard = "4x2"\n[pieces]\nD = {piece}'
    [puzzle] = parse(text.encode(), "p.toml")
    assert puzzle_of(msgspec.json.decode(json.dumps(plain(document_of(puzzle))), type=Document)) == puzzle
    [puzzle] = parse(b'board = "2x1"\n[pieces]\nD = "##"', "p.toml")
    fields = plain(document_of(puzzle))
    assert list(fields["board"]) == ["name", "cells", "optional", "labels", "opened", "groups"]
    assert list(fields["pieces"][0]) == ["name", "shapes", "low", "high", "mobility"]


def test_the_page_words_a_remedy_and_leaves_the_user_s_text(server):
    puzzle = dominoes(3, 2)
    puzzle["pieces"] = [{"name": "long (--gaps)", "shapes": [{f"{x},0": "" for x in range(6)}]}]
    said = [event["text"] for event in server.events("total", puzzle=puzzle) if event["event"] == "note"]
    assert any("long (--gaps)" in text for text in said)
    turned = server.puzzle('mobility = "rotate"\nboard = "##./.##"\n[pieces]\nS = ".##/##."')
    [repairs] = (event["repairs"] for event in server.events("explain", puzzle=turned) if "repairs" in event)
    assert "switch under the pieces" in repairs[0]["text"] and "--" not in repairs[0]["text"]


def test_a_link_that_says_nothing_does_not_mirror_a_solid(server):
    puzzle = server.puzzle('board = "2x2x2"\n[pieces]\nA = ["##/#.", ".#/.."]\nB = ["##/#.", "../#."]')
    for piece in puzzle["pieces"]:
        del piece["mobility"]
    assert server.events("total", puzzle=puzzle)[-2]["count"] == "0"
    assert server.events("open", puzzle=puzzle)[0]["puzzle"]["pieces"][0]["mobility"] == "rotate"


def test_the_tasks_need_no_server():
    need("msgspec")
    body = json.dumps({"puzzle": dominoes(3, 2)})
    script = f"""if True:
        import sys
        from gpusolve.operations.run import Settings
        from gpusolve.web.tasks import perform

        events = []
        last = perform("total", {body!r}, Settings(threads=1), events.append)
        print(last["event"], events[-1]["count"], *{{"starlette", "multiprocessing"}} & set(sys.modules))
    """
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True) == "done 3\n"


def test_a_half_opened_calendar_is_not_written(server):
    calendar = server.events("open", catalogue="calendar")[0]["puzzle"]
    calendar["board"]["opened"] = ["Jan"]
    for suffix in (".dlx", ".json", ".xmpuzzle"):
        [event] = server.events("download", puzzle=calendar, suffix=suffix)
        assert "click the label" in event["message"]


def test_only_a_true_plan_is_drawn(server):
    puzzle = server.puzzle('grid = "cube"\nboard = "2x1x1"\n[pieces]\nA = "#"\nB = "#"')
    [plan] = server.events("apart", puzzle=puzzle)[-2]["plans"]
    request = {"puzzle": puzzle, "suffix": ".svg", "solution": plan["pieces"]}
    assert "data" in server.events("download", plan={"level": 1, "moves": plan["moves"]}, **request)[0]
    for pieces, by in (([0], [0, 0, 0]), ([7], [1, 0, 0]), ([0], [1, 2, 3]), ([0], [0, 2**63, 0])):
        moves = [{"pieces": pieces, "by": by, "removes": True}]
        [event] = server.events("download", plan={"level": 1, "moves": moves}, **request)
        assert "do not take this puzzle apart" in event["message"]


def test_the_page_needs_nothing_from_the_network(server):
    for path in STATIC.rglob("*.*"):
        response, body = server.fetch("GET", f"/{path.relative_to(STATIC).as_posix()}")
        assert (response.status, body) == (200, path.read_bytes())
        assert "default-src 'self'" in response.headers["content-security-policy"]
        assert set(re.findall(rb"https?://[^\"]*", body)) <= {b"http://www.w3.org/2000/svg"}
        assert b"innerHTML" not in body


def test_counts_past_a_double_are_exact(server):
    *levels, total, done = (
        e for e in server.events("count", puzzle=dominoes(14, 14)) if e["event"] != "progress"
    )
    assert total["count"] == levels[-1]["ways"] == "112202208776036178000000"
    assert done == {"event": "done"}


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "localhost.example.invalid"},
        {"Host": "127.0.0.1:1@example.invalid"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_foreign_hosts_and_origins_are_refused(server, headers):
    assert server.fetch("GET", "/", **headers)[0].status == 403
    assert server.fetch("POST", "/api/catalogue", "{}", **headers)[0].status == 403


def test_its_own_names_are_accepted(server):
    own = f"localhost:{server.port}"
    assert server.fetch("POST", "/api/catalogue", "{}", Host=own, Origin=f"http://{own}")[0].status == 200


def test_a_form_cannot_start_a_job(server):
    assert server.fetch("POST", "/api/catalogue", "{}", Content_Type="text/plain")[0].status == 415


def test_a_request_cannot_name_a_path(server, tmp_path):
    secret = tmp_path / "secret.toml"
    secret.write_text('board = "1x1"\n[pieces]\nhidden = "#"\n')
    empty = {"name": str(secret), "data": ""}
    for request in (
        {"catalogue": str(secret)},
        {"catalogue": str(secret.with_suffix(""))},
        {"catalogue": "../puzzles/soma"},
        {"catalogue": "-"},
        {"file": empty},
        {"path": str(secret)},
    ):
        [event] = server.events("open", **request)
        assert event["event"] == "error"
        assert "hidden" not in event["message"]
    for path in ("/../app.py", "/%2e%2e/app.py", "/docs", "/openapi.json"):
        assert server.fetch("GET", path)[0].status == 404


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "version"),
        ({"grid": "moon"}, "unknown grid"),
        ({"board": {"cells": {"a": ""}}}, "board.cells"),
        ({"board": {"cells": {"0,0,0": ""}}}, "not a cell"),
        ({"board": {"cells": {}}}, "no board"),
        ({"board": {"cells": {f"{x},0": "" for x in range(20_001)}}}, "limit on cells"),
        ({"pieces": [{"name": "A", "shapes": [{}]}]}, "no pieces"),
        ({"pieces": [{"name": "A", "shapes": [{"0,0": ""}], "low": -1}]}, "low"),
        ({"placed": [{"piece": "Z", "cells": ["0,0"]}]}, "not one of the pieces"),
        ({"cover": {"items": [], "options": [[0]]}}, "does not exist"),
    ],
)
def test_a_bad_puzzle_gets_a_message(server, change, message):
    [event] = server.events("solve", puzzle={**dominoes(3, 2), **change})
    assert event["event"] == "error"
    assert message in event["message"]


def test_a_bad_request_gets_a_message(server):
    for body in (b"", b"\xff", b"[" * 100_000):
        assert json.loads(server.fetch("POST", "/api/solve", body)[1])["event"] == "error"
    for path in ("/api/solve?seconds=3601", "/api/solve?seconds=nan", "/api/shell"):
        assert server.fetch("POST", path, "{}")[0].status == 422
    bomb = {"name": "a.xmpuzzle", "data": base64.b64encode(gzip.compress(b" " * 70 * 2**20, 1)).decode()}
    assert "limit" in server.events("open", file=bomb)[0]["message"]


def test_a_picture_is_only_drawn_of_a_true_solution(server):
    wrong = [{"piece": "nobody", "cells": ["0,0"]}]
    [event] = server.events("download", puzzle=dominoes(3, 2), suffix=".svg", solution=wrong)
    assert "not a solution" in event["message"]


def test_requests_are_bounded_in_size_and_in_time():
    with serving(REQUEST_BYTES=1000, REQUEST_SECONDS=0.2) as server:
        assert server.fetch("POST", "/api/solve", Content_Length="1001")[0].status == 413
        chunked = b"3e9\r\n" + b" " * 1001 + b"\r\n0\r\n\r\n"
        assert server.fetch("POST", "/api/solve", chunked, Transfer_Encoding="chunked")[0].status == 413
        assert server.fetch("POST", "/api/solve", Content_Length="10")[0].status == 408


def test_twenty_at_once_get_an_answer_or_busy(server):
    def count(_):
        return server.events("count", puzzle=dominoes(3, 2))

    with ThreadPoolExecutor(20) as pool:
        answers = list(pool.map(count, range(20)))
    busy = [events for events in answers if events[0]["event"] == "busy"]
    assert len(busy) < 20
    assert all(events[-2]["count"] == "3" for events in answers if events not in busy)
    assert count(0)[-2]["count"] == "3"


def test_hanging_up_ends_the_search_and_frees_its_place():
    with serving(JOBS=1) as server:
        connection, response = start_endless(server)
        [search] = server.searches()
        assert server.fetch("GET", "/")[0].status == 200
        assert server.fetch("POST", "/api/catalogue", "{}")[0].status == 503
        response.close(), connection.close()
        eventually(lambda: not search.is_running())
        eventually(lambda: server.fetch("POST", "/api/catalogue", "{}")[0].status == 200)


def test_a_search_does_not_outlive_a_killed_server():
    with serving() as server:
        connection, _ = start_endless(server)
        [search] = server.searches()
        with closing(connection):
            server.process.kill()
            eventually(lambda: not search.is_running() or search.status() == "zombie")


def test_ctrl_c_stops_the_server_and_tells_the_page(capfd):
    with serving() as server:
        connection, response = start_endless(server)
        with closing(connection):
            server.process.send_signal(signal.SIGINT)
            assert json.loads(response.readlines()[-1])["message"] == "The server was stopped."
        assert server.process.wait() == 130
    assert "Traceback" not in capfd.readouterr().err


def test_a_search_that_dies_or_hangs_is_reported():
    with serving(GRACE_SECONDS=0) as server:
        connection, response = start_endless(server)
        with closing(connection):
            server.searches()[0].kill()
            assert "stopped unexpectedly" in json.loads(response.readlines()[-1])["message"]
        request = json.dumps({"puzzle": server.puzzle(ENDLESS)})
        with closing(server.send("POST", "/api/count?seconds=2", request)) as connection:
            response = connection.getresponse()
            eventually(server.searches)[0].suspend()
            assert json.loads(response.readlines()[-1])["event"] == "timeout"
        assert not server.searches()


def test_a_job_that_outgrows_its_memory_is_ended(server):
    puzzle = server.puzzle(ENDLESS)
    with serving(JOB_MEMORY=2**24) as small:
        assert "16 MB of memory" in small.events("count", puzzle=puzzle)[-1]["message"]


def test_a_port_in_use_is_named(cli):
    need("fastapi"), need("uvicorn"), need("msgspec")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = cli("serve", "--port", taken.getsockname()[1])
    assert result.exit_code == 2
    assert "--port" in result.stderr


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.delitem(sys.modules, "gpusolve.web.app", raising=False)
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    result = cli("serve")
    assert result.exit_code == 2
    assert "the extra `web`" in result.stderr
