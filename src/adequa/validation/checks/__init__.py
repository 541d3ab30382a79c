"""The registry of diagnostic tests. Each takes a fit that has residual scatter, and returns a `Test`."""

from collections.abc import Callable

from adequa.records.results import Test
from adequa.validation.checks import influence, replication, residuals, shape
from adequa.validation.fit_under_test import FitUnderTest

CHECKS: dict[str, Callable[[FitUnderTest], Test]] = {
    "reproducibility": replication.reproducibility,
    "lack_of_fit": replication.lack_of_fit,
    "curvature": shape.curvature,
    "reset": shape.reset,
    "factor_slopes": shape.factor_slopes,
    "outlier": influence.outlier,
    "leverage": influence.leverage,
    "cook": influence.cook,
    "shapiro_wilk": residuals.normality,
    "breusch_pagan": residuals.constant_variance,
    "durbin_watson": residuals.durbin_watson,
}


def run_checks(tested: FitUnderTest) -> dict[str, Test]:
    return {
        name: Test(reason=tested.no_scatter) if tested.no_scatter else check(tested)
        for name, check in CHECKS.items()
    }
