"""The report's tables, one to a sheet, with their numbers as numbers."""

import re
import unicodedata

from adequa.report.document import Document, Table
from adequa.report.formats.measure import plain
from adequa.report.formats.workbook.data import FIRST_ROW, width_of
from adequa.report.formats.workbook.sheets import Book

NUMBER = re.compile(
    r"(?P<digits>[-−+]?(?:0|[1-9][0-9]{0,2}(?:,[0-9]{3})+|[1-9][0-9]{0,14})(?:\.(?P<decimals>[0-9]+))?)"
    r"(?:(?P<percent>%)|×10(?P<power>⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+))?"
)


def table_sheet(book: Book, table: Table, document: Document) -> None:
    name = " ".join(document.numbers[table.label])
    sheet = book.sheet(name, "", f"{name}. {plain(table.caption, document)}")
    rows = [[plain(cell, document) for cell in row] for row in table.rows]
    widths = [width_of(["", *(row[index] for row in rows)]) for index in range(len(table.columns))]
    titles = [plain(column.title, document) for column in table.columns]
    sheet.lay_out(titles, widths, [column.numeric for column in table.columns], plain(table.note, document))
    for number, row in enumerate(rows):
        weight = " bold" if number in table.marked else ""
        for index, (column, text) in enumerate(zip(table.columns, row, strict=True)):
            content, pattern = read_number(text) if column.numeric else (text, "General")
            looks = "right" if column.numeric else "indent wrap" if index else "wrap"
            sheet.put(FIRST_ROW + number, index, content, looks + weight, pattern)


def read_number(text: str) -> tuple[float | str, str]:
    """A printed number and the format that shows it with the same digits; any other text as it is."""
    if not (found := NUMBER.fullmatch(text)):
        return text, "General"
    pattern = ("#,##0" if "," in text else "0") + (
        "." + "0" * len(found["decimals"]) if found["decimals"] else ""
    )
    power = "-2" if found["percent"] else unicodedata.normalize("NFKC", found["power"] or "0")
    value = float(f"{found['digits']}e{power}".replace(",", "").replace("−", "-"))
    return value, pattern + ("%" if found["percent"] else "E+00" if found["power"] else "")
