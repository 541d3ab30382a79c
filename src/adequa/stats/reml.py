"""Fits a stack of tables from their moments. With groups, REML finds the ratio of the two variances."""

from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import SMALL_MATRIX, Floats, Ints, Mask
from adequa.stats.moments import Moments
from adequa.stats.satterthwaite import UNKNOWN, Freedom

LARGEST_STEP, LAST_STEP, MOST_STEPS = 3.0, 1e-9, 60  # in ln(1 + ratio × the mean size of a group)
HUGE_RATIO = 1e5


@dataclass(frozen=True)
class Solved:
    """A stack of fits. Each has its own `columns`, and the other arrays follow their order."""

    columns: Ints
    coefficients: Floats
    inverse: Floats  # of XᵀX, whitened
    ss_residual: Floats  # whitened
    ratio: Floats
    freedom: Freedom
    slopes: Floats | None  # the derivative of `inverse` by the ratio; None without groups
    separable: Mask  # the data can tell the two variances apart

    def on_all_columns(self, values: Floats, width: int) -> Floats:
        """Values that follow `columns`, put in their places among zeros."""
        placed = np.zeros((len(values), width))
        np.put_along_axis(placed, self.columns, values, axis=1)
        return placed


def solve(moments: Moments, active: Mask | None = None, guess: Floats | None = None) -> Solved:
    """Raises LinAlgError if a table's active columns are dependent. `guess` is a first ratio to try."""
    if active is None:
        active = np.ones((len(moments.n), moments.within.shape[1] - 1), bool)
    (moments, columns), df = moments.only(active), moments.n - active.sum(1)
    zero, separable = np.zeros(len(df)), np.ones(len(df), bool)
    if not moments.has_groups:
        inverse, shift, ss = _least_squares(moments.within)
        return Solved(
            columns, moments.start + shift, inverse, ss, zero, Freedom(df, zero, zero), None, separable
        )
    # As the ratio grows, the determinant's slope counts the degrees of freedom between groups.
    huge = HUGE_RATIO / moments.sizes.min()
    between_df = _Point(moments, zero + huge, df).spending * huge
    separable = (between_df > 0.5) & (df - between_df > 0.5)
    point = _search(moments, df, separable, guess)
    # With no freedom within groups, a ratio of 0 already charges all of their scatter to every row.
    vagueness = np.where(between_df > 0.5, 0, 1 / UNKNOWN)
    estimated = (point.ratio > 0) & (point.curvature > 0)
    vagueness[estimated] = 1 / point.curvature[estimated]
    return Solved(
        columns,
        moments.start + point.shift,
        point.inverse,
        point.ss,
        point.ratio,
        Freedom(df, point.drift, vagueness),
        -point.turn @ point.inverse,
        separable,
    )


class _Point:
    """The fits at one ratio each, with the derivatives of −2 ln L: L is the restricted likelihood."""

    @np.errstate(divide="ignore", invalid="ignore")
    def __init__(self, moments: Moments, ratio: Floats, df: Ints) -> None:
        trust = 1 / (1 + ratio[:, None] * moments.sizes)
        rate = moments.sizes * trust
        first, second = moments.mixed(-rate * trust), moments.mixed(2 * rate**2 * trust)
        self.ratio = ratio
        self.inverse, self.shift, self.ss = _least_squares(moments.at(ratio))
        self.turn = self.inverse @ first[:, :-1, :-1]
        residual = np.concatenate([-self.shift, np.ones((len(df), 1))], axis=1)
        pull = np.einsum("fij,fj->fi", first, residual)
        self.drift = np.einsum("fi,fi->f", pull, residual) / self.ss
        bend = _form(second, residual) - 2 * _form(self.inverse, pull[:, :-1])
        self.spending = (moments.counts * rate).sum(1) + np.einsum("fii->f", self.turn)
        self.slope = self.spending + df * self.drift
        self.curvature = (
            np.einsum("fij,fij->f", self.inverse, second[:, :-1, :-1])
            - np.einsum("fij,fji->f", self.turn, self.turn)
            - (moments.counts * rate**2).sum(1)
            + df * (bend / self.ss - self.drift**2)
        )


def _search(moments: Moments, df: Ints, free: Mask, guess: Floats | None) -> _Point:
    """Newton's method within a shrinking bracket, on a scale where equal groups give a convex problem."""
    unit = moments.counts.sum(1) / (moments.counts @ moments.sizes)
    at = free * (1.0 if guess is None else np.log1p(guess / unit))
    low, high = np.full(len(df), -1.0), np.full(len(df), np.inf)
    for _ in range(MOST_STEPS):
        point = _Point(moments, unit * np.expm1(at), df)
        slope = np.nan_to_num(point.slope) * free
        bend = np.fmax(point.curvature * (point.ratio + unit) + slope, np.abs(slope) / LARGEST_STEP + 1e-300)
        goal = np.maximum(at - slope / bend, 0)
        moving = (np.abs(goal - at) > LAST_STEP) & (high - low > LAST_STEP)
        if not moving.any():
            break
        low, high = np.where(slope < 0, at, low), np.where(slope > 0, at, high)
        goal = np.where((goal > low) & (goal < high), goal, (np.maximum(low, 0) + high) / 2)
        at = np.where(moving, goal, at)
    return point


def _least_squares(products: Floats) -> tuple[Floats, Floats, Floats]:
    inverse, pull, total = _inverse(products[:, :-1, :-1]), products[:, -1, :-1], products[:, -1, -1]
    shift = (inverse @ pull[..., None])[..., 0]
    left = total - np.einsum("fi,fi->f", shift, pull)
    return inverse, shift, np.where(left > 1e-13 * total, left, 0.0)


def _inverse(matrices: Floats) -> Floats:
    if matrices.shape[1] <= SMALL_MATRIX:
        return np.linalg.inv(matrices)
    from scipy.linalg import inv

    return np.stack([inv(matrix, check_finite=False, assume_a="pos") for matrix in matrices])


def _form(matrices: Floats, vectors: Floats) -> Floats:
    return (vectors[:, None] @ matrices @ vectors[..., None])[:, 0, 0]
