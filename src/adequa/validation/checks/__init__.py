"""The registry of diagnostic tests. Each takes a fit that has residual scatter, and returns a `Test`."""

from collections.abc import Callable

from adequa.records.results import Test
from adequa.validation.case import Case
from adequa.validation.checks import influence, replication, residuals, robust, shape

CHECKS: dict[str, Callable[[Case], Test]] = {
    "reproducibility": replication.reproducibility,
    "lack_of_fit": replication.lack_of_fit,
    "curvature": shape.curvature,
    "reset": shape.reset,
    "outlier": influence.outlier,
    "leverage": influence.leverage,
    "cook": influence.cook,
    "shapiro_wilk": residuals.normality,
    "breusch_pagan": residuals.constant_variance,
    "durbin_watson": residuals.durbin_watson,
    "robust_errors": robust.robust_errors,
}


def run_checks(case: Case) -> dict[str, Test]:
    return {
        name: Test(reason=case.no_scatter) if case.no_scatter else check(case)
        for name, check in CHECKS.items()
    }
