"""The model against control rows, which took no part in its fit."""

import math

import numpy as np

from adequa.fitting.error_model import declared_weights
from adequa.records.results import Control, Test
from adequa.records.table import Observations
from adequa.stats.arrays import Floats, finite
from adequa.stats.distributions import chi2_critical, t_critical, t_tail
from adequa.stats.error_structure import ErrorStructure
from adequa.stats.projection import joint_distance
from adequa.validation.checks.f_test import f_test, not_run, outcome
from adequa.validation.fit_under_test import FitUnderTest

BOUND_CONFIDENCE = 0.9


def control_evidence(tested: FitUnderTest, control: Observations, alpha: float) -> Control:
    blocks = list(tested.form.blocks(control.columns, tested.fit.coded))
    on_scale = np.concatenate([values for _, values, _ in blocks])
    observed, predicted = control.response, tested.transform.back(on_scale)
    differences = observed - predicted
    if len(undefined := np.flatnonzero(~np.isfinite(differences))):
        failed = not_run("control.undefined", rows=control.listing(undefined))
        return Control(control.n, None, None, None, failed, failed, failed, failed, failed)
    level = tested.study.diagnostic_alpha
    about_mean = float(np.sum((observed - tested.observations.response.mean()) ** 2))
    rows = np.concatenate([block.T @ tested.inverse for _, _, block in blocks])
    # Differences at the level of rounding have no spread to test with.
    error = math.sqrt(differences.var(ddof=1) / control.n) if control.n > 1 else 0.0
    error = error if error > 1e-12 * np.abs(observed).max() else 0.0
    rmse, units = (
        math.sqrt(np.mean(differences**2)),
        len(control.groups.present()) if control.groups else control.n,
    )
    return Control(
        n=control.n,
        rmse=rmse,
        bias=float(differences.mean()),
        r2=1 - float(differences @ differences) / about_mean if about_mean else None,
        paired_t=_paired_t(float(differences.mean()), error, control.n - 1, level),
        variance_ratio=_variance_ratio(observed, predicted, level),
        joint_f=_joint_f(tested, control, rows, tested.transform.forward(observed) - on_scale, level),
        equivalence=_equivalence(
            float(differences.mean()), error, control.n - 1, tested.study.criteria.margin, level
        ),
        tracking=tracking(observed, predicted, alpha),
        units=units,
        leverage=finite(np.sum((rows @ tested.fit.triangle @ tested.plain_inverse) ** 2) / control.n),
        rmse_bound=rmse * math.sqrt(units / chi2_critical(BOUND_CONFIDENCE, units)),
    )


def _joint_f(
    tested: FitUnderTest, control: Observations, rows: Floats, differences: Floats, level: float
) -> Test:
    if tested.no_scatter:
        return Test(reason=tested.no_scatter)
    errors = _errors_of(tested, control)
    rows, differences = errors.whiten(rows.T).T, errors.whiten(differences)
    if not (np.isfinite(differences).all() and np.isfinite(rows).all()):
        return not_run("joint_f.undefined")
    df = float(tested.freedom.df(np.array(1 / (1 + errors.ratio))))  # those of a new group's variance
    if math.isnan(df):
        return not_run("few_groups", groups=len(tested.errors.sizes), kind=tested.observations.group_kind)
    return f_test(
        joint_distance(rows, differences) / (control.n * tested.variance), control.n, df, level, "joint_f"
    )


def _errors_of(tested: FitUnderTest, control: Observations) -> ErrorStructure:
    """The fit's own structure, for control rows that come from new groups."""
    weights, groups = None, np.arange(control.n)
    if expression := tested.spec.weights:
        unit = np.mean(1 / declared_weights(expression, tested.observations.columns))
        weights = declared_weights(expression, control.columns) * unit
    if control.groups:
        groups = np.unique(control.groups.codes, return_inverse=True)[1]
    return ErrorStructure(weights, groups, tested.errors.ratio)


def _equivalence(bias: float, error: float, df: int, margin: float | None, level: float) -> Test:
    if margin is None:
        return not_run("equivalence.no_margin")
    if not error:
        return not_run("control.no_spread")
    t = (margin - abs(bias)) / error
    p = t_tail(t, df)
    finding = outcome("equivalence", p < level, bias=bias, margin=margin)
    return Test(t, [df], p, t_critical(level, df), p < level, None, level, finding)


def _paired_t(bias: float, error: float, df: int, level: float) -> Test:
    if not error:
        return not_run("control.no_spread")
    p = 2 * t_tail(abs(bias) / error, df)
    finding = outcome("paired_t", p < level)
    return Test(bias / error, [df], p, t_critical(level / 2, df), p < level, None, level, finding)


def _variance_ratio(observed: Floats, predicted: Floats, level: float) -> Test:
    if not (_varies(observed) and _varies(predicted)):
        return not_run("control.no_spread")
    smaller, larger = sorted([float(observed.var()), float(predicted.var())])
    df = len(observed) - 1
    return f_test(larger / smaller, df, df, level, "variance_ratio")


def tracking(observed: Floats, predicted: Floats, alpha: float) -> Test:
    """Whether observed values rise with the predicted ones."""
    df = len(observed) - 2
    if df < 1 or not (_varies(observed) and _varies(predicted)):
        return not_run("tracking.no_spread")
    r = float(np.corrcoef(observed, predicted)[0, 1])
    t = r * math.sqrt(df / max(1 - r * r, 1e-16))
    p = t_tail(t, df)
    finding = outcome("tracking", p < alpha)
    return Test(t, [df], p, t_critical(alpha, df), p < alpha, None, alpha, finding)


def _varies(values: Floats) -> bool:
    return bool(np.ptp(values) > 1e-12 * np.abs(values).max())
