"""JSON text as Python data, with faults of syntax told in plain words."""

import json
import re
from collections.abc import Callable
from typing import Any

from gpusolve.formats.fields import DIGITS, quoted
from gpusolve.model import InputError, LimitError
from gpusolve.model.allowance import reserve

# An escaped backslash, a surrogate pair, or half of one, which no file or terminal can be given.
_ESCAPES = r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f][\da-f]{2}"


def load(text: str, filename: str, table: Callable[[list[tuple[str, Any]]], Any] | None = None) -> Any:
    """`table` makes an object from its keys and values."""
    reserve(2 * len(text) + 100 * text.count("[") + 8 * text.count(","), f"reading {filename}")
    if re.search(r"\\u[dD]", text):
        text = re.sub(_ESCAPES, lambda match: match[1] or r"\u003f", text)
    try:
        return json.loads(text, parse_int=_integer, parse_float=_real, object_pairs_hook=table)
    except json.JSONDecodeError as error:
        where = f"{filename}, line {error.lineno}, column {error.colno}"
        raise InputError(f"{where}: not valid JSON: {_syntax_fault(text, error)}") from None
    except RecursionError:
        raise LimitError(f"{filename}: its brackets are past the limit on nesting") from None


def _syntax_fault(text: str, error: json.JSONDecodeError) -> str:
    rest = text[error.pos : error.pos + 40].partition("\n")[0]
    if rest.startswith(("]", "}")) and text[: error.pos].rstrip().endswith(","):
        return f"remove the comma before this {rest[0]}"
    if rest.startswith(("//", "/*", "#")):
        return "it has no comments"
    return f"{error.msg.removesuffix(' at')}, found {quoted(rest) if rest else 'nothing'}"


def _real(digits: str) -> int | float:
    """JSON has one kind of number, and many programs write 1 as 1.0."""
    number = float(digits)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def _integer(digits: str) -> int | float:
    """An overlong number is no fault under a key that is ignored, so the reader is left to refuse it."""
    return int(digits) if len(digits) <= DIGITS else float(digits)
