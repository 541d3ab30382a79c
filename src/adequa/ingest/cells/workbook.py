"""The sheets of an xlsx, xls or ods workbook as grids."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import ParseError

import python_calamine as calamine

from adequa.errors import InputError, listing, suggestion
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.grid import Grid, Merge, check_bytes, check_size, gather, place
from adequa.ingest.cells.sheet_xml import SheetFacts, ods_facts, xlsx_facts
from adequa.study.columns import match_name
from adequa.study.schema import DataSource

DAMAGE = (calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError, EOFError, OSError)


def read_workbook(content: bytes, source: DataSource) -> list[Grid]:
    """The declared sheet, or else every visible one."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
        if archive:
            check_bytes(source.file, sum(part.file_size for part in archive.infolist()), " once unpacked")
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        return [_grid(book, archive, source.file, name) for name in _sheet_names(book, source)]
    except calamine.PasswordError:
        raise InputError(f"{source.file}: the workbook has a password. Save a copy without one.") from None
    except DAMAGE:
        raise InputError(
            f"{source.file}: this is damaged, or is no xlsx, xls or ods workbook. "
            "Open it in a spreadsheet and save it as xlsx."
        ) from None


def _sheet_names(book: calamine.CalamineWorkbook, source: DataSource) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    if source.sheet is None:
        return [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets]
    if name := match_name(source.sheet, names):
        return [name]
    raise InputError(
        f"{source.file}: there is no sheet '{source.sheet}' (`data.sheet`). {suggestion(source.sheet, names)}"
    )


def _grid(book: calamine.CalamineWorkbook, archive: zipfile.ZipFile | None, file: str, name: str) -> Grid:
    where = place(file, name)
    is_ods = archive is not None and "content.xml" in archive.namelist()
    facts = (ods_facts if is_ods else xlsx_facts)(archive, name) if archive else SheetFacts()
    check_size(where, *facts.extent)  # before the library sets aside memory for the whole rectangle
    sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
    merges = facts.merges if is_ods else [Merge(*start, *end) for start, end in sheet.merged_cell_ranges]
    columns, _ = gather(_rows(sheet, facts), Cells.of_values, where)
    notes = [f"The table is on sheet '{name}'."]
    if facts.hidden_rows:
        notes.append(f"Rows that the sheet hides or filters out were read too: {listing(facts.hidden_rows)}.")
    return Grid(file, columns, name, merges, percentages=facts.percentages, notes=notes)


def _rows(sheet: Any, facts: SheetFacts) -> Iterator[list[Any]]:
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]  # the library yields the empty rows above a table, but not these columns
    for index, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        row: list[Any] = [*margin, *values]
        for column, error in facts.errors.get(index, ()):
            row += [""] * (column + 1 - len(row))
            row[column] = error
        yield row
