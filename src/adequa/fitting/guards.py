"""The conditions that every kind of fit must meet."""

import numpy as np

from adequa.fitting.records import NotEstimable
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.stats.least_squares import EXACT_FIT
from adequa.study.rules import MOST_TERMS

LARGEST = 1e150  # its square must be a float
MOST_CELLS = 500_000_000  # observations × coefficients: 4 GB


def require_enough_rows(p: int, n: int) -> None:
    if p > n:
        raise NotEstimable(
            "too_few_rows",
            f"It has {p:,} coefficients and there are only {n:,} observations. Use fewer terms, or more "
            "mixes.",
        )
    if not p:
        raise NotEstimable("no_terms", "It has no term that varies in these rows.")
    if p > MOST_TERMS + 1 or n * p > MOST_CELLS:
        raise NotEstimable(
            "too_large",
            f"{p:,} coefficients on {n:,} observations is past the limit of {MOST_TERMS:,} terms, or of "
            f"{MOST_CELLS:,} for the product of the two. Use fewer terms or factor levels.",
        )


def require_defined(what: str, values: Floats, observations: Observations, cure: str = "") -> None:
    if not -LARGEST < values.min() <= values.max() < LARGEST:
        rows = observations.listing(np.flatnonzero(~(np.abs(values) < LARGEST)))
        raise NotEstimable(
            "undefined", f"{what} is undefined in {rows}. {cure or 'Change it, or exclude the row.'}"
        )


def settled(residuals: Floats, y: Floats, saturated: bool = False) -> Floats:
    """Residuals that are nothing but rounding are zero: no test may be run on them."""
    return np.zeros_like(y) if saturated or residuals @ residuals <= EXACT_FIT * (y @ y) else residuals
