"""Do the terms stay significant once errors may differ in size, or be shared within a group?"""

import numpy as np

from adequa.records.findings import Finding
from adequa.records.results import Test
from adequa.stats.arrays import Floats, Ints
from adequa.stats.distributions import f_tail
from adequa.stats.projection import clustered_scatter, hc3_scatter
from adequa.validation.checks.f_test import not_run
from adequa.validation.checks.influence import pinned_reason
from adequa.validation.fit_under_test import FitUnderTest


class RobustErrors:
    """Standard errors from the residuals themselves: clustered if groups have no batch effect, else HC3."""

    def __init__(self, tested: FitUnderTest) -> None:
        self.tested, self.clusters = tested, _clusters(tested)
        self.scatter = self._scatter()
        self.errors: Floats | None = None
        if self.scatter is not None:
            root = tested.natural_root
            self.errors = np.sqrt(np.maximum(np.sum(root @ self.scatter * root, 1), 0))

    def _scatter(self) -> Floats | None:
        tested = self.tested
        if tested.no_scatter or tested.is_given:
            return None
        if self.clusters is not None:
            return (
                clustered_scatter(tested.basis, tested.residuals, self.clusters)
                if self.clusters.any()
                else None
            )
        if len(tested.pinned) or (tested.fit.batch and not tested.fit.batch.separable):
            return None
        return hc3_scatter(tested.basis, tested.residuals, tested.influence.leverage)

    def test(self) -> Test:
        """The statistic is the largest ratio of a robust to an ordinary standard error.

        With clusters, p is that of the weakest term that must be significant, and `reject` says it is not.
        """
        tested, clusters = self.tested, self.clusters
        if tested.no_scatter or tested.is_given:
            return Test(reason=tested.no_scatter or Finding("fitted_elsewhere"))
        if self.scatter is None or self.errors is None:
            return (
                Test(reason=pinned_reason(tested))
                if len(tested.pinned)
                else not_run("robust_errors.few_groups")
            )
        ratio = float(
            np.max(self.errors / np.linalg.norm(tested.natural_root, axis=1)) / tested.variance**0.5
        )
        if clusters is None or not tested.required_terms:
            return Test(ratio, finding=Finding("robust_errors", ratio=ratio, clustered=clusters is not None))
        df, level = int(clusters.max()), tested.study.term_level
        names, terms = tested.terms
        p = {
            names[term]: _wald_p(tested, self.scatter, terms.columns[term], df)
            for term in tested.required_terms
        }
        weak = [name for name, each in p.items() if each >= level]
        finding = Finding("robust_errors", ratio=ratio, clustered=True, weak=weak)
        return Test(ratio, [df], max(p.values()), None, bool(weak), None, level, finding)


def _clusters(tested: FitUnderTest) -> Ints | None:
    if tested.observations.groups is None or tested.fit.batch:
        return None
    present, clusters = np.unique(tested.observations.groups.codes, return_inverse=True)
    return clusters if len(present) < tested.n else None


def _wald_p(tested: FitUnderTest, scatter: Floats, columns: list[int], df: int) -> float:
    directions = np.linalg.qr(tested.inverse[columns].T)[0]
    sizes, axes = np.linalg.eigh(directions.T @ scatter @ directions)
    if sizes[0] <= 1e-12 * tested.variance:  # too few groups to measure this term's error
        return 1.0
    effects = tested.fit.triangle @ tested.fit.coded @ directions @ axes
    return f_tail(float(np.sum(effects**2 / sizes)) / len(columns), len(columns), df)
