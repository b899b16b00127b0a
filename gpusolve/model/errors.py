"""Errors whose message is meant for the user."""


class Error(Exception):
    """The base of every error that gpusolve raises on purpose."""


class InputError(Error, ValueError):
    """A puzzle, file or argument is wrong. The message names the file, the place and the cause."""


class LimitError(InputError):
    """The input is past one of the limits in `gpusolve.model.limits`."""


class BackendError(Error):
    """A backend or a cluster cannot run. The message says why, and what to install."""


class SearchTimeout(Error, TimeoutError):
    """The time ran out. This says nothing about whether the puzzle can be solved."""


class NoteWarning(UserWarning):
    """In Python, what a command prints as a note: how a file was read, or why there is no solution."""


def printable(text: str) -> str:
    """Spell out control characters, so that a user's text cannot steer a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
