"""Whether a column was evidently set by the experimenter, and not measured.

A wrong no shows as a poor model. A wrong yes lets one result predict another, and does not show at all.
"""

import numpy as np

from adequa.propose.names import names_a_setting
from adequa.propose.profile import Column, is_constant_within
from adequa.stats.arrays import Floats, Ints, Mask
from adequa.study.columns import is_age

MOST_DECIMALS = 6
EVEN_STEPS = "steps of one size"


def by_name(column: Column) -> str:
    """The evidence of its name, or nothing."""
    if is_age(column.name, column.unit):
        return "an age"
    return "an ingredient or a condition" if names_a_setting(column.name) else ""


def by_values(column: Column, rows: Mask, mixes: Ints) -> str:
    """The evidence of its values, or nothing. `mixes` is equal for those of `rows` that are one mix."""
    present = column.present[rows]
    values = column.values[rows][present]
    if len(values) and is_constant_within(column.codes[rows][present], mixes[present]):
        values = values[np.sort(np.unique(mixes[present], return_index=True)[1])]
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) < 2:
        return ""
    step, is_round = _common_step(levels)
    if (
        not is_round
        and np.ptp(levels) < 0.1 * np.abs(levels).min()
        and len(levels) > np.ptp(levels) / step / 2
    ):
        return ""  # such as the masses 8.1, 8.2 and 8.3
    places = float(np.ptp(levels)) / step + 1  # that values rounded to this step could take
    if 2 * len(levels) <= len(values) + (counts.tolist() == [2, 1, 2]) and _are_levels(
        levels, counts, places, is_round
    ):
        return "a few repeated levels"
    is_sorted = np.all(np.diff(values) > 0) or np.all(np.diff(values) < 0)
    is_even = len(levels) > 3 and round(places) == len(levels) and counts.max() == counts.min()
    is_stepped = (
        len(levels) > 2 and is_sorted and places <= 2.5 * len(levels) and (is_round or levels[0] == 0)
    )
    return EVEN_STEPS if is_even or is_stepped else ""


def _are_levels(levels: Floats, counts: Ints, places: float, is_round: bool) -> bool:
    """Rounding makes measurements repeat too, but unevenly, and on neighbouring values."""
    by_rounding = places * -np.expm1(-counts.sum() / places)  # how many values chance would give
    others = np.sort(counts)[:-1]  # the commonest may be a centre or a base mix
    is_balanced = others.min() >= max(2, 0.7 * others.max())
    is_symmetric = len(counts) <= 5 and np.array_equal(counts, counts[::-1])
    is_few = len(levels) <= 3 or (len(levels) <= 6 and is_round and 3 * len(levels) <= counts.sum())
    return bool(is_few or is_balanced or is_symmetric or len(levels) <= 0.55 * by_rounding)


def _common_step(levels: Floats) -> tuple[float, bool]:
    """The largest step that all values are apart by, and whether it is coarser than their last digit."""
    for decimals in range(MOST_DECIMALS + 1):
        scaled = levels * 10.0**decimals
        if np.abs(scaled).max() < 2**53 and np.allclose(scaled, scaled.round(), rtol=0, atol=1e-4):
            digits = int(np.gcd.reduce(np.diff(scaled.round().astype(np.int64)))) or 1
            return digits / 10.0**decimals, digits > 1
    steps = np.diff(levels)
    return (float(steps[0]), True) if np.allclose(steps, steps[0]) else (10.0**-MOST_DECIMALS, False)
