"""Sheets and cells. Text is always written as text, so a label such as =1+1 is never a formula."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from adequa.report.formats.measure import BOLD, printable, text_width

TITLE_ROWS = 3  # a title, a remark and a blank row stand above the head of every table
LONGEST_NAME = 31
LINE_POINTS = 15
HIGHEST_ROW = 409
DIGITS = 7
PAPER_CODES = {"Letter": 1, "A4": 9}
LOOKS: dict[str, dict[str, Any]] = {
    "title": {"bold": True, "font_size": 13},
    "remark": {"font_color": "#555555", "text_wrap": True},
    "head": {"bold": True, "text_wrap": True, "valign": "bottom", "bottom": 1, "bg_color": "#EEEEEE"},
    "bold": {"bold": True},
    "wrap": {"text_wrap": True},
    "left": {"align": "left"},
    "right": {"align": "right"},
    "indent": {"align": "left", "indent": 1},
    "given": {"font_color": "#0000C0"},  # a typed value among formulas
    "link": {"font_color": "#0563C1", "underline": 1},
}


@dataclass(frozen=True)
class Live:
    """A formula, without its equals sign, and the value that it gives."""

    formula: str
    value: float | str


Content = Live | float | str | None


class Book:
    def __init__(self, workbook: Any, paper: str, footer: str) -> None:
        self.workbook, self.paper, self.footer = workbook, paper, footer
        self.sheets: list[Sheet] = []
        self._formats: dict[tuple[str, str], Any] = {}

    def sheet(self, stem: str, ending: str, title: str) -> "Sheet":
        sheet = Sheet(self, self._free_name(stem, ending), title)
        self.sheets.append(sheet)
        return sheet

    def _free_name(self, stem: str, ending: str) -> str:
        # Excel counts UTF-16 units, forbids some signs, and keeps the name History for itself.
        stem = " ".join(re.sub(r"[^\w.+-]|[^\0-\uffff]", " ", stem).split())
        taken = {"history", "", *(sheet.name.casefold() for sheet in self.sheets)}
        for number in range(1, len(taken) + 2):
            tail = " ".join(filter(None, [str(number) if number > 1 else "", ending]))
            name = f"{stem[: LONGEST_NAME - len(tail) - 1].strip()} {tail}".strip()
            if name.casefold() not in taken:
                break
        return name

    def format(self, looks: str, numbers: str = "General") -> Any:
        if (looks, numbers) not in self._formats:
            properties = {key: value for look in looks.split() for key, value in LOOKS[look].items()}
            self._formats[looks, numbers] = self.workbook.add_format(
                {"valign": "top", "num_format": numbers, **properties}
            )
        return self._formats[looks, numbers]


class Sheet:
    def __init__(self, book: Book, name: str, title: str) -> None:
        self.book, self.name, self.title = book, name, title
        self.prefix = f"'{name}'!"
        self.widths: list[float] = []
        self._heights: dict[int, float] = {}
        self.grid = book.workbook.add_worksheet(name)
        self.grid.set_paper(PAPER_CODES[book.paper])
        self.grid.fit_to_pages(1, 0)
        self.grid.set_footer(f"&L&A&C{book.footer}&R&P")

    def put(self, row: int, column: int, content: Content, looks: str = "", numbers: str = "") -> None:
        value = content.value if isinstance(content, Live) else content
        style = self.book.format(looks, numbers or number_format([value]))
        if isinstance(content, Live):
            is_sound = isinstance(content.value, str) or math.isfinite(content.value)
            self.grid.write_formula(
                row, column, content.formula, style, content.value if is_sound else "#NUM!"
            )
        elif isinstance(content, str):
            if content:
                self.grid.write_string(row, column, content, style)
            if "wrap" in looks and column < len(self.widths):
                self._make_room(row, _lines(content, self.widths[column] / (BOLD if "bold" in looks else 1)))
        elif content is not None and math.isfinite(content):
            self.grid.write_number(row, column, content, style)

    def _make_room(self, row: int, lines: float) -> None:
        """Not every spreadsheet program fits a row to its wrapped text when it opens a file."""
        if lines > self._heights.get(row, 1):
            self._heights[row] = lines
            self.grid.set_row(row, min(LINE_POINTS * lines, HIGHEST_ROW))

    def lay_out(
        self, titles: Sequence[str], widths: Sequence[float], right: Sequence[bool], remark: str
    ) -> None:
        """Writes the title, the remark and the table's head. `widths` are in digits."""
        self.widths = [max(width, _head_width(title)) for title, width in zip(titles, widths, strict=True)]
        for column, (title, width) in enumerate(zip(titles, self.widths, strict=True)):
            self.grid.set_column(column, column, width)
            looks = "head right" if right[column] else "head indent" if column else "head"
            self.grid.write_string(TITLE_ROWS, column, title, self.book.format(looks))
            self._make_room(TITLE_ROWS, _lines(title, width / BOLD))
        self.banner(0, self.title, "title wrap")
        self.banner(1, remark)
        self.grid.freeze_panes(TITLE_ROWS + 1, 0)
        self.grid.repeat_rows(TITLE_ROWS)
        if sum(self.widths) > 130:
            self.grid.set_landscape()

    def banner(self, row: int, text: str, looks: str = "remark") -> None:
        """A text that wraps across the first columns."""
        if not text:
            return
        spanned = [*self.widths, *[9.0] * 8]
        least = min(max(sum(self.widths), 70), 110)
        last = next(index for index in range(1, len(spanned)) if sum(spanned[: index + 1]) >= least - 0.01)
        scale = 1.3 if "title" in looks else 1
        self.grid.merge_range(row, 0, row, last, "", self.book.format(looks))
        self.grid.write_string(row, 0, text, self.book.format(looks))
        self._make_room(row, scale * _lines(text, sum(spanned[: last + 1]) / scale))


def number_format(values: Sequence[float | str | None]) -> str:
    """Shows the largest value to seven digits. Typed values, which have fewer, are shown as they are."""
    numbers = [value for value in values if isinstance(value, float) and math.isfinite(value)]
    if all(float(f"{value:.{DIGITS}g}") == value for value in numbers):
        return "General"
    power = math.floor(math.log10(max(map(abs, numbers))))
    return f"{0:.{max(DIGITS - 1 - power, 0)}f}" if -4 < power < 10 else "0.00000E+00"


def digits_wide(text: str) -> float:
    """Excel measures a column in digits, each half an em."""
    return 2 * text_width(printable(text))


def _head_width(title: str) -> float:
    longest = max(map(digits_wide, title.split()), default=0)
    whole = digits_wide(title)
    return min(BOLD * max(longest, whole / 3, min(whole, 14)), 30) + 3


def _lines(text: str, width: float) -> int:
    lines, used = 1, 0.0
    for word in map(digits_wide, text.split()):
        if used and used + word > width - 2:
            lines, used = lines + 1, 0
        lines += int(word // width)
        used += word % width + 0.6
    return lines
