"""Do the errors behave as the tests assume: normal, of one size, and independent?"""

import numpy as np

from adequa.formatting import number
from adequa.records.results import Test
from adequa.stats.distributions import chi2_critical, chi2_tail
from adequa.stats.normality import MOST_VALUES, shapiro_wilk
from adequa.stats.projection import added_columns
from adequa.study.columns import is_linear
from adequa.validation.case import Case
from adequa.validation.checks.common import FITTED_ELSEWHERE


def normality(case: Case) -> Test:
    if not 3 <= case.n <= MOST_VALUES:
        return Test(
            reason=f"It is defined for 3 to {MOST_VALUES:,} observations. Judge by the normal quantile plot."
        )
    if case.fit.residuals.var() * case.n <= case.rounding:
        return Test(reason="All residuals are equal.")
    w, p = shapiro_wilk(case.fit.residuals)
    level = case.study.diagnostic_alpha
    farthest = case.observations.label(int(np.abs(case.fit.residuals).argmax()))
    finding = (
        f"The residuals are not normal (the most extreme is {farthest}), so the prediction intervals are "
        "approximate: check that row, or try a transform."
        if p < level
        else "No departure from a normal distribution was detected."
    )
    return Test(w, [], p, None, p < level, None, level, finding)


def constant_variance(case: Case) -> Test:
    """Koenker's form of the Breusch–Pagan test: n R² of the squared residuals on the model's terms."""
    if case.is_given:
        return FITTED_ELSEWHERE
    squares = case.fit.residuals**2 / case.variance
    deviations = squares - squares.mean()
    total = float(deviations @ deviations)
    if total < 1e-16 * case.n:
        return Test(reason="All residuals have the same size.")
    effects = deviations @ case.basis
    rank, unexplained = 0, total - float(effects @ effects)
    if not (case.fit.spec.intercept and is_linear(case.fit.spec)):  # then the terms may lack the constant
        left = deviations - case.basis @ effects
        rank, _, unexplained = added_columns(case.basis, left, np.ones((1, case.n)))
    df = case.fit.p + rank - 1
    if not 0 < df < case.n - 1:
        return Test(reason="The model has too few terms, or too few residuals, to relate their size to.")
    statistic = case.n * max(1 - unexplained / total, 0.0)
    p, level = chi2_tail(statistic, df), case.study.diagnostic_alpha
    trend = "higher" if deviations @ case.fit.fitted > 0 else "lower"
    finding = (
        f"The scatter is uneven, and tends to be larger at {trend} fitted values: rely on the robust "
        "standard errors, or try a transform."
        if p < level
        else "No change in the size of the scatter was detected."
    )
    return Test(statistic, [df], p, chi2_critical(level, df), p < level, None, level, finding)


def durbin_watson(case: Case) -> Test:
    statistic = float(np.sum(np.diff(case.fit.residuals) ** 2)) / case.ss_residual
    # For independent errors the statistic lies near 2, with a standard deviation of about 2/√n.
    if abs(statistic - 2) <= max(0.5, 4 / case.n**0.5):
        found = "No marked pattern between neighbouring rows was seen"
    else:
        found = f"Neighbouring rows have {'similar' if statistic < 2 else 'opposite'} residuals"
    finding = (
        f"{found} ({number(statistic, 3)}; 2 means none). If the file is in run order, a pattern points to "
        "drift in the lab; if not, ignore this."
    )
    return Test(statistic, finding=finding)
