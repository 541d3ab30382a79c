"""Of columns that say one thing, keeps the one that the study is about."""

import numpy as np

from adequa.headings.words import Kind
from adequa.ingest.profile import Column, codes_together
from adequa.stats.arrays import Floats, Ints, Mask

FEW_MIXES = 10  # among more, two columns that only rise together are still two things
REDUNDANT = 3e-3  # what is left of a column's spread once the others are taken out: rounding, no more
EXACTLY = 2e-4  # or in the fifth digit, for a column that the user has named


class TooFewRows(Exception):
    """There are more columns than different mixes, so any of them would follow from the others."""


def redundant(columns: list[Column], rows: Mask, kept: list[Column], only_exactly: bool) -> dict[Column, str]:
    """Those that follow from `kept` and from better ones, and would leave no model estimable."""
    if rows.sum() < 3:
        return {}
    index = np.flatnonzero(rows)[np.unique(codes_together(columns + kept, rows), return_index=True)[1]]
    basis = np.full((len(index), 1), len(index) ** -0.5)
    reasons: dict[Column, str] = {}
    used: list[Column] = []
    for column in kept + sorted(columns, key=lambda own: demerit(own, rows)):
        twin = next((other for other in used if _is_restated(column, other, index)), None)
        if twin and column not in kept and not only_exactly:
            is_coded = column.numbers is not None and _is_coded(column.values[index])
            reasons[column] = f"{twin.name} in coded units" if is_coded else f"says the same as {twin.name}"
            continue
        terms = _terms(column, index)
        directions, sizes, _ = np.linalg.svd(terms - basis @ (basis.T @ terms), full_matrices=False)
        if len(sizes) == terms.shape[1] and np.all(sizes >= (EXACTLY if only_exactly else REDUNDANT)):
            basis = np.column_stack([basis, directions])
            used.append(column)
        elif column.numbers is not None and basis.shape[1] >= len(index):
            raise TooFewRows
        elif column not in kept and not (only_exactly and column.labels):
            reasons[column] = "follows from the other predictors"
    return reasons


def demerit(column: Column, rows: Mask) -> tuple[bool, ...]:
    """A share comes before a mass, what is added before what it replaces, and actual units before coded."""
    if column.labels is not None:
        return (True,)
    meaning, values = column.meaning, column.values[rows]
    is_ratio = meaning.is_water_cement_ratio
    is_share = "%" in meaning.unit or meaning.unit == "fraction"
    is_added = values.min() == 0 or meaning.kind is Kind.ADDITION
    return (
        False,
        _is_coded(values),
        meaning.quantity == {"binder"} or "total" in meaning.words(Kind.AMOUNT),
        not (is_added or is_ratio),
        not (is_share or is_ratio),
        not (values.min() == 0 and meaning.kind is Kind.ADDITION),
    )


def _is_coded(values: Floats) -> bool:
    return bool(values.min() < 0 and {-1, 1} <= set(values.tolist()))


def _is_restated(column: Column, other: Column, index: Ints) -> bool:
    """Whether the two rise and fall together, level for level."""
    if column.numbers is None or other.numbers is None:
        return False
    first, second = (np.unique(own.codes[index], return_inverse=True)[1] for own in (column, other))
    if not (np.array_equal(first, second) or np.array_equal(first, second.max() - second)):
        return False
    return bool(first.max() + 1 < len(index) or 3 < len(index) <= FEW_MIXES)


def _terms(column: Column, index: Ints) -> Floats:
    codes = column.codes[index]
    terms: Floats
    if column.labels is not None:
        terms = np.equal.outer(codes, np.unique(codes)[1:]).astype(np.float64)
    else:
        terms = column.values[index, None]
    terms = terms - terms.mean(axis=0)
    return terms / np.maximum(np.linalg.norm(terms, axis=0), 1e-300)
