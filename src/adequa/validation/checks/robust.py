"""Do the terms stay significant once errors may differ in size, or be shared within a group?"""

import numpy as np

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.stats.arrays import Floats
from adequa.stats.distributions import f_tail
from adequa.validation.checks.f_test import not_run
from adequa.validation.checks.influence import pinned_reason
from adequa.validation.fit_under_test import FitUnderTest


def robust_errors(tested: FitUnderTest) -> Test:
    """The statistic is the largest ratio of a robust to an ordinary standard error.

    With groups, p is that of the weakest term that must be significant, and `reject` says that it is not.
    """
    if tested.is_given:
        return not_run("fitted_elsewhere")
    if tested.robust_scatter is None or tested.robust_errors is None:
        return Test(
            reason=pinned_reason(tested) if tested.clusters is None else Finding("robust_errors.one_group")
        )
    ordinary = np.linalg.norm(tested.natural_root, axis=1) * tested.variance**0.5
    ratio = float(np.max(tested.robust_errors / ordinary))
    if tested.clusters is None or not tested.required_terms:
        return Test(
            ratio, finding=Finding("robust_errors", ratio=ratio, clustered=tested.clusters is not None)
        )
    df, level = int(tested.clusters.max()), tested.study.term_level
    names, terms = tested.terms
    p = {
        names[term]: _wald_p(tested, tested.robust_scatter, terms.columns[term], df)
        for term in tested.required_terms
    }
    weak = [name for name, each in p.items() if each >= level]
    finding = Finding("robust_errors", ratio=ratio, clustered=True, weak=weak)
    return Test(ratio, [df], max(p.values()), None, bool(weak), None, level, finding)


def _wald_p(tested: FitUnderTest, scatter: Floats, columns: list[int], df: int) -> float:
    directions = np.linalg.qr(tested.inverse[columns].T)[0]
    sizes, axes = np.linalg.eigh(directions.T @ scatter @ directions)
    if sizes[0] <= 1e-12 * tested.variance:  # too few groups to measure this term's error
        return 1.0
    effects = tested.fit.triangle @ tested.fit.coded @ directions @ axes
    return f_tail(float(np.sum(effects**2 / sizes)) / len(columns), len(columns), df)
