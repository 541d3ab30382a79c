"""Do the terms stay significant once errors may differ in size, or be shared within a group?"""

import numpy as np

from adequa.errors import listing
from adequa.formatting import number
from adequa.records.results import Test
from adequa.stats.arrays import Floats
from adequa.stats.distributions import f_tail
from adequa.validation.case import Case
from adequa.validation.checks.common import FITTED_ELSEWHERE
from adequa.validation.checks.influence import pinned_reason


def robust_errors(case: Case) -> Test:
    """The statistic is the largest ratio of a robust to an ordinary standard error.

    With groups, p is that of the weakest term that must be significant, and `reject` says that it is not.
    """
    if case.is_given:
        return FITTED_ELSEWHERE
    if case.robust_scatter is None or case.robust_errors is None:
        return Test(reason=pinned_reason(case) if case.clusters is None else "All rows belong to one group.")
    ordinary = np.linalg.norm(case.natural_root, axis=1) * case.variance**0.5
    ratio = float(np.max(case.robust_errors / ordinary))
    kind = "Robust (HC3) standard errors" if case.clusters is None else "Standard errors clustered by group"
    sizes = f"{kind} are up to {number(ratio, 3)} times the ordinary ones"
    if case.clusters is None or not case.tested_terms:
        return Test(ratio, finding=sizes + ("; quote them instead." if ratio > 1.5 else "."))
    df, level = int(case.clusters.max()), case.study.term_level
    names, terms = case.terms
    p = {
        names[term]: _wald_p(case, case.robust_scatter, terms.columns[term], df) for term in case.tested_terms
    }
    weak = [name for name, each in p.items() if each >= level]
    outcome = (
        f"these terms are not significant: {listing(weak)}. Test more batches" if weak else "all terms pass"
    )
    return Test(
        ratio, [df], max(p.values()), None, bool(weak), None, level, f"{sizes}; with them, {outcome}."
    )


def _wald_p(case: Case, scatter: Floats, columns: list[int], df: int) -> float:
    directions = np.linalg.qr(case.inverse[columns].T)[0]
    sizes, axes = np.linalg.eigh(directions.T @ scatter @ directions)
    if sizes[0] <= 1e-12 * case.variance:  # too few groups to measure this term's error
        return 1.0
    effects = case.fit.triangle @ case.fit.coded @ directions @ axes
    return f_tail(float(np.sum(effects**2 / sizes)) / len(columns), len(columns), df)
