"""Puts percent cells and plain cells of one column on one scale."""

import numpy as np

from adequa.stats.arrays import Floats, Mask


def as_shown(values: Floats, formatted: Mask) -> Floats:
    """A cell that is formatted as a percentage stores 0.1 and shows 10."""
    return np.where(formatted, np.round(100 * values, 12), values)


def evident_scale(shown: Floats, plain: Floats, has_formats: bool) -> str | None:
    """'shown' if 10% is to be 10, 'fraction' if it is to be 0.1, or None if the plain cells leave it open.

    Beside 2.5% and 12.5%, a plain 5 is 5%. A plain 0.5 could be 0.5% or 50%.
    """
    if not len(plain):
        return "fraction" if has_formats else "shown"
    percent, bare = np.abs(shown).max(), np.abs(plain).max()
    return "shown" if bare > 1 and bare > percent / 10 else None
