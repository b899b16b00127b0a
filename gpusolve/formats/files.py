"""Writing a file so that a failure half way loses nothing."""

import contextlib
import errno
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from gpusolve.model import InputError


def write_atomic(path: str | Path, data: bytes) -> None:
    """Replace a file only once its new content is whole. A link and the old permissions are kept."""
    with _writing(path):
        if _is_device(path):
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)


def check_writable(path: str | Path) -> None:
    """Raise the error that `write_atomic` is bound to raise, before long work is done. Nothing is changed."""
    with _writing(path):
        if os.path.isdir(path):
            raise OSError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not _is_device(path):
            with contextlib.suppress(FileNotFoundError):
                os.stat(path)  # a name may be too long, or a loop of links
            with _draft(Path(os.path.realpath(path)), b"\n"):
                pass


def _is_device(path: str | Path) -> bool:
    """A pipe or a device is written to, and must not be replaced."""
    return os.path.exists(path) and not os.path.isfile(path)


@contextlib.contextmanager
def _writing(path: str | Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot write: {error.strerror}") from None


@contextlib.contextmanager
def _draft(target: Path, data: bytes) -> Iterator[Path]:
    """A file beside the target that holds the data, for as long as the block lasts."""
    draft = target.with_name(f".gpusolve-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _replace(target: Path, data: bytes) -> None:
    with _draft(target, data) as draft:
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
