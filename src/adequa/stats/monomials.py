"""A design matrix whose columns are products of coded variables. Every linear family is one of these."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from adequa.stats.arrays import Floats, Mask
from adequa.stats.double_double import Doubled

# The variables that are multiplied, in rising order: () is the intercept and (0, 0, 1) is a²b.
# In a list of monomials, each comes after the one that lacks its last variable.
Monomial = tuple[int, ...]


@dataclass(frozen=True)
class Design:
    """The matrix of a model's terms, made a block of rows at a time."""

    n: int
    variables: dict[int, Floats]
    centres: Sequence[float]
    scales: Sequence[float]  # powers of two, so that scaling rounds nothing
    monomials: Sequence[Monomial]
    whitened: Floats | None = None  # the whole of `block`, where the errors are not equal and independent

    def block(self, rows: slice, spare: int = 0) -> Floats:
        """The coded matrix for these rows, transposed: one line for each monomial, then any spare ones."""
        lines = np.empty((len(self.monomials) + spare, rows.stop - rows.start))
        if self.whitened is not None:
            lines[: len(self.monomials)] = self.whitened[:, rows]
            return lines
        products: dict[Monomial, Any] = {(): 1.0}
        for v, values in self.variables.items():
            products[v,] = (values[rows] - self.centres[v]) * (1 / self.scales[v])
        for line, monomial in zip(lines, self.monomials, strict=False):
            products[monomial] = np.multiply(products[monomial[:-1]], products[monomial[-1:]], out=line)
        return lines

    def precise_block(self, rows: slice) -> Doubled:
        if self.whitened is not None:
            return Doubled.of(self.whitened[:, rows])
        products: dict[Monomial, Doubled] = {
            (v,): Doubled.of(values[rows] / self.scales[v]) + Doubled.of(-self.centres[v] / self.scales[v])
            for v, values in self.variables.items()
        }
        products[()] = Doubled.of(np.ones(rows.stop - rows.start))
        for monomial in self.monomials:
            if monomial not in products:
                products[monomial] = products[monomial[:-1]] * products[monomial[-1:]]
        return Doubled.stack([products[monomial] for monomial in self.monomials])

    def to_natural(self) -> Floats:
        """T, such that natural coefficients = T · coded coefficients."""
        lines = [
            (1 / scale, -centre / scale) for centre, scale in zip(self.centres, self.scales, strict=True)
        ]
        return _as_matrix(_expansions(self.monomials, lines))

    def to_coded(self) -> Floats:
        """The inverse of T, without inverting anything."""
        return _as_matrix(_expansions(self.monomials, list(zip(self.scales, self.centres, strict=True))))

    def exactly_natural(self, coded: Doubled) -> Floats:
        """T · coded in rational arithmetic, since its terms may cancel almost wholly."""
        pairs = zip(map(Fraction, self.centres), map(Fraction, self.scales), strict=True)
        expansions = _expansions(self.monomials, [(1 / scale, -centre / scale) for centre, scale in pairs])
        natural = dict.fromkeys(self.monomials, Fraction(0))
        for expansion, high, low in zip(expansions.values(), coded.high, coded.low, strict=True):
            for monomial, weight in expansion.items():
                natural[monomial] += weight * (Fraction(high) + Fraction(low))
        return np.array([float(value) for value in natural.values()])


def containment(monomials: Sequence[Monomial]) -> Mask:
    """[i, j] is true where monomial i is monomial j times one more variable, as a²b is for ab."""
    place = {monomial: index for index, monomial in enumerate(monomials)}
    contains = np.zeros((len(monomials), len(monomials)), bool)
    for index, monomial in enumerate(monomials):
        for position in range(len(monomial)):
            if (lower := monomial[:position] + monomial[position + 1 :]) and lower in place:
                contains[index, place[lower]] = True
    return contains


def product_text(monomial: Monomial, names: Sequence[str], times: str) -> str:
    powers = ((v, monomial.count(v)) for v in dict.fromkeys(monomial))
    return times.join(names[v] if power == 1 else f"{names[v]}^{power}" for v, power in powers)


def _expansions(
    monomials: Sequence[Monomial], lines: Sequence[tuple[Any, Any]]
) -> dict[Monomial, dict[Monomial, Any]]:
    """Multiplies out each product of (slope · x + offset)."""
    expansions: dict[Monomial, dict[Monomial, Any]] = {(): {(): 1}}
    for monomial in filter(None, monomials):
        slope, offset = lines[monomial[-1]]
        expanded: dict[Monomial, Any] = defaultdict(int)
        for lower, weight in expansions[monomial[:-1]].items():
            expanded[(*lower, monomial[-1])] += weight * slope
            if offset:
                expanded[lower] += weight * offset
        expansions[monomial] = expanded
    return {monomial: expansions[monomial] for monomial in monomials}


def _as_matrix(expansions: dict[Monomial, dict[Monomial, Any]]) -> Floats:
    place = {monomial: index for index, monomial in enumerate(expansions)}
    matrix = np.zeros((len(place), len(place)))
    for column, expansion in enumerate(expansions.values()):
        for monomial, weight in expansion.items():
            matrix[place[monomial], column] = weight
    return matrix
