"""Plans the columns of a table for formats that need their widths beforehand. Widths are in ems."""

from dataclasses import dataclass, replace

from adequa.report.document import Code, Document, Ref, Span, Strong, Table, Text, spans
from adequa.report.formats.breaks import unbreakable
from adequa.report.formats.measure import (
    BOLD,
    LONGEST_WORD,
    TYPEWRITER,
    maths_width,
    plain,
    printable,
    text_width,
)

GUTTER = 1.0  # between two columns
INDENT = 0.8  # of text that follows a column of numbers, which would else crowd it
AIR = 0.7  # for numbers that fill their column, whose width is exact where that of words is generous
LINES_IN_A_CELL = 4  # a column is kept wide enough for about so many
LONGEST_LINE = 40.0


@dataclass(frozen=True)
class Width:
    least: float  # with no word or number cut
    wanted: float


@dataclass(frozen=True)
class Panel:
    """As many of a table's columns as fit across a page."""

    table: Table
    widths: list[Width]

    @property
    def least(self) -> float:
        return sum(width.least + GUTTER for width in self.widths)

    @property
    def wanted(self) -> float:
        return sum(width.wanted + GUTTER for width in self.widths)

    @property
    def shares(self) -> list[float]:
        """Each column's part of the room between least and wanted. Room beyond that is shared evenly."""
        wishes = self.wanted - self.least
        return [(width.wanted - width.least) / wishes if wishes > 0 else 0 for width in self.widths]


def panels(table: Table, document: Document, widest: float) -> list[Panel]:
    """The table whole, or else in panels of like width that each repeat its first column."""
    widths = [column_width(table, index, document) for index in range(len(table.columns))]
    room = widest - widths[0].least - GUTTER
    needs = [width.least + GUTTER for width in widths[1:]]
    groups = _grouped(needs, room)
    while len(groups) > 1 and room > 0 and len(closer := _grouped(needs, room - 1)) == len(groups):
        groups, room = closer, room - 1
    return [
        Panel(_only(table, [0, *group]), [widths[index] for index in [0, *group]]) for group in groups or [[]]
    ]


def _grouped(needs: list[float], room: float) -> list[list[int]]:
    groups: list[list[int]] = []
    used = 0.0
    for index, need in enumerate(needs, 1):
        if not groups or used + need > room:
            groups.append([])
            used = 0
        groups[-1].append(index)
        used += need
    return groups


def _only(table: Table, kept: list[int]) -> Table:
    rows = [[row[index] for index in kept] for row in table.rows]
    return replace(table, columns=[table.columns[index] for index in kept], rows=rows)


def column_width(table: Table, index: int, document: Document) -> Width:
    column = table.columns[index]
    word, line = extent(column.title, document)
    least = BOLD * max(word, min(line / LINES_IN_A_CELL, LONGEST_WORD), 1)
    wanted = BOLD * min(line, max(LONGEST_WORD, line / 2))
    figures = 0.0
    for number, row in enumerate(table.rows):
        weight = BOLD if number in table.marked else 1
        word, line = extent(row[index], document)
        whole = column.numeric and line <= LONGEST_WORD * 1.5  # a longer cell is a remark, not a number
        least = max(least, weight * (line if whole else max(word, min(line, LONGEST_LINE) / LINES_IN_A_CELL)))
        wanted = max(wanted, weight * min(line, LONGEST_LINE))
        figures = max(figures, whole * weight * line)
    indent = INDENT if is_indented(table, index) else 0
    return Width(least + indent, max(least, wanted) + indent + AIR * (figures > 0.9 * wanted))


def is_indented(table: Table, index: int) -> bool:
    return index > 0 and table.columns[index - 1].numeric and not table.columns[index].numeric


def extent(text: Text, document: Document) -> tuple[float, float]:
    """The width of the widest piece that cannot break, and of the whole text on one line."""
    each = [_extent(span, document) for span in spans(text)]
    return max((word for word, _ in each), default=0), sum(line for _, line in each)


def _extent(span: Span, document: Document) -> tuple[float, float]:
    if not isinstance(span, str | Strong | Code | Ref):
        pieces = [maths_width(piece) for piece in unbreakable(span, LONGEST_WORD)]
        return min(sum(pieces), max(pieces, default=0) + 2), sum(pieces)  # an operator stays with its operand
    text = printable(plain((span,), document))
    words = [text] if isinstance(span, Ref) else text.split(" ")
    if isinstance(span, Code):
        return min(TYPEWRITER * max(map(len, words)), LONGEST_WORD), TYPEWRITER * len(text)
    weight = BOLD if isinstance(span, Strong) else 1
    return weight * min(max(map(text_width, words)), LONGEST_WORD), weight * text_width(text)


def is_short(table: Table, document: Document) -> bool:
    """Whether the table is small enough to keep on one page."""
    letters = sum(len(plain(cell, document)) for row in table.rows for cell in row)
    return len(table.rows) <= 16 and letters <= 750
