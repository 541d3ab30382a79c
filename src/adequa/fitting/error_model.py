"""Which errors a candidate assumes: its weights, and a batch effect where groups hold several settings."""

import numpy as np

from adequa.expressions.evaluate import evaluate
from adequa.fitting.guards import require_defined
from adequa.fitting.records import BatchEffect
from adequa.records.table import Columns, Observations
from adequa.stats.arrays import Floats, Ints, all_tied, row_ranks
from adequa.stats.error_structure import ErrorStructure
from adequa.stats.moments import Table
from adequa.stats.reml import solve
from adequa.study.schema import ModelSpec


def error_structure(spec: ModelSpec, observations: Observations) -> ErrorStructure:
    """The structure before the fit, with the ratio still 0. The weights give a mean variance of 1."""
    weights = None
    if spec.weights:
        weights = declared_weights(spec.weights, observations.columns)
        require_defined(weights, observations, "undefined.weights")
        weights = weights * np.mean(1 / weights)
    return ErrorStructure(weights, shared_groups(observations) if spec.allows_batch_effect else None)


def declared_weights(expression: str, columns: Columns) -> Floats:
    """NaN where the weight is not a positive number."""
    weights = evaluate(expression, columns.size, columns.numbers.__getitem__, columns.has_text)
    return np.where((weights > 0) & np.isfinite(weights), weights, np.nan)


def shared_groups(observations: Observations) -> Ints | None:
    """Each observation's group, numbered from 0, if some group holds several settings."""
    if observations.groups is None:
        return None
    groups = np.unique(observations.groups.codes, return_inverse=True)[1]
    cells = row_ranks([groups, observations.settings], all_tied(observations.n))
    return groups if cells.max() > groups.max() else None


def batch_effect(
    basis: Floats, residuals: Floats, errors: ErrorStructure, spent: int = 0
) -> BatchEffect | None:
    """By REML, from an orthonormal basis of the model. `spent` counts coefficients that it does not show."""
    if errors.groups is None or not residuals.any():
        return None
    fit = solve(Table(basis, np.zeros(basis.shape[1]), residuals, errors).moments)
    df = int(fit.freedom.residual[0]) - spent
    return BatchEffect(
        ratio=float(fit.ratio[0]),
        variance=float(fit.ss_residual[0]) / max(df, 1),
        drift=float(fit.freedom.drift[0]),
        vagueness=float(fit.freedom.vagueness[0]),
        separable=bool(fit.separable[0]),
    )
