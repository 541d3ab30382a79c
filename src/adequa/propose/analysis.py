"""Drafts one analysis: reads its reshaped table, accounts for each column, and writes the keys."""

from dataclasses import dataclass, replace

import numpy as np

from adequa.errors import InputError, counted
from adequa.headings.meaning import meaning_of
from adequa.ingest.profile import Column, profile
from adequa.ingest.reshape.reshaping import reshape
from adequa.ingest.table.table import Table, Tables
from adequa.propose.choices import Choices, Unsettled
from adequa.propose.draft import Draft
from adequa.propose.experiment.models import take_mixture, write_models
from adequa.propose.keys import write_response, write_settings
from adequa.propose.layout.opening import Opened
from adequa.propose.layout.reshaping import Layout, refuse_unmatched_labels
from adequa.propose.layout.results import Measured
from adequa.propose.roles.accounting import account_for_all, require_settings
from adequa.propose.roles.cells import with_values, write_cells
from adequa.propose.roles.controls import keep_out_other_controls
from adequa.propose.roles.hidden import refuse_ages_within_dates, refuse_zeros_among_specimens
from adequa.propose.roles.ledger import Ledger
from adequa.propose.roles.plain_mix import write_baseline
from adequa.propose.roles.question import answered_roles
from adequa.propose.roles.ratios import ratio_parts
from adequa.propose.roles.sharing import write_sharing
from adequa.study.roles import Role


@dataclass(frozen=True)
class Workbook:
    """What all analyses of one study share."""

    tables: Tables
    opened: list[Opened]
    results: set[tuple[Table, int | None]]  # the columns of every response


def draft_analysis(layout: Layout, book: Workbook, choices: Choices) -> Draft:
    """Raises `Unsettled` with all that can be asked by now."""
    ledger, draft = _ledger(layout, book, choices), Draft({"data": layout.keys()})
    write_response(layout.target, ledger, choices, draft)
    elsewhere = [column for table in book.opened for column in table.columns if choices.responses[1:]]
    lattice = account_for_all(ledger, answered_roles(choices, ledger, elsewhere), choices, draft)
    if not (ledger.mix_settings or choices.roles):
        refuse_unmatched_labels(layout, book.opened)
    mixture = None if ledger.open else take_mixture(ledger, lattice)
    require_settings(ledger, mixture.components if mixture else [], layout.target, choices, draft)

    joins = {table: label for table, label in layout.joins.items() if _gives_a_column(table, ledger)}
    if len(joins) < len(layout.joins):
        return draft_analysis(replace(layout, joins=joins), book, choices)
    write_cells(ledger, choices, draft)
    if lost := ledger.drop_rows_with_gaps():
        draft.explain(
            "data",
            f"Left out for a gap in a setting: {counted(lost, 'row')} of {lost + ledger.rows.sum():,}.",
        )
    refuse_ages_within_dates(ledger)
    if meaning_of(layout.target.asked).quantity & {"strength", "load"}:
        refuse_zeros_among_specimens(ledger)
    keep_out_other_controls(ledger, lattice.beyond if lattice else None, choices, draft)
    write_sharing(ledger, choices, draft)
    if draft.questions:
        raise Unsettled(*draft.questions)
    write_settings(ledger, mixture, draft)
    if not mixture:
        write_baseline(ledger, draft)
    write_models(ledger, mixture, lattice is not None, layout.target.asked, draft)
    return draft


def _ledger(layout: Layout, book: Workbook, choices: Choices) -> Ledger:
    """With the roles that the layout gives."""
    source, target = layout.source(), layout.target
    blocks = reshape(book.tables.find, source, ()).blocks
    columns = profile(blocks, source, lambda table: table.decimal or ".")
    by_piece = {column.pieces[0]: column for column in columns}
    measured = [by_piece[blocks[0].named(name)[0]] for name in layout.measured]
    _refuse_unless_numbers(measured)
    results = [with_values(column, choices, is_result=True) for column in measured]
    response = Measured(results, target.first.result.meaning)
    ledger = Ledger(response, ~np.isnan(response.means), len(blocks[0].rows))

    made = [by_piece[piece] for piece in blocks[0].layers[0].all] if target.by else []
    taken = {cell for column in [*made, *measured] for cell in column.cells}
    for column in columns:
        if column.parts is not None:
            ledger.ratios[column] = ratio_parts(column, [each.name for each in columns + ledger.columns])
            ledger.columns += ledger.ratios[column]
        elif column not in measured and (column in made or not column.cells & taken):
            ledger.columns.append(with_values(column, choices))
    ledger.fix([each for each in ledger.open if each.cells & book.results], Role.UNUSED, "another response")
    if target.role:
        ledger.fix([each for each in ledger.open if each.name == target.by], target.role, "made by the stack")
    runs = [run for run in target.first.opened.runs if target.first.result.columns[0] not in run]
    beyond = {cell for run in runs for column in run for cell in column.cells}
    ledger.apart = [column for column in ledger.columns if column.cells & beyond]
    return ledger


def _gives_a_column(joined: Opened, ledger: Ledger) -> bool:
    used = [*ledger.used, *ledger.with_role(Role.MARKS_ROWS)]
    tables = [table for column in used for table, _ in column.cells]
    return any(each.grid is joined.table.grid and each.header == joined.table.header for each in tables)


def _refuse_unless_numbers(measured: list[Column]) -> None:
    for column in measured:
        if column.obstacle or column.numbers is None or not column.present.any():
            problem = f"cannot be read: {column.obstacle}" if column.obstacle else "holds no numbers"
            place = column.pieces[0].table.grid.place
            faults = [cells.fault.text for cells in column.texts.values() if cells.fault]
            raise InputError(
                f"{place}: the column '{column.name}' (--response) {problem}. Name the measured results.",
                *faults[:1],
                key="--response",
            )
