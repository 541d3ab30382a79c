"""Does the fit hang on single observations? Outliers, leverage and Cook's distance."""

import numpy as np

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.stats.arrays import Floats, Ints
from adequa.stats.distributions import t_critical, t_tail
from adequa.validation.checks.f_test import STRICT_LEVEL, not_run, outcome, weighed
from adequa.validation.fit_under_test import FitUnderTest

COOK_LIMIT = 1.0
LEVERAGE_MULTIPLE = 3  # of the mean leverage p/n


def outlier(tested: FitUnderTest) -> Test:
    if tested.is_given:
        return not_run("fitted_elsewhere")
    if len(tested.pinned):
        return Test(reason=pinned_reason(tested))
    df = tested.df_residual - 1
    if df < 1:
        return not_run("outlier.no_freedom")
    sizes = np.abs(tested.influence.studentised)
    largest = float(sizes.max())
    p = min(2 * tested.n * t_tail(largest, df), 1.0)
    critical = t_critical(STRICT_LEVEL / (2 * tested.n), df)
    rows = tested.observations.listing(_largest_first(sizes, min(critical, largest)))
    finding = outcome("outlier", p < STRICT_LEVEL, rows=rows)
    test = Test(largest, [df], p, critical, p < STRICT_LEVEL, None, STRICT_LEVEL, finding)
    # Without that row the variance within groups falls to this share, and the batch effect stays.
    share = tested.df_residual / (df + largest**2)
    return weighed(test, tested.scatter, (tested.variance * (share + tested.errors.ratio)) ** 0.5)


def leverage(tested: FitUnderTest) -> Test:
    if tested.is_given:
        return not_run("fitted_elsewhere")
    limit = min(LEVERAGE_MULTIPLE * tested.fit.p / tested.n, 0.99)
    remote = _largest_first(tested.influence.leverage, limit)
    finding = outcome("leverage", bool(len(remote)), rows=tested.observations.listing(remote))
    return Test(
        float(tested.influence.leverage.max()), critical=limit, reject=bool(len(remote)), finding=finding
    )


def cook(tested: FitUnderTest) -> Test:
    """Cook's distance of the most influential row."""
    if tested.is_given:
        return not_run("fitted_elsewhere")
    if len(tested.pinned):
        return Test(reason=pinned_reason(tested))
    largest = float(tested.influence.cook.max())
    rows = tested.observations.listing(_largest_first(tested.influence.cook, min(COOK_LIMIT, largest)))
    finding = outcome("cook", largest >= COOK_LIMIT, rows=rows, largest=largest)
    return Test(largest, critical=COOK_LIMIT, reject=largest >= COOK_LIMIT, finding=finding)


def pinned_reason(tested: FitUnderTest) -> Finding:
    return Finding("pinned", rows=tested.observations.listing(tested.pinned))


def _largest_first(values: Floats, limit: float) -> Ints:
    beyond = np.flatnonzero(values >= limit * (1 - 1e-9))
    return beyond[np.argsort(-values[beyond].astype(np.float32), kind="stable")]
