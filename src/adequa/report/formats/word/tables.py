"""Word tables: the numbered ones, and the plain grids that set things side by side."""

from adequa.report.document import Document, Facts, Table, Text
from adequa.report.formats.columns import GUTTER, INDENT, Panel, extent, is_indented, is_short, panels
from adequa.report.formats.measure import BOLD
from adequa.report.formats.word.inline import caption, runs
from adequa.report.formats.word.markup import KEEP_WITH_NEXT, TWIPS_PER_POINT, paragraph, run, tag

POINT_SIZES = (9.0, 8.5, 8.0, 7.5)  # the first is the style's own
CELL_MARGIN = 0.4 * GUTTER  # leaves a little over, because Word cuts a number that does not fit
ROOM_FOR_TEXT = 10.0  # ems beyond the least width, for which the type may shrink to 8 points
AFTER_TABLE = paragraph("AfterTable")  # also keeps two tables from joining


def numbered(table: Table, document: Document, width: int) -> str:
    parts = [paragraph("TableCaption", caption(table.label, table.caption, document))]
    for index, panel in enumerate(fitting_panels(table, document, width)):
        if index:
            continued = run(" ".join(document.numbers[table.label]) + ", continued")
            parts += [AFTER_TABLE, paragraph("TableContinued", continued)]
        parts.append(_panel(panel, document, width))
    parts.append(paragraph("TableNote", runs(table.note, document)) if table.note else AFTER_TABLE)
    return "".join(parts)


def fitting_panels(table: Table, document: Document, width: int) -> list[Panel]:
    return panels(table, document, width / _em(POINT_SIZES[-1]))


def _em(points: float) -> float:
    return points * TWIPS_PER_POINT


def _panel(panel: Panel, document: Document, room: int) -> str:
    table = panel.table
    roomy = panel.least + min(panel.wanted - panel.least, ROOM_FOR_TEXT)
    fitting = [size for size in POINT_SIZES if (roomy if size > 8 else panel.least) * _em(size) <= room]
    points = max(fitting, default=POINT_SIZES[-1])
    size = "" if points == POINT_SIZES[0] else tag("w:sz", val=round(2 * points))
    em = min(_em(points), room / panel.least)
    total = room if panel.wanted * em > room / 2 else room * 0.6
    spare = min(total, panel.wanted * em) - panel.least * em
    surplus = (total - panel.least * em - spare) / len(panel.widths)
    widths = [
        int((width.least + GUTTER) * em + share * spare + surplus)
        for width, share in zip(panel.widths, panel.shares, strict=True)
    ]
    indents = [
        tag("w:ind", left=int(INDENT * em)) * is_indented(table, index) for index in range(len(widths))
    ]

    def cells(texts: list[Text], *, bold: bool, keep: bool) -> list[str]:
        return [
            paragraph(
                "TableNumber" if column.numeric else "TableText",
                runs(text, document, bold=bold, size=size),
                layout=KEEP_WITH_NEXT * keep + indent,
            )
            for column, text, indent in zip(table.columns, texts, indents, strict=True)
        ]

    # A short table stays whole; a long one leaves no row alone at either end, and keeps its note.
    last, short = len(table.rows) - 1, is_short(table, document)
    head = cells([column.title for column in table.columns], bold=True, keep=True)
    body = [
        cells(
            row,
            bold=number in table.marked,
            keep=bool(table.note) if number == last else short or number < 2 or number >= last - 2,
        )
        for number, row in enumerate(table.rows)
    ]
    return grid("ReportTable", widths, [head, *body], header=True, margin=int(CELL_MARGIN * em))


def facts(block: Facts, document: Document, width: int) -> str:
    longest = max(extent(name, document)[1] for name, _ in block.items)
    left = int(min((BOLD * longest + 2) * _em(10), 0.3 * width))
    rows = [
        [
            paragraph("FactName", runs(name, document)),
            paragraph("FactValue", runs(value, document)),
        ]
        for name, value in block.items
    ]
    return grid("PlainGrid", [left, width - left], rows) + AFTER_TABLE


def grid(
    style: str,
    widths: list[int],
    rows: list[list[str]],
    header: bool = False,
    margin: int = 0,
    may_split: bool = False,
) -> str:
    """`rows` holds the content of each cell. A header row repeats on every page."""
    margins = [tag(side, w=margin, type="dxa") for side in ("w:left", "w:right")]
    properties = tag(
        "w:tblPr",
        tag("w:tblStyle", val=style),
        tag("w:tblW", w=sum(widths), type="dxa"),
        tag("w:tblLayout", type="fixed"),
        tag("w:tblCellMar", *margins),
        tag("w:tblLook", val="0620" if header else "0600"),
    )
    sizes = [tag("w:tcPr", tag("w:tcW", w=width, type="dxa")) for width in widths]
    lines = [
        tag(
            "w:tr",
            tag(
                "w:trPr",
                "" if may_split else tag("w:cantSplit"),
                tag("w:tblHeader") if header and number == 0 else "",
            ),
            *(tag("w:tc", size, cell) for size, cell in zip(sizes, row, strict=True)),
        )
        for number, row in enumerate(rows)
    ]
    return tag("w:tbl", properties, tag("w:tblGrid", *(tag("w:gridCol", w=each) for each in widths)), *lines)
