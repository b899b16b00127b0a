"""The server: the page's files, the facts that it starts from, and a door to the jobs."""

import mimetypes
import socket
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal

import uvicorn
from fastapi import FastAPI, Query
from fastapi.staticfiles import StaticFiles
from starlette.responses import Response

from gpusolve.geometry.grids import GRIDS, Grid
from gpusolve.render import flat, palette
from gpusolve.web import bounds
from gpusolve.web.guard import Guard
from gpusolve.web.jobs import Job, Jobs

Task = Literal["catalogue", "open", "generate", "solve", "count", "hint", "download"]
Seconds = Annotated[float, Query(gt=0, le=bounds.MOST_SECONDS)]


def serve(listener: socket.socket, backend: str, threads: int | None) -> None:
    """Answer on a socket that is already listening, until interrupted."""
    jobs = Jobs(backend, threads)

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            jobs.stop()  # or it would wait for them
            await super().shutdown(sockets)

    options: dict[str, Any] = {"ws": "none", "proxy_headers": False, "timeout_graceful_shutdown": 2}
    Server(uvicorn.Config(application(jobs), log_level="warning", **options)).run([listener])


def application(jobs: Jobs) -> FastAPI:
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard)
    facts = {
        "grids": {name: _grid(grid) for name, grid in GRIDS.items()},
        "colours": [[colour, palette.ink_on(colour)] for colour in palette.COLOURS],
        "seconds": bounds.DEFAULT_SECONDS,
        "mostSeconds": bounds.MOST_SECONDS,
        "mostSolutions": bounds.SOLUTIONS,
        "mostBytes": bounds.REQUEST_BYTES,
    }

    @app.get("/api/facts")
    async def get_facts() -> dict[str, Any]:
        return facts

    @app.post("/api/{task}")
    async def run(task: Task, seconds: Seconds = bounds.DEFAULT_SECONDS) -> Response:
        return Job(jobs, task, seconds)

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise, which stops modules
    app.mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True))
    return app


def _grid(grid: Grid) -> dict[str, Any]:
    return {
        "name": grid.name,
        "tiled": bool(grid.first_axis),
        "solid": grid.solid,
        "skewed": grid.skewed,
        "even": grid.even,
        "step": flat.STEP.get(grid.name, 1),
        "outlines": grid.outlines,
        "rotations": grid.rotations,
        "transforms": list(map(asdict, grid.transforms)),
    }
