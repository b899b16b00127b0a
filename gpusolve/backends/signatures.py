"""Kernel arguments, checked and packed according to the structs in the headers of kernels/.

Neither ctypes nor CuPy checks what it passes to a kernel, so the headers are read as the one statement
of each kernel's arguments. Every member takes eight bytes.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from posixpath import dirname, join, normpath
from typing import Any

import numpy as np

from gpusolve.model import Array
from gpusolve.version import shipped

KERNELS = shipped("kernels")
_TYPES = {"u64": "uint64", "i64": "int64", "u32": "uint32", "i32": "int32", "u8": "uint8", "f32": "float32"}
DTYPES = {f"{name}*": np.dtype(dtype) for name, dtype in _TYPES.items()}  # of what each pointer points to


@cache
def source() -> str:
    """device.cu with its headers pasted in, because CuPy's cache does not notice edits to included files."""
    seen: set[str] = set()

    def paste(path: str) -> str:
        if path in seen:
            return ""
        seen.add(path)
        with open(f"{KERNELS}/{path}", encoding="utf-8") as file:
            first, *includes = file.read().replace("#pragma once", "").split('#include "')
        parts = (each.split('"', 1) for each in includes)
        return first + "".join(paste(normpath(join(dirname(path), name))) + rest for name, rest in parts)

    return paste("device.cu")


@cache
def kernels(on_device: bool = False) -> dict[str, str]:
    """The argument struct of each kernel, or of each that a GPU has."""
    declared = re.findall(r"\n(EACH|FILTER|TEAMS|HOST)\((\w+), (\w+),", source())
    return {name: struct for kind, name, struct in declared if kind != "HOST" or not on_device}


@cache
def members(struct: str) -> dict[str, str]:
    """The type of each member, by name and in order."""
    body = source().partition(f"\nstruct {struct} {{")[2].partition("\n};")[0]
    found = re.findall(r"^ +(?:const )?(\w+\*?) (\w+);", body, re.MULTILINE)
    assert len(found) == body.count("\n"), f"struct {struct} has a line that is not one plain member"
    return {name: kind for kind, name in found}


@cache
def length(struct: str) -> int:
    """The size of a struct in words."""
    return sum(1 if kind == "i64" or kind in DTYPES else length(kind) for kind in members(struct).values())


def pack(struct: str, values: Mapping[str, Any], address: Callable[[Array], int]) -> list[int]:
    """The struct as 64-bit words. None is a null pointer, and an inner struct is given already packed."""
    words: list[int] = []
    assert values.keys() == members(struct).keys(), f"{struct}: {values.keys() ^ members(struct).keys()}"
    for name, kind in members(struct).items():
        value = values[name]
        if kind == "i64":
            assert type(value) is int and 0 <= value < 2**64, f"{struct}.{name} is {value!r}"
            words.append(value)
        elif kind not in DTYPES:
            assert len(value) == length(kind), f"{struct}.{name} is no {kind}"
            words += value
        elif value is None:
            words.append(0)
        else:
            assert value.dtype == DTYPES[kind], f"{struct}.{name} is {value.dtype}, not {kind}"
            assert value.flags.c_contiguous, f"{struct}.{name} is not contiguous"
            words.append(address(value))
    return words
