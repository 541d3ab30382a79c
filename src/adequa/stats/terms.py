"""How the columns of a design form terms, and which terms contain which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from adequa.stats.arrays import Ints, Mask


@dataclass(frozen=True)
class Terms:
    """A factor, or a product with one, is one term with several columns."""

    columns: list[list[int]]
    testable: Mask  # not the intercept, nor a mixture's component
    contains: Mask  # [i, j]: term i contains term j

    @cached_property
    def widths(self) -> Ints:
        return np.array([len(columns) for columns in self.columns])

    @cached_property
    def term_of(self) -> Ints:
        """The term of each column."""
        terms = np.empty(self.widths.sum(), np.int64)
        terms[np.concatenate(self.columns)] = np.repeat(np.arange(len(self.columns)), self.widths)
        return terms

    def holders(self, retained: Mask) -> Ints:
        """How many of the retained terms contain each term."""
        return (retained.astype(np.float32) @ self.contains.astype(np.float32)).astype(np.int64)

    def required(self) -> Mask:
        """The terms that must be significant, and may be pruned if they are not."""
        return self.testable & ~self.contains.any(axis=0)
