"""Arrays with about 32 digits, each value held as the sum of two floats (Dekker 1971). Portable NumPy."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from adequa.stats.arrays import Floats


@dataclass(frozen=True)
class Doubled:
    """Numbers in twice the precision, as the sum of two floats."""

    high: Floats
    low: Floats

    @classmethod
    def of(cls, values: Any) -> "Doubled":
        return cls(np.asarray(values, float), np.zeros_like(values, float))

    @classmethod
    def stack(cls, rows: list["Doubled"]) -> "Doubled":
        return cls(np.array([row.high for row in rows]), np.array([row.low for row in rows]))

    def __getitem__(self, index: Any) -> "Doubled":
        return Doubled(self.high[index], self.low[index])

    def __neg__(self) -> "Doubled":
        return Doubled(-self.high, -self.low)

    def __add__(self, other: "Doubled") -> "Doubled":
        total, error = _exact_sum(self.high, other.high)
        return Doubled(*_exact_sum(total, error + (self.low + other.low)))

    def __mul__(self, other: "Doubled") -> "Doubled":
        product = self.high * other.high
        (a, a_rest), (b, b_rest) = _halves(self.high), _halves(other.high)
        error = ((a * b - product) + a * b_rest + a_rest * b) + a_rest * b_rest
        return Doubled(product, error + (self.high * other.low + self.low * other.high))

    def transposed(self) -> "Doubled":
        return Doubled(self.high.T, self.low.T)

    def sum(self) -> "Doubled":
        """Over the first axis, by halves."""
        if len(self.high) == 1:
            return self[0]
        half = len(self.high) // 2
        total = (self[:half] + self[half : 2 * half]).sum()
        return total + self[-1] if len(self.high) % 2 else total


def _exact_sum(a: Floats, b: Floats) -> tuple[Floats, Floats]:
    total = a + b
    b_part = total - a
    return total, (a - (total - b_part)) + (b - b_part)


def _halves(value: Floats) -> tuple[Floats, Floats]:
    spread = value * (2.0**27 + 1)
    upper = spread - (spread - value)
    return upper, value - upper
