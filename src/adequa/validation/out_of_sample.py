"""How well the model predicts observations that it has not seen."""

import numpy as np

from adequa.families.forms import CurveForm
from adequa.records.table import Observations
from adequa.stats.arrays import Floats, Ints, all_tied, row_blocks, row_ranks
from adequa.stats.curve_fit import fit_curve
from adequa.stats.projection import without_folds
from adequa.stats.pruning import Factorised, prune
from adequa.study.schema import Study
from adequa.validation.fit_under_test import FitUnderTest

MOST_SINGLE_UNITS = 100
FOLDS = 10
STACK_CELLS = 500_000  # folds are solved together as far as their p × p matrices fit in this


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


def held_out_predictions(unpruned: FitUnderTest, folds: Ints, pruning: bool) -> Floats | None:
    """Each observation as predicted without its fold, on the scale of the fit; None if a fold cannot be."""
    if unpruned.is_given or not unpruned.df_residual:
        return None
    if isinstance(unpruned.fit.form, CurveForm):
        return _by_refitting(unpruned, unpruned.fit.form, folds)
    basis, count, size = unpruned.basis, int(folds.max()) + 1, max(STACK_CELLS // unpruned.fit.p**2, 1)
    on_basis = np.empty((count, unpruned.fit.p))
    for start in range(0, count, size):
        stack = range(start, min(start + size, count))
        fits = without_folds(basis, unpruned.y, unpruned.fit.residuals, folds, stack)
        if fits is None:
            return None
        on_basis[stack] = _pruned(unpruned, fits) if pruning else fits.coefficients()
    return np.concatenate(
        [np.einsum("ij,ij->i", basis[rows], on_basis[folds[rows]]) for rows in row_blocks(*basis.shape)]
    )


def _pruned(unpruned: FitUnderTest, fits: Factorised) -> Floats:
    """Each fold's coefficients on the basis, after pruning the terms that they stand for."""
    coded = Factorised(unpruned.inverse @ fits.root, fits.effects, fits.ss_residual, fits.df_residual)
    kept = prune(coded, unpruned.terms[1], unpruned.study.term_level, unpruned.trials, unpruned.rounding)[0]
    return kept.coefficients() @ unpruned.fit.triangle.T


def _by_refitting(tested: FitUnderTest, form: CurveForm, folds: Ints) -> Floats | None:
    columns, predictions = tested.observations.columns, np.empty(tested.n)
    for fold in range(folds.max() + 1):
        rows, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        found = len(rest) >= tested.fit.p and fit_curve(
            form.curve(columns.take(rest)), tested.y[rest], tested.fit.coded
        )
        if not found:
            return None
        predictions[rows] = form.curve(columns.take(rows))(found[0])
    return predictions if np.isfinite(predictions).all() else None
