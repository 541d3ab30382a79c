"""Puts the sheets in order, behind a list of contents."""

from datetime import datetime
from pathlib import Path

from xlsxwriter import Workbook

from adequa.report.document import Document, Table
from adequa.report.formats.measure import printable
from adequa.report.formats.titles import byline, full_title
from adequa.report.formats.workbook.calculator import calculator_sheets
from adequa.report.formats.workbook.data import FIRST_ROW, observations_sheet, source_sheet
from adequa.report.formats.workbook.sheets import Book, Sheet
from adequa.report.formats.workbook.tables import table_sheet
from adequa.report.formats.workbook.validation import model_sheets
from adequa.report.inputs import ReportInputs

NO_DATE = datetime(1980, 1, 1)  # the earliest that a zip file can hold
GUIDE = (
    "To trace a figure, start on a sheet whose name ends in 'checks' and follow its formulas to the data. "
    "The coefficients are values: a change to the data changes the residuals, but fits nothing anew. "
    "The report's tables are rounded as they are printed."
)


def write(inputs: ReportInputs, document: Document, folder: Path) -> None:
    """Writes folder/workings.xlsx."""
    with Workbook(folder / "workings.xlsx", {"in_memory": True}) as workbook:
        author = printable(document.style.author or "")
        workbook.set_properties({"title": printable(document.title), "author": author, "created": NO_DATE})
        book = Book(workbook, document.style.paper, f"Fingerprint {document.fingerprint}")
        contents = book.sheet("Contents", "", full_title(document))
        if document.calculator:
            calculator_sheets(book, document.calculator)
        for stem, part in inputs.parts.items():
            source_sheet(book, stem, part)
            data = observations_sheet(book, stem, part, control=False)
            control = observations_sheet(book, stem, part, control=True) if part.dataset.control else None
            for name in part.details:
                model_sheets(book, stem, part, name, data, control)
        for block in document.flat_blocks:
            if isinstance(block, Table):
                table_sheet(book, block, document)
        _list_sheets(contents, book, document)


def _list_sheets(contents: Sheet, book: Book, document: Document) -> None:
    lines = [document.subtitle, byline(document), book.footer]
    contents.lay_out(["Sheet", "What it holds"], [30, 70], [False, False], " · ".join(filter(None, lines)))
    contents.banner(2, GUIDE)
    for row, sheet in enumerate(book.sheets[1:], FIRST_ROW):
        contents.grid.write_url(row, 0, f"internal:{sheet.prefix}A1", book.format("link"), sheet.name)
        contents.put(row, 1, sheet.title, "indent wrap")
