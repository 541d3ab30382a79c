"""Array types, and the ranking of rows that settings, batches and folds share."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

SMALL_MATRIX = 64  # rows: only on a larger one do SciPy's special routines repay their import
BLOCK_CELLS = 1 << 17  # 1 MiB of float64: a block of rows stays in the processor's cache


def row_ranks(columns: Iterable[NDArray[Any]], ranks: Ints) -> Ints:
    """Each row's place among the distinct rows: by `ranks` so far, then by each column in turn."""
    for column in columns:
        sizes = np.bincount(ranks)
        if len(sizes) == len(ranks):
            break
        # Only rows that are still tied need sorting.
        tied = np.flatnonzero(sizes[ranks] > 1)
        values, own = np.unique(column[tied], return_inverse=True)
        if len(sizes) == 1:
            ranks = own
            continue
        pairs, pair_of = np.unique(ranks[tied] * len(values) + own, return_inverse=True)
        old_ranks = pairs // len(values)
        pieces = np.bincount(old_ranks, minlength=len(sizes))
        unsplit_before = np.cumsum(pieces == 0)
        new_ranks = (np.cumsum(np.maximum(pieces, 1)) - 1)[ranks]
        new_ranks[tied] = pair_of + unsplit_before[ranks[tied]]
        ranks = new_ranks
    return ranks


def all_tied(n: int) -> Ints:
    return np.zeros(n, np.int64)


def row_blocks(n: int, width: int, at_least: int | None = None) -> Iterator[slice]:
    """By default a block is several times as tall as it is wide, or factorising it would gain nothing."""
    size = max(BLOCK_CELLS // max(width, 1), at_least or 4 * width)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))


def decimals_of(values: Floats) -> int:
    """How many decimals a column is written to."""
    exact = (k for k in range(16) if np.allclose(np.round(values, k), values, rtol=1e-13, atol=0))
    return next(exact, 16)


def finite(value: float | np.floating | None) -> float | None:
    """The value as results.json holds it: None if it is undefined."""
    return float(value) if value is not None and math.isfinite(value) else None
