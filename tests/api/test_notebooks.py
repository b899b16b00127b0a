"""The example notebook, progress and interrupts, on a real Jupyter kernel."""

import os

import pytest
from conftest import ROOT, need

nbclient, nbformat = need("nbclient"), need("nbformat")
need("ipykernel")

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def own_folders(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT), prepend=os.pathsep)
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))


def shown(notebook, kind):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    return [output.data[kind] for output in outputs if kind in output.get("data", {})]


def test_the_example_runs():
    notebook = nbclient.execute(nbformat.read(ROOT / "docs/example.ipynb", 4))
    assert len(shown(notebook, "image/svg+xml")) == 4
    assert any(
        "a(n) = 10 a(n-3) - 22 a(n-6) - 4 a(n-9)\nProved" in text for text in shown(notebook, "text/plain")
    )


def test_long_work_shows_progress_and_can_be_interrupted():
    from jupyter_client.manager import start_new_kernel

    manager, client = start_new_kernel()
    try:
        client.execute(
            "import gpusolve; gpusolve.count('mixed-8x10', threads=1, memory=2**27)", stop_on_error=False
        )
        messages = []
        while not messages or messages[-1]["msg_type"] != "error":
            messages.append(client.get_iopub_msg(timeout=60))
            if messages[-1]["msg_type"] == "display_data":
                assert "<progress" in messages[-1]["content"]["data"]["text/html"]
                manager.interrupt_kernel()
        assert messages[-1]["content"]["ename"] == "KeyboardInterrupt"
        assert messages[-2]["content"]["data"]["text/html"] == ""
        client.get_shell_msg(timeout=60)
        reply = client.execute(
            "", user_expressions={"total": "gpusolve.count('soma')"}, reply=True, timeout=60
        )
        assert reply["content"]["user_expressions"]["total"]["data"]["text/plain"] == "11520"
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def test_an_interrupt_as_the_bar_appears_still_clears_it(monkeypatch):
    from IPython.core import display_functions

    from gpusolve.api import notebook
    from gpusolve.model import Progress

    calls = []

    def display(bundle, raw, display_id, update=False):
        calls.append((display_id, update, bundle["text/html"]))
        if not update:
            raise KeyboardInterrupt

    monkeypatch.setattr(display_functions, "display", display)
    monkeypatch.setattr(notebook, "DELAY", 0)
    bar = notebook.NotebookBar()
    with pytest.raises(KeyboardInterrupt):
        bar(Progress("counting", None))
    bar.clear()
    (place, _, first), last = calls
    assert "<progress" in first
    assert last == (place, True, "")
