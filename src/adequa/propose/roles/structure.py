"""The columns that organise a table's rows: ids, batches and the counters of specimens."""

import re
from dataclasses import dataclass

import numpy as np

from adequa.ingest.table.summaries import COUNTER
from adequa.propose import names
from adequa.propose.profile import Column, codes_together, is_constant_within, is_crossed
from adequa.propose.roles.evidence import by_name, by_values
from adequa.stats.arrays import Floats, Ints, Mask

QUANTITY_NAME = re.compile(r"t|n|.*\b(?:hours?|passes|layers|blows)\b.*")
FEWEST_BATCHES = 4
CLEAR_EFFECT = 25  # an F ratio that chance gives about once in a thousand small tables
MOST_LEVELS = 12  # of a factor


@dataclass(frozen=True)
class Structure:
    """How the rows hang together."""

    identifiers: list[Column]  # the best name for a row comes first
    counters: list[Column]  # of the specimens in a batch
    group: Column | None  # the id that the rows of one batch share
    mixes: Ints  # for each row looked at, equal within one mix
    is_known: bool  # whether the table marks its mixes, or they only show as rows that repeat


def find_structure(
    columns: list[Column], rows: Mask, response: Floats, blocks: Ints | None, labels: list[str]
) -> Structure:
    """`blocks` are those that were filled down, and `labels` name the columns that join tables."""
    counters = [column for column in columns if _counts_specimens(column, columns, rows, response)]
    others = [column for column in columns if column not in counters]
    identifiers = [
        column
        for column in others
        if _names_rows(column, others, rows) or (column.name in labels and column.labels is not None)
    ]
    identifiers.sort(key=lambda column: column.labels is None)  # a name says more than a number
    settings = [column for column in others if column not in identifiers]
    group = next((column for column in identifiers if _is_shared(column, settings, rows)), None)
    identifiers.sort(key=lambda column: column is not group)
    if group:
        mixes = group.codes[rows]
    elif blocks is not None:
        mixes = blocks[rows]
    elif counters:
        mixes = batches_of(counters[0], rows)
    else:
        repeating = _repeating(settings, rows)
        is_varied = any(len(np.unique(own.codes[rows])) > 1 for own in repeating)
        mixes = codes_together(repeating, rows) if is_varied else np.arange(rows.sum())
    return Structure(identifiers, counters, group, mixes, bool(group or counters) or blocks is not None)


def batches_of(counter: Column, rows: Mask) -> Ints:
    """A batch starts wherever the count of specimens starts again."""
    return np.cumsum(np.append(False, np.diff(counter.codes[rows]) <= 0), dtype=np.int64)


def _repeating(settings: list[Column], rows: Mask) -> list[Column]:
    """The columns that stay the same down several rows, or come back with the same values at each age."""
    ages = [own.codes[rows] for own in settings if by_name(own) == "an age"]
    return [
        column
        for column in settings
        if by_name(column) != "an age"
        and (
            np.mean(np.diff(codes := column.codes[rows]) == 0) >= 0.45
            or any(
                np.ptp(age)
                and is_crossed(age, codes)
                and np.ptp(np.unique(codes, return_counts=True)[1]) <= len(set(age))
                for age in ages
            )
        )
    ]


def _counts_specimens(column: Column, columns: list[Column], rows: Mask, response: Floats) -> bool:
    """1, 2, 3 or A, B, C, again and again, while the mix stays the same and the result nearly so."""
    if column.unit or column.parts is not None or by_name(column) or not column.present[rows].all():
        return False
    _, codes = np.unique(column.codes[rows], return_inverse=True)
    if column.labels is not None:
        levels = column.labels.take(rows).present()
        is_count = len(levels) <= MOST_LEVELS and len({COUNTER.sub("#", level) for level in levels}) == 1
    else:
        is_count = np.array_equal(column.values[rows], codes + 1)
    starts = np.append(True, np.diff(codes) <= 0)
    if not is_count or not 1 < starts.sum() <= len(codes) / 2 + 1 or np.mean(codes[starts] == 0) < 0.8:
        return False
    blocks = np.cumsum(starts) - 1
    is_named = names.SPECIMEN.match(column.words) or names.ID.fullmatch(column.words)
    varied = [own for own in columns if own is not column and len(np.unique(own.codes[rows])) > 1]
    if not any(is_constant_within(own.codes[rows], blocks) for own in varied):
        return bool(names.SPECIMEN.match(column.words))
    return bool(is_named) or not _has_an_effect(codes, blocks, response[rows])


def _has_an_effect(codes: Ints, blocks: Ints, response: Floats) -> bool:
    """Whether the result follows the count in every block, as it would a setting of 1, 2 or 3."""
    within = response - (np.bincount(blocks, response) / np.bincount(blocks))[blocks]
    effect = (np.bincount(codes, within) / np.bincount(codes))[codes]
    rest = (within - effect) @ (within - effect) / max(blocks.max(), 1)
    return bool(effect @ effect > max(CLEAR_EFFECT * rest, 0.05 * len(response) * response.var()))


def _names_rows(column: Column, columns: list[Column], rows: Mask) -> bool:
    if column.parts is not None or column.unit or not column.present[rows].any():
        return False
    if column.labels is not None:
        count = len(column.labels.take(rows).present())
        is_first = column is next(own for own in columns if own.labels is not None)
        is_many = count > min(MOST_LEVELS, rows.sum() / 2)
        return bool(names.ID.fullmatch(column.words)) or (
            is_first and (is_many or (count > 2 and _fixes_a_setting(column, columns, rows)))
        )
    values = column.values[rows & column.present]
    is_whole = bool(np.all(values == np.round(values)))
    if names.ID.fullmatch(column.words):
        return column is columns[0] or is_whole
    if not is_whole or by_name(column) or QUANTITY_NAME.fullmatch(column.words):
        return False
    levels, steps = np.unique(values), np.diff(values)
    if len(levels) == len(values):  # 1, 2, 3 in any order, with a few numbers missing
        return len(values) > 3 and levels[0] == 1 and np.mean(np.diff(levels) == 1) >= 0.75
    # A number for each batch rises down the table, by ones or by no regular step, and fixes a setting.
    is_count = levels[0] == 1 and levels[-1] == len(levels)
    is_serial = is_count or (levels[0] > 100 and np.gcd.reduce(levels.astype(np.int64)) < 5)
    return bool(
        len(levels) > 5 and steps.min() >= 0 and is_serial and _fixes_a_setting(column, columns, rows)
    )


def _fixes_a_setting(column: Column, columns: list[Column], rows: Mask) -> bool:
    """Whether it only names mixes that other columns describe."""
    codes = column.codes[rows]
    is_series = column.labels and len({COUNTER.sub("#", level) for level in column.labels.levels}) == 1
    return any(
        own is not column
        and own.labels is None
        and len(np.unique(own.codes[rows])) > 2
        and is_constant_within(own.codes[rows], codes)
        and (is_series or own.parts is not None or by_name(own) or by_values(own, rows, codes))
        for own in columns
    )


def _is_shared(column: Column, settings: list[Column], rows: Mask) -> bool:
    """Whether several rows share this id along with their mix."""
    codes = column.codes[rows]
    if not (FEWEST_BATCHES <= len(np.unique(codes)) < len(codes) and column.present[rows].all()):
        return False
    varied = [own for own in settings if len(np.unique(own.codes[rows])) > 1]
    is_specimen = re.match(r"specimen|cube|cylinder|rep", column.words)
    return not is_specimen and any(is_constant_within(own.codes[rows], codes) for own in varied)
