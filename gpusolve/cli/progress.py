"""A progress bar on standard error, for work that lasts, and only on a terminal."""

import sys
import time
from typing import Any, ClassVar

from gpusolve.model import Progress, printable

DELAY = 0.5  # quicker work shows nothing, and does not pay for importing rich


class ProgressBar:
    showing: ClassVar[list[Any]] = []

    def __init__(self) -> None:
        self.quiet_until = time.monotonic() + DELAY if sys.stderr.isatty() else float("inf")
        self.stage = ""
        self.stage_began = 0.0

    @classmethod
    def clear(cls) -> None:
        """Take the bar off the screen, so that a line can be printed in its place."""
        while cls.showing:
            cls.showing.pop().stop()

    def __call__(self, progress: Progress) -> None:
        now = time.monotonic()
        if progress.stage != self.stage:
            self.stage, self.stage_began = progress.stage, now
        if now < self.quiet_until:
            return
        self.quiet_until = now + 0.1
        if not self.showing:
            self.showing.append(_start())
        bar, left = self.showing[0], ""
        if progress.fraction and now - self.stage_began > DELAY:
            seconds = (now - self.stage_began) * (1 / progress.fraction - 1)
            left = f"{progress.fraction:.0%}, about {_duration(seconds)} left"
        stage = printable(progress.stage)
        bar.update(bar.task_ids[0], description=stage, completed=progress.fraction or 0, left=left)
        bar.refresh()


def _start() -> Any:
    from rich import console, progress

    bar = progress.Progress(
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[left]}"),
        console=console.Console(stderr=True),
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    bar.add_task("", total=1.0, left="")
    bar.start()
    return bar


def _duration(seconds: float) -> str:
    for unit, size in (("days", 86400), ("h", 3600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:,.0f} {unit}"
    return f"{seconds + 0.5:.0f} s"
