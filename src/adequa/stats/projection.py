"""What follows from an orthonormal basis Q of the fitted columns, without fitting again."""

import numpy as np

from adequa.stats.arrays import Floats, Ints, row_blocks
from adequa.stats.least_squares import SMALLEST_SINGULAR_VALUE

NO_FREEDOM = 1e-9  # 1 − leverage below this is rounding


def new_directions(basis: Floats, added: Floats) -> tuple[Floats, Floats]:
    """What further columns (one a line) add to the basis, and the matrix that makes those lines orthonormal.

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
    return new, directions[:, real] / np.sqrt(sizes[real])


def added_columns(basis: Floats, residuals: Floats, added: Floats) -> tuple[int, float, float]:
    """For further columns, which are overwritten: the rank they add, the SS they explain, and the SS left."""
    new, to_orthonormal = new_directions(basis, added)
    effects = (new @ residuals) @ to_orthonormal
    left = residuals - (to_orthonormal @ effects) @ new
    return len(effects), float(effects @ effects), float(left @ left)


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


def joint_distance(rows: Floats, differences: Floats) -> float:
    """dᵀ(I + AAᵀ)⁻¹d for new rows A in the coordinates of Q, without forming a matrix as large as d."""
    pull = differences @ rows
    shift = np.linalg.solve(np.eye(len(pull)) + rows.T @ rows, pull)
    return float(np.sum((differences - rows @ shift) ** 2) + shift @ shift)
