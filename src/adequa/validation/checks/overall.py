"""Does the model explain more than chance would? The overall F, and the same by way of R."""

import math

import numpy as np

from adequa.records.results import Test
from adequa.validation.checks.f_test import f_test, not_run
from adequa.validation.fit_under_test import FitUnderTest


def overall_f(tested: FitUnderTest, alpha: float) -> Test:
    if tested.errors.is_plain or not tested.df_model:
        return textbook_f(tested, alpha)
    y, constant = tested.errors.whiten(np.array([tested.y, np.full(tested.n, not tested.about_zero)]))
    y = y if tested.about_zero else y - constant * (constant @ y) / (constant @ constant)
    square = (y @ y - tested.residuals @ tested.residuals) / tested.df_model
    df1, df2 = tested.df_model, float(tested.df_residual)
    if tested.fit.batch and tested.is_given:  # their terms may all be the same within a group
        df2 = len(tested.errors.sizes) - tested.fit.p if tested.errors.ratio else df2
    elif tested.fit.batch:
        directions = np.linalg.qr((constant @ tested.basis)[:, None], mode="complete")[0][:, -df1:]
        testable, df1, df2 = tested.joint(directions)
        square = square if df1 == tested.df_model else testable
    if math.isnan(square) or df2 <= 0:
        return not_run("few_groups", groups=len(tested.errors.sizes), kind=tested.observations.group_kind)
    return f_test(square / tested.variance, df1, df2, alpha)


def textbook_f(tested: FitUnderTest, alpha: float) -> Test:
    """The F of the analysis of variance, which takes the errors as equal and independent."""
    if tested.no_scatter:
        return Test(reason=tested.no_scatter)
    if not tested.df_model:
        return not_run("no_f.pruned_away" if tested.fit.choice else "no_f.one_coefficient")
    f = (tested.ss_total - tested.ss_residual) / tested.df_model / tested.ms_residual
    return f_test(f, tested.df_model, tested.df_residual, alpha)


def multiple_r(tested: FitUnderTest, overall: Test) -> Test:
    """R²(n − p)/((1 − R²)(p − 1)) is the overall F, written in another way."""
    return not_run("multiple_r.about_zero") if tested.about_zero else overall
