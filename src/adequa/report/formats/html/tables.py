"""Plans a table for the page. With widths given, the PDF engine need not measure every cell twice."""

from dataclasses import dataclass

from adequa.report.document import Document, Table
from adequa.report.formats.columns import Panel, panels

TEXT_WIDTH = 54.0  # in ems of a table's usual type
SMALLEST_TYPE = 0.8  # of the usual size; a table that needs less is split into panels
SMALL_TYPE = 0.88  # is worth it if then no cell wraps
NARROWER = 0.9  # our face and gutters take this much of the planner's estimate
MOST_SPARE = 10.0  # ems for a column: a table of few columns does not span the page


@dataclass(frozen=True)
class Layout:
    table: Table
    percents: list[float]  # of the table's width, for each column
    narrowest: list[float]  # ems for each column on a screen, so that no word is cut
    width: float  # percent of the room
    least: float  # ems, below which a screen scrolls it
    scale: float


def layouts(table: Table, document: Document, share_of_page: float = 1.0) -> list[Layout]:
    room = TEXT_WIDTH * share_of_page / NARROWER
    return [_layout(panel, room) for panel in panels(table, document, room / SMALLEST_TYPE)]


def _layout(panel: Panel, room: float) -> Layout:
    count = len(panel.widths)
    gutter = (panel.least - sum(width.least for width in panel.widths)) / count
    # Smaller type is better than a first column that wraps in every row.
    needed = panel.wanted if SMALL_TYPE * panel.wanted <= room else min(panel.wanted, panel.least + 8)
    scale = max(min(room / needed, 1), SMALLEST_TYPE)
    granted = max(min(room / scale, panel.wanted) - panel.least, 0)
    spare = min(max(room / scale - panel.wanted, 0) / count, MOST_SPARE)
    ems = [
        width.least + gutter + granted * share + spare
        for width, share in zip(panel.widths, panel.shares, strict=True)
    ]
    return Layout(
        panel.table,
        [round(100 * each / sum(ems), 2) for each in ems],
        [round(width.least, 1) for width in panel.widths],
        round(min(100 * sum(ems) * scale / room, 100), 1),
        round(NARROWER * (panel.least + granted / 2), 1),
        round(scale, 3),
    )
