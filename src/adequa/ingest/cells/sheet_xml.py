"""What a sheet's XML says and the workbook library leaves out."""

import re
from dataclasses import dataclass, field
from xml.etree import ElementTree
from zipfile import ZipFile

from adequa.ingest.cells.grid import MOST_COLUMNS, MOST_ROWS, Merge
from adequa.ingest.cells.numbers import UNCALCULATED

BYTES_AT_ONCE = 1 << 20
LONGEST_TAG = 200
FILLED_CELL = re.compile(rb'c (?:[^>r]*)r="([A-Z]+)(\d+)"[^>/]*>')
FORMULA = re.compile(
    rb"[<:]c ([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v\b[^>]*>([^<]*))?"
)
ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
HIDDEN_ROW = re.compile(rb'[<:]row r="(\d+)"[^>]* hidden="(?:1|true)"')
TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
CALC = "{urn:org:documentfoundation:names:experimental:calc:xmlns:calcext:1.0}"


@dataclass
class SheetFacts:
    extent: tuple[int, int] = (0, 0)  # rows and columns up to the farthest cell
    errors: dict[int, list[tuple[int, str]]] = field(default_factory=dict)  # by row: column and text
    merges: list[Merge] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    percentages: dict[int, list[int]] = field(default_factory=dict)  # by column: rows


def xlsx_facts(archive: ZipFile, sheet: str) -> SheetFacts:
    """A formula that was never calculated would pass for a blank, or for the 0 that some writers store."""
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    xml = archive.read(_sheet_path(archive, book, sheet))
    facts = SheetFacts(_extent(xml))
    if styles := _percent_styles(archive):
        for cell in re.finditer(rb'c r="([A-Z]+)(\d+)" s="(?:%b)"(?: t="n")?>' % b"|".join(styles), xml):
            facts.percentages.setdefault(_column(cell[1]), []).append(int(cell[2]) - 1)
    if b" hidden=" in xml:
        facts.hidden_rows = [int(row) for row in HIDDEN_ROW.findall(xml)]
    is_stale = any(node.get("fullCalcOnLoad") in ("1", "true") for node in book.iterfind("{*}calcPr"))
    for cell in FORMULA.finditer(xml) if b"<f" in xml or b":f" in xml else ():
        is_empty_text = cell[2] is not None and b't="str"' in cell[1]
        lacks_value = (is_stale and cell[2] == b"0") or not (cell[2] or is_empty_text)
        if lacks_value and (address := ADDRESS.search(cell[1])):
            facts.errors.setdefault(int(address[2]) - 1, []).append((_column(address[1]), UNCALCULATED))
    return facts


def _extent(xml: bytes) -> tuple[int, int]:
    rows, letters = 0, set()
    for start in range(0, len(xml), BYTES_AT_ONCE):
        cells = FILLED_CELL.findall(xml, start, start + BYTES_AT_ONCE + LONGEST_TAG)
        letters |= {cell[0] for cell in cells}
        rows = max(rows, *map(int, {cell[1] for cell in cells}), 0)
    return rows, max(map(_column, letters), default=-1) + 1


def _percent_styles(archive: ZipFile) -> list[bytes]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = {"9", "10"} | {
        node.get("numFmtId")
        for node in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", node.get("formatCode", ""))
    }
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return [b"%d" % index for index, style in enumerate(used) if style.get("numFmtId") in formats]


def _sheet_path(archive: ZipFile, book: ElementTree.Element, sheet: str) -> str:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    ids = {
        node.get("name"): value
        for node in book.iterfind("{*}sheets/{*}sheet")
        for key, value in node.items()
        if key.endswith("}id")
    }
    target = targets[ids[sheet]]
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _column(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters))) - 1


def ods_facts(archive: ZipFile, sheet: str) -> SheetFacts:
    """The library gives no merged ranges for ods, and gives its errors as blanks."""
    facts, row = SheetFacts(), 0
    for _, node in ElementTree.iterparse(archive.open("content.xml")):
        if node.tag == f"{TABLE}table-row":
            repeats = int(node.get(f"{TABLE}number-rows-repeated", 1))
            _read_ods_row(node, range(row, min(row + repeats, MOST_ROWS)), facts)
            row += repeats
            node.clear()
        elif node.tag == f"{TABLE}table":
            if node.get(f"{TABLE}name") == sheet:
                break
            facts, row = SheetFacts(), 0
    return facts


def _read_ods_row(node: ElementTree.Element, rows: range, facts: SheetFacts) -> None:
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
        has_value = len(cell) or any(key.endswith("value-type") for key in cell.attrib)
        is_error = cell.get(f"{CALC}value-type") == "error"
        if is_error or (cell.get(f"{TABLE}formula") and not has_value):
            text = "".join(cell.itertext()) or UNCALCULATED
            for row in rows:
                facts.errors.setdefault(row, []).extend((column + step, text) for step in range(repeats))
        column += repeats
