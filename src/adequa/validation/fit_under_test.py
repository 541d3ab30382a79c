"""One fit with the quantities that its tests share. Each is computed once, when first needed."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.families.forms import Form, GivenForm, LinearForm
from adequa.families.transforms import Transform
from adequa.fitting.candidates import trials_variance
from adequa.fitting.records import Fit
from adequa.records.findings import Finding
from adequa.records.table import Observations
from adequa.stats.arrays import Floats, Ints
from adequa.stats.least_squares import EXACT_FIT
from adequa.stats.projection import NO_FREEDOM, clustered_scatter, hc3_scatter
from adequa.stats.pruning import Terms
from adequa.study.schema import ModelSpec, Study


@dataclass(frozen=True)
class FitUnderTest:
    fit: Fit
    observations: Observations
    study: Study

    @property
    def spec(self) -> ModelSpec:
        return self.fit.spec

    @property
    def form(self) -> Form:
        return self.fit.form

    @property
    def n(self) -> int:
        return self.observations.n

    @property
    def df_model(self) -> int:
        return self.fit.p - self.spec.intercept

    @property
    def df_residual(self) -> int:
        return self.n - self.fit.p

    @property
    def transform(self) -> Transform:
        return self.spec.scale

    @property
    def is_given(self) -> bool:
        return isinstance(self.form, GivenForm)

    @property
    def is_polynomial(self) -> bool:
        return isinstance(self.form, LinearForm) and self.form.polynomial

    @property
    def components(self) -> int:
        return self.form.components if isinstance(self.form, LinearForm) else 0

    @cached_property
    def y(self) -> Floats:
        """The response on the scale of the fit."""
        return self.transform.forward(self.observations.response)

    @cached_property
    def ss_residual(self) -> float:
        return float(self.fit.residuals @ self.fit.residuals)

    @cached_property
    def ss_about_mean(self) -> float:
        return float(np.sum((self.y - self.y.mean()) ** 2))

    @cached_property
    def ss_total(self) -> float:
        return self.ss_about_mean if self.spec.intercept else float(self.y @ self.y)

    @cached_property
    def rounding(self) -> float:
        """A sum of squares below this is rounding error."""
        return EXACT_FIT * float(self.y @ self.y)

    @cached_property
    def no_scatter(self) -> Finding | None:
        """Why nothing can be tested against the residuals, if that is so."""
        if self.df_residual == 0:
            return Finding("no_scatter.saturated", n=self.n)
        return Finding("no_scatter.exact") if self.ss_residual == 0 else None

    @property
    def variance(self) -> float:
        return self.ss_residual / self.df_residual if self.df_residual else math.nan

    @cached_property
    def trials(self) -> tuple[float, int] | None:
        return trials_variance(self.study, self.spec)

    @cached_property
    def terms(self) -> tuple[list[str], Terms]:
        return self.form.terms()

    @cached_property
    def required_terms(self) -> list[int]:
        """The terms that must be significant."""
        names, terms = self.terms
        return np.flatnonzero(terms.tested(np.ones(len(names), bool))).tolist()

    @cached_property
    def inverse(self) -> Floats:
        """R⁻¹, which turns a row of coded columns into the coordinates of `basis`."""
        return np.linalg.inv(self.fit.triangle)

    @cached_property
    def basis(self) -> Floats:
        """Q: orthonormal columns that span the model, or a curve's tangent plane."""
        basis = np.empty((self.n, len(self.fit.coded)))
        for rows, _, block in self.form.blocks(self.observations.columns, self.fit.coded):
            np.matmul(block.T, self.inverse, out=basis[rows])
        return basis

    @cached_property
    def leverage(self) -> Floats:
        return np.minimum(np.einsum("ij,ij->i", self.basis, self.basis), 1.0)

    @cached_property
    def pinned(self) -> Ints:
        """The observations of leverage 1, which the fit must pass through."""
        return np.flatnonzero(1 - self.leverage < NO_FREEDOM)

    @cached_property
    def deleted_residuals(self) -> Floats:
        """Each observation's error when it is left out of the fit; NaN at leverage 1."""
        freedom = 1 - self.leverage
        freedom[self.pinned] = np.nan
        return self.fit.residuals / freedom

    @cached_property
    def studentised(self) -> Floats:
        """Each residual over its standard error in a fit without it."""
        own = self.fit.residuals * self.deleted_residuals
        others = np.maximum(self.ss_residual - own, max(self.rounding, 1e-14 * self.ss_residual))
        return np.sign(self.fit.residuals) * np.sqrt(own * (self.df_residual - 1) / others)

    @cached_property
    def cook(self) -> Floats:
        return self.deleted_residuals**2 * self.leverage / (self.fit.p * self.variance)

    @cached_property
    def clusters(self) -> Ints | None:
        """Each observation's group, where a group holds several."""
        if self.observations.groups is None:
            return None
        present, clusters = np.unique(self.observations.groups.codes, return_inverse=True)
        return clusters if len(present) < self.n else None

    @cached_property
    def robust_scatter(self) -> Floats | None:
        """The covariance of Qᵀy without assuming equal, independent errors."""
        if self.no_scatter or self.is_given:
            return None
        if self.clusters is not None:
            return (
                clustered_scatter(self.basis, self.fit.residuals, self.clusters)
                if self.clusters.any()
                else None
            )
        return None if len(self.pinned) else hc3_scatter(self.basis, self.fit.residuals, self.leverage)

    @cached_property
    def natural_root(self) -> Floats:
        """Times its transpose, this is (XᵀX)⁻¹ in natural units."""
        return self.fit.to_natural @ self.inverse

    @cached_property
    def robust_errors(self) -> Floats | None:
        if self.robust_scatter is None:
            return None
        return np.sqrt(np.maximum(np.sum(self.natural_root @ self.robust_scatter * self.natural_root, 1), 0))

    @cached_property
    def pure_error(self) -> tuple[float, int]:
        """The sum of squares within settings, and its degrees of freedom."""
        settings = self.observations.settings
        counts = np.bincount(settings)
        if len(counts) == self.n:
            return 0.0, 0
        return float(
            np.sum((self.y - (np.bincount(settings, self.y) / counts)[settings]) ** 2)
        ), self.n - len(counts)

    @cached_property
    def signature(self) -> tuple[float, ...]:
        """Equal for two fits that span the same model: sums that depend on the span alone."""
        weights = np.arange(self.n) * 0.6180339887498949
        weights -= np.floor(weights)
        spread = math.sqrt(self.ss_about_mean)
        residuals = self.fit.residuals / spread
        return (
            self.fit.p,
            float(self.leverage @ weights),
            float(residuals @ residuals),
            float(residuals @ weights),
        )


def finite(value: float | np.floating | None) -> float | None:
    return float(value) if value is not None and math.isfinite(value) else None
