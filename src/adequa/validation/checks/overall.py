"""Does the model explain more than chance would? The overall F, and the same by way of R."""

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.validation.checks.f_test import f_test, not_run
from adequa.validation.fit_under_test import FitUnderTest


def why_no_f(tested: FitUnderTest) -> Finding | None:
    if tested.no_scatter or tested.df_model:
        return tested.no_scatter
    return Finding("no_f.pruned_away" if tested.fit.dropped else "no_f.one_coefficient")


def overall_f(tested: FitUnderTest, alpha: float) -> Test:
    if reason := why_no_f(tested):
        return Test(reason=reason)
    f = (tested.ss_total - tested.ss_residual) / tested.df_model / tested.variance
    return f_test(f, tested.df_model, tested.df_residual, alpha)


def multiple_r(tested: FitUnderTest, overall: Test) -> Test:
    """R²(n − p)/((1 − R²)(p − 1)) is the overall F, written in another way."""
    if not tested.spec.intercept:
        return not_run("multiple_r.about_zero")
    return overall
