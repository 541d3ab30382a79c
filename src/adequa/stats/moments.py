"""Sums of squares and products. Any subset of columns can be fitted from them, with or without any fold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from adequa.stats.arrays import Floats, Ints, Mask, row_blocks
from adequa.stats.error_structure import ErrorStructure

STACK_CELLS = 4_000_000  # folds are solved together as far as their matrices fit in this
LEAST_WITHIN = 1e-10  # of the residual sum of squares: with none at all within groups, REML has no optimum


@dataclass(frozen=True)
class Moments:
    """A stack of tables, each as the cross-products of its columns and, last, the residuals of a fit.

    Residuals stand in for the response, whose size would swamp their digits.
    """

    start: Floats  # the coefficients that the residuals belong to
    n: Ints
    within: Floats  # about the groups' means; without groups, the whole
    between: Floats  # of the groups' means, apart for each size of group
    sizes: Floats
    counts: Ints  # how many groups of each size each table has

    @property
    def has_groups(self) -> bool:
        return bool(len(self.sizes))

    def mixed(self, shares: Floats) -> Floats:
        """The sum of `between` with a share for each table and size."""
        flat = self.between.reshape(*self.between.shape[:2], -1)
        return (shares[:, None] @ flat).reshape(self.within.shape)

    def at(self, ratio: Floats) -> Floats:
        """The cross-products of the whitened tables."""
        if not self.has_groups:
            return self.within
        return self.within + self.mixed(1 / (1 + ratio[:, None] * self.sizes))

    def only(self, active: Mask) -> tuple["Moments", Ints]:
        """The moments of each table's active columns, and which those are. Spare places are inert."""
        width, q = int(active.sum(1).max()), active.shape[1]
        columns = np.argsort(~active, axis=1, kind="stable")[:, :width]
        if active.all():
            return self, columns
        real = np.take_along_axis(active, columns, axis=1)
        # What the inactive columns explained goes back into the residuals.
        back = np.column_stack([self.start * ~active, np.ones(len(active))])
        returned = np.flatnonzero(back.any(0))  # of a model that grows, hardly any
        places = np.column_stack([columns, np.full(len(active), q)])
        keep = np.column_stack([real, np.ones(len(active), bool)])
        tables = np.arange(len(active))[:, None]

        def cut(products: Floats) -> Floats:
            new = products[tables[..., None], places[:, :, None], places[:, None]]
            edge = (back[:, None, returned] @ products[:, returned])[:, 0]
            new[:, -1] = new[:, :, -1] = edge[tables, places]
            new[:, -1, -1] = np.sum(edge * back, axis=1)
            return new if real.all() else new * (keep[:, :, None] & keep[:, None])

        within = cut(self.within)
        within[:, range(width), range(width)] += ~real
        between = np.empty((len(active), len(self.sizes), width + 1, width + 1))
        for size in range(len(self.sizes)):
            between[:, size] = cut(self.between[:, size])
        return Moments(self.start[columns] * real, self.n, within, between, self.sizes, self.counts), columns


class Table:
    """A matrix with one row for each observation, the coefficients of a fit to it, and their residuals."""

    def __init__(self, matrix: Floats, start: Floats, residuals: Floats, errors: ErrorStructure) -> None:
        self.start, self.errors = start, errors
        self.rows = errors.weigh(matrix.T).T, errors.weigh(residuals)
        self.means = matrix[:0], residuals[:0]
        self.sizes, self.size_of = np.empty(0), np.empty(0, np.int64)
        self.floor = LEAST_WITHIN * float(self.rows[1] @ self.rows[1]) * (errors.groups is not None)
        if errors.groups is not None:
            parts = errors.group_parts(self.rows[0].T), errors.group_parts(self.rows[1])
            self.rows = self.rows[0] - errors.spread(parts[0]).T, self.rows[1] - errors.spread(parts[1])
            self.means = parts[0].T, parts[1]
            self.sizes, self.size_of = np.unique(errors.sizes, return_inverse=True)

    @cached_property
    def moments(self) -> Moments:
        return self._whole(_products(*self.rows, None, range(1)))

    def _whole(self, within: Floats) -> Moments:
        within[0, -1, -1] += self.floor
        between = _products(*self.means, self.size_of, range(len(self.sizes)))[None]
        counts = np.bincount(self.size_of)[None]
        return Moments(self.start, np.array([len(self.rows[1])]), within, between, self.sizes, counts)

    def without_folds(self, folds: Ints) -> Iterator[Moments]:
        """The table without each fold in turn, in stacks. A group lies within one fold."""
        count, kinds = int(folds.max()) + 1, len(self.sizes)
        fold_of = np.zeros(len(self.size_of), np.int64)
        if self.errors.groups is not None:
            fold_of[self.errors.groups] = folds
        cells = fold_of * kinds + self.size_of
        sizes, counts = np.bincount(folds), np.bincount(cells, minlength=count * kinds).reshape(count, kinds)
        step = max(STACK_CELLS // ((len(self.start) + 1) ** 2 * (kinds + 1)), 1)
        for first in range(0, count, step):
            stack = range(first, min(first + step, count))
            within = _products(*self.rows, folds, stack)
            if len(stack) == count:  # which spares a pass over the rows
                self.moments = self._whole(within.sum(axis=0, keepdims=True))
            between = _products(*self.means, cells, range(first * kinds, stack.stop * kinds))
            whole = self.moments
            yield Moments(
                self.start,
                whole.n - sizes[stack],
                np.subtract(whole.within, within, out=within),
                whole.between - between.reshape(len(stack), kinds, *within.shape[1:]),
                self.sizes,
                whole.counts - counts[stack],
            )


def _products(matrix: Floats, last: Floats, labels: Ints | None, wanted: range) -> Floats:
    """The cross-products of [matrix | last] over the rows of each wanted label, or else of all rows."""
    q = matrix.shape[1] + 1
    products = np.zeros((len(wanted), q, q))
    for block in row_blocks(len(last), q):
        order: Ints | slice = slice(None)
        ends = [0, block.stop]
        if labels is not None:
            ranked = np.argsort(labels[block].astype(np.min_scalar_type(labels[block].max())), kind="stable")
            limits = np.searchsorted(labels[block][ranked], [*wanted, wanted.stop])
            order, ends = ranked[limits[0] : limits[-1]], (limits - limits[0]).tolist()
        rows = np.column_stack([matrix[block][order], last[block][order]])
        for index, (start, stop) in enumerate(pairwise(ends)):
            if not block.start:
                np.matmul(rows[start:stop].T, rows[start:stop], out=products[index])
            elif stop > start:
                products[index] += rows[start:stop].T @ rows[start:stop]
    return products
