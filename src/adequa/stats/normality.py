"""The Shapiro–Wilk test, by Royston's approximation (Applied Statistics 44, 1995, remark AS R94).

SciPy has it too, but importing scipy.stats takes longer than a whole validation.
"""

import math

import numpy as np

from adequa.stats.arrays import Floats
from adequa.stats.distributions import normal_quantiles, normal_tail

MOST_VALUES = 5000  # the approximation is fitted up to here
END_CORRECTIONS = (
    (0, 0.221157, -0.147981, -2.071190, 4.434685, -2.706056),
    (0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633),
)


def shapiro_wilk(values: Floats) -> tuple[float, float]:
    """W and its p-value, for 3 to 5,000 values that are not all equal."""
    n = len(values)
    ordered = np.sort(values - values.mean())
    w = min(float((_weights(n) @ ordered) ** 2 / (ordered @ ordered)), 1.0)
    if n == 3:
        return w, max(6 / math.pi * (math.asin(math.sqrt(w)) - math.pi / 3), 0.0)
    z = math.log(max(1 - w, 1e-300))
    if n <= 11:
        z = -math.log(max(0.459 * n - 2.273 - z, 1e-300))
        mean = _polynomial((0.5440, -0.39978, 0.025054, -6.714e-4), n)
        log_spread = _polynomial((1.3822, -0.77857, 0.062767, -0.0020322), n)
    else:
        mean = _polynomial((-1.5861, -0.31082, -0.083751, 0.0038915), math.log(n))
        log_spread = _polynomial((-0.4803, -0.082676, 0.0030302), math.log(n))
    return w, normal_tail((z - mean) / math.exp(log_spread))


def _weights(n: int) -> Floats:
    expected = normal_quantiles(n)
    weights = expected / np.linalg.norm(expected)
    if n == 3:
        return weights
    ends = 2 if n > 5 else 1
    for end in range(ends):
        weights[-1 - end] += _polynomial(END_CORRECTIONS[end], n**-0.5)
        weights[end] = -weights[-1 - end]
    middle = weights[ends:-ends]
    middle *= math.sqrt(1 - 2 * np.sum(weights[:ends] ** 2)) / np.linalg.norm(middle)
    return weights


def _polynomial(coefficients: tuple[float, ...], x: float) -> float:
    return sum(coefficient * x**power for power, coefficient in enumerate(coefficients))
