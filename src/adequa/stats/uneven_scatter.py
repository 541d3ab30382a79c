"""How the scatter grows with the response: the standard deviation as a power θ of the prediction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import Floats
from adequa.stats.error_structure import ErrorStructure
from adequa.stats.least_squares import triangle_of

POWERS = np.array([0, 0.25, 0.5, 0.75, 1])
PRIOR = np.array([4, 1, 1, 1, 4])  # a constant scatter and a constant share of the result are the usual two
MOST_WORK = 2e7  # rows × columns²: beyond it, weighting would hardly move the fit, and it is not repeated


@dataclass(frozen=True)
class Growth:
    """How the scatter grows with the size of the response."""

    power: float  # the mean of POWERS, weighted by PRIOR and by their restricted likelihoods
    variance: float  # where the relative size is 1
    deviances: Floats  # −2 ln L for each of POWERS


def scatter_growth(
    basis: Floats, residuals: Floats, errors: ErrorStructure, sizes: Callable[[float], Floats]
) -> Growth:
    """`basis` is orthonormal and not whitened. `sizes` gives each row's relative SD for a power."""
    n, p = basis.shape
    refits = n * p * p <= MOST_WORK
    freedom = 1.0 if refits else 1 - np.einsum("ij,ij->i", basis, basis)

    def fit(power: float) -> tuple[float, float]:
        """The deviance, and the residual sum of squares."""
        own = sizes(power)
        lines = np.vstack([basis.T, residuals]) if refits else residuals[None]
        lines = errors.whiten(lines / own)
        # The basis is orthonormal, so its cross-products lose digits only as far as the weights differ.
        is_mild = errors.is_plain and own.max() < 100 * own.min()
        lengths = np.abs(
            (np.linalg.cholesky(lines @ lines.T) if is_mild else triangle_of(lines.T)).diagonal()
        )
        spent = np.sum(freedom * np.log(own)) + np.log(lengths[:-1]).sum()
        return 2 * ((n - p) * np.log(lengths[-1]) + spent), float(lengths[-1] ** 2)

    deviances = np.array([fit(power)[0] for power in POWERS])
    weights = PRIOR * np.exp((deviances.min() - deviances) / 2)
    power = float(weights @ POWERS / weights.sum())
    return Growth(power, fit(power)[1] / (n - p), deviances)
