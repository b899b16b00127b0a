"""A progress bar in a Jupyter notebook. IPython is imported only where its kernel is running already."""

import time
from html import escape
from typing import Any

from gpusolve.model import Progress

DELAY, INTERVAL = 0.5, 0.2  # seconds before the bar appears, and between its updates


class NotebookBar:
    def __init__(self) -> None:
        self._handle: Any = None  # one place in the notebook serves for the whole call
        self._showing = False
        self._began = time.monotonic()
        self._due = self._began + DELAY

    def __call__(self, progress: Progress) -> None:
        if (now := time.monotonic()) < self._due:
            return
        self._due, self._showing = now + INTERVAL, True
        value = "" if progress.fraction is None else f' value="{progress.fraction:.3f}"'
        words = f"{progress.stage}, {now - self._began:.0f} s"
        self._show({"text/plain": words, "text/html": f"<progress{value}></progress> {escape(words)}"})

    def clear(self) -> None:
        if self._showing and self._handle is not None:
            self._due, self._showing = time.monotonic() + DELAY, False
            self._show({"text/plain": "", "text/html": ""})

    def _show(self, bundle: dict[str, str]) -> None:
        from IPython.display import DisplayHandle

        if self._handle is None:
            # Kept before anything is shown, so that an interrupt cannot leave a bar that nothing will clear.
            self._handle = DisplayHandle()
            self._handle.display(bundle, raw=True)
        else:
            self._handle.update(bundle, raw=True)


def notebook_bar() -> NotebookBar | None:
    from IPython import get_ipython

    return NotebookBar() if hasattr(get_ipython(), "kernel") else None
