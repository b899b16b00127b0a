"""What an estimate of a count comes to."""

from decimal import Decimal
from typing import NamedTuple


class Estimate(NamedTuple):
    """The count lies from `low` to `high` 19 times in 20. If it is `exact`, all three are the count."""

    estimate: int
    low: int
    high: int
    exact: bool = False
    runs: int = 0

    @property
    def value(self) -> str:
        return _rounded(self.estimate)

    @property
    def interval(self) -> str:
        return f"95% interval: {_rounded(self.low)} to {_rounded(self.high)}"


def _rounded(number: int) -> str:
    """To three digits."""
    short = f"{Decimal(number):.2e}"
    return f"{int(Decimal(short)):,}" if number < 10**15 else short.replace("e+", "e")
