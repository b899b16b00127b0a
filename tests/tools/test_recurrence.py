"""Linear recurrences: finding the shortest, and saying when it is proved."""

import random
from math import factorial

import pytest

import gpusolve
from gpusolve.operations.searches.recurrence import formula, shortest


def dominoes(amount="any", **keys):
    return gpusolve.puzzle("2x2", {"D": {"shape": "##", "amount": amount}}, **keys)


@pytest.mark.parametrize("seed", range(20))
def test_a_planted_recurrence_is_found(seed):
    dice = random.Random(seed)
    order, most = dice.randint(1, 12), dice.choice([3, 10**30])
    planted = (*(dice.randint(-most, most) for _ in range(order - 1)), dice.randint(1, most))
    terms = [0] * (order - 1) + [1]  # no shorter recurrence gives this start
    while len(terms) < 2 * order + 1:
        terms.append(sum(c * term for c, term in zip(planted, terms[::-1])))
    assert shortest(terms) == planted
    assert all(shortest(terms[:few]) in (None, ()) for few in range(2 * order + 1)) or most == 3


@pytest.mark.parametrize(
    ("terms", "coefficients"),
    [
        ([], None),
        ([0, 0, 0], ()),
        ([7, 1, 2, 4, 8, 16, 32], (2, 0)),
        ([64, 32, 16, 8, 4, 2], None),  # its coefficient is no integer
        ([factorial(n) for n in range(60)], None),
        ([1, 1, 2, 3, 5], None),  # only one term is foretold
        ([1, 1, 2, 3, 5, 8], (1, 1)),
        ([0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0], None),  # only zeros are
        ([(2**61 - 1) * 3**n for n in range(6)], (3,)),
    ],
)
def test_plain_numbers_are_never_proved(terms, coefficients):
    found = gpusolve.recurrence(terms)
    assert (
        found is None if coefficients is None else (found.coefficients, found.proved) == (coefficients, False)
    )


def test_formulas():
    assert formula((1, 5, 0, -1)) == "a(n) = a(n-1) + 5 a(n-2) - a(n-4)"
    assert [formula(each) for each in ((0, -2), (0,), ())] == ["a(n) = -2 a(n-2)", "a(n) = 0", "a(n) = 0"]


def test_dominoes_in_4xn(backend):
    terms = gpusolve.sequence(dominoes(), "4x1..12", backend=backend)
    assert terms[:6] == [1, 5, 11, 36, 95, 281]
    found = gpusolve.recurrence(terms, backend=backend)
    assert (found.coefficients, found.proved) == ((1, 5, 1, -1), True)


@pytest.mark.parametrize("last", range(1, 9))
def test_too_few_terms_give_none(last):
    assert gpusolve.recurrence(gpusolve.sequence(dominoes(), f"4x1..{last}")) is None


def test_a_supply_that_will_run_out_proves_nothing():
    found = gpusolve.recurrence(gpusolve.sequence(dominoes([0, 100]), "2x1..20"))
    assert (found.coefficients, found.proved) == ((1, 1), False)


def test_a_fit_that_fails_later_is_refuted():
    puzzle = gpusolve.puzzle(
        "1x1", {"M": {"shape": "#", "amount": "any"}, "I": {"shape": "12x1", "amount": "any"}}
    )
    terms = gpusolve.sequence(puzzle, "1x1..10")
    assert gpusolve.recurrence(list(terms)).coefficients == (1,)
    assert gpusolve.recurrence(terms) is None


def test_changed_terms_are_not_taken_for_the_puzzles():
    terms = gpusolve.sequence(dominoes(), "2x1..10")
    terms[:] = [2 * term for term in terms]
    assert not gpusolve.recurrence(terms).proved


def test_boards_that_share_no_sweep():
    assert gpusolve.sequence(dominoes(), "1..6x1..6") == [0, 2, 0, 36, 0, 6728]
    assert gpusolve.sequence(dominoes(), "2x1..6", distinct=True) == [1, 1, 2, 4, 5, 9]
    assert gpusolve.sequence(dominoes(wrap="x"), "5..6x4")[-1] == 725
    assert gpusolve.sequence(dominoes(wrap="x"), "6x1..4")[-1] == 725
    assert gpusolve.sequence(dominoes(), "2x2x1..4") == [2, 9, 32, 121]
    assert gpusolve.sequence(dominoes(), "40x1..2") == [1, 165580141]
