"""From a lab file or a data frame to the columns that a study needs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from adequa.ingest.cells.files import read_grids
from adequa.ingest.cells.grid import BLOCK_ROWS
from adequa.ingest.reshape.matching import match_columns, needed_names
from adequa.ingest.table.frame import frame_table
from adequa.ingest.table.table import Table, choose_header, table_under
from adequa.ingest.values.interpret import interpret
from adequa.records.table import Extract
from adequa.study.columns import Needs
from adequa.study.schema import DataSource

if TYPE_CHECKING:
    import pandas


def extract_file(path: Path, source: DataSource, needs: Needs) -> Extract:
    return extract_each(path, source, [needs])[0]


def extract_each(path: Path, source: DataSource, needs_list: Iterable[Needs]) -> list[Extract]:
    """One extract for each response of a study, from one reading of the file."""
    return [extract for extract, _ in _extracts(path, source, needs_list)]


def extract_frame(frame: "pandas.DataFrame", source: DataSource, needs: Needs) -> Extract:
    table = frame_table(frame)
    return interpret(table, match_columns(table.grid, table.header, source, needs), source, needs)


def read_with_cells(
    path: Path, source: DataSource, needs: Needs
) -> tuple[Extract, list[str], Iterable[list[str]]]:
    """The extract, all of the table's column names, and each data row's cells as text."""
    extract, table = next(_extracts(path, source, [needs]))
    return extract, [heading.name for heading in table.headings.values()], _text_rows(table)


def _extracts(path: Path, source: DataSource, needs_list: Iterable[Needs]) -> Iterator[tuple[Extract, Table]]:
    grids = read_grids(path, source)
    table = None
    for needs in needs_list:
        grid, header = choose_header(grids, source, list(needed_names(needs)))
        columns = match_columns(grid, header, source, needs)
        if table is None or table.grid is not grid or table.header != header:
            table = table_under(grid, header, source)
        yield interpret(table, columns, source, needs), table


def _text_rows(table: Table) -> Iterator[list[str]]:
    for start in range(0, len(table.kept), BLOCK_ROWS):
        block = [table.cells(column).take(slice(start, start + BLOCK_ROWS)) for column in table.headings]
        yield from map(list, zip(*(cells.shown() for cells in block), strict=True))
