"""Accounts for the columns that follow from others: constants, copies, counters and marks."""

import numpy as np

from adequa.headings.marks import count_from_the_start, frame_of
from adequa.headings.words import Kind
from adequa.ingest.profile import Column, is_constant_within
from adequa.propose.layout.results import results_in
from adequa.propose.roles.ledger import Ledger
from adequa.stats.arrays import Floats, Ints
from adequa.study.roles import Role

NEAR_COPY = 0.99  # correlation
EXACT = 0.99999  # one that rounding leaves, and no measurement reaches
NO_EFFECT = 4  # an F ratio


def account_for_constants(ledger: Ledger) -> None:
    """And for the parts of a ratio that vary."""
    for column in ledger.open:
        if column.obstacle or not column.levels(ledger.rows):
            ledger.fix([column], Role.UNUSED, column.obstacle or "empty")
        elif column.levels(ledger.rows) == 1 and (column.present[ledger.rows].all() or not column.pieces):
            ledger.fix([column], Role.UNUSED, "the same in every row")
        elif not column.pieces:
            ledger.settle([column], Role.PREDICTOR, "a part of a ratio")


def account_for_copies(ledger: Ledger) -> None:
    """Of the response. A setting is no copy, however closely the response follows it."""
    unknown = [each for each in ledger.open if each.numbers is not None and not each.meaning.is_setting]
    for result in results_in(unknown):
        if _is_multiple(result.means, ledger.response.means):
            ledger.settle(result.columns, Role.UNUSED, "the response again: its mean, or a multiple")
        elif (
            not result.columns[1:] and result.meaning.kind is None and _holds_means(result.columns[0], ledger)
        ):
            ledger.settle(result.columns, Role.UNUSED, "the mean of each batch")


def account_for_counters(ledger: Ledger) -> None:
    """And for what only restates a setting."""
    for column in ledger.open:
        is_text, mixes = column.labels is not None, ledger.mix_settings
        if ledger.names_each_row(column):
            ledger.settle([column], Role.LABEL, "a different text in every row")
        elif not is_text and not column.unit and _counts_rows(column.values[: ledger.part_size]):
            ledger.settle([column], Role.LABEL, "counts the rows")
        elif _marks_specimens(column, ledger):
            ledger.settle([column], Role.SPECIMEN, "marks the specimens")
        elif twin := next((other for other in ledger.settings if is_restated(column, other, ledger)), None):
            ledger.settle([column], Role.UNUSED, f"{twin.name} in other units")
        elif is_text and 2 < ledger.count(column) == ledger.count(*mixes) == ledger.count(column, *mixes):
            ledger.settle([column], Role.LABEL, "names the mixes")


def batches_marked(column: Column, ledger: Ledger) -> Ints | None:
    """The batch of each row, if the column counts 1, 2, 3 or A, B, C again and again within each mix."""
    codes, labels = ledger.codes(column), column.labels
    is_count = (
        len(set(map(frame_of, labels.levels[:99]))) == 1 if labels else column.counts_from_one(ledger.rows)
    )
    starts = np.append(True, np.diff(codes) <= 0)
    if not is_count or not 1 < starts.sum() <= 0.7 * len(codes) or np.mean(codes[starts] == 0) < 0.8:
        return None
    batches = np.cumsum(starts, dtype=np.int64) - 1
    in_one_part = [each for each in ledger.mix_settings if each not in ledger.fixed]
    return batches if is_constant_within(ledger.codes(*in_one_part), batches) else None


def is_restated(column: Column, other: Column, ledger: Ledger) -> bool:
    if column.numbers is None or other.numbers is None or column.levels(ledger.rows) < 3:
        return False
    return abs(_correlation(column.values[ledger.rows], other.values[ledger.rows])) > EXACT


def _counts_rows(values: Floats) -> bool:
    """1, 2, 3 down the table, of which a few may be missing."""
    steps = np.diff(values)
    return len(values) > 3 and values[0] == 1 and bool(steps.min() >= 1 and np.mean(steps == 1) >= 0.75)


def _marks_specimens(column: Column, ledger: Ledger) -> bool:
    """A, B and C could be three kinds of something too, but then the result would follow them."""
    is_lettered = (
        column.labels
        and column.meaning.kind is not Kind.CONDITION
        and count_from_the_start(column.labels.levels[:99])
    )
    batches = batches_marked(column, ledger) if is_lettered else None
    return batches is not None and not result_follows(column, batches, ledger)


def result_follows(column: Column, batches: Ints, ledger: Ledger) -> bool:
    """Within these batches, more than by chance."""
    codes, values = ledger.codes(column), ledger.response.means[ledger.rows]
    within = values - (np.bincount(batches, values) / np.bincount(batches))[batches]
    effect = (np.bincount(codes, within) / np.bincount(codes))[codes]
    return bool(effect @ effect * batches.max() > NO_EFFECT * (within - effect) @ (within - effect))


def _holds_means(column: Column, ledger: Ledger) -> bool:
    """Of the results from each of its figures down to the next."""
    is_new = column.present & (column.values != np.roll(column.values, 1))
    batches = np.cumsum(is_new)
    means = np.bincount(batches, np.nan_to_num(ledger.response.means)) / np.bincount(batches, ledger.rows)
    is_near = np.allclose(column.values[is_new], means[batches[is_new]], rtol=0.01)
    return bool(is_new.sum() > 2 and is_near)


def _is_multiple(values: Floats, other: Floats) -> bool:
    """Whether one is the other in another unit, as a cube's load is its strength."""
    if _correlation(values, other) < NEAR_COPY:
        return False
    quotients = (values / other)[np.isfinite(values / other)]
    return bool(np.quantile(np.abs(quotients / np.median(quotients) - 1), 0.9) <= 0.005)


def _correlation(first: Floats, second: Floats) -> float:
    """Over the rows that have both. 0 where there are too few to tell."""
    rows = np.isfinite(first + second)
    first, second = first[rows], second[rows]
    if len(first) < 3 or not np.ptp(first) or not np.ptp(second):
        return 0.0
    return float(np.corrcoef(first, second)[0, 1])
