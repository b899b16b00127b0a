"""The build hook: put kernels/ and puzzles/ in the wheel, with the host libraries if there is a compiler."""

import os
import platform
import runpy
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        try:
            script = runpy.run_path(str(root / "kernels" / "compile.py"))
            script["compile_libraries"](script["builds_for"](platform.machine()))
        except (OSError, subprocess.CalledProcessError) as error:
            if os.environ.get("GPUSOLVE_STRICT"):
                raise
            self.app.display_warning(f"The cpu backend was not built, so numpy will serve: {error}")
        else:
            build_data["pure_python"] = False
            build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
        if version == "editable":  # a copy inside the package would hide edits to the checkout
            return
        for path in [*root.glob("kernels/*.*"), *root.glob("puzzles/**/*.*")]:
            if path.suffix != ".py":
                build_data["force_include"][str(path)] = f"gpusolve/{path.relative_to(root).as_posix()}"
