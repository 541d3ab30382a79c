"""Nonlinear least squares that never passes off a stalled search as a solution."""

from collections.abc import Callable
from typing import Any

import numpy as np

from adequa.stats.arrays import Floats
from adequa.stats.least_squares import dependent_columns, triangle_of

Curve = Callable[[Any], Any]  # from parameters, real or complex, to one value for each row


@np.errstate(all="ignore")
def jacobian(curve: Curve, parameters: Floats) -> Floats:
    """One line for each parameter. A complex step gives the derivative to full precision."""
    steps = 1e-20 * np.where(parameters == 0, 1, np.abs(parameters))
    slopes = np.array([np.imag(curve(parameters + 1j * step)) / step.sum() for step in np.diag(steps)])
    # Complex arithmetic has no limits, such as that of (c / x)^b at x = 0. Plain differences have.
    for index in np.flatnonzero(~np.isfinite(slopes).all(axis=1)):
        step = np.diag(steps)[index] * 1e14
        plain = (curve(parameters + step) - curve(parameters - step)) / (2 * step.sum())
        slopes[index] = np.where(np.isfinite(slopes[index]), slopes[index], plain)
    return slopes


def fit_curve(curve: Curve, y: Floats, start: Floats) -> tuple[Floats, Floats] | None:
    """The parameters and the triangle R of the Jacobian; None without a minimum of finite covariance."""
    from scipy.optimize import least_squares

    # Parameters and residuals are made of order 1, so that no unit matters.
    sizes, spread = np.where(start == 0, 1, np.abs(start)), np.abs(y).max()

    def misfit(scaled: Floats) -> Floats:
        # An undefined step must look bad, so that the search shortens it.
        return np.clip(np.nan_to_num((curve(scaled * sizes) - y) / spread, nan=1e50), -1e50, 1e50)

    def slopes(scaled: Floats) -> Floats:
        return np.nan_to_num(jacobian(curve, scaled * sizes).T * (sizes / spread), posinf=0, neginf=0)

    with np.errstate(all="ignore"):
        found = least_squares(
            misfit,
            start / sizes,
            slopes,
            method="lm",
            x_scale="jac",
            ftol=1e-15,
            xtol=1e-15,
            gtol=1e-12,
            max_nfev=500,
        )
        parameters = found.x * sizes
        matrix = np.vstack([jacobian(curve, parameters), y - curve(parameters)]).T
    if not np.all(np.abs(matrix) < 1e150):
        return None
    augmented = triangle_of(matrix)
    # At a minimum the residuals stand at right angles to the Jacobian (Bates and Watts' relative offset).
    settled = np.linalg.norm(augmented[:-1, -1]) <= 1e-5 * abs(augmented[-1, -1]) + 1e-12 * np.linalg.norm(y)
    if not settled or len(dependent_columns(augmented[:-1, :-1])):
        return None
    return parameters, augmented[:-1, :-1]
