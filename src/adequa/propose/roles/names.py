"""Accounts for the columns whose names are understood, where their values agree with the name."""

import numpy as np

from adequa.headings.meaning import meaning_of
from adequa.headings.words import Kind
from adequa.ingest.profile import Column, is_series
from adequa.propose.roles.arithmetic import result_follows
from adequa.propose.roles.ledger import Ledger, setting_role
from adequa.study.roles import Role

MOST_CATEGORIES = 12
FEW_LEVELS = 5
SETTINGS = {
    Kind.INGREDIENT: "an ingredient",
    Kind.ADDITION: "an ingredient",
    Kind.CONDITION: "a condition",
    Kind.AGE: "an age",
}
UNUSED = {
    Kind.RESULT: "another result",
    Kind.STATISTIC: "a summary of results",
    Kind.PREDICTION: "another model's predictions",
    Kind.DATE: "dates",
    Kind.REMARK: "remarks",
}


def account_by_name(ledger: Ledger) -> None:
    for column in ledger.open:
        kind, whole = column.meaning.kind, meaning_of(column.full_name, column.unit)
        is_specimens = kind is Kind.SPECIMEN and (whole.marks or whole.age) and column.numbers is not None
        is_elsewhen = whole.age and (not whole.quantity or whole.quantity == ledger.response.meaning.quantity)
        if kind in UNUSED:
            ledger.settle([column], Role.UNUSED, UNUSED[kind])
        elif is_specimens or is_elsewhen or (whole.kind is Kind.RESULT and kind is None):
            ledger.settle([column], Role.UNUSED, UNUSED[Kind.RESULT])
        elif column in ledger.apart:
            continue
        elif kind in SETTINGS and _can_be_a_setting(column, ledger):
            ledger.settle([column], setting_role(column), SETTINGS[kind])
        elif kind in (Kind.LABEL, Kind.SPECIMEN) and _can_be_a_label(column, ledger):
            ledger.settle([column], Role.LABEL, "names or counts the rows")
        elif kind is Kind.SOURCE and _can_be_a_label(column, ledger):
            ledger.settle([column], Role.GROUP, "rows share it")


def belied_names(ledger: Ledger) -> list[Column]:
    """Remarks that the result follows, and conditions that scatter beside a series, as read and not set."""
    remarks = [each for each in ledger.with_role(Role.UNUSED) if each.meaning.kind is Kind.REMARK]
    batches, mixes = ledger.codes(*ledger.settings), ledger.count(*ledger.mix_settings)
    numbers = [each for each in ledger.mix_settings if each.labels is None]
    series = [each for each in numbers if is_series(each.values)]
    followed = [
        each
        for each in remarks
        if each.present[ledger.rows].all() and ledger.count(each) <= FEW_LEVELS
        if result_follows(each, batches, ledger)
    ]
    conditions = [each for each in numbers if each.meaning.kind is Kind.CONDITION and each not in series]
    scattered = [each for each in conditions if ledger.count(each) > max(mixes / 2, FEW_LEVELS)]
    return followed + scattered if series else followed


def _can_be_a_setting(column: Column, ledger: Ledger) -> bool:
    if column.labels is not None:
        return column.levels(ledger.rows) <= min(ledger.rows.sum() / 2, MOST_CATEGORIES)
    # 'Type' may hold codes, and 'Day' the casting days.
    is_vague = column.meaning.words(Kind.CONDITION) & {"type", "curing", "size"} and not column.meaning.unit
    is_a_count = column.counts_from_one(ledger.rows) and (is_vague or not column.meaning.has(*SETTINGS))
    return not is_a_count and "type" not in column.meaning.quantity


def _can_be_a_label(column: Column, ledger: Ledger) -> bool:
    if column.labels is not None:
        return True
    values = column.values[ledger.rows & column.present]
    return not column.meaning.unit and bool(np.all(values == values.round()))
