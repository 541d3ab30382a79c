"""How the errors of a fit relate to each other. Equal, independent errors are assumed here and nowhere else.

A row's error has the variance σ²/weight, and the rows of a group share a further error of variance σ²·ratio.
Whitening turns any such problem into one of ordinary least squares.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class ErrorStructure:
    """Its methods take lines of values, with one value for each row along the last axis."""

    weights: Floats | None = None
    groups: Ints | None = None  # numbered from 0, with none left out
    ratio: float = 0.0

    @property
    def is_plain(self) -> bool:
        return self.weights is None and self.groups is None

    def at(self, ratio: float) -> "ErrorStructure":
        return ErrorStructure(self.weights, self.groups, ratio)

    def take(self, rows: Ints) -> "ErrorStructure":
        groups = None if self.groups is None else np.unique(self.groups[rows], return_inverse=True)[1]
        return ErrorStructure(None if self.weights is None else self.weights[rows], groups, self.ratio)

    def whiten(self, lines: Floats) -> Floats:
        return self.shrink(self.weigh(lines))

    def weigh(self, lines: Floats) -> Floats:
        return lines if self.weights is None else lines * np.sqrt(self.weights)

    def shrink(self, weighed: Floats) -> Floats:
        """Takes from each row the share of its group's mean that the shared error accounts for."""
        if not self.ratio:
            return weighed
        return weighed - self.spread(self.group_parts(weighed) * (1 - np.sqrt(self.trust)))

    @cached_property
    def sizes(self) -> Floats:
        """The total weight of each group."""
        assert self.groups is not None
        return np.bincount(self.groups, self.weights).astype(float)

    @property
    def trust(self) -> Floats:
        """How much each group's mean counts, beside one of independent rows."""
        return 1 / (1 + self.ratio * self.sizes)

    def group_parts(self, weighed: Floats) -> Floats:
        """Each group's mean, scaled so that its square is that group's share of the sum of squares."""
        order, starts = self._by_group
        return np.add.reduceat((weighed * self._directions)[..., order], starts, axis=-1)

    def spread(self, parts: Floats) -> Floats:
        """From `group_parts` back to the rows."""
        return parts[..., self.groups] * self._directions

    def own_information(self) -> Floats | float:
        """The squared length of each row's unit vector once it is shrunk."""
        return 1 - (1 - self.trust)[self.groups] * self._directions**2 if self.ratio else 1.0

    @cached_property
    def _directions(self) -> Floats:
        return np.sqrt((1.0 if self.weights is None else self.weights) / self.sizes[self.groups])

    @cached_property
    def _by_group(self) -> tuple[Ints, Ints]:
        assert self.groups is not None
        counts = np.bincount(self.groups)
        return np.argsort(self.groups, kind="stable"), np.cumsum(counts) - counts
