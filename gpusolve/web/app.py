"""The server: the page's files, the facts that it starts from, and a door to the jobs."""

import mimetypes
import socket
from enum import Enum
from typing import Annotated, Any

import uvicorn
from fastapi import FastAPI, Query
from fastapi.staticfiles import StaticFiles
from starlette.responses import Response

from gpusolve.operations.run import Settings
from gpusolve.web import bounds, toys
from gpusolve.web.guard import Guard
from gpusolve.web.jobs import JobResponse, Jobs
from gpusolve.web.offline import STATIC
from gpusolve.web.tasks import TASKS, starting_facts

Task = Enum("Task", {name: name for name in TASKS})  # type: ignore[misc]
Toy = Enum("Toy", {name: name for name in toys.TOYS})  # type: ignore[misc]
Seconds = Annotated[float, Query(gt=0, le=bounds.MOST_SECONDS)]


def serve(listener: socket.socket, backend: Any, threads: int | None) -> None:
    """Answer on a socket that is already listening, until interrupted."""
    jobs = Jobs(Settings(backend=backend, threads=threads))

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            jobs.stop()  # or it would wait for them
            await super().shutdown(sockets)

    options: dict[str, Any] = {"ws": "none", "proxy_headers": False, "timeout_graceful_shutdown": 2}
    Server(uvicorn.Config(application(jobs), log_level="warning", **options)).run([listener])


def application(jobs: Jobs) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    facts = starting_facts()

    @app.get("/api/facts")
    async def get_facts() -> dict[str, Any]:
        return facts

    @app.get("/toys/{toy}.svg")
    def get_picture(toy: Toy) -> Response:
        return Response(toys.picture(toy.value), media_type="image/svg+xml")

    @app.post("/api/{task}")
    async def run(task: Task, seconds: Seconds = bounds.DEFAULT_SECONDS) -> Response:
        return JobResponse(jobs, task.value, seconds)

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, which stops modules
    app.mount("/", StaticFiles(directory=STATIC, html=True))
    return app
