"""Is the model as accurate as the experiment? Tests against the scatter of repeated runs."""

from adequa.formatting import number
from adequa.records.results import Test
from adequa.validation.case import Case
from adequa.validation.checks.common import f_test


def reproducibility(case: Case) -> Test:
    if case.trials is None:
        return Test(reason="The study lists no extra trials.")
    variance, df = case.trials
    sizes = f"(SER {number(case.variance**0.5, 3)} against {number(variance**0.5, 3)})"
    return f_test(
        case.variance / variance,
        case.df_residual,
        df,
        case.study.diagnostic_alpha,
        f"The model misses by more than the extra trials scatter {sizes}: look for a missing term or factor.",
        f"The model's error cannot be told from the scatter of the extra trials {sizes}.",
    )


def lack_of_fit(case: Case) -> Test:
    ss_pure, df_pure = case.pure_error
    df_lack = case.df_residual - df_pure
    if not df_pure:
        return Test(reason="No setting was run twice, so there is no pure error to compare with.")
    if df_lack <= 0:
        return Test(reason="The model has a coefficient for every setting, so no lack of fit can show.")
    if ss_pure <= case.rounding:
        return Test(reason="Repeated settings gave identical values, so they measure no error.")
    return f_test(
        max(case.ss_residual - ss_pure, 0) / df_lack / (ss_pure / df_pure),
        df_lack,
        df_pure,
        case.study.diagnostic_alpha,
        "The model misses by more than repeats of one setting differ: try a richer model or a further "
        "predictor.",
        "No lack of fit was detected beyond the scatter of repeated settings.",
    )
