"""Drafts one analysis: reads its reshaped table, gives each column a role, and picks the models."""

from dataclasses import replace

import numpy as np

from adequa.errors import InputError, listing
from adequa.ingest.cells.units import split_unit
from adequa.ingest.reshape.reshaping import reshape
from adequa.ingest.table.table import Table, Tables
from adequa.propose.choices import Choices
from adequa.propose.draft import Draft
from adequa.propose.keys import write_replicates, write_response, write_units
from adequa.propose.layout.reshaping import Layout
from adequa.propose.layout.response import Measured
from adequa.propose.profile import Column, profile
from adequa.propose.roles.meanings import meanings_in, with_meanings, write_meanings
from adequa.propose.roles.pool import Pool
from adequa.propose.settings import settle_settings


def draft_analysis(
    layout: Layout, name: str, others: set[tuple[Table, int | None]], tables: Tables, choices: Choices
) -> Draft:
    """`name` is the response's, if no one column names it. `others` are the cells of all results."""
    source, target = layout.source(), layout.target
    reshaped = reshape(tables.find, source, ())
    columns = profile(reshaped.blocks, source, lambda table: table.decimal or ".")
    draft = Draft(tables=list(dict.fromkeys(piece.table for own in columns for piece in own.pieces)))
    draft.choose("data", layout.keys())
    by_piece = {column.pieces[0]: column for column in columns}
    measured = [by_piece[reshaped.blocks[0].named(own)[0]] for own in layout.measured]
    _refuse_unless_numbers(measured)
    everywhere = np.ones(len(measured[0].present), bool)
    meanings = meanings_in(measured, everywhere, choices, are_results=True)
    response = Measured(
        target.first.result.name, [with_meanings(own, meanings[own.name]) for own in measured]
    )
    rows = ~np.isnan(response.means)
    own_cells = {(piece.table, piece.column) for own in measured for piece in own.pieces}
    rest = [
        own
        for own in columns
        if own not in measured and (own.pieces[0].column is None or _cells(own) not in own_cells)
    ]
    meanings |= meanings_in(rest, rows, choices, are_results=False)
    pool = Pool([with_meanings(own, meanings[own.name]) for own in rest], rows, draft)
    pool.set_aside({own: "another response" for own in pool.columns if _cells(own) in others})
    write_response(measured, name, draft)
    if not target.first.is_named:
        draft.explain(
            "response", f"CHECK: no heading says '{target.asked}'. These are the likeliest columns."
        )

    part_sizes = [len(block.rows) for block in reshaped.blocks]
    settle_settings(pool, response, layout, part_sizes, choices)
    used = [
        own for own in columns if (role := draft.roles.get(own.name)) and role.role not in ("unused", "id")
    ]
    joins = {own: label for own, label in layout.joins.items() if _gives(own.table, used)}
    if len(joins) < len(layout.joins):
        return draft_analysis(replace(layout, joins=joins), name, others, tables, choices)
    _explain_reading(layout, reshaped.notes, draft)
    for each in reshaped.left_out:
        rows_named = f"row{'s' * (len(each.rows) > 1)} {listing(each.rows.tolist())}"
        draft.explain("data", f"Left out, {rows_named}: {each.reason_and_part}.")
    for column in used:
        write_meanings(column, meanings.get(column.name, {}), draft)
    draft.keys["data"] |= {
        key: own for key in ("below_limit", "percentages") if (own := getattr(choices, key))
    }
    write_replicates(pool, len(measured) > 1, choices)
    write_units(
        draft.keys["response"], measured[0].unit or _unit_in(target.first.titles), pool.columns, draft
    )
    return draft


def _cells(column: Column) -> tuple[Table, int | None]:
    return column.pieces[0].table, column.pieces[0].column


def _gives(joined: Table, used: list[Column]) -> bool:
    """Whether a joined table gives the study a setting or marks its control mixes."""
    tables = [column.pieces[0].table for column in used]
    return any(own.grid is joined.grid and own.header.rows == joined.header.rows for own in tables)


def _refuse_unless_numbers(measured: list[Column]) -> None:
    for column in measured:
        if column.obstacle or column.numbers is None or not column.present.any():
            problem = f"cannot be read: {column.obstacle}" if column.obstacle else "holds no numbers"
            place = column.pieces[0].table.grid.place
            faults = [own.fault.text for own in column.texts.values() if own.fault]
            raise InputError(
                f"{place}: the column '{column.name}' (--response) {problem}. Name the measured results.",
                *faults[:1],
                key="--response",
            )


def _explain_reading(layout: Layout, notes: list[str], draft: Draft) -> None:
    told = [note for note in notes if not note.startswith("The parts were stacked")]
    draft.reasons["data"] = [*told, *layout.target.reasons, *draft.reasons.get("data", [])]


def _unit_in(titles: list[str]) -> str:
    """As in the caption 'Compressive strength (MPa)'. A percentage there is more likely a dosage's."""
    return next((unit for title in titles if (unit := split_unit(title)[1]) and "%" not in unit), "")
