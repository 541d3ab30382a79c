"""The sheets of an xlsx, xls or ods workbook as grids."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree.ElementTree import ParseError

import python_calamine as calamine

from adequa.errors import InputError, listing, suggestion
from adequa.ingest.cells.column import Cells
from adequa.ingest.cells.grid import Grid, Merge, check_bytes, gather, place
from adequa.ingest.cells.ods_facts import ods_facts
from adequa.ingest.cells.sheet_facts import SheetFacts
from adequa.ingest.cells.xlsx_facts import workbook_part, xlsx_facts
from adequa.study.columns import match_name

DAMAGE = (
    calamine.CalamineError, zipfile.BadZipFile, zlib.error, ParseError, KeyError, EOFError, OSError,
    ValueError, StopIteration,
)  # fmt: skip
ENCRYPTED_XLSX = "EncryptedPackage".encode("utf-16-le")  # the name of a stream in the old container


class Workbook:
    """An open workbook. Each sheet is read when it is first asked for."""

    def __init__(self, content: bytes, file: str) -> None:
        self.file = file
        self._grids: dict[str, Grid] = {}
        with self._faults_told(content):
            self._archive = zipfile.ZipFile(io.BytesIO(content)) if content.startswith(b"PK") else None
            self._facts = self._facts_of_whole_book(content)
            for name, facts in self._facts.items():
                facts.check_extent(place(file, name))
            try:
                self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
            except calamine.CalamineError:
                if self._archive is None:
                    raise
                self._book = calamine.CalamineWorkbook.from_filelike(_repacked(self._archive))

    def grids(self, sheet: str | None) -> list[Grid]:
        """The named sheet, or else every visible one."""
        sheets = [own for own in self._book.sheets_metadata if own.typ == calamine.SheetTypeEnum.WorkSheet]
        names = [own.name for own in sheets]
        if sheet is None:
            names = [own.name for own in sheets if own.visible == calamine.SheetVisibleEnum.Visible]
        elif name := match_name(sheet, names):
            names = [name]
        else:
            raise InputError(
                f"{self.file}: there is no sheet '{sheet}'. {suggestion(sheet, names)}", key="data.sheet"
            )
        with self._faults_told():
            self._grids |= {name: self._grid(name) for name in names if name not in self._grids}
        return [self._grids[name] for name in names]

    def _facts_of_whole_book(self, content: bytes) -> dict[str, SheetFacts]:
        """The library loads all sheets of an xls or ods file at once, so these are checked first."""
        if self._archive is None:
            from adequa.ingest.cells.xls_facts import xls_facts

            return xls_facts(content)
        check_bytes(self.file, sum(part.file_size for part in self._archive.infolist()), " once unpacked")
        names = self._archive.namelist()
        if "META-INF/manifest.xml" in names:
            if b"encryption-data" in self._archive.read("META-INF/manifest.xml"):
                raise calamine.PasswordError
            return ods_facts(self._archive)
        if workbook_part(self._archive).endswith(".bin"):
            raise InputError(
                f"{self.file}: this is a binary workbook (xlsb), whose cell formats cannot be read. "
                "Save it as xlsx.",
                key="data.file",
            )
        return {}

    def _grid(self, name: str) -> Grid:
        where = place(self.file, name)
        facts = self._facts[name] if self._facts or not self._archive else xlsx_facts(self._archive, name)
        facts.check_extent(where)
        sheet = self._book.get_sheet_by_name(name, load_merged_cells=facts.merges is None)
        merges = facts.merges
        if merges is None:
            merges = [Merge(*start, *end) for start, end in sheet.merged_cell_ranges]
        columns, _ = gather(_rows(sheet, facts), Cells.of_values, where)
        notes = [f"The table is on sheet '{name}'."]
        if rows := facts.hidden_rows:
            notes.append(f"Rows that the sheet hides or filters out were read too: {listing(rows)}.")
        return Grid(self.file, columns, name, merges, percentages=facts.percentages, notes=notes)

    @contextmanager
    def _faults_told(self, content: bytes = b"") -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except DAMAGE as error:
            is_locked = ENCRYPTED_XLSX in content or "is encrypted" in str(error)
            raise InputError(
                f"{self.file}: the workbook has a password. Save a copy without one."
                if is_locked or isinstance(error, calamine.PasswordError)
                else f"{self.file}: this is damaged, or is no xlsx, xls or ods workbook. "
                "Open it in a spreadsheet and save it as xlsx.",
                key="data.file",
            ) from None


def _repacked(archive: zipfile.ZipFile) -> io.BytesIO:
    """The library refuses slips in a zip's headers that spreadsheets pass over, such as two dates."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            copy.writestr(name, archive.read(name))
    content.seek(0)
    return content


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
