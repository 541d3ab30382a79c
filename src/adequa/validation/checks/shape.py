"""Has the model the right shape? Tests that add curved terms and see whether they explain anything."""

import numpy as np

from adequa.records.results import Test
from adequa.stats.arrays import Floats
from adequa.stats.projection import added_columns
from adequa.validation.case import Case
from adequa.validation.checks.common import FITTED_ELSEWHERE, STRICT_LEVEL, f_test


def curvature(case: Case) -> Test:
    if not (case.is_polynomial and case.fit.spec.intercept):
        return Test(reason="It applies only to polynomial models with an intercept.")
    names = [name for name in case.fit.spec.predictors or [] if f"{name}^2" not in case.terms[0]]
    nothing_new = "Each predictor's square is in the model already, or has too few levels to be fitted."
    if not names:
        return Test(reason=nothing_new)
    squares, alignment = np.empty((len(names), case.n)), np.empty(len(names))
    for index, name in enumerate(names):
        square = np.square(_standardised(case.observations.columns.numbers[name]), out=squares[index])
        alignment[index] = (square @ case.fit.residuals) ** 2 / max(square @ square / case.n - 1, 1e-9)
    return _added_terms(
        case,
        squares,
        least_rank=1,
        nothing_new=nothing_new,
        found=f"The response curves, most of all along {names[alignment.argmax()]}, and the model "
        "does not follow: add squares, or try a logarithm or a strength law.",
        clear="No missing square of a predictor was detected.",
    )


def reset(case: Case) -> Test:
    if case.is_given:
        return FITTED_ELSEWHERE
    if not case.fit.spec.intercept:
        return Test(reason="It needs a model with an intercept.")
    nothing_new = "The fitted values take too few different values for their squares and cubes to be new."
    if case.fit.fitted.var() * case.n <= case.rounding:
        return Test(reason=nothing_new)
    fitted = _standardised(case.fit.fitted)
    return _added_terms(
        case,
        np.array([fitted * fitted, fitted * fitted * fitted]),
        least_rank=2,
        nothing_new=nothing_new,
        found=(
            "The residuals bend with the fitted values, so the model's form is wrong: try a transform of "
            "the response, or another family."
        ),
        clear="No bend in the residuals was detected.",
    )


def _added_terms(
    case: Case, added: Floats, least_rank: int, nothing_new: str, found: str, clear: str
) -> Test:
    rank, explained, left = added_columns(case.basis, case.fit.residuals, added)
    if case.df_residual <= max(rank, least_rank):
        return Test(reason="Too few residual degrees of freedom are left to add its terms.")
    if rank < least_rank:
        return Test(reason=nothing_new)
    df = case.df_residual - rank
    return f_test(explained / rank / (max(left, case.rounding) / df), rank, df, STRICT_LEVEL, found, clear)


def _standardised(values: Floats) -> Floats:
    deviations = values - values.mean()
    deviations /= np.sqrt(deviations @ deviations / len(values))
    return deviations
