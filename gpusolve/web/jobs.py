"""Each request's work runs in a process of its own, which lives no longer than the request.

So there is nothing to look up or to expire, and to cancel a job is to hang up. The job's events, one JSON
object to a line, are passed on as they come.
"""

import asyncio
import json
import multiprocessing
import os
import socket
import sys
from contextlib import suppress
from dataclasses import replace
from multiprocessing.process import BaseProcess

from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from gpusolve.operations.run import Settings
from gpusolve.web import bounds, worker
from gpusolve.web.guard import refusal
from gpusolve.web.tasks import failure


class Jobs:
    """Starts the processes, and counts them."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.running = 0
        self.processes: set[BaseProcess] = set()
        self.cause = "The search stopped unexpectedly. The server's terminal may say why."
        # A fork of a process that has done the imports starts in milliseconds, and a new one in half a
        # second. Only on Linux is that safe.
        if sys.platform == "linux":
            from multiprocessing import forkserver

            # It must import from where this process does, and not from the current folder.
            os.environ.update(PYTHONPATH=os.pathsep.join(sys.path), PYTHONSAFEPATH="1")
            self.context = multiprocessing.get_context("forkserver")
            self.context.set_forkserver_preload([worker.__name__])
            forkserver.ensure_running()
        else:
            self.context = multiprocessing.get_context("spawn")

    def start(self, task: str, seconds: float, body: bytes) -> tuple[BaseProcess, socket.socket]:
        ours, theirs = socket.socketpair()
        settings = replace(self.settings, memory=bounds.JOB_MEMORY // 2, timeout=seconds)
        errand = worker.Errand(task, body, settings, bounds.JOB_MEMORY)
        with theirs:
            process = self.context.Process(target=worker.work, args=(errand, theirs), daemon=True)
            process.start()
        return process, ours

    def stop(self) -> None:
        self.cause = "The server was stopped."
        for process in self.processes:
            process.kill()


class JobResponse(Response):
    """The answer to one request. It reads the request too, so that a busy server holds no bodies."""

    def __init__(self, jobs: Jobs, task: str, seconds: float) -> None:
        super().__init__()
        self.jobs, self.task, self.seconds = jobs, task, seconds

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if self.jobs.running >= bounds.JOBS:
            message = f"The server is busy with {bounds.JOBS} other jobs. Try again in a moment."
            return await refusal(503, message)(scope, receive, send)
        self.jobs.running += 1
        try:
            with suppress(ClientDisconnect):
                body = await _body(Request(scope, receive))
                if isinstance(body, Response):
                    return await body(scope, receive, send)
                await self._run(body, receive, send)
        finally:
            self.jobs.running -= 1

    async def _run(self, body: bytes, receive: Receive, send: Send) -> None:
        process, channel = await asyncio.to_thread(self.jobs.start, self.task, self.seconds, body)
        self.jobs.processes.add(process)
        reader, writer = await asyncio.open_connection(sock=channel)
        relay = asyncio.create_task(_relay(reader, send))
        hang_up = asyncio.ensure_future(receive())  # with the body read, no other message can come
        hang_up.add_done_callback(lambda _: relay.cancel())
        limit = self.seconds + bounds.GRACE_SECONDS
        try:
            ended, _ = await asyncio.wait([relay], timeout=limit)
        finally:
            hang_up.cancel()
            self.jobs.processes.remove(process)
            process.kill()
            writer.close()
            await asyncio.to_thread(process.join)
            process.close()
        last = b""
        if not ended:
            last = json.dumps({"event": "timeout", "seconds": limit}).encode() + b"\n"
        elif not relay.cancelled() and not relay.result():
            last = json.dumps(failure(self.jobs.cause)).encode() + b"\n"
        await send({"type": "http.response.body", "body": last})


async def _relay(reader: asyncio.StreamReader, send: Send) -> bool:
    """Pass on whole lines. True if the worker got to its end, which it marks with an empty line."""
    headers = [(b"content-type", b"application/x-ndjson")]
    await send({"type": "http.response.start", "status": 200, "headers": headers})
    held = bytearray()
    while chunk := await reader.read(2**16):
        if end := chunk.rfind(b"\n") + 1:
            lines, held = bytes(held + chunk[:end]), bytearray()
            await send({"type": "http.response.body", "body": lines, "more_body": True})
            if lines == b"\n" or lines.endswith(b"\n\n"):
                return True
        held += chunk[end:]
    return False


async def _body(request: Request) -> bytes | Response:
    too_large = refusal(413, f"A request may hold at most {bounds.REQUEST_BYTES // 2**20} MB.")
    if request.headers.get("content-type", "").partition(";")[0] != "application/json":
        return refusal(415, "A request must be application/json.")
    if int(request.headers.get("content-length", 0)) > bounds.REQUEST_BYTES:
        return too_large
    body = bytearray()
    try:
        async with asyncio.timeout(bounds.REQUEST_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > bounds.REQUEST_BYTES:
                    return too_large
    except TimeoutError:
        return refusal(408, "The request took too long to arrive.")
    return bytes(body)
