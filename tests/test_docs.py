"""The links, Python examples and commands of the README and the manual."""

import re
import shlex

import pytest
from conftest import ROOT, need

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]*))?\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.+)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/tutorial.md"])
@pytest.mark.slow
def test_python_examples(page):
    (example,) = blocks(ROOT / page, "python")
    assert "assert" in example
    exec(example, {})


def steps(page):
    """Each command of a page in order, with the output that is shown, or None in a block that shows none."""
    for language, text in re.findall(
        r"^```(sh|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL
    ):
        if language == "sh":
            yield from ((line, None) for line in text.splitlines())
        else:
            for step in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
                yield step.split("\n", 1)


def is_shown(output, shown):
    """A line of three dots stands for one line or more."""
    lines = (r"(?:.*\n)+" if line.strip() == "..." else re.escape(line) for line in shown.splitlines(True))
    return re.fullmatch("".join(lines), output) is not None


def test_only_dots_stand_for_other_lines():
    assert is_shown("a\nb\nc\n", "a\n...\n") and is_shown("a\nb\nc\n", "...\nc\n")
    assert not any(
        is_shown("a\nb\nc\n", shown) for shown in ["a\n", "...\nb\n", ".\n.\n.\n", "...\na\n...\n"]
    )


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md", "docs/commands.md"])
@pytest.mark.slow
def test_commands_run_and_print_what_is_shown(page, cli, tmp_path, monkeypatch):
    need("PIL")
    monkeypatch.chdir(tmp_path)
    for language, name in [("text", "mine.txt"), ("toml", "domino.toml")]:
        for text in blocks(ROOT / page, language):
            (tmp_path / name).write_text(text)
    for line, shown in steps(ROOT / page):
        if line.startswith("cat "):
            (tmp_path / line.removeprefix("cat ")).write_text(shown)
        elif line.startswith("gpusolve ") and " serve" not in line:
            words = shlex.split(line, comments=True)[1:]
            if ".3mf" in line:
                need("manifold3d")
            result = cli(*words)
            status = 1 if "No solution." in (shown or "") else 0
            assert result.exit_code == status, f"{line}\n{result.output}"
            if shown is not None:  # with the notes on standard error, or without them
                assert is_shown(result.output, shown) or is_shown(result.stdout, shown), (
                    f"{line}\n{result.output}"
                )
            if "-o" in words:
                assert (tmp_path / words[words.index("-o") + 1]).stat().st_size, line
