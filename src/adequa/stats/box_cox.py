"""Box and Cox's profile likelihood for the power of the response."""

import math
from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import Floats, row_blocks
from adequa.stats.error_structure import ErrorStructure

POWERS = np.linspace(-3, 3, 241)
MOST_REACH = 16  # of power × ln(y / its geometric mean): beyond it, the series below loses its digits
CHI2_95 = 3.841458820694124


@dataclass(frozen=True)
class Profile:
    """The deviance at each power tried, with the best power and its interval."""

    powers: Floats
    deviance: Floats  # −2 ln L, less its lowest value
    power: float
    low: float | None  # None where the 95% interval runs past the powers that were tried
    high: float | None


def box_cox(y: Floats, basis: Floats, errors: ErrorStructure) -> Profile | None:
    """`y` is positive, and `basis` is whitened and spans a constant. None if some power fits exactly."""
    logs = np.log(y)
    logs -= logs.mean()
    widest = float(np.abs(logs).max())
    powers = POWERS[np.abs(POWERS) * widest <= MOST_REACH]
    if len(powers) < 5:
        return None
    # (yᵖ − 1)/p is a power series in ln y, so one pass over the rows serves every power.
    reach = powers[-1] * widest
    count = next(k for k in range(4, 99) if reach**k / math.factorial(k + 1) < 1e-8)
    left = _residual_products(logs / widest, count, basis, errors)

    def log_ss(at: Floats) -> Floats:
        series = np.cumprod(np.divide.outer(at * widest, np.arange(1, count + 1)), axis=1)
        weights = np.column_stack([np.ones(len(at)), series[:, :-1]]) / np.arange(1, count + 1)
        ss = np.sum(weights @ left * weights, axis=1)
        return len(y) * np.log(np.where(ss > 1e-11 * len(y), ss, np.nan))

    values = log_ss(powers)
    if np.isnan(values).any():
        return None
    near = np.clip(
        powers[values.argmin()] + np.linspace(-1, 1, 51) * (powers[1] - powers[0]), *powers[[0, -1]]
    )
    powers = np.union1d(powers, near.round(9))
    values = log_ss(powers)
    if np.isnan(values).any():
        return None
    best, deviance = int(values.argmin()), values - values.min()
    ends = (_end(powers[side], np.sqrt(deviance[side])) for side in (np.s_[best::-1], np.s_[best:]))
    return Profile(powers, deviance, float(powers[best]), *ends)


def _residual_products(values: Floats, count: int, basis: Floats, errors: ErrorStructure) -> Floats:
    """The cross-products of what the basis leaves of values¹ … values^count."""
    n = len(values)
    products, shadows = np.zeros((count, count)), np.zeros((count, basis.shape[1]))
    for rows in row_blocks(n, count) if errors.is_plain else [slice(0, n)]:
        lines = np.empty((count, rows.stop - rows.start))
        lines[0] = values[rows]
        for index in range(1, count):
            np.multiply(lines[index - 1], lines[0], out=lines[index])
        lines = errors.whiten(lines)
        products += lines @ lines.T
        shadows += lines @ basis[rows]
    return products - shadows @ shadows.T


def _end(powers: Floats, roots: Floats) -> float | None:
    """Where the root of the deviance, which is nearly straight, first passes its limit."""
    past = np.flatnonzero(roots > CHI2_95**0.5)
    pair = slice(past[0] - 1, past[0] + 1) if len(past) else None
    return None if pair is None else float(np.interp(CHI2_95**0.5, roots[pair], powers[pair]))
