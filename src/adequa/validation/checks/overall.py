"""Does the model explain more than chance would? The overall F, and the same by way of R."""

from adequa.records.results import Test
from adequa.validation.case import Case
from adequa.validation.checks.common import f_test


def why_no_f(case: Case) -> str | None:
    if case.no_scatter or case.df_model:
        return case.no_scatter
    if case.fit.dropped:
        return "Pruning left no term but the intercept, so there is nothing for F to test."
    return "The model has a single coefficient, so F has no degree of freedom to test."


def overall_f(case: Case, alpha: float) -> Test:
    if reason := why_no_f(case):
        return Test(reason=reason)
    f = (case.ss_total - case.ss_residual) / case.df_model / case.variance
    return f_test(f, case.df_model, case.df_residual, alpha)


def multiple_r(case: Case, overall: Test) -> Test:
    """R²(n − p)/((1 − R²)(p − 1)) is the overall F, written in another way."""
    if not case.fit.spec.intercept:
        return Test(
            reason="Without an intercept, F is about zero while R is about the mean: F does not test R."
        )
    return overall
