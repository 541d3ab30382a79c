"""Would further terms improve the fit? The test behind curvature, RESET, slopes and the unseen bow."""

import math
from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import Floats
from adequa.stats.moments import Table
from adequa.stats.projection import added_columns, new_directions
from adequa.stats.reml import solve
from adequa.stats.satterthwaite import wald
from adequa.validation.fit_under_test import FitUnderTest


@dataclass(frozen=True)
class Added:
    rank: int  # how many of the terms are new
    f: float = math.nan  # NaN if too few degrees of freedom are left
    df1: int = 0
    df2: float = 0
    scatter: float = math.nan  # what the richer model leaves, to set against `FitUnderTest.scatter`
    error: float = math.nan  # the standard error of a single term's coefficient


def added_terms(tested: FitUnderTest, lines: Floats) -> Added:
    """`lines` has one term a line, and is overwritten."""
    if tested.fit.batch:
        return _with_batch_effect(tested, lines)
    lines = tested.errors.weigh(lines)
    length = float(np.linalg.norm(lines[0]))
    rank, explained, left = added_columns(tested.basis, tested.residuals, lines)
    if not 0 < rank < tested.df_residual:
        return Added(rank)
    variance = max(left, tested.rounding) / (df := tested.df_residual - rank)
    error = math.sqrt(variance) / max(length * float(np.linalg.norm(lines[0])), 1e-300)
    return Added(rank, explained / rank / variance, rank, df, math.sqrt(variance), error)


def _with_batch_effect(tested: FitUnderTest, lines: Floats) -> Added:
    """The batch effect has soaked up what the terms would explain, so it is estimated again with them."""
    length = float(np.linalg.norm(lines[0]))
    new, to_orthonormal = new_directions(tested.plain_basis, lines)
    if not 0 < (rank := to_orthonormal.shape[1]) < tested.df_residual:
        return Added(rank)
    matrix = np.column_stack([tested.plain_basis, new.T @ to_orthonormal])
    table = Table(matrix, np.zeros(matrix.shape[1]), tested.fit.residuals, tested.errors)
    fit = solve(table.moments, guess=np.array([tested.errors.ratio]))
    assert fit.slopes is not None
    covariance, variance = fit.inverse[0, -rank:, -rank:], float(fit.ss_residual[0] / fit.freedom.residual[0])
    root = np.linalg.inv(np.linalg.cholesky(covariance))
    slopes = root @ fit.slopes[:, -rank:, -rank:] @ root.T
    square, df1, df2 = wald(fit.coefficients[:, -rank:] @ root.T, slopes, fit.freedom)
    error = math.sqrt(variance * covariance[0, 0]) / max(length * float(np.linalg.norm(new[0])), 1e-300)
    scatter = math.sqrt(variance * (1 + fit.ratio[0]))
    return Added(rank, float(square[0]) / variance, int(df1[0]), float(df2[0]), scatter, error)
