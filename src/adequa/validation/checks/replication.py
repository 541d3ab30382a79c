"""Is the model as accurate as the experiment? Tests against the scatter of repeated runs."""

from adequa.records.results import Test
from adequa.validation.checks.f_test import f_test, not_run
from adequa.validation.fit_under_test import FitUnderTest


def reproducibility(tested: FitUnderTest) -> Test:
    if tested.trials is None:
        return not_run("reproducibility.no_trials")
    variance, df = tested.trials
    return f_test(
        tested.variance / variance,
        tested.df_residual,
        df,
        tested.study.diagnostic_alpha,
        "reproducibility",
        ser=tested.variance**0.5,
        sd=variance**0.5,
    )


def lack_of_fit(tested: FitUnderTest) -> Test:
    ss_pure, df_pure = tested.pure_error
    df_lack = tested.df_residual - df_pure
    if not df_pure:
        return not_run("lack_of_fit.no_repeats")
    if df_lack <= 0:
        return not_run("lack_of_fit.no_freedom")
    if ss_pure <= tested.rounding:
        return not_run("lack_of_fit.identical")
    return f_test(
        max(tested.ss_residual - ss_pure, 0) / df_lack / (ss_pure / df_pure),
        df_lack,
        df_pure,
        tested.study.diagnostic_alpha,
        "lack_of_fit",
    )
