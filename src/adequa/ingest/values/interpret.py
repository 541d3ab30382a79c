"""Turns the needed columns of a table into an extract, with a note of each interpretation."""

import math

import numpy as np

from adequa.ingest.cells.grid import letter
from adequa.ingest.table.ragged import slipped_rows
from adequa.ingest.table.table import Table
from adequa.ingest.values.decimal_mark import MARK_NAMES, decimal_mark, ratio_mark
from adequa.ingest.values.merged import repeated_results
from adequa.ingest.values.reader import Reader
from adequa.records.table import CellFault, Columns, Extract, Labels
from adequa.stats.arrays import Floats, Ints
from adequa.study.columns import Needs
from adequa.study.schema import DataSource


def interpret(table: Table, columns: dict[str, int], source: DataSource, needs: Needs) -> Extract:
    labelling = [columns[name] for name in needs.labels]
    mark = source.decimal or decimal_mark(table, [columns[name] for name in needs.numbers], labelling)
    notes = [*table.notes, *([f"The decimal mark is the {MARK_NAMES[mark]}."] if mark else [])]
    zeroed = {columns[name] for name in source.blank_is_zero}
    numbers: dict[str, Floats] = {}
    labels: dict[str, Labels] = {}
    readers: list[tuple[str, Reader]] = []

    def reader(column: int, *keys: str, mark: str | None = mark) -> Reader:
        new = Reader(table, column, source, mark or ".", table.headings[column].unit)
        readers.extend((key, new) for key in keys)
        return new

    for name in needs.numbers:
        numbers[name] = reader(columns[name], name).numbers(columns[name] in zeroed)
    units = {name: each.unit for name, each in readers if each.unit}
    for name, parts in needs.ratios.items():
        own_mark = ratio_mark(table, columns[name], mark or ".")
        numbers |= zip(parts, reader(columns[name], *parts, mark=own_mark).ratios(len(parts)), strict=True)
    for name in needs.labels:
        labels[name] = reader(columns[name], name).labels()

    rows = table.kept + table.grid.first_row
    slipped = slipped_rows(table, {each.column for _, each in readers})
    repeats = repeated_results(table, columns, numbers, needs) if table.grid.merges else {}
    faults: list[CellFault] = []
    for name, each in readers:
        faults += [CellFault(int(rows[index]), name, text) for index, text in (each.faults | slipped).items()]
        if slipped and name in numbers:
            numbers[name] = _with_gaps(numbers[name], np.array(list(slipped)))
        copies = table.merged_copies(each.column)
        if name in repeats:
            numbers[name] = _with_gaps(numbers[name], repeats[name])
            copies = np.setdiff1d(copies, repeats[name])
            each.note(repeats[name].tolist(), "a merged result counts in its first cell only, and not again")
        each.note(copies.tolist(), "a merged cell's value was used for all that it spans")
        notes += each.notes
    return Extract(
        source=table.grid.source,
        sheet=table.grid.sheet,
        rows=rows,
        columns=Columns(len(rows), numbers, labels),
        letters={name: letter(each.column) for name, each in readers},
        units=units,
        notes=list(dict.fromkeys(notes)),
        left_out=table.left_out,
        faults=sorted(faults, key=lambda fault: fault.row),
    )


def _with_gaps(values: Floats, rows: Ints) -> Floats:
    values = values.copy()
    values[rows] = math.nan
    return values
