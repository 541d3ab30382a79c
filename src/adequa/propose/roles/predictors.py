"""Says why a column cannot be a predictor. Each function gives the columns that it rules out."""

import numpy as np

from adequa.errors import counted
from adequa.ingest.cells.numbers import ERROR
from adequa.ingest.values.reader import DATE
from adequa.propose import names
from adequa.propose.layout.response import (
    NEAR_COPY,
    Measured,
    are_alike,
    correlation,
    is_multiple,
    quantity_in,
    restates,
    specimen_families,
)
from adequa.propose.profile import Column, codes_together, is_constant_within, is_crossed
from adequa.propose.roles.evidence import EVEN_STEPS, by_name, by_values
from adequa.propose.roles.meanings import MOST_TEXTS
from adequa.propose.roles.structure import MOST_LEVELS, Structure, batches_of
from adequa.stats.arrays import Ints, Mask
from adequa.study.columns import folded

DATE_SERIALS = (32874, 55153)  # 1990 to 2050, as a spreadsheet counts days
YEARS = (1900, 2050)
EXACT = 0.99999  # a correlation that rounding leaves, and no measurement reaches


def unfit(columns: list[Column], response: Measured, rows: Mask) -> dict[Column, str]:
    """Columns that can never explain the response, whatever their values look like."""
    reasons = {}
    for column in columns:
        if column.obstacle or not column.present[rows].any():
            reasons[column] = column.obstacle or "empty"
        elif restates(column, response) and not by_name(column):
            reasons[column] = "a summary of the response"
        elif column.labels is not None:
            reasons[column] = "dates" if DATE.fullmatch(column.labels.levels[-1]) else ""
        elif sum("<" not in text for text in column.texts) > MOST_TEXTS:
            reasons[column] = "many cells cannot be read"
        elif column.numbers is not None and names.age_in(column.bare_name):
            reasons[column] = "a result at an age of its own"
        elif column.numbers is not None and _holds_dates(column, rows):
            reasons[column] = "dates or years"
    return {column: reason for column, reason in reasons.items() if reason}


def _holds_dates(column: Column, rows: Mask) -> bool:
    values = column.values[rows & column.present]
    if column.unit or by_name(column):
        return False
    is_whole = np.all(values == values.round()) and np.gcd.reduce(values.astype(np.int64)) < 10
    is_within = any(low <= values.min() and values.max() <= high for low, high in (DATE_SERIALS, YEARS))
    is_named = bool(names.DATE.fullmatch(column.words)) and values.min() >= YEARS[0]
    return is_named or bool(is_whole and is_within and np.ptp(values) < 4000)


def no_factor(columns: list[Column], rows: Mask) -> dict[Column, str]:
    """Text columns that cannot serve as factors."""
    reasons = {}
    for column in columns:
        if column.labels is None:
            continue
        levels = column.labels.take(rows).present()
        if names.REMARK.fullmatch(column.words) or names.DATE.fullmatch(column.words):
            reasons[column] = "dates or remarks"
        elif len(levels) > min(MOST_LEVELS, rows.sum() / 2):
            reasons[column] = "text with too many different values for a factor"
        elif len(set(map(folded, levels))) < len(levels):
            reasons[column] = "a level is spelt in two ways"
        elif "" in levels:
            reasons[column] = "text that some rows lack"
        elif any(map(ERROR.fullmatch, column.texts)):
            reasons[column] = "holds spreadsheet errors"
    return reasons


def of_specimens(columns: list[Column], rows: Mask, structure: Structure) -> dict[Column, str]:
    """What varies between the specimens of one mix was measured, unless each mix was tested at its levels."""
    mixes, counted = structure.mixes, [batches_of(own, rows) for own in structure.counters[:1]]
    found = []
    for column in columns if structure.is_known else ():
        codes = column.codes[rows]
        if is_constant_within(codes, mixes) or by_name(column) == "an age":
            continue
        has_levels = column.numbers is None or by_values(column, rows, mixes)
        is_tested_at = is_crossed(codes, mixes) and all(is_constant_within(codes, own) for own in counted)
        if not (has_levels and (by_name(column) or is_tested_at)):
            found.append(column)
    return dict.fromkeys(found, "varies between the specimens of one mix")


def without_evidence(
    columns: list[Column], known: list[Column], response: Measured, rows: Mask, mixes: Ints
) -> tuple[dict[Column, str], dict[Column, str]]:
    """The evidence for each column that has some, and the reason against each that must go.

    `known` are settings for certain. Where nothing was evidently set, the columns stay for want of better.
    """
    means, batches = response.means[rows], np.unique(mixes, return_inverse=True)[1]
    batch_means = (np.bincount(batches, means) / np.bincount(batches))[batches]
    at_one_age = _at_one_age([*columns, *known], rows)
    evident = {column: "categories" for column in columns if column.numbers is None}
    never: dict[Column, str] = {}
    for column in (own for own in columns if own.numbers is not None):
        values, name = column.values[rows], by_name(column)
        levels = by_values(column, at_one_age, mixes[at_one_age[rows]])
        count = len(np.unique(values))
        is_calibration = len(columns) == 1 and not known and 2 * count <= len(values)
        is_copy = count > 4 and any(abs(correlation(values, own)) > NEAR_COPY for own in (means, batch_means))
        if not name and is_multiple(values, means) and levels != EVEN_STEPS:
            never[column] = "a multiple of the response"
        elif (name or levels) and (name == "an age" or not _is_called_a_result(column)):
            evident[column] = name or levels
        elif is_copy and not is_calibration:
            never[column] = "a near copy of the response"
        elif _is_sibling(column, response):
            never[column] = "the same quantity as the response"
    rest = [column for column in columns if column not in evident and column not in never]
    settings = [own.values[rows] for own in [*known, *evident] if own.numbers is not None]
    for column in rest:
        if any(abs(correlation(column.values[rows], own)) > EXACT for own in settings):
            evident[column] = "a setting in other units"
    rest = [column for column in rest if column not in evident]
    results = _results_by_name(rest)
    rest = [column for column in rest if column not in results]
    if len(np.unique(mixes)) < len(mixes) and not _tells_apart([*known, *evident], rows, mixes):
        steady = [column for column in rest if is_constant_within(column.codes[rows], mixes)]
        evident |= dict.fromkeys(steady, "the same throughout each batch")
    if evident or known:
        never |= {own: "no sign that it was set" for own in rest if own not in evident}
    return evident, never | (results if evident or known or rest else {})


def _at_one_age(columns: list[Column], rows: Mask) -> Mask:
    """A mix's slump is typed again at each age, and would pass for a level if all ages were counted."""
    for column in columns:
        if column.numbers is not None and by_name(column) == "an age":
            counts = np.bincount(column.codes[rows])
            if counts.max() > 2:
                return rows & (column.codes == counts.argmax())
    return rows


def _tells_apart(columns: list[Column], rows: Mask, mixes: Ints) -> bool:
    """Whether these settings leave few mixes alike, so that whatever else differs is a result."""
    steady = [column for column in columns if is_constant_within(column.codes[rows], mixes)]
    return len(np.unique(codes_together(steady, rows))) > 0.6 * len(np.unique(mixes))


def _is_sibling(column: Column, response: Measured) -> bool:
    """Such as fc7 beside fc28."""
    has_numbers = all(names.NUMBER.search(name) for name in (column.bare_name, response.name))
    return has_numbers and quantity_in(column.bare_name) == response.quantity


def _is_called_a_result(column: Column) -> bool:
    return bool(names.RESULT.fullmatch(names.words_of(column.bare_name)))


def _results_by_name(columns: list[Column]) -> dict[Column, str]:
    repeats = [
        own for family in specimen_families(columns) if are_alike(family.grid) for own in family.columns
    ]
    named = [column for column in columns if _is_called_a_result(column)]
    return dict.fromkeys(repeats, "one of several readings") | dict.fromkeys(
        named, "looks like another result"
    )


def too_patchy(columns: list[Column], rows: Mask) -> dict[Column, str]:
    """A gap in any predictor costs its row. The emptiest columns go, until half the rows are whole."""
    remaining = sorted(columns, key=lambda column: -column.present[rows].sum())
    reasons = {}
    while len(remaining) > 1 and np.all([column.present[rows] for column in remaining], axis=0).mean() < 0.5:
        column = remaining.pop()
        reasons[column] = f"has no value in {counted(int((~column.present[rows]).sum()), 'row')}"
    return reasons


def constant(columns: list[Column], rows: Mask) -> dict[Column, str]:
    """Those with one value in these rows."""
    return {
        column: "the same in every row" + (" that has a value" if not column.present[rows].all() else "")
        for column in columns
        if len(np.unique(column.codes[rows & column.present])) < 2
    }
