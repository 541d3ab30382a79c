"""Forward selection, for one fit or for all the folds of a cross-validation at once."""

import numpy as np

from adequa.stats.arrays import Floats, Mask
from adequa.stats.moments import Moments
from adequa.stats.pruning import Criterion, Step, Sweep
from adequa.stats.reml import Solved, solve
from adequa.stats.terms import Terms

ENTRY_LEVEL = 0.1  # shared among the terms that remain
# A batch effect soaks up a missing term, and so hides it. With one, several of the best are tried in full.
TRIED_WITH_GROUPS = 6
LEAST_NEW = 1e-8  # the share of a column's sum of squares that the model must leave


def grow(moments: Moments, terms: Terms, start: Mask, criterion: Criterion) -> tuple[Mask, list[Step]]:
    """The terms of each grown fit, and the steps of the first. The terms to add have one column each."""
    retained, steps = np.tile(start, (len(moments.n), 1)), []
    tables, growing = np.arange(len(retained)), np.ones(len(retained), bool)
    fits = solve(moments, retained[:, terms.term_of])
    while (growing := growing & (fits.freedom.residual > 1) & ~retained.all(1)).any():
        gains = np.where(retained, -1, _gains(moments, fits, terms, retained))
        ranked = np.argsort(-gains.astype(np.float32), axis=1, kind="stable")
        best, lowest = ranked[:, 0].copy(), np.ones(len(retained))
        for term in ranked.T[: TRIED_WITH_GROUPS if moments.has_groups else 1]:
            new = np.zeros_like(retained)
            new[tables, term] = growing & (gains[tables, term] > 0)
            trial = solve(moments, (retained | new)[:, terms.term_of], fits.ratio)
            p = Sweep(trial, terms, criterion).p_values(new)[tables, term]
            p[new[tables, term] & (trial.ss_residual <= criterion.exact_below)] = 0
            better = (p >= 0) & (p < lowest * (1 - 1e-9))
            best[better], lowest[better] = term[better], p[better]
        growing &= lowest * (~retained).sum(1) < ENTRY_LEVEL
        retained[tables[growing], best[growing]] = True
        fits = solve(moments, retained[:, terms.term_of], fits.ratio)
        if growing[0]:
            coefficients = fits.on_all_columns(fits.coefficients, len(terms.term_of))[0]
            steps.append(Step(int(best[0]), float(lowest[0]), coefficients))
    return retained, steps


def _gains(moments: Moments, fits: Solved, terms: Terms, retained: Mask) -> Floats:
    """By how much each term would lower the residual sum of squares, with the batch effect held."""
    products, tables = moments.at(fits.ratio), np.arange(len(retained))[:, None]
    real = retained[:, terms.term_of][tables, fits.columns]
    shared = products[tables, fits.columns] * real[..., None]
    explained = fits.inverse @ shared
    own = np.einsum("fii->fi", products)
    left = own - np.einsum("fki,fki->fi", shared, explained)
    pull = products[:, -1] - np.einsum("fki,fk->fi", shared, explained[..., -1])
    is_new = (left > LEAST_NEW * own) & (own > LEAST_NEW * own[:, :-1].max(1, keepdims=True))
    gains = np.where(is_new & (fits.ss_residual[:, None] > 0), pull**2 / np.where(is_new, left, 1), 0)
    gains[:, -1] = 0
    # Terms that these rows cannot tell apart, as squares with only centre points, gain alike. None may win.
    ordered = np.sort(gains, axis=1)
    is_tied = (ordered[:, :-1] > 0) & (np.diff(ordered) <= 1e-6 * ordered[:, 1:])
    for table in np.flatnonzero(is_tied.any(1)):
        tied = np.flatnonzero(
            np.isin(gains[table], [ordered[table, :-1][is_tied[table]], ordered[table, 1:][is_tied[table]]])
        )
        common = products[table][np.ix_(tied, tied)] - shared[table][:, tied].T @ explained[table][:, tied]
        aliases = common**2 > (1 - LEAST_NEW) * np.outer(left[table, tied], left[table, tied])
        gains[table, tied[aliases.sum(1) > 1]] = 0
    return gains[:, [columns[0] for columns in terms.columns]]
