"""The shape of the source: no cycle of imports, and no folder too full to take in at a glance."""

import graphlib
import os
from pathlib import Path

import pytest
from conftest import ROOT, need

MOST_FILES = 16
BUILT = (".so", ".dll", ".pyc")


def packages(module):
    parts = module.split(".")
    return {".".join(parts[:length]) for length in range(1, len(parts) + 1)}


def cycle(package):
    """Some modules each of which imports the next, lazily or for typing too; or None.

    Importing a module runs the `__init__` of each package around it, so those count as well, but for the
    packages that hold the importer, which have started already.
    """
    graph, needs = need("grimp").build_graph(package, cache_dir=None), {}
    for module in graph.modules:
        imported = graph.find_modules_directly_imported_by(module)
        around = {outer for each in imported for outer in packages(each)} - packages(module)
        needs[module] = (imported | around) - {module}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return None


def test_no_module_imports_itself_through_others():
    found = cycle("gpusolve")
    assert not found, " imports ".join(found)


@pytest.mark.parametrize(
    ("files", "members"),
    [
        ({"a": "def f():\n    import toy.b", "b": "import toy.a"}, {"toy.a", "toy.b"}),
        ({"__init__": "import toy.a\nN = 1", "a": "from toy import N"}, {"toy", "toy.a"}),
        ({"a": "import toy.p.b", "p/__init__": "import toy.a", "p/b": ""}, {"toy.a", "toy.p"}),
        ({"__init__": "import toy.a", "a": "from toy import b", "b": ""}, set()),
    ],
)
def test_cycles_are_found(tmp_path, monkeypatch, files, members):
    for name, text in {"__init__": "", **files}.items():
        path = tmp_path / "toy" / f"{name}.py"
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
    monkeypatch.syspath_prepend(tmp_path)
    assert set(cycle("toy") or ()) == members


def test_no_folder_of_source_is_too_full():
    sizes = {
        Path(folder).relative_to(ROOT).as_posix(): sum(not name.endswith(BUILT) for name in names)
        for top in ("gpusolve", "kernels")
        for folder, _, names in os.walk(ROOT / top)
    }
    assert {folder: size for folder, size in sizes.items() if size > MOST_FILES} == {}
