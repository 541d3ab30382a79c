"""How well the model predicts observations that it has not seen."""

import numpy as np

from adequa.fitting.forms import CurveForm
from adequa.records.table import Observations
from adequa.stats.arrays import Floats, Ints, row_blocks, row_ranks
from adequa.stats.curve_fit import fit_curve
from adequa.stats.projection import without_folds
from adequa.stats.pruning import Factorised, prune
from adequa.study.schema import Study
from adequa.validation.case import Case

MOST_SINGLE_UNITS = 100
FOLDS = 10
STACK_CELLS = 4_000_000  # folds are solved together as far as their p × p matrices fit in this


def make_folds(observations: Observations, study: Study) -> list[Ints]:
    """Leaves out one unit at a time, or deals many units into ten folds. File order plays no part."""
    if observations.groups:
        units = np.unique(observations.groups.codes, return_inverse=True)[1]
    else:
        columns, keys = observations.columns, [observations.settings, observations.response]
        if len(columns.numbers) + len(columns.labels) > len(study.predictors) + len(study.factors):
            declared = [columns.numbers[name] for name in study.predictors]
            keys = [*declared, *(columns.labels[name].codes for name in study.factors), *reversed(keys)]
        units = np.empty(observations.n, np.int64)
        units[np.argsort(row_ranks(keys, observations.n), kind="stable")] = np.arange(observations.n)
    count = int(units.max()) + 1
    count = count if count <= MOST_SINGLE_UNITS else FOLDS
    fold = units % count
    return [np.flatnonzero(fold == each) for each in range(count)]


def held_out_predictions(unpruned: Case, folds: list[Ints], pruning: bool) -> Floats | None:
    """Each observation as predicted without its fold, on the scale of the fit; None if a fold cannot be."""
    if unpruned.is_given or not unpruned.df_residual:
        return None
    if isinstance(unpruned.fit.form, CurveForm):
        return _by_refitting(unpruned, unpruned.fit.form, folds)
    basis, predictions = unpruned.basis, np.empty(unpruned.n)
    size = max(STACK_CELLS // unpruned.fit.p**2, 1)
    for stack in (folds[start : start + size] for start in range(0, len(folds), size)):
        fits = without_folds(basis, unpruned.y, unpruned.fit.residuals, stack)
        if fits is None:
            return None
        on_basis = fits.coefficients()
        if pruning:
            coded = Factorised(unpruned.inverse @ fits.root, fits.effects, fits.ss_residual, fits.df_residual)
            kept = prune(
                coded, unpruned.terms[1], unpruned.study.term_level, unpruned.trials, unpruned.rounding
            )[0]
            on_basis = kept.coefficients() @ unpruned.fit.triangle.T
        for rows, coefficients in zip(stack, on_basis, strict=True):
            for block in row_blocks(len(rows), len(coefficients)):
                predictions[rows[block]] = basis[rows[block]] @ coefficients
    return predictions


def _by_refitting(case: Case, form: CurveForm, folds: list[Ints]) -> Floats | None:
    columns, predictions = case.observations.columns, np.empty(case.n)
    for rows in folds:
        rest = np.delete(np.arange(case.n), rows)
        found = len(rest) >= case.fit.p and fit_curve(
            form.curve(columns.take(rest)), case.y[rest], case.fit.coded
        )
        if not found:
            return None
        predictions[rows] = form.curve(columns.take(rows))(found[0])
    return predictions if np.isfinite(predictions).all() else None
