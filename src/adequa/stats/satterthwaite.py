"""Degrees of freedom for estimates whose variance depends on an estimated batch effect."""

from typing import Any

import numpy as np
from msgspec import Struct

from adequa.stats.arrays import Floats

FEWEST_DF = 0.1  # with less, the data say nothing about an estimate's variance
UNKNOWN = 1e-12  # the information on a ratio that the data cannot tell


class Freedom(Struct, frozen=True):
    """How well the two variances are known. Each field is a number, or an array for a stack of fits."""

    residual: Any
    drift: Any  # the slope of ln σ² against the ratio of the variances
    vagueness: Any  # half the variance of that ratio: 0 where it is not estimated

    def df(self, sensitivity: Floats) -> Floats:
        """`sensitivity` is the slope of ln variance against the ratio. Its first axis is the stack's."""
        residual, drift, vagueness = (
            np.reshape(own, np.shape(own) + (1,) * (sensitivity.ndim - np.ndim(own)))
            for own in (self.residual, self.drift, self.vagueness)
        )
        df = residual / (1 + residual * (sensitivity + drift) ** 2 * vagueness)
        return np.where(df >= FEWEST_DF, df, np.nan)


def wald(effects: Floats, slopes: Floats, freedom: Freedom) -> tuple[Floats, Floats, Floats]:
    """The mean square of uncorrelated effects, and its two degrees of freedom, for any stack of tests.

    `slopes` is the derivative of the effects' covariance by the ratio. Directions in which the variance is
    unknown are left out; with none left, the mean square is NaN.
    """
    sensitivities, directions = np.linalg.eigh(slopes)
    squares, each = (effects[..., None, :] @ directions)[..., 0, :] ** 2, freedom.df(sensitivities)
    known = ~np.isnan(each)
    count, fewest = known.sum(-1), np.where(known, each, np.inf).min(-1)
    with np.errstate(all="ignore"):
        # The F whose mean is that of the directions' t², which exists only if each has more than 2.
        pooled = 2 + count / np.where(known, 1 / (each - 2), 0).sum(-1)
        return np.sum(squares * known, -1) / count, count, np.where(fewest > 2 + 1e-6, pooled, fewest)
