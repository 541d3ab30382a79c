"""One fit with the quantities that its tests share. Each is computed once, when first needed.

Tests work on the whitened fit, in which errors are equal and independent whatever they are in the rows.
What is marked plain belongs to the rows as they are: R², the SER and the textbook tables use that.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.families.forms import Form, GivenForm, LinearForm
from adequa.families.transforms import Transform
from adequa.fitting.error_model import error_structure
from adequa.fitting.records import Fit
from adequa.fitting.term_choice import trials_variance
from adequa.records.findings import Finding
from adequa.records.table import Observations
from adequa.stats.arrays import Floats, Ints
from adequa.stats.error_structure import ErrorStructure
from adequa.stats.least_squares import EXACT_FIT, inverse_of
from adequa.stats.projection import NO_FREEDOM
from adequa.stats.satterthwaite import Freedom, wald
from adequa.stats.terms import Terms
from adequa.study.schema import ModelSpec, Study


@dataclass(frozen=True)
class FitUnderTest:
    """A fit with its rows, and each quantity that several tests share."""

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
    def transform(self) -> Transform:
        return self.spec.scale

    @property
    def is_given(self) -> bool:
        """The predictions were made elsewhere."""
        return isinstance(self.form, GivenForm)

    @property
    def is_polynomial(self) -> bool:
        return isinstance(self.form, LinearForm) and self.form.polynomial

    @property
    def components(self) -> int:
        return self.form.components if isinstance(self.form, LinearForm) else 0

    @property
    def about_zero(self) -> bool:
        """F compares the model with 0, since it cannot reduce to the mean."""
        return not self.spec.intercept or (self.spec.definition.kind == "curve" and self.fit.p == 1)

    @property
    def spans_constant(self) -> bool:
        return self.spec.intercept and self.spec.definition.is_linear

    @property
    def n(self) -> int:
        return self.observations.n

    @property
    def df_model(self) -> int:
        return self.fit.p - (not self.about_zero)

    @property
    def df_residual(self) -> int:
        return self.n - self.fit.p

    @cached_property
    def terms(self) -> tuple[list[str], Terms]:
        return self.form.terms()

    @cached_property
    def required_terms(self) -> list[int]:
        """The terms that must be significant."""
        return np.flatnonzero(self.terms[1].required()).tolist()

    @cached_property
    def trials(self) -> tuple[float, int] | None:
        return trials_variance(self.study, self.spec)

    # The plain fit.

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
        return float(self.y @ self.y) if self.about_zero else self.ss_about_mean

    @property
    def ms_residual(self) -> float:
        return self.ss_residual / self.df_residual if self.df_residual else math.nan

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

    @cached_property
    def plain_inverse(self) -> Floats:
        """R⁻¹, which turns a row of coded columns into the coordinates of `plain_basis`."""
        return inverse_of(self.fit.plain_triangle)

    @cached_property
    def plain_basis(self) -> Floats:
        """Q: orthonormal columns that span the model, or a curve's tangent plane."""
        basis = np.empty((self.n, len(self.fit.coded)))
        for rows, _, block in self.form.blocks(self.observations.columns, self.fit.coded):
            np.matmul(block.T, self.plain_inverse, out=basis[rows])
        return basis

    @cached_property
    def plain_leverage(self) -> Floats:
        return np.minimum(np.einsum("ij,ij->i", self.plain_basis, self.plain_basis), 1.0)

    @cached_property
    def pinned(self) -> Ints:
        """The observations of leverage 1, which the fit must pass through."""
        return np.flatnonzero(1 - self.plain_leverage < NO_FREEDOM)

    # The whitened fit.

    @cached_property
    def errors(self) -> ErrorStructure:
        if self.no_scatter:
            return ErrorStructure()
        return error_structure(self.spec, self.observations).at(self.fit.batch.ratio if self.fit.batch else 0)

    @property
    def is_textbook(self) -> bool:
        """Its tests are those for equal, independent errors: it has no weights, and any batch effect is 0."""
        batch = self.fit.batch
        return self.errors.weights is None and not (batch and (batch.ratio or batch.vagueness))

    @cached_property
    def residuals(self) -> Floats:
        return self.errors.whiten(self.fit.residuals)

    @cached_property
    def variance(self) -> float:
        """σ²: within a group, and at the mean weight."""
        if self.fit.batch:
            return self.fit.batch.variance
        return float(self.residuals @ self.residuals) / self.df_residual if self.df_residual else math.nan

    @property
    def scatter(self) -> float:
        """The standard deviation of a result from a new group. With plain errors it is the SER."""
        return math.sqrt(self.variance * (1 + self.errors.ratio))

    @cached_property
    def inverse(self) -> Floats:
        """R⁻¹, which turns a row of coded columns into the coordinates of `basis`."""
        return self.plain_inverse if self.errors.is_plain else inverse_of(self.fit.triangle)

    @cached_property
    def to_basis(self) -> Floats:
        """From the coordinates of `plain_basis` to those of `basis`."""
        return self.fit.plain_triangle @ self.inverse

    @cached_property
    def basis(self) -> Floats:
        if self.errors.is_plain:
            return self.plain_basis
        return self.errors.whiten((self.plain_basis @ self.to_basis).T).T

    @cached_property
    def effects(self) -> Floats:
        """The response in the coordinates of `basis`: uncorrelated, and each with the variance σ²."""
        if isinstance(self.form, LinearForm):
            return self.fit.triangle @ self.fit.coded
        return self.errors.whiten(self.y) @ self.basis

    @cached_property
    def natural_root(self) -> Floats:
        """Times its transpose and σ², this is the covariance of the coefficients in natural units."""
        return self.fit.to_natural @ self.inverse

    @cached_property
    def freedom(self) -> Freedom:
        batch = self.fit.batch
        return Freedom(self.df_residual, batch.drift if batch else 0.0, batch.vagueness if batch else 0.0)

    @cached_property
    def slopes(self) -> Floats | None:
        """How the covariance of `effects` grows with the batch effect's ratio. None without one."""
        if not self.fit.batch:
            return None
        parts = self.errors.group_parts(self.basis.T)
        return (parts * (self.errors.sizes * self.errors.trust)) @ parts.T

    def df_of(self, contrasts: Floats) -> Floats:
        """The degrees of freedom of each line of weights on `effects`. NaN where the data give none."""
        if self.slopes is None:
            return np.full(len(contrasts), float(self.df_residual))
        growth = np.sum(contrasts @ self.slopes * contrasts, axis=1)
        return self.freedom.df(growth / np.sum(contrasts**2, axis=1))

    def joint(self, directions: Floats) -> tuple[float, int, float]:
        """The mean square of `effects` along orthonormal columns, and its two degrees of freedom."""
        effects = self.effects @ directions
        if self.slopes is None:
            return float(effects @ effects) / len(effects), len(effects), self.df_residual
        square, df1, df2 = wald(effects, directions.T @ self.slopes @ directions, self.freedom)
        return float(square), int(df1), float(df2)

    @cached_property
    def signature(self) -> tuple[float, ...]:
        """Equal for two fits that span the same model: sums that depend on the span and the errors alone."""
        weights = np.arange(self.n) * 0.6180339887498949
        weights -= np.floor(weights)
        residuals = self.fit.residuals / math.sqrt(self.ss_about_mean)
        sums = (self.plain_leverage @ weights, residuals @ residuals, residuals @ weights)
        return self.fit.p, bool(self.fit.batch), *map(float, sums)

    @cached_property
    def influence(self) -> "Influence":
        return Influence(self)


class Influence:
    """What leaving out each single observation would do, with the batch effect held. NaN at leverage 1."""

    def __init__(self, tested: FitUnderTest) -> None:
        errors, residuals = tested.errors, tested.fit.residuals
        pull, own = errors.shrink(tested.residuals), errors.own_information()
        if errors.is_plain:
            spent = moved = tested.plain_leverage
        else:
            shrunk = errors.shrink(tested.basis.T).T
            spent = np.einsum("ij,ij->i", shrunk, shrunk)
            moved = np.einsum("ij,ij->i", tested.plain_basis @ tested.to_basis, shrunk)
        left = own - spent
        left[tested.pinned] = np.nan
        shift = pull / left
        ss = tested.variance * tested.df_residual
        others = np.maximum(ss - pull * shift, max(tested.rounding, 1e-14 * ss))
        self.leverage = np.minimum(spent / own, 1.0)
        self.deleted_residuals = residuals + moved * shift
        self.studentised = np.sign(pull) * np.sqrt(pull * shift * (tested.df_residual - 1) / others)
        self.cook = shift**2 * spent / (tested.fit.p * tested.variance)
