"""Fits a curve, and takes up predictions that were made elsewhere."""

import numpy as np

from adequa.families.forms import CurveForm, GivenForm
from adequa.fitting.error_model import batch_effect, error_structure
from adequa.fitting.guards import require_defined, require_enough_rows, settled
from adequa.fitting.records import BatchEffect, Fit, NotEstimable
from adequa.records.table import Observations
from adequa.stats.arrays import Floats
from adequa.stats.curve_fit import Curve, fit_curve, jacobian
from adequa.stats.error_structure import ErrorStructure
from adequa.stats.least_squares import triangle_of
from adequa.study.schema import ModelSpec

MOST_ROUNDS = 50


def fit_given(spec: ModelSpec, form: GivenForm, observations: Observations, y: Floats) -> Fit:
    p = (spec.k or 0) + 1
    require_enough_rows(p, observations.n)
    fitted, nothing = observations.columns.numbers[form.column], np.empty((0, 0))
    residuals = settled(y - fitted, y)
    batch = batch_effect(np.empty((len(y), 0)), residuals, error_structure(spec, observations), spent=p)
    return Fit(
        spec, form, np.empty(0), np.empty(0), nothing, nothing, nothing, nothing, fitted, residuals, batch
    )


def fit_curve_family(spec: ModelSpec, form: CurveForm, observations: Observations, y: Floats) -> Fit:
    columns, law = observations.columns, spec.definition.start
    start = np.array(
        law(columns.numbers[(spec.predictors or [])[0]], y) if law else [*(spec.start or {}).values()]
    )
    require_enough_rows(len(start), observations.n)
    curve = form.curve(columns)
    require_defined(curve(start), observations, "undefined.law" if law else "undefined.curve")
    found = fit_with_errors(curve, y, start, error_structure(spec, observations))
    if found is None:
        raise NotEstimable("no_convergence.law" if law else "no_convergence.curve")
    parameters, triangle, batch = found
    fitted, plain = curve(parameters), triangle_of(jacobian(curve, parameters).T)
    residuals = settled(y - fitted, y, saturated=len(start) == len(y))
    identity = np.eye(len(start))
    return Fit(spec, form, parameters, parameters, identity, triangle, plain, plain, fitted, residuals, batch)


def fit_with_errors(
    curve: Curve, y: Floats, start: Floats, errors: ErrorStructure
) -> tuple[Floats, Floats, BatchEffect | None] | None:
    """The parameters, their whitened triangle and the batch effect, found in turn until they rest."""
    for _ in range(MOST_ROUNDS):
        found = fit_curve(_whitened(curve, errors), errors.whiten(y), start)
        if found is None:
            return None
        start, batch = found[0], None
        if errors.groups is not None and len(y) > len(start):
            tangents = np.linalg.qr(jacobian(curve, start).T)[0]
            batch = batch_effect(tangents, settled(y - curve(start), y), errors)
        if batch is None or abs(batch.ratio - errors.ratio) <= 1e-7 * (1 + batch.ratio):
            return *found, batch
        errors = errors.at(batch.ratio)
    return None


def _whitened(curve: Curve, errors: ErrorStructure) -> Curve:
    return lambda parameters: errors.whiten(curve(parameters))
