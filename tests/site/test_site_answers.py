"""The tests of answers again, in Pyodide, where NumPy's default integer has 32 bits."""

import re
import shutil
import subprocess
from importlib.util import find_spec
from pathlib import Path

import pytest
from conftest import ROOT, missing
from served import built_site

pytestmark = pytest.mark.slow

TOOLS = ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments", "click")
SUITES = {
    "brute force": ["tests/oracle/test_brute_force.py", "-m", "not slow"],
    "catalogue": ["tests/formats/test_catalogue.py", "-k", "(quick_answers or calendar) and not cuda"],
    "jobs": ["tests/site/test_widening.py", "tests/site/test_site_jobs.py"],
}


@pytest.mark.parametrize("suite", SUITES)
def test_under_pyodide(suite, tmp_path):
    [bundles] = built_site().glob("*/site")
    from gpusolve.web.site.parts import libraries

    for name in TOOLS:
        spec = find_spec(name)
        if spec.submodule_search_locations:
            shutil.copytree(Path(spec.origin).parent, tmp_path / name, ignore=shutil.ignore_patterns("*.pyc"))
        else:
            shutil.copy(spec.origin, tmp_path)
    runner = [shutil.which("node") or missing("node"), ROOT / "tests/site/pytest.mjs"]
    places = [libraries(print) / "pyodide", bundles, ROOT, tmp_path]
    options = ["-q", "--capture=sys", "--tb=short", "-p", "no:faulthandler", "-p", "no:cacheprovider"]
    result = subprocess.run([*runner, *places, *options, *SUITES[suite]], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout[-8000:] + result.stderr[-2000:]
    assert re.search(r"\d+ passed", result.stdout) and "skipped" not in result.stdout
