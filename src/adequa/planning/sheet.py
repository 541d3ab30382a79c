"""The lab sheet: a plain table with its header in row 1, and a cell for each result to come."""

import io
from dataclasses import dataclass

import numpy as np

from adequa.report.formats.measure import BOLD
from adequa.report.formats.workbook.book import NO_DATE
from adequa.report.formats.workbook.sheets import PAPER_CODES, digits_wide
from adequa.stats.arrays import decimals_of

Row = dict[str, float | str | None]  # None is a result to come. A cell that is left out takes none.
PORTRAIT_DIGITS, RESULT_DIGITS, WIDEST = 100, 11, 28
FONT = {"font_name": "Arial", "font_size": 10}  # which every system has, or one of the same widths
ROW_POINTS = 21  # room for handwriting
GUIDE = (
    "Cast the mixes in the order of the rows. It is random, so that a drift in the materials or the weather "
    "cannot pass for an effect.",
    "Weigh and mix each one on its own, even if it is the same as another. Its specimens, at all ages, come "
    "from that one batch.",
    "Type each result in its empty cell. Leave the cell of a lost specimen empty, and do not type 0.",
    "If a mix was not made as listed, type what was really weighed. Keep the headings as they are.",
    "Save the workbook under the same name, and run adequa.",
)


@dataclass(frozen=True)
class Sheet:
    name: str
    headings: list[str]
    rows: list[Row]  # in casting order
    rows_a_mix: int
    notes: list[str]  # for a second sheet, after the guide
    footer: str
    paper: str
    fractions: frozenset[str] = frozenset()  # columns that are shown as percentages

    def workbook(self) -> bytes:
        from xlsxwriter import Workbook

        with Workbook(
            content := io.BytesIO(), {"in_memory": True, "default_format_properties": FONT}
        ) as book:
            book.set_properties({"created": NO_DATE})
            grid, guide = book.add_worksheet(self.name), book.add_worksheet("How to use")
            plain = {"border": 1, "border_color": "#808080", "valign": "vcenter", "align": "center"}
            head = book.add_format(plain | {"bold": True, "text_wrap": True, "bg_color": "#DDDDDD"})
            widths, lines = [], 1.0
            for column, heading in enumerate(self.headings):
                code, width = self._layout(heading)
                widths.append(width)
                lines = max(lines, -(-1.2 * BOLD * digits_wide(heading) // width))
                grid.set_column(column, column, width)
                grid.write_string(0, column, heading, head)
                for index, row in enumerate(self.rows):
                    value, look = row.get(heading), plain | {"num_format": code}
                    look |= (
                        {"top": 2, "top_color": "black"}
                        if self.rows_a_mix > 1 and not index % self.rows_a_mix
                        else {}
                    )
                    look |= {} if heading in row else {"bg_color": "#BBBBBB"}
                    write = grid.write_string if isinstance(value, str) else grid.write
                    write(index + 1, column, value, book.add_format(look))
                    grid.set_row(index + 1, ROW_POINTS)
            grid.set_row(0, 15 * lines + 8)
            grid.freeze_panes(1, 1)
            grid.repeat_rows(0)
            if sum(widths) > PORTRAIT_DIGITS:
                grid.set_landscape()
            a_page = (20 if sum(widths) > PORTRAIT_DIGITS else 30) // self.rows_a_mix * self.rows_a_mix
            grid.set_h_pagebreaks(list(range(a_page + 1, len(self.rows) + 1, a_page)) if a_page else [])
            guide.set_column(0, 0, 80)
            for index, text in enumerate([*GUIDE, *self.notes]):
                guide.write_string(index, 0, text, book.add_format({"text_wrap": True, "valign": "top"}))
                guide.set_row(index, 15 * (digits_wide(text) // 80 + 1) + 8)
            for page in (grid, guide):
                page.set_paper(PAPER_CODES[self.paper])
                page.set_margins(0.5, 0.5, 0.5, 0.75)
                page.fit_to_pages(1, 0)
                page.set_footer(f"&L {self.footer.replace('&', '&&')[:220]}&RPage &P")
        return content.getvalue()

    def _layout(self, heading: str) -> tuple[str, float]:
        """A column's number format, which hides no digit, and its width."""
        values = [value for row in self.rows if (value := row.get(heading)) is not None]
        numbers = [value for value in values if not isinstance(value, str)]
        decimals = decimals_of(np.array(numbers))
        texts = [value if isinstance(value, str) else f"{value:.{decimals}f}" for value in values]
        width = max(BOLD * digits_wide(word) for word in [*texts, *heading.split()]) + 2.5
        code = "0.0##%" if heading in self.fractions else f"{0:.{decimals}f}###" if decimals else "General"
        return code, min(
            max(width, BOLD * digits_wide(heading) / 2.5, 0 if values else RESULT_DIGITS), WIDEST
        )
