"""The build hook: put kernels/ and puzzles/ in the wheel, with the host libraries.

The libraries are for this machine, or for the target of wheels.py that GPUSOLVE_TARGET names. With no
compiler, the build borrows ziglang. If that cannot be done either, the wheel has the numpy backend alone.
"""

import os
import platform
import runpy
import shutil
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from packaging.tags import Tag, platform_tags

ZIGLANG = "ziglang==0.17.*"  # as in the extra `wheels`


def _has_ziglang() -> bool:
    machine = platform.machine().lower()
    return sys.platform in ("linux", "darwin", "win32") and machine in ("x86_64", "amd64", "aarch64", "arm64")


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def _script(self, name: str) -> Any:
        return SimpleNamespace(**runpy.run_path(str(Path(self.root, "kernels", name))))

    @cached_property
    def _scratch(self) -> Path:
        return Path(tempfile.mkdtemp())

    def dependencies(self) -> list[str]:
        lacking = not self._script("compile.py").system_compiler() and _has_ziglang()
        return [ZIGLANG] if lacking or "GPUSOLVE_TARGET" in os.environ else []

    def _compile(self, editable: bool) -> tuple[list[Path], str]:
        """The libraries, and the platform of the wheel's tag."""
        script = self._script("compile.py")
        if name := os.environ.get("GPUSOLVE_TARGET"):
            target = self._script("wheels.py").TARGETS[name]
            compiler, machine = script.zig("-target", target.zig), target.zig.partition("-")[0]
            names = ["features", *script.builds_for(machine)]
            return script.compile_libraries(compiler, names, self._scratch, target.suffix), target.platform
        # A build for this machine makes no promise about other distributions of Linux.
        here = next(tag for tag in platform_tags() if not tag.startswith(("manylinux", "musllinux")))
        if editable:
            return script.compile_in_place(), here
        names = ["features", *script.builds_for(platform.machine())]
        return script.compile_libraries(script.system_compiler() or script.zig(), names, self._scratch), here

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root, libraries = Path(self.root), list[Path]()
        try:
            libraries, system = self._compile(version == "editable")
        except (OSError, subprocess.CalledProcessError) as error:
            if os.environ.get("GPUSOLVE_STRICT") or os.environ.get("GPUSOLVE_TARGET"):
                raise
            self.app.display_warning(f"The cpu backend was not built, so numpy will serve: {error}")
        else:
            build_data["pure_python"], build_data["tag"] = False, str(Tag("py3", "none", system))
        if version == "editable":  # a copy inside the package would hide edits to the checkout
            return
        included = build_data["force_include"]
        # A GPU's kernels, and those of `gpusolve site`, are compiled where they are used.
        sources = ("kernels/**/*.h", "kernels/*.cu", "kernels/*.cpp", "kernels/compile.py", "puzzles/**/*.*")
        for path in [path for pattern in sources for path in root.glob(pattern)]:
            included[str(path)] = f"gpusolve/{path.relative_to(root).as_posix()}"
        for path in libraries:
            included[str(path)] = f"gpusolve/kernels/{path.name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._scratch)
