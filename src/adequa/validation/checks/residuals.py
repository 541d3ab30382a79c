"""Do the errors behave as the tests assume: normal, of one size, and independent?"""

import numpy as np
from scipy.stats import shapiro

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.stats.distributions import chi2_critical, chi2_tail
from adequa.stats.projection import added_columns
from adequa.validation.checks.f_test import not_run, outcome
from adequa.validation.fit_under_test import FitUnderTest

MOST_FOR_SHAPIRO = 5000  # its p is an approximation that was fitted up to here


def normality(tested: FitUnderTest) -> Test:
    if not 3 <= tested.n <= MOST_FOR_SHAPIRO:
        return not_run("shapiro_wilk.size", most=MOST_FOR_SHAPIRO)
    if tested.residuals.var() * tested.n <= tested.rounding:
        return not_run("shapiro_wilk.equal")
    w, p = map(float, shapiro(tested.residuals / tested.variance**0.5))
    level = tested.study.diagnostic_alpha
    farthest = tested.observations.label(int(np.abs(tested.residuals).argmax()))
    finding = outcome("shapiro_wilk", p < level, row=farthest)
    return Test(w, [], p, None, p < level, None, level, finding)


def constant_variance(tested: FitUnderTest) -> Test:
    """Koenker's form of the Breusch–Pagan test: n R² of the squared residuals on the model's terms."""
    if tested.is_given:
        return not_run("fitted_elsewhere")
    squares = tested.residuals**2 / tested.variance
    deviations = squares - squares.mean()
    total = float(deviations @ deviations)
    if total < 1e-16 * tested.n:
        return not_run("breusch_pagan.equal")
    effects = deviations @ tested.plain_basis
    rank, unexplained = 0, total - float(effects @ effects)
    if not tested.spans_constant:  # then the terms may lack the constant
        left = deviations - tested.plain_basis @ effects
        rank, _, unexplained = added_columns(tested.plain_basis, left, np.ones((1, tested.n)))
    df = tested.fit.p + rank - 1
    if not 0 < df < tested.n - 1:
        return not_run("breusch_pagan.no_freedom")
    statistic = tested.n * max(1 - unexplained / total, 0.0)
    p, level = chi2_tail(statistic, df), tested.study.diagnostic_alpha
    finding = outcome("breusch_pagan", p < level, rising=bool(deviations @ tested.fit.fitted > 0))
    return Test(statistic, [df], p, chi2_critical(level, df), p < level, None, level, finding)


def durbin_watson(tested: FitUnderTest) -> Test:
    statistic = float(np.sum(np.diff(tested.residuals) ** 2)) / float(tested.residuals @ tested.residuals)
    # For independent errors the statistic lies near 2, with a standard deviation of about 2/√n.
    if abs(statistic - 2) <= max(0.5, 4 / tested.n**0.5):
        return Test(statistic, finding=Finding("durbin_watson.clear", statistic=statistic))
    code = "durbin_watson.similar" if statistic < 2 else "durbin_watson.opposite"
    return Test(statistic, finding=Finding(code, statistic=statistic))
