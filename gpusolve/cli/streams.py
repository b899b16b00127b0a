"""The standard streams, which may be closed, full, or unable to show the characters of a drawing."""

import codecs
import io
import os
import sys
import unicodedata
from contextlib import suppress

from gpusolve.model import InputError

# For the characters that drawings use, by a word of their Unicode names. The first that occurs counts.
STAND_INS = {
    " AND ": "+",
    "HORIZONTAL": "-",
    "VERTICAL": "|",
    "UPPER RIGHT TO LOWER LEFT": "/",
    "UPPER LEFT TO LOWER RIGHT": "\\",
    "BOX DRAWINGS": "+",
    "BLOCK": "#",
    "SHADE": ":",
    "UP-POINTING": "^",
    "DOWN-POINTING": "v",
    "CIRCLE": "o",
    "SQUARE": "#",
    "DOT": ".",
    "MULTIPLICATION": "x",
    "DASH": "-",
}


def prepare_streams() -> None:
    if sys.stderr is None:
        sys.stderr = io.StringIO()
    if sys.stdout is None:
        raise InputError("cannot write the result: standard output is closed")
    if isinstance(sys.stdout, io.TextIOWrapper):
        codecs.register_error("gpusolve", _stand_ins)
        sys.stdout.reconfigure(errors="gpusolve")


def _stand_ins(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    names = (unicodedata.name(character, "") for character in error.object[error.start : error.end])
    signs = (next((sign for word, sign in STAND_INS.items() if word in name), "?") for name in names)
    return "".join(signs), error.end


def discard_unwritten() -> None:
    """After a failed write, keep Python from trying again at exit and printing a traceback."""
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
