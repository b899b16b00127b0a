"""What the code from widening.py calls. Each function gives what NumPy gives on a 64-bit machine."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np

LARGE = 2**30  # two results below this can still be added
NARROW = np.dtype(np.int32)
NUMPY = {np.ndarray, np.int32, np.intc}
WIDER: dict[np.dtype[Any], type] = {NARROW: np.int64, np.dtype(np.uint32): np.uint64}

Function = Callable[..., Any]


def _is_narrow(value: Any) -> bool:
    return type(value) in NUMPY and value.dtype == NARROW


def wide(value: Any) -> Any:
    return value.astype(np.int64) if _is_narrow(value) else value


def _reaches(values: Any, bound: int) -> bool:
    return bool(values.size) and (values.max() >= bound or values.min() < -bound)


def _is_plain(value: Any) -> bool:
    """Whether it is made of Python's numbers, for which NumPy chooses the type. Its start tells."""
    while isinstance(value, list | tuple) and value:
        value = value[0]
    return not isinstance(value, np.ndarray | np.generic)


def indexing(function: Function, /, *args: Any, **keywords: Any) -> Any:
    result = function(*args, **keywords)
    return tuple(map(wide, result)) if type(result) is tuple else wide(result)


def totalling(function: Function, /, *args: Any, **keywords: Any) -> Any:
    result = function(*args, **keywords)
    wider = WIDER.get(result.dtype) if isinstance(result, np.ndarray | np.generic) else None
    return function(*args, **keywords, dtype=wider) if wider else result


def converting(function: Function, /, *args: Any, **keywords: Any) -> Any:
    result = function(*args, **keywords)
    return wide(result) if _is_plain(args[0]) else result


def filling(function: Function, /, *args: Any, **keywords: Any) -> Any:
    return (
        indexing(function, *args, **keywords)
        if all(map(_is_plain, args[1:]))
        else function(*args, **keywords)
    )


def unique(function: Function, /, *args: Any, **keywords: Any) -> Any:
    result = function(*args, **keywords)
    values, *indices = result if type(result) is tuple else (result,)
    values = wide(values) if _is_plain(args[0]) else values
    return (values, *map(wide, indices)) if indices else values


def apply(name: str, left: Any, right: Any) -> Any:
    """A result that outgrows 32 bits is worked out in 64."""
    function = getattr(operator, name)
    if type(left) not in NUMPY and type(right) not in NUMPY:
        return function(left, right)
    try:
        with np.errstate(over="ignore"):
            result = function(left, right)
    except OverflowError:  # one of them is a large integer of Python's
        return function(wide(left), wide(right))
    if not _is_narrow(result):
        return result
    exact = function(np.asarray(left, np.int64), np.asarray(right, np.int64))
    return exact if _reaches(exact, LARGE) else result


def fitting(name: str, target: Any, value: Any) -> Any:
    """The value, if `target` can hold what it makes of it. An array cannot grow wider in place."""
    if _is_narrow(target) and _reaches(getattr(operator, name)(wide(target), wide(value)), 2**31):
        raise OverflowError("a number outgrew the 32 bits of its array")
    return value


def narrowed(values: Any) -> Any:
    if not isinstance(values, np.ndarray | np.integer) or np.can_cast(values.dtype, np.intp):
        return values
    if _reaches(values, 2**31):
        raise MemoryError
    return values.astype(np.intp, casting="same_kind")
