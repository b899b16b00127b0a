"""Small puzzles for the search's tests."""

from gpusolve.compile.puzzle import compile_puzzle
from gpusolve.formats import parse


def toml(board, *pieces, top=""):
    """A piece is a picture, or a picture and the TOML of its amount."""
    pairs = [(piece, 1) if isinstance(piece, str) else piece for piece in pieces]
    lines = [f'P{n} = {{ shape = "{shape}", amount = {amount} }}' for n, (shape, amount) in enumerate(pairs)]
    return "\n".join([top, f'board = "{board}"', "[pieces]", *lines])


def sketch(board, *pieces, top=""):
    return parse(toml(board, *pieces, top=top).encode(), "sketch.toml")[0]


def dominoes(width, height):
    return sketch(f"{width}x{height}", ("##", width * height // 2))


def domino_tilings(width, height):
    """By a transfer matrix over the cells that stick out, in Python's own integers."""
    ways = {0: 1}
    for cell in range(width * height):
        after = {}
        for out, count in ways.items():
            options = (
                [out] if out & 1 else [out | 1 << width] + [out | 2] * (~out & 2 and (cell + 1) % width > 0)
            )
            for option in options:
                after[option >> 1] = after.get(option >> 1, 0) + count
        ways = after
    return ways.get(0, 0)


def problem_of(puzzle):
    return compile_puzzle(puzzle).problem
