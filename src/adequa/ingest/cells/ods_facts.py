"""The facts of the sheets of an ods workbook. The library gives no merged ranges, and errors as blanks."""

from xml.etree import ElementTree
from zipfile import ZipFile

from adequa.ingest.cells.grid import MOST_COLUMNS, MOST_ROWS, Merge
from adequa.ingest.cells.numbers import UNCALCULATED
from adequa.ingest.cells.sheet_facts import SheetFacts

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


def ods_facts(archive: ZipFile) -> dict[str, SheetFacts]:
    """By sheet."""
    found, facts, row = {}, SheetFacts(merges=[]), 0
    for _, node in ElementTree.iterparse(archive.open("content.xml")):
        if node.tag == f"{TABLE}table-row":
            repeats = int(node.get(f"{TABLE}number-rows-repeated", 1))
            _read_row(node, range(row, min(row + repeats, MOST_ROWS)), facts)
            row += repeats
            node.clear()
        elif node.tag == f"{TABLE}table":
            found[node.get(f"{TABLE}name", "")] = facts
            facts, row = SheetFacts(merges=[]), 0
    return found


def _read_row(node: ElementTree.Element, rows: range, facts: SheetFacts) -> None:
    assert facts.merges is not None
    if node.get(f"{TABLE}visibility") in ("collapse", "filter") and any(len(cell) for cell in node):
        facts.hidden_rows += [row + 1 for row in rows]
    column = 0
    for cell in node:
        repeats = int(cell.get(f"{TABLE}number-columns-repeated", 1))
        down, across = (int(cell.get(f"{TABLE}number-{way}-spanned", 1)) for way in ("rows", "columns"))
        if down * across > 1:
            facts.merges.append(Merge(rows.start, column, rows.start + down - 1, column + across - 1))
        if cell.get(f"{OFFICE}value-type") == "percentage":
            for step in range(min(repeats, MOST_COLUMNS)):
                facts.percentages.setdefault(column + step, []).extend(rows)
        if has_value := len(cell) or any(key.endswith("value-type") for key in cell.attrib):
            facts.reach(rows.stop - 1, column + repeats - 1, len(rows) * repeats)
        is_error = cell.get(f"{CALC}value-type") == "error"
        if is_error or (cell.get(f"{TABLE}formula") and not has_value):
            text = "".join(cell.itertext()) or UNCALCULATED
            for row in rows:
                facts.errors.setdefault(row, []).extend((column + step, text) for step in range(repeats))
        column += repeats
