"""Is the model as accurate as the experiment? Tests against the scatter of repeated runs."""

import math

import numpy as np

from adequa.records.results import Test
from adequa.stats.arrays import Floats, Ints, row_ranks
from adequa.validation.added_terms import added_terms
from adequa.validation.checks.f_test import f_test, not_run, weighed
from adequa.validation.fit_under_test import FitUnderTest

MOST_SETTINGS_REFITTED = 300


def reproducibility(tested: FitUnderTest) -> Test:
    if tested.trials is None:
        return not_run("reproducibility.no_trials")
    variance, df = tested.trials
    sizes = {"ser": tested.ms_residual**0.5, "sd": variance**0.5}
    level = tested.study.diagnostic_alpha
    return f_test(tested.ms_residual / variance, tested.df_residual, df, level, "reproducibility", **sizes)


def lack_of_fit(tested: FitUnderTest) -> Test:
    settings, groups = tested.observations.settings, tested.errors.groups
    cells = settings if groups is None else row_ranks([groups], settings)
    count = int(settings.max()) + 1
    # A setting that was run in several groups measures the error between groups too.
    if cells.max() >= count and tested.fit.p < count <= MOST_SETTINGS_REFITTED and not tested.is_given:
        found = added_terms(tested, np.equal.outer(np.arange(count), settings).astype(float))
        if not math.isnan(found.f):
            test = f_test(found.f, found.df1, found.df2, tested.study.diagnostic_alpha, "lack_of_fit")
            return weighed(test, tested.scatter, found.scatter)
    ss_pure, df_pure = pure_error(tested.y, cells, tested.errors.weights)
    test = against_pure_error(tested, tested.variance * tested.df_residual, ss_pure, df_pure)
    shared = tested.variance * tested.errors.ratio
    return weighed(test, tested.scatter, math.sqrt(shared + ss_pure / max(df_pure, 1)))


def against_pure_error(tested: FitUnderTest, ss_residual: float, ss_pure: float, df_pure: int) -> Test:
    df_lack = tested.df_residual - df_pure
    if not df_pure:
        return not_run("lack_of_fit.no_repeats")
    if df_lack <= 0:
        return not_run("lack_of_fit.no_freedom")
    if ss_pure <= tested.rounding:
        return not_run("lack_of_fit.identical")
    f = max(ss_residual - ss_pure, 0) / df_lack / (ss_pure / df_pure)
    return f_test(f, df_lack, df_pure, tested.study.diagnostic_alpha, "lack_of_fit")


def pure_error(y: Floats, cells: Ints, weights: Floats | None = None) -> tuple[float, int]:
    """The sum of squares within cells, and its degrees of freedom."""
    if not (df := len(y) - int(cells.max()) - 1):
        return 0.0, 0
    weights = np.ones(len(y)) if weights is None else weights
    means = np.bincount(cells, weights * y) / np.bincount(cells, weights)
    return float(weights @ (y - means[cells]) ** 2), df
