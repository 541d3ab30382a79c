"""How the scatter grows with the response: the standard deviation as a power θ of the prediction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import Floats
from adequa.stats.error_structure import ErrorStructure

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

    def fit(power: float) -> tuple[float, Floats]:
        own = sizes(power)
        left, spent = errors.whiten(residuals / own), 2 * float(np.sum(freedom * np.log(own)))
        if refits and p:
            directions, triangle = np.linalg.qr(errors.whiten(basis.T / own).T)
            left = left - directions @ (left @ directions)
            spent += 2 * np.log(np.abs(triangle.diagonal())).sum()
        return (n - p) * np.log(left @ left) + spent, left

    deviances = np.array([fit(power)[0] for power in POWERS])
    weights = PRIOR * np.exp((deviances.min() - deviances) / 2)
    power = float(weights @ POWERS / weights.sum())
    left = fit(power)[1]
    return Growth(power, float(left @ left) / (n - p), deviances)
