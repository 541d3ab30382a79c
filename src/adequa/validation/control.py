"""The model against control rows, which took no part in its fit."""

import math

import numpy as np

from adequa.formatting import number, short
from adequa.records.results import Control, Test
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.stats.distributions import t_critical, t_tail
from adequa.stats.projection import joint_distance
from adequa.validation.case import Case
from adequa.validation.checks.common import f_test

NO_SPREAD = Test(reason="It needs at least two control observations, with values that differ.")


def control_evidence(case: Case, control: Observations, alpha: float) -> Control:
    blocks = list(case.fit.form.blocks(control.columns, case.fit.coded))
    on_scale = np.concatenate([values for _, values, _ in blocks])
    observed, predicted = control.response, case.transform.back(on_scale)
    differences = observed - predicted
    if len(undefined := np.flatnonzero(~np.isfinite(differences))):
        failed = Test(reason=f"The model is undefined for the control {control.listing(undefined)}.")
        return Control(control.n, None, None, None, failed, failed, failed, failed, failed)
    level = case.study.diagnostic_alpha
    about_mean = float(np.sum((observed - case.observations.response.mean()) ** 2))
    rows = np.concatenate([block.T @ case.inverse for _, _, block in blocks])
    # Differences at the level of rounding have no spread to test with.
    error = math.sqrt(differences.var(ddof=1) / control.n) if control.n > 1 else 0.0
    error = error if error > 1e-12 * np.abs(observed).max() else 0.0
    return Control(
        n=control.n,
        rmse=math.sqrt(np.mean(differences**2)),
        bias=float(differences.mean()),
        r2=1 - float(differences @ differences) / about_mean if about_mean else None,
        paired_t=_paired_t(float(differences.mean()), error, control.n - 1, level),
        variance_ratio=_variance_ratio(observed, predicted, level),
        joint_f=_joint_f(case, rows, case.transform.forward(observed) - on_scale, level),
        equivalence=_equivalence(
            float(differences.mean()), error, control.n - 1, case.study.criteria.margin, level
        ),
        tracking=_tracking(observed, predicted, alpha),
    )


def _joint_f(case: Case, rows: Floats, differences: Floats, level: float) -> Test:
    if case.no_scatter:
        return Test(reason=case.no_scatter)
    if not (np.isfinite(differences).all() and np.isfinite(rows).all()):
        return Test(reason="A control value is undefined on the scale of the fit.")
    return f_test(
        joint_distance(rows, differences) / (len(differences) * case.variance),
        len(differences),
        case.df_residual,
        level,
        "The control mixes miss their predictions by more than the fit leads one to expect: check whether "
        "they differ in materials or curing, or lie beyond the fitted mixes.",
        "The control mixes' errors cannot be told from those that the fit leads one to expect.",
    )


def _equivalence(bias: float, error: float, df: int, margin: float | None, level: float) -> Test:
    if margin is None:
        return Test(reason="The study declares no acceptable bias (criteria.margin).")
    if not error:
        return NO_SPREAD
    t = (margin - abs(bias)) / error
    p = t_tail(t, df)
    finding = (
        f"The bias of {number(bias, 3)} {'is' if p < level else 'could not be'} shown to lie within "
        f"±{short(margin)}."
    )
    return Test(t, [df], p, t_critical(level, df), p < level, None, level, finding)


def _paired_t(bias: float, error: float, df: int, level: float) -> Test:
    if not error:
        return NO_SPREAD
    p = 2 * t_tail(abs(bias) / error, df)
    finding = (
        "The predictions are biased." if p < level else "No bias was detected, which does not show accuracy."
    )
    return Test(bias / error, [df], p, t_critical(level / 2, df), p < level, None, level, finding)


def _variance_ratio(observed: Floats, predicted: Floats, level: float) -> Test:
    if not (_varies(observed) and _varies(predicted)):
        return NO_SPREAD
    smaller, larger = sorted([float(observed.var()), float(predicted.var())])
    df = len(observed) - 1
    clear = "No difference in spread was detected, which does not show accuracy."
    return f_test(larger / smaller, df, df, level, "Observed and predicted values differ in spread.", clear)


def _tracking(observed: Floats, predicted: Floats, alpha: float) -> Test:
    df = len(observed) - 2
    if df < 1 or not (_varies(observed) and _varies(predicted)):
        return Test(reason="It needs at least three control observations, with values that differ.")
    r = float(np.corrcoef(observed, predicted)[0, 1])
    t = r * math.sqrt(df / max(1 - r * r, 1e-16))
    p = t_tail(t, df)
    finding = f"Observed values {'rise' if p < alpha else 'were not shown to rise'} with the predicted ones."
    return Test(t, [df], p, t_critical(alpha, df), p < alpha, None, alpha, finding)


def _varies(values: Floats) -> bool:
    return bool(np.ptp(values) > 1e-12 * np.abs(values).max())
