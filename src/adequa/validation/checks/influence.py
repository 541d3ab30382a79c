"""Does the fit hang on single observations? Outliers, leverage and Cook's distance."""

import numpy as np

from adequa.formatting import number
from adequa.records.results import Test
from adequa.stats.arrays import Floats, Ints
from adequa.stats.distributions import t_critical, t_tail
from adequa.validation.case import Case
from adequa.validation.checks.common import FITTED_ELSEWHERE, STRICT_LEVEL

COOK_LIMIT = 1.0
LEVERAGE_MULTIPLE = 3  # of the mean leverage p/n


def outlier(case: Case) -> Test:
    if case.is_given:
        return FITTED_ELSEWHERE
    if len(case.pinned):
        return Test(reason=pinned_reason(case))
    df = case.df_residual - 1
    if df < 1:
        return Test(reason="With one residual degree of freedom, no observation can be judged by the others.")
    sizes = np.abs(case.studentised)
    largest = float(sizes.max())
    p = min(2 * case.n * t_tail(largest, df), 1.0)
    critical = t_critical(STRICT_LEVEL / (2 * case.n), df)
    rows = case.observations.listing(_largest_first(sizes, min(critical, largest)))
    finding = (
        f"Outlying, too far from the model to be chance: {rows}. Check the lab record, and exclude only "
        "for a cause found there."
        if p < STRICT_LEVEL
        else f"No outlier was detected; the largest residual is in {rows}."
    )
    return Test(largest, [df], p, critical, p < STRICT_LEVEL, None, STRICT_LEVEL, finding)


def leverage(case: Case) -> Test:
    if case.is_given:
        return FITTED_ELSEWHERE
    limit = min(LEVERAGE_MULTIPLE * case.fit.p / case.n, 0.99)
    remote = _largest_first(case.leverage, limit)
    finding = (
        f"Far from the other settings: {case.observations.listing(remote)}. Further mixes near there would "
        "steady the fit."
        if len(remote)
        else "No setting lies unusually far from the others."
    )
    return Test(float(case.leverage.max()), critical=limit, reject=bool(len(remote)), finding=finding)


def cook(case: Case) -> Test:
    if case.is_given:
        return FITTED_ELSEWHERE
    if len(case.pinned):
        return Test(reason=pinned_reason(case))
    largest = float(case.cook.max())
    rows = case.observations.listing(_largest_first(case.cook, min(COOK_LIMIT, largest)))
    finding = (
        f"The coefficients would change markedly without {rows}: confirm that result by a repeat."
        if largest >= COOK_LIMIT
        else (
            f"No single observation was found to steer the fit; the most influential is {rows}, at "
            f"{number(largest, 2)}."
        )
    )
    return Test(largest, critical=COOK_LIMIT, reject=largest >= COOK_LIMIT, finding=finding)


def pinned_reason(case: Case) -> str:
    return (
        f"The fit must pass through {case.observations.listing(case.pinned)} (leverage 1), whatever was "
        "measured there. Test further mixes near there."
    )


def _largest_first(values: Floats, limit: float) -> Ints:
    beyond = np.flatnonzero(values >= limit * (1 - 1e-9))
    return beyond[np.argsort(-values[beyond].astype(np.float32), kind="stable")]
