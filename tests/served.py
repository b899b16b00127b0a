"""A real `gpusolve serve` on a free port of 127.0.0.1, for the tests of the server and of the page."""

import base64
import http.client
import json
import os
import subprocess
import sys
import threading
import time
from contextlib import closing, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

from conftest import ROOT, missing, need

# Its first levels come at once, and its count outlasts any test.
ENDLESS = 'grid = "cube"\nboard = "10x6x5"\n[pieces]\nY = { shape = "####/.#..", amount = 60 }\n'


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().strip()
        assert self.url.startswith("http://127.0.0.1:")
        self.port = int(self.url.rstrip("/").rpartition(":")[2])

    def send(self, method, path, body=None, **headers):
        """The connection, whose answer is still to be read."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, path, body, {"Content-Type": "application/json", **headers})
        return connection

    def fetch(self, method, path, body=None, **headers):
        with closing(self.send(method, path, body, **headers)) as connection:
            response = connection.getresponse()
            return response, response.read()

    def events(self, task, **request):
        _, body = self.fetch("POST", f"/api/{task}", json.dumps(request))
        return [json.loads(line) for line in body.splitlines() if line]

    def puzzle(self, toml):
        file = {"name": "puzzle.toml", "data": base64.b64encode(toml.encode()).decode()}
        return self.events("open", file=file)[0]["puzzle"]

    def searches(self):
        """The processes that are doing jobs: the children of the server's helper, which forks them."""
        if sys.platform != "linux":
            missing("Linux")
        helpers = need("psutil").Process(self.process.pid).children()
        return [search for helper in helpers for search in helper.children()]


# Run at the start of the process that forks the server's jobs.
EMULATE = """\
import sys
from pathlib import Path

sys.path.append({tests!r})
import emulator

sys.modules["cupy"] = emulator.cupy(Path(__file__).parent)
"""


@contextmanager
def serving(emulated_in=None, **bounds):
    """A server in which `bounds` replace those of gpusolve.web.bounds.

    Given a folder to build the emulator in, it searches with the cuda backend.
    """
    need("fastapi"), need("uvicorn"), need("msgspec")
    script = (
        f"from gpusolve.web import bounds; vars(bounds).update({bounds}); import gpusolve.cli as c; c.main()"
    )
    options = ["--port", "0", "--threads", "1"]
    if emulated_in:
        (emulated_in / "sitecustomize.py").write_text(EMULATE.format(tests=str(ROOT / "tests")))
        script = f"import sys; sys.path.insert(0, {str(emulated_in)!r}); {script}"
        options += ["--backend", "cuda"]
    command = [sys.executable, "-c", script, "serve", *options]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.terminate()


def built_site():
    """Building it needs the network, so the tests leave that to .ci/run."""
    return Path(os.environ.get("GPUSOLVE_SITE") or missing("GPUSOLVE_SITE, a folder from `gpusolve site`,"))


@contextmanager
def hosting(folder):
    """A plain file server, which has the folder below its top."""

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder.parent)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/{folder.name}/")
        finally:
            server.shutdown()


def eventually(condition):
    """Wait for something that must happen. The bound is generous, so that load fails no test."""
    deadline = time.monotonic() + 30
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value
