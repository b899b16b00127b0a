"""The links, Python examples and commands of the README and the manual."""

import re
import shlex

import pytest
from conftest import ROOT, need

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
@pytest.mark.slow
def test_python_examples(page):
    (example,) = blocks(ROOT / page, "python")
    assert "assert" in example
    exec(example, {})


@pytest.mark.parametrize("page", ["README.md", "docs/commands.md"])
@pytest.mark.slow
def test_commands_run_and_print_what_is_shown(page, cli, tmp_path, monkeypatch):
    need("PIL")
    monkeypatch.chdir(tmp_path)
    for text in blocks(ROOT / page, "text"):
        (tmp_path / "mine.txt").write_text(text)
    for text in blocks(ROOT / page, "toml"):
        (tmp_path / "domino.toml").write_text(text)
    for line in "".join(blocks(ROOT / page, "sh")).splitlines():
        if line.startswith("gpusolve ") and " serve" not in line:
            assert cli(*shlex.split(line, comments=True)[1:]).exit_code == 0, line
    for example in "".join(blocks(ROOT / page, "console")).split("$ gpusolve ")[1:]:
        command, shown = example.split("\n", 1)
        assert cli(*shlex.split(command)).stdout == shown
