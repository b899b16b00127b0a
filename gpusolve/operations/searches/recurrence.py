"""The shortest linear recurrence, with integer coefficients, that some integers obey."""

from collections.abc import Callable, Sequence
from operator import mul

MERSENNE = (61, 521, 2203, 9941, 44497, 216091)  # 2**n - 1 is a prime for each


def shortest(terms: Sequence[int], tick: Callable[[], None] = lambda: None) -> tuple[int, ...] | None:
    """c1..ck with a(n) = c1 a(n-1) + ... + ck a(n-k), or None if the terms do not bear one out.

    Any 2k terms obey some recurrence of order k, so there must be at least one more.

    Fractions would grow enormous on the way, so the search is done modulo a prime, and its result is checked
    on the integers. No recurrence on the integers can be shorter than the shortest modulo a prime.
    """
    # The coefficients are sums of products of k roots, and 2k terms grow by about the square of that.
    enough = max((abs(term).bit_length() for term in terms), default=0) + len(terms) + 64
    for bits in MERSENNE:
        prime = 2**bits - 1
        residues = _berlekamp_massey([term % prime for term in terms], prime, tick)
        if residues is None:
            return None
        found = tuple(value - prime if value > prime // 2 else value for value in residues)
        if all(holds(found, terms, at) for at in range(len(found), len(terms))):
            return found
        if bits > enough:
            break
    return None


def holds(coefficients: Sequence[int], terms: Sequence[int], at: int) -> bool:
    """Whether the term at this index follows from those before it."""
    return terms[at] == sum(map(mul, reversed(coefficients), terms[at - len(coefficients) : at]))


def _berlekamp_massey(terms: list[int], prime: int, tick: Callable[[], None]) -> list[int] | None:
    """The shortest recurrence modulo a prime, or None as soon as its order reaches half of the terms."""
    current, previous = [1], [1]  # connection polynomials: now, and before the order last grew
    inverse, gap = 1, 1  # of the error at which it last grew, and the terms since then
    for at in range(len(terms)):
        tick()
        order = len(current) - 1
        if error := sum(map(mul, reversed(current), terms[at - order : at + 1])) % prime:
            factor, better = error * inverse % prime, current + [0] * max(0, at + 1 - 2 * order)
            for power, value in enumerate(previous, gap):
                better[power] = (better[power] - factor * value) % prime
            if 2 * order <= at:
                previous, inverse, gap = current, pow(error, -1, prime), 0
            current = better
        gap += 1
        if 2 * (len(current) - 1) >= len(terms):
            return None
    return [-value % prime for value in current[1:]] if terms else None


def formula(coefficients: Sequence[int]) -> str:
    """Such as "a(n) = a(n-1) + 5 a(n-2)"."""
    text = " ".join(
        f"{'-' if value < 0 else '+'} {f'{abs(value)} ' * (abs(value) != 1)}a(n-{back})"
        for back, value in enumerate(coefficients, 1)
        if value
    )
    return "a(n) = " + ("-" + text[2:] if text.startswith("-") else text[2:] or "0")
