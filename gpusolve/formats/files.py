"""Writing a file so that a failure half way loses nothing."""

import contextlib
import os
import shutil
import time
from pathlib import Path

from gpusolve.model import InputError


def write_atomic(path: str | Path, data: bytes) -> None:
    """Replace a file only once its new content is whole. A link and the old permissions are kept."""
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".gpusolve-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if os.name == "nt":
            # A virus scanner or an indexer opens a file just after it is written, which blocks replacing it.
            for pause in (0.01, 0.05, 0.25, 1.0):
                with contextlib.suppress(PermissionError):
                    draft.replace(target)
                    return
                time.sleep(pause)
        else:  # on Windows the only mode is read-only, and such a draft could not be removed
            with contextlib.suppress(FileNotFoundError):
                shutil.copymode(target, draft)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
