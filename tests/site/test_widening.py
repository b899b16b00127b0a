"""Code that the site compiles gives for 32-bit integers what it gives for 64-bit ones."""

import re

import numpy as np
import pytest
from conftest import ROOT

from gpusolve.web.site import integers
from gpusolve.web.site.widening import compiled


def run(source, dtype, widened=True):
    names = {"np": np, "_integers": integers, "x": np.array([3, 70_000, 2**29, 2**29, 2**29, 2**29], dtype)}
    with np.errstate(over="ignore"):
        exec(compiled(source.encode(), "test") if widened else source, names)
    return np.asarray(names["y"]).tolist()


@pytest.mark.parametrize(
    "expression",
    ["x << 32 | 5", "x * x", "x**2", "x @ x", "1 << x[0] + 37", "x[1] * x[1]", "x * 3 + x * 2", "x * 2**33"],
)
def test_large_results(expression):
    assert run(f"y = {expression}", np.int32) == run(f"y = {expression}", np.int64, widened=False)


@pytest.mark.parametrize(
    "expression",
    [
        "x.sum()",
        "np.cumsum(x)",
        "x[:3].prod()",
        "np.add.reduceat(x, [0])",
    ],
)
def test_large_totals(expression):
    assert run(f"y = {expression}", np.int32) == run(f"y = {expression}", np.int64, widened=False)


@pytest.mark.parametrize(
    "expression",
    [
        *("np.arange(3)", "x.argsort()", "np.flatnonzero(x)", "np.nonzero(x)[0]", "np.bincount(x[:1])"),
        *(
            "np.array([[1]])",
            "np.full(2, 7)",
            "np.where(x > 5, 1, 0)",
            "np.append(0, x)",
            "np.repeat([4], x[0])",
        ),
        *("np.unique(x, return_inverse=True)[1]", "(x > 0).cumsum()", "np.zeros(1, np.intp)", "x.argmax()"),
    ],
)
def test_default_integers_have_64_bits(expression):
    assert run(f"y = ({expression}).dtype.name", np.int32) == "int64"


@pytest.mark.parametrize(
    "expression",
    [
        "np.concatenate([x, x])",
        "np.where(x > 5, x, 0)",
        "np.unique(x)",
        "np.array([1], np.int32)",
        "x.repeat(2)",
    ],
)
def test_chosen_types_stay(expression):
    assert run(f"y = {expression}.dtype.name", np.int32) == "int32"


def test_unsigned_totals():
    assert run("y = x[2:].astype(np.uint32).repeat(4).sum()", np.int32) == 2**33


def test_equal_arrays_have_equal_bytes():
    """Otherwise the identity was two symmetries, and the pentominoes had 4,678 solutions."""
    assert run("y = x.tobytes() == x.astype(np.int64).tobytes()", np.int32)


def test_no_code_reads_bytes_as_int32():
    """In the site, `tobytes` gives eight bytes for each int32."""
    for path in (ROOT / "gpusolve").rglob("*.py"):
        assert not re.search(r"frombuffer\(.*\bint32", path.read_text("utf-8")), path


def test_small_results_keep_their_type():
    assert run("y = (x[:2] * 2).dtype.name", np.int32) == "int32"


def test_int_is_64_bits():
    assert run("y = np.zeros(1, int); y[:] = np.array([2**40])", np.int32) == [2**40]
    assert run("y = (x.astype(int) + np.zeros(1, dtype=int)).dtype.name", np.int32) == "int64"


def test_counts_and_indices_may_have_64_bits():
    assert run("y = np.bincount(np.repeat(x[:1], x[:1]))", np.int64) == [0, 0, 0, 3]


@pytest.mark.parametrize("statement", ["x *= x", "x[1:] <<= 20", "x += x.astype(np.int64) << 8"])
def test_an_array_that_cannot_hold_a_result_is_an_error(statement):
    with pytest.raises(OverflowError):
        run(statement, np.int32)
