"""The facts of a sheet of an xlsx workbook, from its XML."""

import posixpath
import re
from xml.etree import ElementTree
from zipfile import ZipFile

from adequa.ingest.cells.numbers import UNCALCULATED
from adequa.ingest.cells.sheet_facts import SheetFacts, is_percent_format

BYTES_AT_ONCE = 1 << 20
LONGEST_TAG = 200
FILLED_CELL = re.compile(rb'c (?:[^>]*? )??r="([A-Z]+)(\d+)"[^>/]*>')
FORMULA = re.compile(
    rb"[<:]c ([^>]*)>\s*<(?:\w+:)?f\b(?:[^>]*/>|[^>]*>[^<]*<[^>]*>)\s*(?:<(?:\w+:)?v\b[^>]*>([^<]*))?"
)
ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
HIDDEN_ROW = re.compile(rb'[<:]row r="(\d+)"[^>]* hidden="(?:1|true)"')


def workbook_part(archive: ZipFile) -> str:
    """The name of the main part, which only the package's links fix."""
    return next(name for kind, name in _links(archive, "").values() if kind == "officeDocument")


def xlsx_facts(archive: ZipFile, sheet: str) -> SheetFacts:
    """A formula that was never calculated would pass for a blank, or for the 0 that some writers store."""
    main = workbook_part(archive)
    book, links = ElementTree.fromstring(_part(archive, main)), _links(archive, main)
    (node,) = (node for node in book.iterfind("{*}sheets/{*}sheet") if node.get("name") == sheet)
    xml = _part(archive, links[next(value for key, value in node.items() if key.endswith("}id"))][1])
    facts = _extent(xml)
    if styles := _percent_styles(archive, dict(links.values()).get("styles")):
        for cell in re.finditer(rb'[<:]c (?=[^>]*\bs="(?:%b)")([^>/]*)>' % b"|".join(styles), xml):
            if address := ADDRESS.search(cell[1]):
                facts.percentages.setdefault(_column(address[1]), []).append(int(address[2]) - 1)
    if b" hidden=" in xml:
        facts.hidden_rows = [int(row) for row in HIDDEN_ROW.findall(xml)]
    is_stale = any(node.get("fullCalcOnLoad") in ("1", "true") for node in book.iterfind("{*}calcPr"))
    for cell in FORMULA.finditer(xml) if b"<f" in xml or b":f" in xml else ():
        is_empty_text = cell[2] is not None and b't="str"' in cell[1]
        lacks_value = (is_stale and cell[2] == b"0") or not (cell[2] or is_empty_text)
        if lacks_value and (address := ADDRESS.search(cell[1])):
            facts.errors.setdefault(int(address[2]) - 1, []).append((_column(address[1]), UNCALCULATED))
    return facts


def _part(archive: ZipFile, name: str) -> bytes:
    """The names of parts ignore letter case, and some writers part folders with a backslash."""
    names = {own.replace("\\", "/").casefold(): own for own in archive.namelist()}
    return archive.read(names[name.casefold()])


def _links(archive: ZipFile, part: str) -> dict[str | None, tuple[str, str]]:
    """The kind and the name of each part that this one links to, by the link's id."""
    folder, name = posixpath.split(part)
    return {
        link.get("Id"): (
            posixpath.basename(link.get("Type", "")),
            posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
        )
        for link in ElementTree.fromstring(_part(archive, posixpath.join(folder, "_rels", f"{name}.rels")))
    }


def _extent(xml: bytes) -> SheetFacts:
    facts = SheetFacts()
    for start in range(0, len(xml), BYTES_AT_ONCE):
        if cells := FILLED_CELL.findall(xml, start, start + BYTES_AT_ONCE + LONGEST_TAG):
            facts.filled += len(cells)
            for letters, row in dict(cells).items():  # rows come in order, so this is each column's last
                facts.reach(int(row) - 1, _column(letters), 0)
    return facts


def _percent_styles(archive: ZipFile, part: str | None) -> list[bytes]:
    if part is None:
        return []
    styles = ElementTree.fromstring(_part(archive, part))
    formats = {"9", "10"} | {
        node.get("numFmtId")
        for node in styles.iterfind("{*}numFmts/{*}numFmt")
        if is_percent_format(node.get("formatCode", ""))
    }
    used = styles.iterfind("{*}cellXfs/{*}xf")
    return [b"%d" % index for index, style in enumerate(used) if style.get("numFmtId") in formats]


def _column(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(reversed(letters))) - 1
