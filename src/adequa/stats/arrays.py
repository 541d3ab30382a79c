"""Array types, and the ranking of rows that settings, batches and folds share."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

BLOCK_CELLS = 1 << 17  # 1 MiB of float64: a block of rows stays in the processor's cache


def row_ranks(columns: Iterable[NDArray[Any]], n: int) -> Ints:
    """Each row's place among the distinct rows, sorted by the first column, then the second, and so on."""
    ranks, distinct = np.zeros(n, np.int64), 1
    for column in columns:
        if distinct >= n:
            break
        values, own = np.unique(column, return_inverse=True)
        if distinct > 1:
            values, own = np.unique(ranks * len(values) + own, return_inverse=True)
        ranks, distinct = own, len(values)
    return ranks


def row_blocks(n: int, width: int) -> Iterator[slice]:
    size = max(BLOCK_CELLS // max(width, 1), 4 * width)
    return (slice(start, min(start + size, n)) for start in range(0, n, size))
