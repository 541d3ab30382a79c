"""What follows from an orthonormal basis Q of the fitted columns, without fitting again."""

from itertools import pairwise

import numpy as np

from adequa.stats.arrays import Floats, Ints, row_blocks
from adequa.stats.least_squares import SMALLEST_SINGULAR_VALUE
from adequa.stats.pruning import Factorised

NO_FREEDOM = 1e-9  # 1 − leverage below this is rounding


def added_columns(basis: Floats, residuals: Floats, added: Floats) -> tuple[int, float, float]:
    """For further columns (one a line): how far they raise the rank, the SS they explain, and the SS left.

    `added` is overwritten, as it may be as large as the table.
    """
    lengths = np.sqrt(np.einsum("ij,ij->i", added, added))
    new = added
    new /= np.where(lengths > 0, lengths, 1)[:, None]
    shadows = new @ basis
    for rows in row_blocks(*basis.shape):
        new[:, rows] -= shadows @ basis[rows].T
    sizes, directions = np.linalg.eigh(new @ new.T)
    real = sizes > SMALLEST_SINGULAR_VALUE**2
    to_orthonormal = directions[:, real] / np.sqrt(sizes[real])
    effects = (new @ residuals) @ to_orthonormal
    left = residuals - (to_orthonormal @ effects) @ new
    return int(real.sum()), float(effects @ effects), float(left @ left)


def hc3_scatter(basis: Floats, residuals: Floats, leverage: Floats) -> Floats:
    """The covariance of Qᵀy when each observation has a variance of its own."""
    weights = residuals / (1 - leverage)
    scatter = np.zeros((basis.shape[1],) * 2)
    for rows in row_blocks(*basis.shape):
        scores = basis[rows] * weights[rows, None]
        scatter += scores.T @ scores
    return scatter


def clustered_scatter(basis: Floats, residuals: Floats, clusters: Ints) -> Floats:
    """The covariance of Qᵀy when errors are shared within clusters, which are numbered from 0."""
    (n, p), count = basis.shape, clusters.max() + 1
    scores = np.array([np.bincount(clusters, column * residuals) for column in basis.T])
    return scores @ scores.T * (count / (count - 1) * (n - 1) / (n - p))


def without_folds(
    basis: Floats, y: Floats, residuals: Floats, folds: Ints, wanted: range
) -> Factorised | None:
    """The fit to all rows but each wanted fold, with coefficients on Q; None if one has no full rank.

    `folds` numbers each row's fold from 0, below 256.
    """
    n, p = basis.shape
    information, pull = np.zeros((len(wanted), p, p)), np.zeros((len(wanted), p))
    for block in row_blocks(n, p):
        order = np.argsort(folds[block].astype(np.uint8), kind="stable")
        ends = np.searchsorted(folds[block][order], [*wanted, wanted.stop]).tolist()
        rows, errors = basis[block].take(order, axis=0), residuals[block][order]
        for index, (start, stop) in enumerate(pairwise(ends)):
            information[index] += rows[start:stop].T @ rows[start:stop]
            pull[index] += errors[start:stop] @ rows[start:stop]
    try:
        lower = np.linalg.cholesky(np.eye(p) - information)
    except np.linalg.LinAlgError:
        return None
    root = np.linalg.inv(lower).transpose(0, 2, 1)
    if np.einsum("fij,fij->f", root, root).max() > 1 / NO_FREEDOM:
        return None
    shift = (pull[:, None] @ root)[:, 0]
    total = residuals @ residuals
    left = total - np.bincount(folds, residuals**2)[wanted] - np.sum(shift**2, axis=1)
    df = n - p - np.bincount(folds)[wanted]
    return Factorised(root, (y @ basis) @ lower - shift, np.where(left > 1e-12 * total, left, 0.0), df)


def joint_distance(rows: Floats, differences: Floats) -> float:
    """dᵀ(I + AAᵀ)⁻¹d for new rows A in the coordinates of Q, without forming a matrix as large as d."""
    pull = differences @ rows
    shift = np.linalg.solve(np.eye(len(pull)) + rows.T @ rows, pull)
    return float(np.sum((differences - rows @ shift) ** 2) + shift @ shift)
