"""The one least-squares engine: Householder QR by blocks of rows, refined in double-double where needed."""

from dataclasses import dataclass

import numpy as np

from adequa.stats.arrays import SMALL_MATRIX, Floats, Ints, row_blocks
from adequa.stats.double_double import Doubled
from adequa.stats.monomials import Design

SMALLEST_SINGULAR_VALUE = 1e-6  # relative to the largest, with columns of unit length
EXACT_FIT = 1e-24  # a residual sum of squares below this share of Σy² is rounding
LARGE_TABLE = 1_000_000  # cells: a smaller one does not repay the import of SciPy
TOLERATED_LOSS = 200  # how many times the rounding of a plain sum a result may lose before it is refined


@dataclass(frozen=True)
class Solution:
    coded: Floats
    natural: Floats
    residuals: Floats


def factorise(design: Design, y: Floats) -> Floats:
    """The square triangle R of [X | y]. Its last column holds Qᵀy, then the length of the residuals."""
    width = len(design.monomials) + 1
    triangles, factor = [], _triangle_by_panels if design.n * width >= LARGE_TABLE else triangle_of
    for rows in row_blocks(design.n, width):
        block = design.block(rows, spare=1)
        block[-1] = y[rows]
        triangles.append(factor(block.T))
    stacked = np.vstack(triangles)
    return stacked if len(triangles) == 1 and len(stacked) == width else triangle_of(stacked)


def triangle_of(matrix: Floats) -> Floats:
    """R, with rows of zeros added where the matrix has fewer rows than columns."""
    triangle = np.zeros((matrix.shape[1],) * 2)
    triangle[: len(matrix)] = np.linalg.qr(matrix, mode="r")
    return triangle


def _triangle_by_panels(matrix: Floats) -> Floats:
    """R by LAPACK's recursive routine, which is nearly twice as fast on a tall block."""
    from scipy.linalg.lapack import dgeqrt

    return np.triu(dgeqrt(min(32, *matrix.shape), matrix, overwrite_a=True)[0][: matrix.shape[1]])


def inverse_of(triangle: Floats) -> Floats:
    """The inverse of an upper triangle."""
    if len(triangle) <= SMALL_MATRIX:
        return np.linalg.inv(triangle)
    from scipy.linalg.lapack import dtrtri

    return dtrtri(triangle)[0]


def dependent_columns(triangle: Floats) -> Ints:
    """The columns that take part in a linear dependence; none if the matrix has full rank."""
    lengths = np.linalg.norm(triangle, axis=0)
    unit = triangle / np.where(lengths > 0, lengths, 1)
    is_large = len(unit) > SMALL_MATRIX and not np.tril(unit, -1).any() and unit.diagonal().all()
    if is_large and np.linalg.norm(unit) * np.linalg.norm(inverse_of(unit)) < 1 / SMALLEST_SINGULAR_VALUE:
        return np.empty(0, np.int64)  # this bound on the ratio of the singular values is far quicker
    singular = np.linalg.svd(unit, compute_uv=False)
    lacking = int(np.sum(singular <= SMALLEST_SINGULAR_VALUE * singular[0]))
    if not lacking:
        return np.empty(0, np.int64)
    weights = np.linalg.norm(np.linalg.svd(unit)[2][-lacking:], axis=0)
    return np.flatnonzero(weights > 0.01 * weights.max())


def solve(design: Design, y: Floats, augmented: Floats) -> Solution:
    """Coefficients and residuals, from the triangle that `factorise` gave."""
    inverse = inverse_of(augmented[:-1, :-1])
    coded = np.linalg.solve(augmented[:-1, :-1], augmented[:-1, -1])
    residuals, gradient = np.empty(design.n), np.zeros(len(coded))
    for rows in row_blocks(design.n, len(coded)):
        block = design.block(rows)
        residuals[rows] = y[rows] - coded @ block
        gradient += block @ residuals[rows]
    coded = coded + inverse @ (gradient @ inverse)
    to_natural = design.to_natural()
    solution = Solution(coded, to_natural @ coded, residuals)
    if np.isfinite(solution.natural).all() and _loses_digits(
        solution, augmented[:-1, :-1], inverse, to_natural
    ):
        return _refined(design, y, coded, inverse)
    return solution


def _loses_digits(solution: Solution, triangle: Floats, inverse: Floats, to_natural: Floats) -> bool:
    """Estimates each result's rounding error, in units of the machine's precision."""
    root_n = np.sqrt(len(solution.residuals))
    lengths = np.linalg.norm(triangle, axis=0)
    fitted_size = np.abs(solution.coded) @ lengths / root_n
    residual_size = np.linalg.norm(solution.residuals) / root_n
    root = to_natural @ inverse
    error = (
        fitted_size * np.linalg.norm(root, axis=1)
        + residual_size * np.linalg.norm(root @ inverse.T * lengths, axis=1)
        + np.abs(to_natural) @ np.abs(solution.coded)
    )
    # A large table nearly always has some coefficient that is tiny by chance. Within reason, the last
    # digits of one that is far below its own standard error are not worth a second, slower pass.
    sizes, standard_errors = np.abs(solution.natural), residual_size * np.linalg.norm(root, axis=1)
    yardsticks = np.maximum(sizes, np.minimum(standard_errors, sizes * root_n**2 / 10))
    tolerated = TOLERATED_LOSS * root_n
    return bool(np.any(error > tolerated * yardsticks) or fitted_size > tolerated * residual_size)


def _refined(design: Design, y: Floats, start: Floats, inverse: Floats) -> Solution:
    coded, residuals = Doubled.of(start), np.empty(design.n)
    for _ in range(2):
        gradient = Doubled.of(np.zeros(len(start)))
        for rows in row_blocks(design.n, 8 * len(start)):
            block = design.precise_block(rows)
            precise = Doubled.of(y[rows]) + -(block * coded[:, None]).sum()
            gradient += (block * precise).transposed().sum()
            residuals[rows] = precise.high
        coded += Doubled.of(inverse @ ((gradient.high + gradient.low) @ inverse))
    return Solution(coded.high, design.exactly_natural(coded), residuals)
