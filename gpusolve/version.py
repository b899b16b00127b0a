"""The version, which the build reads too, and where the build puts the files that are not Python."""

import os

VERSION = "0.1.0"


def shipped(folder: str) -> str:
    """A folder that is inside the package once it is installed, and beside it in a checkout."""
    package = os.path.dirname(os.path.realpath(__file__))
    inside = os.path.join(package, folder)
    return inside if os.path.isdir(inside) else os.path.join(os.path.dirname(package), folder)
