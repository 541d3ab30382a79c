"""The type II error of the overall F test, and the significance level that follows from a cost rule."""

import math
from collections.abc import Callable

from scipy import special

from adequa.stats.distributions import f_critical

WANTED_POWER = 0.8


def beta(alpha: float, r2: float, n: int, df1: int, df2: float) -> float:
    """The chance that F misses a model whose true R² is `r2`."""
    return _miss(f_critical(alpha, df1, df2), n * r2 / (1 - r2), df1, df2)


def detectable_r2(alpha: float, n: int, df1: int, df2: float) -> float:
    critical = f_critical(alpha, df1, df2)
    effect = bisect(lambda effect: _miss(critical, effect, df1, df2) < 1 - WANTED_POWER, 1e-3, 1e9)
    return effect / (n + effect)


def observations_for_power(alpha: float, r2: float, df1: int, df2: Callable[[int], float]) -> int:
    """The fewest that give power 0.8. `df2` gives the error's degrees of freedom for any number."""

    def enough(n: int) -> bool:
        return df2(n) > 0 and beta(alpha, r2, n, df1, df2(n)) <= 1 - WANTED_POWER

    low, high = 1, 2
    while not enough(high):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if enough(middle) else (middle, high)
    return high


def balanced_alpha(miss: Callable[[float], float], weight: float, low: float, high: float) -> float:
    """The α in [low, high] at which α = weight · β(α)."""
    return bisect(lambda alpha: alpha >= weight * miss(alpha), low, high)


def cheapest_alpha(miss: Callable[[float], float], weight: float, low: float, high: float) -> float:
    """The α in [low, high] that minimises α + weight · β(α). The sum is convex, so its slope decides."""

    def rising(alpha: float) -> bool:
        step = alpha * 1e-5
        return 2 * step >= weight * (miss(alpha - step) - miss(alpha + step))

    return bisect(rising, low, high)


def bisect(is_past: Callable[[float], bool], low: float, high: float) -> float:
    """The point in [low, high], both positive, where `is_past` turns true; an end if it never turns."""
    if is_past(low):
        return low
    while high > low * (1 + 1e-10):
        middle = math.sqrt(low) * math.sqrt(high)
        low, high = (low, middle) if is_past(middle) else (middle, high)
    return high


def _miss(critical: float, noncentrality: float, df1: int, df2: float) -> float:
    chance = float(special.ncfdtr(df1, df2, noncentrality, critical))
    if math.isnan(chance):
        # SciPy's series gives up at a huge noncentrality, where the numerator is as good as constant.
        return float(special.chdtrc(df2, df2 * (noncentrality + df1) / (df1 * critical)))
    return chance
