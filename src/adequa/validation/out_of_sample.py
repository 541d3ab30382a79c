"""How well the model predicts observations that it has not seen."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import cho_solve

from adequa.families.forms import CurveForm
from adequa.fitting.curves import fit_with_errors
from adequa.fitting.term_choice import Chooser
from adequa.records.table import Observations
from adequa.stats.arrays import SMALL_MATRIX, Floats, Ints, all_tied, row_blocks, row_ranks
from adequa.stats.moments import Moments, Table
from adequa.stats.projection import NO_FREEDOM
from adequa.stats.reml import solve
from adequa.study.schema import Study
from adequa.validation.fit_under_test import FitUnderTest

MOST_SINGLE_UNITS = 100
FOLDS = 10


@dataclass(frozen=True)
class HeldOut:
    """Each observation as predicted without its fold, on the scale of the fit; None if a fold cannot be."""

    predicted: Floats | None
    with_fixed_terms: Floats | None  # of a model that chose its terms, had they been given


def make_folds(observations: Observations, study: Study) -> Ints:
    """Each observation's fold: one for each unit, or many units dealt into ten. File order plays no part."""
    units = (
        np.unique(observations.groups.codes, return_inverse=True)[1]
        if observations.groups
        else _places(observations, study)
    )
    return units if units.max() < MOST_SINGLE_UNITS else units % FOLDS


def _places(observations: Observations, study: Study) -> Ints:
    """Each observation's place when sorted by predictors, factors and response."""
    columns, n = observations.columns, observations.n
    if len(columns.numbers) + len(columns.labels) == len(study.predictors) + len(study.factors):
        ranks = row_ranks([observations.response], observations.settings)
    else:
        declared = [
            *map(columns.numbers.__getitem__, study.predictors),
            *(columns.labels[name].codes for name in study.factors),
        ]
        ranks = row_ranks([*declared, observations.response, observations.settings], all_tied(n))
    return row_ranks([np.arange(n)], ranks)


def with_fixed_terms(tested: FitUnderTest, folds: Ints) -> Floats | None:
    """The held-out predictions of these very terms. The batch effect is estimated again in each fold."""
    if tested.is_given or not tested.df_residual or len(tested.pinned):
        return None
    if isinstance(tested.form, CurveForm):
        return _by_refitting(tested, tested.form, folds)
    if folds.max() + 1 == tested.n:
        return tested.y - tested.influence.deleted_residuals
    table = Table(tested.plain_basis, np.zeros(tested.fit.p), tested.fit.residuals, tested.errors)
    shifts = []
    for moments in table.without_folds(folds):
        if (own := _shifts(moments, table.moments)) is None:
            return None
        shifts.append(own)
    return tested.fit.fitted + _by_fold(tested.plain_basis, np.concatenate(shifts), folds)


def with_terms_chosen_again(tested: FitUnderTest, folds: Ints) -> Floats | None:
    """The held-out predictions when each fold prunes or grows the model for itself."""
    choice = tested.fit.choice
    assert choice
    chooser = Chooser(choice.start, choice.pool, tested.observations, tested.study)
    try:
        coefficients = [chooser.choose(moments)[0] for moments in chooser.table.without_folds(folds)]
    except np.linalg.LinAlgError:
        return None
    return _by_fold(chooser.matrix, np.concatenate(coefficients), folds)


def _shifts(moments: Moments, whole: Moments) -> Floats | None:
    """How each fold moves the coefficients. None if without one the columns are dependent."""
    if not moments.n.all():
        return None
    try:
        products = moments.at(np.zeros(len(moments.n)))
        lower = np.linalg.cholesky(products[:, :-1, :-1])
        if np.any(np.einsum("fii->fi", lower) ** 2 < NO_FREEDOM * whole.at(np.zeros(1))[0].diagonal()[:-1]):
            return None
        if moments.has_groups or lower.shape[1] <= SMALL_MATRIX:
            return solve(moments).coefficients
        return np.array(
            [
                cho_solve((own.T, False), pull, check_finite=False)
                for own, pull in zip(lower, products[:, -1, :-1], strict=True)
            ]
        )
    except np.linalg.LinAlgError:
        return None


def _by_fold(matrix: Floats, coefficients: Floats, folds: Ints) -> Floats:
    blocks = row_blocks(*matrix.shape)
    return np.concatenate([np.einsum("ij,ij->i", matrix[rows], coefficients[folds[rows]]) for rows in blocks])


def _by_refitting(tested: FitUnderTest, form: CurveForm, folds: Ints) -> Floats | None:
    columns, predictions = tested.observations.columns, np.empty(tested.n)
    for fold in range(folds.max() + 1):
        rows, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        found = len(rest) >= tested.fit.p and fit_with_errors(
            form.curve(columns.take(rest)), tested.y[rest], tested.fit.coded, tested.errors.take(rest)
        )
        if not found:
            return None
        predictions[rows] = form.curve(columns.take(rows))(found[0])
    return predictions if np.isfinite(predictions).all() else None
