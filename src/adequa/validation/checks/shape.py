"""Has the model the right shape? Tests that add curved terms and see whether they explain anything."""

import numpy as np

from adequa.records.results import Test
from adequa.stats.arrays import Floats
from adequa.stats.projection import added_columns
from adequa.validation.checks.f_test import STRICT_LEVEL, f_test, not_run
from adequa.validation.fit_under_test import FitUnderTest


def curvature(tested: FitUnderTest) -> Test:
    if not (tested.is_polynomial and tested.spec.intercept):
        return not_run("curvature.no_polynomial")
    names = [name for name in tested.spec.predictors or [] if f"{name}^2" not in tested.terms[0]]
    if not names:
        return not_run("curvature.nothing_new")
    squares, alignment = np.empty((len(names), tested.n)), np.empty(len(names))
    for index, name in enumerate(names):
        square = np.square(_standardised(tested.observations.columns.numbers[name]), out=squares[index])
        alignment[index] = (square @ tested.fit.residuals) ** 2 / max(square @ square / tested.n - 1, 1e-9)
    return _added_terms(tested, "curvature", squares, least_rank=1, name=names[alignment.argmax()])


def reset(tested: FitUnderTest) -> Test:
    if tested.is_given:
        return not_run("fitted_elsewhere")
    if not tested.spec.intercept:
        return not_run("reset.no_intercept")
    if tested.fit.fitted.var() * tested.n <= tested.rounding:
        return not_run("reset.nothing_new")
    fitted = _standardised(tested.fit.fitted)
    return _added_terms(tested, "reset", np.array([fitted * fitted, fitted * fitted * fitted]), least_rank=2)


def _added_terms(tested: FitUnderTest, topic: str, added: Floats, least_rank: int, **values: str) -> Test:
    rank, explained, left = added_columns(tested.basis, tested.fit.residuals, added)
    if tested.df_residual <= max(rank, least_rank):
        return not_run("added_terms.no_freedom")
    if rank < least_rank:
        return not_run(f"{topic}.nothing_new")
    df = tested.df_residual - rank
    return f_test(
        explained / rank / (max(left, tested.rounding) / df), rank, df, STRICT_LEVEL, topic, **values
    )


def _standardised(values: Floats) -> Floats:
    deviations = values - values.mean()
    deviations /= np.sqrt(deviations @ deviations / len(values))
    return deviations
