"""Refuses what a table hides from its columns' roles: ages within dates, and zeros that are no results."""

import numpy as np

from adequa.errors import InputError
from adequa.headings.words import Kind
from adequa.propose.roles.ledger import Ledger
from adequa.study.roles import Role

OFTEN = 1.3  # times as many: a test that was put off by a day, now and then, is no second age


def refuse_ages_within_dates(ledger: Ledger) -> None:
    """Else the cubes of 7 and 28 days would pass for one batch."""
    if ledger.ages or ledger.response.meaning.age:
        return
    cast = [each for each in ledger.columns if each.meaning.quantity == {"casting", "day"}]
    mixes = [*ledger.settings, *ledger.with_role(Role.GROUP), *cast]
    for column in ledger.with_role(Role.UNUSED):
        is_test_date = column.meaning.kind is Kind.DATE and "date" in column.meaning.quantity
        if is_test_date and ledger.count(column, *mixes) > OFTEN * ledger.count(*mixes):
            raise InputError(
                f"{column.cell(int(ledger.rows.argmax()))}: rows of one mix were tested on different dates, "
                "and no column gives their age. Add a column 'Age (days)', and try again.",
                key="TABLE",
            )


def refuse_zeros_among_specimens(ledger: Ledger) -> None:
    """A formula gives a strength of 0 where no load was typed."""
    grid, batches = ledger.response.grid[:, ledger.rows], ledger.codes(*ledger.settings)
    strongest = np.zeros(batches.max() + 1)
    np.maximum.at(strongest, batches, np.nanmax(grid, axis=0))
    for place, row in np.argwhere((grid == 0) & (strongest[batches] > np.nanmedian(grid) / 4))[:1]:
        cell = ledger.response.columns[place].cell(int(np.flatnonzero(ledger.rows)[row]))
        raise InputError(
            f"{cell}: a specimen has 0, and another of its mix {strongest[batches[row]]:g}. "
            "If it was not tested, empty the cell, and try again.",
            key="TABLE",
        )
